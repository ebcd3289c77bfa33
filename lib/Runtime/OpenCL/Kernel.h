//===- Kernel.h - An OpenCL kernel with its variants ------------*- C++ -*-===//

#ifndef GPUIDX_LIB_RUNTIME_OPENCL_KERNEL_H
#define GPUIDX_LIB_RUNTIME_OPENCL_KERNEL_H

#include "Arguments.h"
#include "Device.h"
#include "Profiler.h"
#include <map>

namespace gpuidx::opencl {

struct Release {
  void operator()(_cl_kernel *K) const { clReleaseKernel(K); }
};
using OwnedKernel = std::unique_ptr<_cl_kernel, Release>;

/// The arguments of clEnqueueNDRangeKernel, but for the kernel.
struct Request {
  _cl_command_queue *Queue;
  plan::NDRange Range;
  uint32_t WaitCount;
  _cl_event *const *WaitList;
  _cl_event **Event;
};

/// Thread-safe.
class Kernel {
public:
  /// Original keeps Program alive. A Plan without variants needs only its name.
  Kernel(_cl_program *Program, OwnedKernel Original, plan::Kernel Plan);

  _cl_kernel *original() const { return Original.get(); }
  Status set(const Setting &S);
  Status enqueue(const Request &R);

private:
  /// A variant on one device. It is made when it is first chosen.
  struct Variant {
    OwnedKernel Handle;
    plan::GroupLimits Limits;
    /// For Arguments::update.
    uint64_t Seen = 0;
    /// Why it is not tried again, or null.
    const char *Retired = nullptr;
  };
  struct OnDevice {
    DeviceId Id;
    std::shared_ptr<DevicePlan> Plan;
    /// The original's.
    plan::GroupLimits Limits;
    uint64_t LocalBytes;
    std::vector<Variant> Variants;
  };

  OnDevice *deviceOf(_cl_command_queue *Queue);
  /// Why no variant may take this launch. Or null, and then Given is its grid.
  const char *obstacle(const OnDevice &D, const Request &R, void **Values,
                       plan::Geometry &Given) const;
  /// Gets a variant ready for its launch. Returns why it cannot, or null.
  const char *prepare(OnDevice &D, const gpuidx_launch &Chosen,
                      uint32_t Dimensions);
  Status route(OnDevice &D, const Request &R, void **Values,
               const plan::Geometry &Given);
  /// D may be null. Reason is a literal.
  Status fallBack(OnDevice *D, const Request &R, const char *Reason);

  _cl_program *const Program;
  const OwnedKernel Original;
  const plan::Kernel Plan;
  /// A variant's extra argument must stay as it is until it is enqueued.
  std::mutex Lock;
  Arguments Args;
  std::map<DeviceId, OnDevice> Devices;
};

} // namespace gpuidx::opencl

#endif
