//===- CrashGuard.h - Outlive a kernel that crashes a CPU -------*- C++ -*-===//
//
// A driver for CPUs runs kernels on threads of this process. One that crashes
// is put to sleep for good, so that the fault can be reported. The driver must
// not be called after that.
//
//===----------------------------------------------------------------------===//

#ifndef GPUIDX_LIB_HARNESS_GPU_OPENCL_CRASHGUARD_H
#define GPUIDX_LIB_HARNESS_GPU_OPENCL_CRASHGUARD_H

namespace gpuidx::harness::opencl {

/// Catches the crashes of other threads while it lives. There is one at a time.
class CrashGuard {
public:
  CrashGuard();
  CrashGuard(const CrashGuard &) = delete;
  ~CrashGuard();

  /// Returns after one call of `wake` from any thread, or after a crash.
  static void wait();
  static void wake();
};

/// The signal of the crash, or 0 if there has been none.
int crashSignal();

} // namespace gpuidx::harness::opencl

#endif
