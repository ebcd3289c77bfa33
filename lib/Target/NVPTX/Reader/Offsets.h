//===- Offsets.h - The accesses at fixed offsets from an address -*- C++ -*-==//

#ifndef GPUIDX_LIB_TARGET_NVPTX_READER_OFFSETS_H
#define GPUIDX_LIB_TARGET_NVPTX_READER_OFFSETS_H

#include "llvm/ADT/MapVector.h"
#include "llvm/IR/Instructions.h"

namespace gpuidx::ptx {

struct Bytes {
  int64_t Offset, Size;

  int64_t end() const { return Offset + Size; }
  bool overlap(Bytes Other) const {
    return Offset < Other.end() && Other.Offset < end();
  }
  bool operator==(Bytes Other) const {
    return Offset == Other.Offset && Size == Other.Size;
  }
};

struct FixedAccesses {
  /// Loads, stores and atomics.
  llvm::MapVector<llvm::Instruction *, Bytes> At;
  /// Whether the address has any other use, and so there may be more.
  bool Escapes = false;

  /// Of those that are listed.
  bool mayWrite(Bytes Part) const;
};

/// Roots all have one value: a generic or global address, or its 64 bits.
FixedAccesses accessesFrom(llvm::ArrayRef<llvm::Value *> Roots);
/// Those through the address that lies at Offset in what Holder describes.
FixedAccesses accessesThrough(const FixedAccesses &Holder, int64_t Offset);

} // namespace gpuidx::ptx

#endif
