//===- Trial.cpp - Which version is fastest at one shape ------------------===//
//
// A sample is often too long: the version had to be loaded, the caches were
// cold, the host was late with the launch, or other work came between the two
// events. It is seldom too short. So a version's time is the lower median of
// its samples, and it wins only if that is below the very best sample of the
// model's choice. One undisturbed sample then keeps a right choice in place.
//
//===----------------------------------------------------------------------===//

#include "Trial.h"
#include <algorithm>
#include <climits>
#include <cmath>
#include <utility>

using namespace gpuidx::launch;

/// A win is by this share, and by the resolution of events in microseconds.
static constexpr float Margin = 0.02F, Resolution = 0.5F;
/// A version that keeps losing its samples is not run for ever.
static constexpr unsigned MaxAttempts = 2 * Trial::Samples;
/// For the table a time needs this many samples, and a median no further than
/// this factor from the best of them.
static constexpr unsigned MinSamples = 3;
static constexpr float MaxSpread = 1.5F;
/// After MinSamples, a version is beaten if its best one is this factor, and
/// these microseconds, above another's median. Short launches are noisier, and
/// cost little to repeat.
static constexpr float BeatenBy = 2, BeatenByAtLeast = 1000;

bool Trial::Entrant::isDue() const {
  return !IsOut && !IsBeaten && Timed + Pending < Samples &&
         Reserved < MaxAttempts;
}

bool Trial::Entrant::hasSteadyTime() const {
  return Timed >= MinSamples && median() <= Times[0] * MaxSpread;
}

Trial::Trial(size_t Variants, int Expected)
    : Left(Variants + 1), Expected(Expected), Best(Expected) {
  Entrants.reserve(Left);
  for (size_t I = 0; I < Variants; ++I)
    Entrants.push_back({int(I)});
  Entrants.push_back({plan::Original});
}

bool Trial::visit() {
  std::lock_guard Guard(Lock);
  return !std::exchange(IsNew, false) && !HasEnded &&
         std::any_of(Entrants.begin(), Entrants.end(),
                     [](const Entrant &E) { return E.isDue(); });
}

std::optional<int> Trial::reserve() {
  std::lock_guard Guard(Lock);
  // Each round starts with another version. Otherwise, in a program that swaps
  // two buffers at every launch, one version could always get the warm one.
  Entrant *Next = nullptr;
  unsigned Rank = 0, Earliest = UINT_MAX;
  for (Entrant &E : Entrants) {
    if (E.IsOut)
      continue;
    unsigned Turn = E.Reserved * Left + (Rank++ + E.Reserved) % Left;
    if (E.isDue() && Turn < Earliest) {
      Next = &E;
      Earliest = Turn;
    }
  }
  if (!Next || HasEnded)
    return std::nullopt;
  ++Next->Reserved;
  ++Next->Pending;
  return Next->Version;
}

void Trial::record(int Version, std::optional<float> Microseconds) {
  std::lock_guard Guard(Lock);
  Entrant &E = entrant(Version);
  --E.Pending;
  if (Microseconds) {
    unsigned At = E.Timed++;
    for (; At && E.Times[At - 1] > *Microseconds; --At)
      E.Times[At] = E.Times[At - 1];
    E.Times[At] = *Microseconds;
  }
  spareTheBeaten();
  judge();
}

void Trial::spareTheBeaten() {
  float Lead = INFINITY;
  for (const Entrant &E : Entrants)
    if (!E.IsOut && E.Timed >= MinSamples)
      Lead = std::min(Lead, E.median());
  for (Entrant &E : Entrants)
    E.IsBeaten |=
        E.Timed >= MinSamples &&
        E.Times[0] > std::max(Lead * BeatenBy, Lead + BeatenByAtLeast);
}

void Trial::strike(int Version) {
  std::lock_guard Guard(Lock);
  Left -= !std::exchange(entrant(Version).IsOut, true);
  judge();
}

void Trial::judge() {
  if (Left > 1 &&
      std::any_of(Entrants.begin(), Entrants.end(),
                  [](const Entrant &E) { return E.isDue() || E.Pending; }))
    return;
  HasEnded = true;
  Best = Expected;
  const Entrant &Favourite = entrant(Expected);
  if (Favourite.Timed < Samples && !Favourite.IsBeaten)
    return;
  float ToBeat =
      Favourite.Times[0] - std::max(Favourite.Times[0] * Margin, Resolution);
  for (const Entrant &E : Entrants)
    if (!E.IsOut && E.Timed == Samples && E.median() < ToBeat) {
      Best = E.Version;
      ToBeat = E.median();
    }
}

int Trial::best() const {
  std::lock_guard Guard(Lock);
  return Best;
}

bool Trial::hasEnded() const {
  std::lock_guard Guard(Lock);
  return HasEnded;
}

void Trial::countLaunch(int Version) {
  std::lock_guard Guard(Lock);
  ++entrant(Version).Launches;
}

void Trial::addTo(Totals &T) const {
  std::lock_guard Guard(Lock);
  ++T.Shapes;
  T.Settled += HasEnded;
  T.Overruled += Best != Expected;
  const Entrant &Original = Entrants.back();
  for (size_t I = 0; Original.hasSteadyTime() && I < Entrants.size(); ++I)
    if (const Entrant &E = Entrants[I]; E.hasSteadyTime())
      T.Scores[I] += {0, E.Launches, double(E.Launches) * E.median(),
                      double(E.Launches) * Original.median()};
}
