//===- Router.cpp - Launch a variant in place of a kernel -----------------===//
//
// The program must see the errors that it would see without us. So a variant is
// tried only while the thread has no error pending. If the runtime refuses the
// variant, that error is cleared, and the original's outcome is the result.
//
//===----------------------------------------------------------------------===//

#include "Router.h"
#include "../Plan/Rivals.h"
#include "Devices.h"
#include "Registry.h"
#include "Settings.h"
#include "Tuning/Stopwatch.h"
#include "Tuning/Table.h"
#include "gpuidx/Plan/Explain.h"
#include "gpuidx/tuning.h"
#include <algorithm>
#include <cstdio>

using namespace gpuidx;
using namespace gpuidx::launch;

static Status launchUnplanned(const Request &Original,
                              Action<const Request &> Launch) {
  if (settings().Logs)
    std::fprintf(stderr, "gpuidx: the kernel at %p has no plan\n",
                 Original.Handle);
  Status Failure = Launch(Original);
  if (settings().Tunes && !Failure) {
    countUnplannedLaunch();
    printTableAtExit(gpuidx_print_tuning);
  }
  return Failure;
}

/// Describe gives a Tally's Text and Example. It is called for the first.
template <typename Callable>
static void count(PlannedKernel &K, const Circumstances &C, const char *What,
                  Callable Describe) try {
  const bool IsInGraph = C.Saved;
  auto Matches = [&](const Tally &T) {
    return T.What == What && T.IsInGraph == IsInGraph;
  };
  Tally *Known = K.Ran.find(Matches);
  if (!Known) {
    const auto [Text, Example] = Describe();
    Known = &K.Ran.add(Matches, What, IsInGraph,
                       (IsInGraph ? "in an executable graph, " : "") + Text,
                       Example);
  }
  Known->Launches.fetch_add(1, std::memory_order_relaxed);
} catch (const std::bad_alloc &) {
  return;
}

using Description = std::pair<std::string, std::string>;

static Description describeOriginal(const char *Reason) {
  return {std::string("the original: ") + Reason, ""};
}

/// As the compiler's report has it: without its kernel, and without its hash.
static std::string shortName(const std::string &Variant) {
  const std::string_view Infix = plan::VariantInfix;
  const size_t At = Variant.rfind(Infix);
  const std::string Rest =
      At == std::string::npos ? Variant : Variant.substr(At + Infix.size());
  return Rest.substr(0, Rest.rfind('_'));
}

static Description describeChoice(const gpuidx_kernel &Chooser,
                                  const plan::Geometry &Given, void **Args,
                                  const gpuidx_launch &Chosen,
                                  const char *WhyOverruled) {
  if (Chosen.variant != plan::Original)
    return {"variant " + shortName(Chosen.name), ""};
  if (const char *Reason = WhyOverruled ? WhyOverruled : Chooser.obstacle(Args))
    return describeOriginal(Reason);
  std::string Example;
  for (const auto &[Name, Reason] :
       plan::explain(Chooser.Source, Args, Given).Refusals)
    if (Example.find(Reason) == std::string::npos)
      Example +=
          "\n              " +
          (Name == Chooser.Source.Name ? "" : "not " + shortName(Name) + ": ") +
          Reason;
  return {"the original, as no variant suits. In the first launch:", Example};
}

/// Reason is a literal.
static Status launchOriginal(const PlannedKernel &K, const char *Reason,
                             const Request &Original,
                             Action<const Request &> Launch) {
  if (settings().Logs)
    std::fprintf(stderr, "gpuidx: %s runs the original: %s\n", K.name(),
                 Reason);
  Status Failure = Launch(Original);
  if (settings().Tunes && !Failure) {
    if (DevicePlan *Plan = K.anyPlan())
      Plan->Tuning->countLaunch(plan::Original, Reason);
    printTableAtExit(gpuidx_print_tuning);
  }
  return Failure;
}

/// The obstacle of a launch that is recorded in a graph, and is routed later.
static const char Deferred[] =
    "is recorded as it is, and chosen for when its graph is instantiated";

static Status recordOriginal(const PlannedKernel &K, const Request &Original,
                             Action<const Request &> Launch) {
  if (settings().Logs)
    std::fprintf(stderr, "gpuidx: %s %s\n", K.name(), Deferred);
  return Launch(Original);
}

/// Why this launch must not try a variant, or null.
static const char *obstacle(const Vendor &V, const PlannedKernel &K,
                            const Circumstances &C) {
  const Settings &S = settings();
  if (S.Disabled)
    return "GPUIDX_DISABLE is set";
  if (const char *Reason = K.whyRetired())
    return Reason;
  if (C.NeedsOriginal)
    return C.NeedsOriginal;
  if (C.IsCooperative && !S.InCooperative)
    return "the launch is cooperative, and GPUIDX_COOPERATIVE is not set";
  if (V.PeekAtLastError())
    return "an earlier error is pending";
  if (C.Saved || (S.InGraphs && K.hasOnePlan(V)))
    return nullptr;
  auto InGraph = [&](const char *NotOptedIn) {
    return V.ChoosesAtInstantiation ? Deferred
           : S.InGraphs ? "its graph may run on a device with another plan"
                        : NotOptedIn;
  };
  if (C.IsGraphNode)
    return InGraph("it is a graph node, and GPUIDX_GRAPHS is not set");
  // The null and legacy streams cannot be captured.
  if (reinterpret_cast<uintptr_t>(C.On) <= LegacyStream)
    return nullptr;
  int Capture = 0;
  if (V.StreamIsCapturing(C.On, &Capture)) {
    V.GetLastError();
    return "the runtime refused its stream";
  }
  if (!Capture)
    return nullptr;
  return InGraph("its stream is being captured, and GPUIDX_GRAPHS is not set");
}

/// Why a launch that may run a variant must not be tuned, or null.
static const char *tuningObstacle(const Vendor &V, const Circumstances &C) {
  if (C.CannotBeTimed)
    return C.CannotBeTimed;
  if (C.IsCooperative)
    return "the launch is cooperative";
  if (C.IsGraphNode)
    return "it is a graph node";
  // Without GPUIDX_GRAPHS, `obstacle` has seen to captures.
  int Capture = 0;
  if (!settings().InGraphs ||
      (!V.StreamIsCapturing(C.On, &Capture) && !Capture))
    return nullptr;
  V.GetLastError();
  return "its stream is being captured";
}

/// By the model, in seconds; 0 if the plan does not know the work.
static double timeSaved(const plan::Kernel &K, int Version,
                        const plan::Geometry &Given,
                        const plan::Geometry &Own) {
  const plan::Variant &V = K.Variants[Version];
  if (K.Cost.Instructions == 0 || V.Cost.Instructions == 0)
    return 0;
  return std::max(0.0, plan::timeOf(K.On, K.Cost, 1, Given, Given) -
                           plan::timeOf(K.On, V.Cost, V.Grain, Given, Own));
}

Status launch::route(const Vendor &V, const Request &Original,
                     const Circumstances &C, Action<const Request &> Launch) {
  PlannedKernel *K = PlannedKernel::find(Original.Handle);
  if (!K)
    return launchUnplanned(Original, Launch);
  auto FallBack = [&](const char *Reason) {
    const Status Failure = launchOriginal(*K, Reason, Original, Launch);
    if (V.KeepsTally && !Failure)
      count(*K, C, Reason, [&] { return describeOriginal(Reason); });
    return Failure;
  };
  if (const char *Reason = obstacle(V, *K, C))
    return Reason == Deferred ? recordOriginal(*K, Original, Launch)
                              : FallBack(Reason);
  ImagePlan *Image = K->planFor(V, C.On);
  DevicePlan *Plan = Image ? Image->get(V.Devices(V).find(V, C.On)) : nullptr;
  if (!Plan)
    return FallBack(Image ? "the device's image has no plan for it"
                          : "the image that it would run is not known");

  const gpuidx_kernel &Chooser = Plan->Chooser;
  void **Args = Original.Arguments;
  const plan::Geometry Given{
      {Original.Grid.X, Original.Grid.Y, Original.Grid.Z},
      {Original.Block.X, Original.Block.Y, Original.Block.Z}};
  gpuidx_launch Chosen;
  Chooser.choose(Given.Grid.data(), Given.Block.data(), Args, Chosen);
  // The program sized a cooperative grid to what the device can hold at once.
  if (C.IsCooperative &&
      (!std::equal(Given.Grid.begin(), Given.Grid.end(), Chosen.grid) ||
       !std::equal(Given.Block.begin(), Given.Block.end(), Chosen.block)))
    return FallBack("the variant would change a cooperative launch's shape");

  std::optional<Stopwatch> Watch;
  std::optional<TunedLaunch> Tuned;
  if (Plan->Tuning) {
    const char *Reason = Chooser.obstacle(Args);
    if (!Reason)
      Reason = tuningObstacle(V, C);
    const int Device = Reason ? 0 : V.DeviceOf(C.On);
    if (Device < 0)
      Reason = "its stream is not of the current device";
    Tuned.emplace(*Plan->Tuning, Watch.emplace(V, Device, C.On),
                  Outline{Device, Given, C.SharedBytes, Chosen.variant}, Args,
                  Reason, Chosen);
  }
  const char *WhyOverruled = Tuned ? Tuned->whyOverruled() : nullptr;
  if (settings().Logs)
    logChoice(Chooser, Given, Args, Chosen, WhyOverruled);

  const bool IsVariant = Chosen.variant != plan::Original;
  if (Tuned)
    Watch->start();
  Status Failure = Launch(
      {IsVariant ? Image->variantHandle(Chosen.variant) : Original.Handle,
       {Chosen.grid[0], Chosen.grid[1], Chosen.grid[2]},
       {Chosen.block[0], Chosen.block[1], Chosen.block[2]},
       Chosen.args});
  if (Tuned && !Failure) {
    Watch->stop();
    Tuned->succeeded();
    printTableAtExit(gpuidx_print_tuning);
  }
  if (V.KeepsTally && !Failure)
    count(*K, C, WhyOverruled && !IsVariant ? WhyOverruled : Chosen.name, [&] {
      return describeChoice(Chooser, Given, Args, Chosen, WhyOverruled);
    });
  if (C.Saved && IsVariant && !Failure)
    *C.Saved +=
        timeSaved(Chooser.Source, Chosen.variant, Given,
                  {{Chosen.grid[0], Chosen.grid[1], Chosen.grid[2]},
                   {Chosen.block[0], Chosen.block[1], Chosen.block[2]}});
  if (!Failure || !IsVariant)
    return Failure;

  V.GetLastError();
  Failure = FallBack("the runtime refused the variant");
  // A variant that only the tuner wanted must not cost the kernel its others,
  // and nor must a graph's own limits.
  if (!Failure && WhyOverruled)
    Tuned->refused();
  else if (!Failure && !C.Saved)
    K->retire("the runtime refused one of its variants");
  return Failure;
}

Status launch::configure(const Vendor &V, const void *Handle,
                         Action<const void *> Set) {
  if (Status Failure = Set(Handle))
    return Failure;
  PlannedKernel *K = PlannedKernel::find(Handle);
  if (!K || K->whyRetired() || settings().Disabled)
    return 0;
  // A variant's failure would replace the pending error.
  if (V.PeekAtLastError()) {
    K->retire("it was configured while an error was pending");
    return 0;
  }
  // An attribute is set on the current device, so on its variants alone.
  ImagePlan *Image = K->planFor(V, /*On=*/nullptr);
  const DevicePlan *Plan =
      Image ? Image->get(V.Devices(V).find(V, /*On=*/nullptr)) : nullptr;
  for (size_t I = 0; Plan && I < Plan->Chooser.Source.Variants.size(); ++I)
    if (Set(Image->variantHandle(I))) {
      V.GetLastError();
      K->retire("a variant could not take one of its attributes");
      break;
    }
  return 0;
}

void launch::keepOriginal(const void *Handle, const char *Reason) {
  if (PlannedKernel *K = PlannedKernel::find(Handle))
    K->retire(Reason);
}
