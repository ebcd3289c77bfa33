//===- GPUMemory.h - A launch's buffers on a GPU ----------------*- C++ -*-===//

#ifndef GPUIDX_LIB_HARNESS_GPU_GPUMEMORY_H
#define GPUIDX_LIB_HARNESS_GPU_GPUMEMORY_H

#include "Queue.h"

namespace gpuidx::harness {

/// Owns a block of device memory.
class Allocation {
public:
  static llvm::Expected<Allocation> create(Queue &Driver, uint64_t Bytes);
  Allocation(Allocation &&Other) noexcept
      : Driver(Other.Driver), Start(std::exchange(Other.Start, 0)),
        Bytes(Other.Bytes) {}
  ~Allocation();

  uint64_t address() const { return Start; }
  uint64_t size() const { return Bytes; }

private:
  Allocation(Queue &Driver, uint64_t Start, uint64_t Bytes)
      : Driver(Driver), Start(Start), Bytes(Bytes) {}

  Queue &Driver;
  uint64_t Start, Bytes;
};

/// A GPU faults only on a page that is not mapped. So each buffer lies between
/// two margins of known bytes, where a store just out of bounds shows.
class GPUMemory : public Memory {
public:
  static llvm::Expected<std::unique_ptr<Memory>> create(Queue &Driver,
                                                        const Launch &L);

  uint64_t address(unsigned Buffer) const override;
  llvm::Error read(unsigned Buffer, uint64_t Offset,
                   llvm::MutableArrayRef<uint8_t> Out) const override;

  /// A KernelFault if a margin has changed.
  llvm::Error checkMargins() const;

  /// A copy of the buffers as they are now, for `restore`.
  llvm::Expected<std::vector<Allocation>> save() const;
  /// Queues copies back, and does not wait for them.
  llvm::Error restore(llvm::ArrayRef<Allocation> Saved);

private:
  GPUMemory(Queue &Driver, const Launch &L) : Driver(Driver), L(L) {}

  llvm::Error add(const Buffer &B);
  llvm::Error fill(unsigned Buffer) const;

  Queue &Driver;
  const Launch &L;
  std::vector<Allocation> Allocations;
};

} // namespace gpuidx::harness

#endif
