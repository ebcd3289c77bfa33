//===- Device.h - A kernel's plan for one OpenCL device ---------*- C++ -*-===//

#ifndef GPUIDX_LIB_RUNTIME_OPENCL_DEVICE_H
#define GPUIDX_LIB_RUNTIME_OPENCL_DEVICE_H

#include "../Tuning/Tuner.h"
#include "Loader.h"
#include "gpuidx/Plan/NDRange.h"

namespace gpuidx::opencl {

struct DevicePlan {
  /// With GPUIDX_TUNE, equal kernels share one, which lasts for the table.
  static std::shared_ptr<DevicePlan> get(const plan::Kernel &K,
                                         DeviceId Device);
  DevicePlan(const plan::Kernel &K, const gpuidx_device &Description);

  const gpuidx_kernel Chooser;
  /// Null without GPUIDX_TUNE.
  const std::unique_ptr<launch::Tuner> Tuning;
};

/// What the driver does not say is 0, which allows no launch.
plan::GroupLimits limitsOf(_cl_kernel *K, DeviceId Device);

/// Has the table of all DevicePlans printed at exit.
void printTableAtExit();

} // namespace gpuidx::opencl

#endif
