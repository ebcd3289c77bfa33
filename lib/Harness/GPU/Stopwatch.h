//===- Stopwatch.h - Time queued work with device events --------*- C++ -*-===//

#ifndef GPUIDX_LIB_HARNESS_GPU_STOPWATCH_H
#define GPUIDX_LIB_HARNESS_GPU_STOPWATCH_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

namespace gpuidx::harness {

struct Lap {
  double Seconds = 0;
  /// Whether the device began before the host had queued all of the work. Then
  /// Seconds may include a wait for the host.
  bool WasHostLate = false;
};

class Stopwatch {
public:
  Stopwatch() = default;
  Stopwatch(const Stopwatch &) = delete;
  virtual ~Stopwatch() = default;

  /// Queues work, and times it. Result is complete after `finish`.
  virtual llvm::Error lap(llvm::function_ref<llvm::Error()> Enqueue,
                          Lap &Result) = 0;
  /// Waits for the laps, of which there must be one. Returns the seconds from
  /// the start of the first to the end of the last.
  virtual llvm::Expected<double> finish() = 0;
};

} // namespace gpuidx::harness

#endif
