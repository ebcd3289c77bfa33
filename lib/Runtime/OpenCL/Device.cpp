//===- Device.cpp - A kernel's plan for one OpenCL device -----------------===//

#include "Device.h"
#include "../GrowingList.h"
#include "../Settings.h"
#include "../Tuning/Table.h"
#include "gpuidx/Plan/Format.h"
#include "gpuidx/Runtime/Device.h"

using namespace gpuidx;
using namespace gpuidx::opencl;
using launch::settings;

namespace {
struct Tuned {
  Tuned(std::string Bytes, DeviceId Device, std::shared_ptr<DevicePlan> Plan)
      : Bytes(std::move(Bytes)), Device(Device), Plan(std::move(Plan)) {}

  std::string Bytes;
  DeviceId Device;
  std::shared_ptr<DevicePlan> Plan;
};
} // namespace

static launch::GrowingList<Tuned> TunedPlans;

static gpuidx_device describe(DeviceId Device) {
  gpuidx_device D{sizeof(D)};
  D.multiprocessors =
      plausible(ask<uint32_t>(clGetDeviceInfo, Device, DeviceMaxComputeUnits));
  D.megahertz = plausible(
      ask<uint32_t>(clGetDeviceInfo, Device, DeviceMaxClockFrequency));
  D.is_cpu =
      (ask<uint64_t>(clGetDeviceInfo, Device, DeviceType) & TypeCPU) != 0;
  return D;
}

DevicePlan::DevicePlan(const plan::Kernel &K, const gpuidx_device &Description)
    : Chooser(K, &Description),
      Tuning(settings().Tunes ? std::make_unique<launch::Tuner>(Chooser)
                              : nullptr) {}

std::shared_ptr<DevicePlan> DevicePlan::get(const plan::Kernel &K,
                                            DeviceId Device) {
  auto New = std::make_shared<DevicePlan>(K, describe(Device));
  if (!settings().Tunes)
    return New;
  const std::string Bytes = plan::encode({{K}});
  auto Matches = [&](const Tuned &T) {
    return T.Device == Device && T.Bytes == Bytes;
  };
  return TunedPlans.add(Matches, Bytes, Device, std::move(New)).Plan;
}

plan::GroupLimits opencl::limitsOf(_cl_kernel *K, DeviceId Device) {
  plan::GroupLimits Limits;
  // A device has three dimensions or more.
  const auto Sizes = ask<std::array<size_t, 16>>(clGetDeviceInfo, Device,
                                                 DeviceMaxWorkItemSizes);
  Limits.Sizes = {Sizes[0], Sizes[1], Sizes[2]};
  Limits.Threads =
      ask<size_t>(clGetKernelWorkGroupInfo, K, Device, KernelWorkGroupSize);
  Limits.Required = ask<std::array<size_t, 3>>(
      clGetKernelWorkGroupInfo, K, Device, KernelCompileWorkGroupSize);
  return Limits;
}

static void printTable(FILE *To) try {
  std::vector<launch::Section> Sections;
  TunedPlans.forEach([&](const Tuned &T) {
    Sections.emplace_back().add(T.Plan->Chooser.Source,
                                T.Plan->Tuning->totals());
    if (!Sections.back().All.Launches)
      Sections.pop_back();
  });
  std::fputs(launch::table(std::move(Sections)).c_str(), To);
} catch (const std::bad_alloc &) {
  std::fputs("gpuidx: out of memory\n", To);
}

void opencl::printTableAtExit() { launch::printTableAtExit(printTable); }
