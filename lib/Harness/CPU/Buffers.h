//===- Buffers.h - The CPU device's global memory ---------------*- C++ -*-===//

#ifndef GPUIDX_LIB_HARNESS_CPU_BUFFERS_H
#define GPUIDX_LIB_HARNESS_CPU_BUFFERS_H

#include "Runtime.h"
#include "llvm/Support/Memory.h"
#include <bitset>
#include <deque>
#include <unordered_map>

namespace gpuidx::harness::cpu {

/// A buffer of any size that holds only what was written. Not thread-safe.
class SparseBuffer {
public:
  SparseBuffer(const Launch &L, unsigned Index) : L(L), Index(Index) {}

  void read(uint64_t Offset, llvm::MutableArrayRef<uint8_t> Out) const;
  void write(uint64_t Offset, llvm::ArrayRef<uint8_t> Bytes);
  /// Marks bytes as written and returns them. They must lie in one page, as
  /// those of an aligned access do.
  uint8_t *modify(uint64_t Offset, unsigned Size);
  std::vector<Range> written() const;

private:
  static constexpr unsigned PageSize = 64;
  struct Page {
    alignas(16) uint8_t Bytes[PageSize];
    std::bitset<PageSize> Written;
  };
  /// Pages start where the allocation does, not at element 0.
  uint64_t skew() const { return L.Buffers[Index].Misalignment; }

  const Launch &L;
  unsigned Index;
  std::unordered_map<uint64_t, Page> Pages;
};

/// A launch's buffers: sparse if it runs chosen blocks, and whole otherwise.
class Buffers : public Memory {
public:
  static llvm::Expected<std::unique_ptr<Buffers>> create(const Launch &L);
  /// In place, at the host's addresses.
  static std::unique_ptr<Buffers>
  borrow(llvm::ArrayRef<llvm::MutableArrayRef<uint8_t>> Blocks);

  uint64_t address(unsigned Buffer) const override;
  llvm::Error read(unsigned Buffer, uint64_t Offset,
                   llvm::MutableArrayRef<uint8_t> Out) const override;
  std::optional<std::vector<Range>> written(unsigned Buffer) const override;

  bool isSparse() const { return !Sparse.empty(); }
  /// The slots of the Global space.
  llvm::ArrayRef<Object> objects() const { return Objects; }

private:
  /// Slot 0 stays empty, since the null pointer is in it.
  std::vector<Object> Objects{1};
  std::deque<std::string> Names;
  std::deque<SparseBuffer> Sparse;
  std::vector<llvm::sys::OwningMemoryBlock> Whole;
};

} // namespace gpuidx::harness::cpu

#endif
