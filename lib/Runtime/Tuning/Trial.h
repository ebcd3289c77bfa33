//===- Trial.h - Which version is fastest at one shape ----------*- C++ -*-===//

#ifndef GPUIDX_LIB_RUNTIME_TUNING_TRIAL_H
#define GPUIDX_LIB_RUNTIME_TUNING_TRIAL_H

#include "Totals.h"
#include <mutex>
#include <optional>

namespace gpuidx::launch {

/// A version is a variant's index, or plan::Original. Thread-safe.
class Trial {
public:
  /// Of each version.
  static constexpr unsigned Samples = 6;

  /// Expected is the model's choice.
  Trial(size_t Variants, int Expected);

  /// Counts a visit, and says whether it should be timed. The first is not, so
  /// that a shape which comes once costs no event and no slower version.
  bool visit();
  /// The version whose turn it is to be timed, if any. `record` must follow.
  std::optional<int> reserve();
  /// No time means that the sample was lost.
  void record(int Version, std::optional<float> Microseconds);
  /// Takes a version that cannot run here out of the trial, for good.
  void strike(int Version);

  /// The winner, or until there is one, the model's choice.
  int best() const;
  bool hasEnded() const;

  void countLaunch(int Version);
  /// Adds all but the Launches of each score, and does not allocate.
  void addTo(Totals &T) const;

private:
  struct Entrant {
    int Version;
    /// One that is beaten needs no more samples.
    bool IsOut = false, IsBeaten = false;
    unsigned Reserved = 0, Pending = 0, Timed = 0;
    /// The first Timed, in rising order.
    float Times[Samples] = {};
    uint64_t Launches = 0;

    bool isDue() const;
    float median() const { return Times[(Timed - 1) / 2]; }
    bool hasSteadyTime() const;
  };
  Entrant &entrant(int Version) {
    return Entrants[placeOf(Version, Entrants.size())];
  }
  void spareTheBeaten();
  void judge();

  mutable std::mutex Lock;
  std::vector<Entrant> Entrants;
  /// Those that are not out.
  unsigned Left;
  const int Expected;
  int Best;
  bool IsNew = true, HasEnded = false;
};

} // namespace gpuidx::launch

#endif
