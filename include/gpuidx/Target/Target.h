//===- Target.h - What differs between GPU targets --------------*- C++ -*-===//

#ifndef GPUIDX_TARGET_TARGET_H
#define GPUIDX_TARGET_TARGET_H

#include "llvm/IR/IRBuilder.h"
#include <optional>

namespace gpuidx {

/// An id or a size that the hardware gives a thread.
struct Builtin {
  enum Kind {
    ThreadId,  ///< Within the block.
    BlockId,   ///< Within the grid.
    BlockSize, ///< In threads.
    GridSize,  ///< In blocks.
    GlobalId,  ///< BlockId * BlockSize + ThreadId.
    GlobalSize ///< GridSize * BlockSize.
  };
  Kind What;
  unsigned Dim;

  bool isSize() const {
    return What == BlockSize || What == GridSize || What == GlobalSize;
  }
};

/// The largest launch that can run a kernel, in each dimension.
struct LaunchLimits {
  std::array<uint64_t, 3> Block, Grid, Global;
};

/// The byte offsets that a memory instruction can hold.
struct OffsetRange {
  int64_t Min, Max;
};

class Target {
public:
  enum Kind { NVPTX, AMDGPU, AIR };

  /// The target of M, or null for host code.
  static const Target *of(const llvm::Module &M);

  virtual ~Target() = default;
  virtual Kind kind() const = 0;
  virtual bool isKernel(const llvm::Function &F) const = 0;
  virtual LaunchLimits limits(const llvm::Function &Kernel) const = 0;

  /// Which id or size V is, if it is one.
  virtual std::optional<Builtin> builtin(const llvm::Value &V) const = 0;

  /// Reads an id or a size as an i32, at B's position in a kernel. On AIR the
  /// kernel must already have a parameter for it, or the result is null.
  virtual llvm::Value *read(llvm::IRBuilderBase &B, Builtin Which) const = 0;

  /// Whether the host supplies A. AIR's ids are parameters that it does not.
  virtual bool isSupplied(const llvm::Argument &A) const { return true; }

  /// If A points at bytes that the host supplies and that nothing changes
  /// during the launch, how many there are; otherwise 0.
  virtual uint64_t constantBytes(const llvm::Argument &A) const = 0;

  /// The high half of the unsigned product of two i32 or two i64 values.
  virtual llvm::Value *mulHigh(llvm::IRBuilderBase &B, llvm::Value *X,
                               llvm::Value *Y) const;

  /// An i32 z with z <= 2^32 / D whose relative error is below 2^-21, or that
  /// is less than 2 too small. Null if the target has no cheap way to get it.
  /// D = 0 gives some value, never poison.
  virtual llvm::Value *estimateReciprocal(llvm::IRBuilderBase &B,
                                          llvm::Value *D) const = 0;

  virtual OffsetRange immediateOffsets(unsigned AddressSpace) const = 0;

  /// Whether a global access takes a uniform base and a 32-bit byte offset for
  /// less than a base and a 32-bit element index.
  virtual bool prefersByteOffsets() const { return false; }

  /// The most bytes of parameters that a kernel may have.
  static constexpr uint64_t MaxParameterBytes = 4096;
  static constexpr unsigned SharedAddressSpace = 3;

  /// Copies a kernel and registers the copy as a kernel too.
  llvm::Function *cloneKernel(llvm::Function &Kernel,
                              const llvm::Twine &Name) const;
  /// Removes a copy made by cloneKernel.
  virtual void eraseKernel(llvm::Function &Kernel) const;

  /// Replaces Kernel by one that can `read` every builtin in Wanted.
  virtual llvm::Function *
  requireBuiltins(llvm::Function &Kernel,
                  llvm::ArrayRef<Builtin> Wanted) const {
    return &Kernel;
  }

  /// Replaces Kernel by one that takes Bytes more bytes from the host, after
  /// its other arguments. Returns the new parameter: a pointer to those bytes.
  virtual llvm::Argument *addExtraParameter(llvm::Function &Kernel,
                                            uint64_t Bytes) const = 0;

  /// The buffer slot that addExtraParameter would use: -1 on targets without
  /// slots, and none if all are taken.
  virtual std::optional<int> extraSlot(const llvm::Function &Kernel) const {
    return -1;
  }

  /// Keeps Kernel launchable with any block that the hardware allows for it,
  /// and frees it from a required block size if its block is to be changed.
  virtual void allowSmallerBlocks(llvm::Function &Kernel) const {}

protected:
  virtual void registerCopy(llvm::Function &Original,
                            llvm::Function &Copy) const {}
  /// Moves Kernel's body, name and uses to a function with one more parameter.
  static llvm::Argument *insertParameter(llvm::Function &Kernel,
                                         unsigned Position, llvm::Type *Type,
                                         const llvm::Twine &Name);
};

} // namespace gpuidx

#endif
