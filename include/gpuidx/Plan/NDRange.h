//===- NDRange.h - From an OpenCL launch to a plain grid --------*- C++ -*-===//
//
// A variant is only for a plain grid: no offset, whole work-groups of a stated
// size, and the caller's number of dimensions. The runtime and the harness both
// use this, so they choose alike.
//
//===----------------------------------------------------------------------===//

#ifndef GPUIDX_PLAN_NDRANGE_H
#define GPUIDX_PLAN_NDRANGE_H

#include "gpuidx/Plan/Evaluator.h"

namespace gpuidx::plan {

/// As clEnqueueNDRangeKernel takes it. Any of the arrays may be null.
struct NDRange {
  uint32_t Dimensions;
  const size_t *Offset, *Global, *Local;
};

/// The work-groups with which a device can launch one kernel.
struct GroupLimits {
  /// CL_DEVICE_MAX_WORK_ITEM_SIZES and CL_KERNEL_WORK_GROUP_SIZE.
  std::array<size_t, 3> Sizes{1024, 1024, 1024};
  size_t Threads = 1024;
  /// CL_KERNEL_COMPILE_WORK_GROUP_SIZE: zeros, or the only size allowed.
  std::array<size_t, 3> Required{};
  /// Whether the last group may be partial. If not, such a launch must fail.
  bool AllowsPartial = false;
};

/// Sets Plain to a grid with the same effect as K's launch on Range, and
/// returns null. Or returns why the original must run, as it must if the driver
/// would refuse it. A block that is ours to pick suits K.On.
const char *makePlain(const Kernel &K, const NDRange &Range,
                      const GroupLimits &Limits, Geometry &Plain);

/// Whether a kernel with these limits can run Shape in so many dimensions.
bool fits(const Geometry &Shape, uint32_t Dimensions,
          const GroupLimits &Limits);

} // namespace gpuidx::plan

#endif
