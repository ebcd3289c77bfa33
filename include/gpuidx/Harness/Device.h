//===- Device.h - Something that runs kernels -------------------*- C++ -*-===//
//
// A Device must outlive its Programs and Memories, and a Launch its Memories.
// Errors of type KernelFault and NoDevice have exit codes of their own; any
// other error is bad input.
//
//===----------------------------------------------------------------------===//

#ifndef GPUIDX_HARNESS_DEVICE_H
#define GPUIDX_HARNESS_DEVICE_H

#include "gpuidx/Harness/Card.h"
#include "gpuidx/Harness/Launch.h"
#include "gpuidx/Harness/Timing.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include <functional>
#include <memory>

namespace gpuidx::harness {

/// The kernel went wrong while it ran.
struct KernelFault : llvm::ErrorInfo<KernelFault, llvm::StringError> {
  explicit KernelFault(const llvm::Twine &Message)
      : ErrorInfo(Message, llvm::inconvertibleErrorCode()) {}
  static char ID;
};

/// The device that was asked for is not there.
struct NoDevice : llvm::ErrorInfo<NoDevice, llvm::StringError> {
  explicit NoDevice(const llvm::Twine &Message)
      : ErrorInfo(Message, llvm::inconvertibleErrorCode()) {}
  static char ID;
};

enum ExitCode { ExitSame, ExitDifferent, ExitBadInput, ExitNoDevice };
ExitCode exitCodeFor(const llvm::Error &E);

/// The buffers of one launch, on a device.
class Memory {
public:
  virtual ~Memory() = default;
  /// The device's address of element 0.
  virtual uint64_t address(unsigned Buffer) const = 0;
  virtual llvm::Error read(unsigned Buffer, uint64_t Offset,
                           llvm::MutableArrayRef<uint8_t> Out) const = 0;
  /// The bytes that kernels have written, in order, if the device knows.
  virtual std::optional<std::vector<Range>> written(unsigned Buffer) const {
    return std::nullopt;
  }
};

/// A launch as a driver takes it: the addresses are filled in.
struct Dispatch {
  struct Value {
    std::vector<uint8_t> Bytes;
    /// Whether Bytes is a lone address. AIR binds that as the parameter's
    /// buffer, and puts any other argument in a buffer of its own.
    bool IsPointer = false;
  };

  std::string Kernel;
  Dim3 Grid{1, 1, 1}, Block{1, 1, 1};
  uint32_t SharedBytes = 0;
  /// Empty means all. Only the CPU device can run a part.
  std::vector<Range> Blocks;
  std::vector<Value> Arguments;
  NDRange OpenCL;

  /// A pointer to each argument's bytes, which a driver only reads.
  llvm::SmallVector<void *, 32> argumentArray() const;
};

Dispatch bind(const Launch &L,
              llvm::function_ref<uint64_t(unsigned Buffer)> Address);
Dispatch bind(const Launch &L, const Memory &Buffers);

/// What a run that reached its end has to say.
struct RunReport {
  /// The first use of poison or false assumption, if the device saw one.
  std::string UndefinedBehavior;
};

/// Puts work on a GPU's default stream, and does not wait for it.
using Work = std::function<llvm::Error()>;

/// Code that is loaded on a device.
class Program {
public:
  virtual ~Program() = default;
  /// Runs a kernel and waits for it.
  virtual llvm::Expected<RunReport> run(const Dispatch &D, Memory &Buffers) = 0;
  /// What launches D, which must outlive it, if the device `canTime`.
  virtual llvm::Expected<Work> launcher(const Dispatch &D);
  /// The registers that a thread of Kernel uses, if the device knows.
  virtual std::optional<unsigned> registers(llvm::StringRef Kernel) {
    return std::nullopt;
  }
  /// If Kernel had to be optimized to get its values, the program as it was
  /// written, where all of its undefined behaviour still shows.
  virtual Program *asWritten(llvm::StringRef Kernel) { return nullptr; }
};

class Device {
public:
  virtual ~Device() = default;
  /// For people: "cpu", "NVIDIA H100 80GB HBM3".
  virtual std::string name() const = 0;
  /// What to compile for: "sm_90", "gfx942". Empty if the device runs IR.
  virtual std::string arch() const = 0;
  /// Makes L's buffers, with their first contents.
  virtual llvm::Expected<std::unique_ptr<Memory>> allocate(const Launch &L) = 0;

  virtual bool canTime() const { return false; }
  /// Measured bytes a second, read plus written, if the device `canTime`.
  virtual llvm::Expected<double> copyBandwidth();
  /// Times the columns in turn, if the device `canTime`. All work on Buffers,
  /// which are put back before each sample; that takes as much memory again.
  virtual llvm::Expected<std::vector<Timing>> time(llvm::ArrayRef<Work> Columns,
                                                   Memory &Buffers);

  /// What plans choose for. It starts as what a GPU's driver tells.
  CardFacts Card;
};

} // namespace gpuidx::harness

#endif
