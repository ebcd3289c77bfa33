//===- Kernel.cpp - Launch a variant in place of an OpenCL kernel ---------===//
//
// The program must see the errors that it would see without us. So no variant
// is tried for a launch that the original may refuse, and if the driver refuses
// a variant, the original's outcome is the result.
//
//===----------------------------------------------------------------------===//

#include "Kernel.h"
#include "../Settings.h"
#include "../Tuning/Table.h"

using namespace gpuidx;
using namespace gpuidx::opencl;
using launch::settings;

static constexpr const char *Refused = "the driver refused the variant";

Kernel::Kernel(_cl_program *Program, OwnedKernel Original, plan::Kernel Plan)
    : Program(Program), Original(std::move(Original)), Plan(std::move(Plan)),
      Args(this->Plan.Parameters) {}

Status Kernel::set(const Setting &S) {
  std::lock_guard Guard(Lock);
  const Status Failure = S.applyTo(original());
  Args.record(S, !Failure);
  return Failure;
}

static Status submit(_cl_kernel *K, const Request &R) {
  return clEnqueueNDRangeKernel(R.Queue, K, R.Range.Dimensions, R.Range.Offset,
                                R.Range.Global, R.Range.Local, R.WaitCount,
                                R.WaitList, R.Event);
}

static Status submit(_cl_kernel *K, Request R, Profiler &Watch) {
  if (!Watch.hasSample())
    return submit(K, R);
  _cl_event *Own = nullptr;
  if (!R.Event)
    R.Event = &Own;
  if (const Status Failure = submit(K, R))
    return Failure;
  Watch.follow(*R.Event);
  if (Own)
    clReleaseEvent(Own);
  return 0;
}

static bool isPartial(const plan::NDRange &Range) {
  for (unsigned D = 0; Range.Global && Range.Local && D < Range.Dimensions; ++D)
    if (Range.Local[D] && Range.Global[D] % Range.Local[D])
      return true;
  return false;
}

/// With the arguments that K has now.
static bool fitsLocalMemory(_cl_kernel *K, DeviceId Device, uint64_t Bytes) {
  return ask<uint64_t>(clGetKernelWorkGroupInfo, K, Device,
                       KernelLocalMemSize) <= Bytes;
}

Kernel::OnDevice *Kernel::deviceOf(_cl_command_queue *Queue) try {
  auto *Id = ask<DeviceId>(clGetCommandQueueInfo, Queue, QueueDevice);
  if (!Id)
    return nullptr;
  if (auto Known = Devices.find(Id); Known != Devices.end())
    return &Known->second;
  OnDevice New{Id, DevicePlan::get(Plan, Id), limitsOf(original(), Id),
               ask<uint64_t>(clGetDeviceInfo, Id, DeviceLocalMemSize),
               std::vector<Variant>(Plan.Variants.size())};
  return &Devices.emplace(Id, std::move(New)).first->second;
} catch (const std::bad_alloc &) {
  return nullptr;
}

const char *Kernel::obstacle(const OnDevice &D, const Request &R, void **Values,
                             plan::Geometry &Given) const {
  const gpuidx_kernel &Chooser = D.Plan->Chooser;
  if (settings().Disabled)
    return "GPUIDX_DISABLE is set";
  if (!Values)
    return "an argument is not set, or not of the plan's size";
  if (const char *Reason = Chooser.obstacle(Values))
    return Reason;
  if (!fitsLocalMemory(original(), D.Id, D.LocalBytes))
    return "it needs more local memory than the device has";
  return plan::makePlain(Chooser.Source, R.Range, D.Limits, Given);
}

const char *Kernel::prepare(OnDevice &D, const gpuidx_launch &Chosen,
                            uint32_t Dimensions) {
  Variant &V = D.Variants[Chosen.variant];
  if (!V.Handle && !V.Retired) {
    V.Handle.reset(clCreateKernel(Program, Chosen.name, nullptr));
    if (V.Handle)
      V.Limits = limitsOf(V.Handle.get(), D.Id);
    else
      V.Retired = "the program lacks the variant";
  }
  if (V.Retired)
    return V.Retired;
  if (!plan::fits({{Chosen.grid[0], Chosen.grid[1], Chosen.grid[2]},
                   {Chosen.block[0], Chosen.block[1], Chosen.block[2]}},
                  Dimensions, V.Limits))
    return "the variant cannot have such work-groups";
  if (Args.update(V.Handle.get(), V.Seen) ||
      (Chosen.extra_size && clSetKernelArg(V.Handle.get(), Chosen.arg_count - 1,
                                           Chosen.extra_size, Chosen.extra)))
    return "the driver refused an argument of the variant";
  if (!fitsLocalMemory(V.Handle.get(), D.Id, D.LocalBytes))
    return "the variant needs more local memory than the device has";
  return nullptr;
}

Status Kernel::fallBack(OnDevice *D, const Request &R, const char *Reason) {
  if (settings().Logs)
    std::fprintf(stderr, "gpuidx: %s runs the original: %s\n",
                 Plan.Name.c_str(), Reason);
  if (const Status Failure = submit(original(), R))
    return Failure;
  // That depends on how the program was built, which no query tells.
  if (D && isPartial(R.Range))
    D->Limits.AllowsPartial = true;
  if (settings().Tunes) {
    if (D)
      D->Plan->Tuning->countLaunch(plan::Original, Reason);
    else
      launch::countUnplannedLaunch();
    printTableAtExit();
  }
  return 0;
}

Status Kernel::route(OnDevice &D, const Request &R, void **Values,
                     const plan::Geometry &Given) {
  const gpuidx_kernel &Chooser = D.Plan->Chooser;
  const uint32_t Dimensions = R.Range.Dimensions;
  gpuidx_launch Chosen;
  Chooser.choose(Given.Grid.data(), Given.Block.data(), Values, Chosen);

  Profiler Watch;
  std::optional<launch::TunedLaunch> Tuned;
  if (D.Plan->Tuning) {
    // The original runs as it is given, so with a block other than Given's.
    const bool IsPicked = !R.Range.Local || isPartial(R.Range);
    Tuned.emplace(
        *D.Plan->Tuning, Watch,
        launch::Outline{IsPicked, Given, Args.localBytes(), Chosen.variant},
        Values, tuningObstacle(R.Queue), Chosen);
  }

  const bool IsVariant = Chosen.variant != plan::Original;
  const char *Reason = IsVariant ? prepare(D, Chosen, Dimensions) : nullptr;
  if (!Reason) {
    if (settings().Logs)
      launch::logChoice(Chooser, Given, Values, Chosen,
                        Tuned ? Tuned->whyOverruled() : nullptr);
    size_t Global[3], Local[3];
    for (unsigned I = 0; I < 3; ++I) {
      Local[I] = Chosen.block[I];
      Global[I] = Local[I] * Chosen.grid[I];
    }
    Request Own = R;
    Own.Range = {Dimensions, nullptr, Global, Local};
    const Status Failure =
        IsVariant ? submit(D.Variants[Chosen.variant].Handle.get(), Own, Watch)
                  : submit(original(), R, Watch);
    if (Tuned && !Failure) {
      Tuned->succeeded();
      printTableAtExit();
    }
    if (!Failure || !IsVariant)
      return Failure;
    Reason = Refused;
  }

  // If the original fails too, the fault was the launch's.
  if (const Status Failure = fallBack(&D, R, Reason))
    return Failure;
  if (Reason == Refused)
    D.Variants[Chosen.variant].Retired = Refused;
  if (Tuned)
    Tuned->refused();
  return 0;
}

Status Kernel::enqueue(const Request &R) {
  if (Plan.Variants.empty())
    return fallBack(nullptr, R, "it has no variants");
  std::lock_guard Guard(Lock);
  OnDevice *D = deviceOf(R.Queue);
  if (!D)
    return fallBack(nullptr, R, "its queue's device is not known");
  void **Values = Args.values();
  plan::Geometry Given;
  if (const char *Reason = obstacle(*D, R, Values, Given))
    return fallBack(D, R, Reason);
  return route(*D, R, Values, Given);
}
