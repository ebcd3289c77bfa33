//===- Queue.h - What buffers and timings need of a driver ------*- C++ -*-===//

#ifndef GPUIDX_LIB_HARNESS_GPU_QUEUE_H
#define GPUIDX_LIB_HARNESS_GPU_QUEUE_H

#include "Stopwatch.h"
#include "gpuidx/Harness/GPUDevice.h"

namespace gpuidx::harness {

/// A device that does its work in order.
class Queue {
public:
  using Address = uint64_t;

  struct DeviceFacts {
    std::string Name, Arch;
    uint64_t L2Bytes = 0, MemoryBytes = 0;
    CardFacts Card;

    bool isCPU() const { return Card.Told.is_cpu; }
  };

  Queue() = default;
  Queue(const Queue &) = delete;
  virtual ~Queue() = default;

  const DeviceFacts &device() const { return Facts; }

  virtual llvm::Expected<uint64_t> freeBytes() = 0;
  virtual llvm::Expected<Address> allocate(uint64_t Bytes) = 0;
  /// Cannot fail: after a fault every call does, and that has been reported.
  virtual void release(Address Start) = 0;

  /// These two wait.
  virtual llvm::Error upload(Address To, llvm::ArrayRef<uint8_t> From) = 0;
  virtual llvm::Error download(llvm::MutableArrayRef<uint8_t> To,
                               Address From) = 0;
  /// These two do not.
  virtual llvm::Error copy(Address To, Address From, uint64_t Bytes) = 0;
  virtual llvm::Error set(Address To, uint8_t Value, uint64_t Bytes) = 0;

  /// Waits for all work. A failure is the kernel's, and so a KernelFault.
  virtual llvm::Error finish() = 0;
  virtual std::unique_ptr<Stopwatch> stopwatch() = 0;

protected:
  DeviceFacts Facts;
};

} // namespace gpuidx::harness

#endif
