//===- Tuner.h - Launch the version that measures best ----------*- C++ -*-===//

#ifndef GPUIDX_LIB_RUNTIME_TUNING_TUNER_H
#define GPUIDX_LIB_RUNTIME_TUNING_TUNER_H

#include "../LoadedKernel.h"
#include "Shapes.h"
#include "Timer.h"

namespace gpuidx::launch {

/// The trials and the totals of one plan of a kernel. Thread-safe.
class Tuner {
public:
  explicit Tuner(const gpuidx_kernel &K);

  std::shared_ptr<Trial> trialFor(const Outline &O, void **Arguments);
  /// Makes Launch run a version, if that is valid for it.
  bool apply(int Version, plan::Geometry Given, void **Arguments,
             gpuidx_launch &Launch) const;
  /// WhyUntuned is a literal, or null.
  void countLaunch(int Version, const char *WhyUntuned);
  Totals totals() const;

private:
  const gpuidx_kernel &K;
  /// For each variant, a plan that chooses it whenever it is valid.
  std::vector<plan::Evaluator> Alone;

  mutable std::mutex Lock;
  Shapes Known;
  /// Without the trials in Known.
  Totals Sum;
};

/// The tuner's part in one launch.
class TunedLaunch {
public:
  /// Chosen is the model's choice, and becomes the version to launch. If
  /// WhyUntuned is not null, the launch is only counted.
  TunedLaunch(Tuner &T, Timer &Watch, const Outline &O, void **Arguments,
              const char *WhyUntuned, gpuidx_launch &Chosen);

  /// Why the version is not the model's choice, or null if it is.
  const char *whyOverruled() const { return WhyOverruled; }
  void succeeded();
  /// The runtime refused this version and took the original.
  void refused() {
    if (At)
      At->strike(Version);
  }

private:
  void choose(const Outline &O, void **Arguments, gpuidx_launch &Chosen);
  /// Whether a version that is valid for this launch was due to be timed.
  bool chooseSample(const Outline &O, void **Arguments, gpuidx_launch &Chosen);

  Tuner &T;
  Timer &Watch;
  const char *WhyUntuned, *WhyOverruled = nullptr;
  std::shared_ptr<Trial> At;
  int Version;
};

/// Prints what a launch runs, and why.
[[gnu::cold]] void logChoice(const gpuidx_kernel &Chooser,
                             const plan::Geometry &Given, void **Args,
                             const gpuidx_launch &Chosen,
                             const char *WhyOverruled);

} // namespace gpuidx::launch

#endif
