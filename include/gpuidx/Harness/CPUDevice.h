//===- CPUDevice.h - Run a GPU kernel's IR on the host ----------*- C++ -*-===//

#ifndef GPUIDX_HARNESS_CPUDEVICE_H
#define GPUIDX_HARNESS_CPUDEVICE_H

#include "gpuidx/Harness/Device.h"
#include <atomic>

namespace llvm {
class Module;
} // namespace llvm

namespace gpuidx::harness {

constexpr llvm::StringLiteral MarkFunction = "gpuidx.mark";

struct CPUOptions {
  /// ULP added to the magnitude of every approximate instruction's result.
  int ApproxError = 0;
  /// A thread that takes more loop iterations than this has a fault.
  uint64_t MaxIterations = 1'000'000'000;
  /// Lets a tool see where threads go: a call that it has added to
  /// `void @gpuidx.mark(i32 %bits)` sets those bits here.
  std::atomic<uint32_t> *Marks = nullptr;
};

class CPUDevice : public Device {
public:
  static llvm::Expected<std::unique_ptr<CPUDevice>> create();

  /// Loads verified IR. M's context must outlive the program.
  virtual std::unique_ptr<Program>
  loadModule(std::unique_ptr<llvm::Module> M) = 0;

  /// Buffers that kernels reach in place, at the host's addresses. So they may
  /// hold pointers to each other.
  static std::unique_ptr<Memory>
  borrow(llvm::ArrayRef<llvm::MutableArrayRef<uint8_t>> Blocks);

  /// Read by each run.
  CPUOptions Options;
};

} // namespace gpuidx::harness

#endif
