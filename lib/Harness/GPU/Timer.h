//===- Timer.h - Time columns in turn, cold and warm ------------*- C++ -*-===//
//
// docs/harness.md has the method. A null Spinner leaves throttling unknown.
//
//===----------------------------------------------------------------------===//

#ifndef GPUIDX_LIB_HARNESS_GPU_TIMER_H
#define GPUIDX_LIB_HARNESS_GPU_TIMER_H

#include "Spinner.h"

namespace gpuidx::harness {

/// Samples the columns until each median is settled. Reset precedes each
/// sample.
llvm::Expected<std::vector<Timing>> timeColumns(Queue &Driver,
                                                const Spinner *Spin,
                                                llvm::ArrayRef<Work> Columns,
                                                const Work &Reset);

/// Bytes read plus bytes written in a second, by the driver's own copy.
llvm::Expected<double> measureCopyBandwidth(Queue &Driver, const Spinner *Spin);

} // namespace gpuidx::harness

#endif
