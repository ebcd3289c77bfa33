//===- Tuner.cpp - Launch the version that measures best ------------------===//

#include "Tuner.h"
#include <cstdio>

using namespace gpuidx;
using namespace gpuidx::launch;

Tuner::Tuner(const gpuidx_kernel &K) : K(K), Known(K.Source) {
  plan::Kernel One = K.Source;
  for (const plan::Variant &V : K.Source.Variants) {
    One.Variants = {V};
    One.Variants[0].Cost = {}; // So it has no rivals.
    Alone.emplace_back(One);
  }
  Sum.Scores.resize(Alone.size() + 1);
}

std::shared_ptr<Trial> Tuner::trialFor(const Outline &O, void **Arguments) {
  std::lock_guard Guard(Lock);
  return Known.find(O, Arguments, Sum);
}

bool Tuner::apply(int Version, plan::Geometry Given, void **Arguments,
                  gpuidx_launch &Launch) const {
  if (Version == Launch.variant)
    return true;
  if (Version != plan::Original &&
      Alone[Version].choose(Arguments, Given, Launch.extra) == plan::Original)
    return false;
  K.describe(Version, Given, Arguments, Launch);
  return true;
}

void Tuner::countLaunch(int Version, const char *WhyUntuned) try {
  std::lock_guard Guard(Lock);
  ++Sum.Scores[placeOf(Version, Sum.Scores.size())].Launches;
  if (WhyUntuned)
    ++Sum.Untuned[WhyUntuned];
} catch (const std::bad_alloc &) {
  return; // The launch is counted, without its reason.
}

Totals Tuner::totals() const {
  std::lock_guard Guard(Lock);
  Totals All = Sum;
  Known.addTo(All);
  return All;
}

TunedLaunch::TunedLaunch(Tuner &T, Timer &Watch, const Outline &O,
                         void **Arguments, const char *Obstacle,
                         gpuidx_launch &Chosen)
    : T(T), Watch(Watch), WhyUntuned(Obstacle), Version(Chosen.variant) {
  if (WhyUntuned)
    return;
  try {
    choose(O, Arguments, Chosen);
  } catch (const std::bad_alloc &) {
    WhyUntuned = "out of memory";
  }
  Version = Chosen.variant;
}

void TunedLaunch::choose(const Outline &O, void **Arguments,
                         gpuidx_launch &Chosen) {
  Watch.collect();
  At = T.trialFor(O, Arguments);
  if (At->visit()) {
    WhyUntuned = Watch.prepare();
    if (!WhyUntuned && chooseSample(O, Arguments, Chosen))
      return;
  }
  // A winner may not be valid for these pointers. The model's choice is.
  if (int Best = At->best();
      Best != O.Expected && T.apply(Best, O.Given, Arguments, Chosen))
    WhyOverruled = "it was the fastest at this shape";
}

bool TunedLaunch::chooseSample(const Outline &O, void **Arguments,
                               gpuidx_launch &Chosen) {
  while (std::optional<int> Due = At->reserve()) {
    if (T.apply(*Due, O.Given, Arguments, Chosen)) {
      Watch.assign(At, *Due);
      if (*Due != O.Expected)
        WhyOverruled = "it is being timed";
      return true;
    }
    At->strike(*Due);
    At->record(*Due, std::nullopt);
  }
  return false;
}

void TunedLaunch::succeeded() {
  if (At)
    At->countLaunch(Version);
  T.countLaunch(Version, WhyUntuned);
}

void launch::logChoice(const gpuidx_kernel &Chooser,
                       const plan::Geometry &Given, void **Args,
                       const gpuidx_launch &Chosen, const char *WhyOverruled) {
  if (!WhyOverruled)
    Chooser.log(Given, Args, Chooser.obstacle(Args));
  else
    std::fprintf(
        stderr, "gpuidx: %s runs %s: %s\n", Chooser.Source.Name.c_str(),
        Chosen.variant == plan::Original ? "the original" : Chosen.name,
        WhyOverruled);
}
