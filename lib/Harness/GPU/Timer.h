//===- Timer.h - Time work with device events -------------------*- C++ -*-===//

#ifndef GPUIDX_LIB_HARNESS_GPU_TIMER_H
#define GPUIDX_LIB_HARNESS_GPU_TIMER_H

#include "VendorLibrary.h"

namespace gpuidx::harness {

/// Runs Enqueue until the median time is settled, each time on a cold L2. The
/// spread is the interquartile range. docs/benchmark.md has the method.
llvm::Expected<Timing> timeWork(const VendorLibrary &Driver,
                                GPUDevice::Work Enqueue);

/// Bytes read plus bytes written in a second, by the driver's own copy.
llvm::Expected<double> measureCopyBandwidth(const VendorLibrary &Driver);

} // namespace gpuidx::harness

#endif
