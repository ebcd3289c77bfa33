//===- Fusing.h - Who may fuse a product with a sum -------------*- C++ -*-===//

#ifndef GPUIDX_TARGET_FUSING_H
#define GPUIDX_TARGET_FUSING_H

#include "gpuidx/Target/Target.h"

namespace llvm {
class IntrinsicInst;
} // namespace llvm

namespace gpuidx {

/// What a target's compilers do to the bits of float arithmetic.
class Fusing {
public:
  virtual ~Fusing() = default;

  /// Whether I is no `fmul`, but becomes machine code that may end in one which
  /// can be fused: an approximate division, a logarithm, inline assembly.
  bool hidesProduct(const llvm::Instruction &I) const;
  /// Whether I is inline assembly with a sum that can be fused.
  virtual bool hidesSum(const llvm::Instruction &I) const = 0;

  /// Whether the back end turns divisions that have `arcp` and one divisor into
  /// multiplies by its reciprocal, but leaves a lone one.
  virtual bool sharesReciprocals() const = 0;
  /// Whether it picks a division's or a root's code by its `!fpmath`.
  virtual bool heedsAccuracy() const = 0;
  /// Whether F's divisions and roots are rounded to nearest, where neither
  /// flags nor `!fpmath` say otherwise.
  virtual bool roundsDivisions(const llvm::Function &F) const { return false; }
  /// Whether I and its addend are fused sums of widened halves, of which it may
  /// make one dot product, with other bits, if it is free to fuse.
  virtual bool mayBecomeDot(const llvm::Instruction &I) const = 0;
  /// If I is a division by a square root that it could merge with it, whether
  /// it does so as the code stands, or is free to by `arcp`.
  virtual std::optional<bool> joinsRoot(const llvm::Instruction &I) const = 0;

  /// Replaces or changes I, if it is a float sum or product, so that nothing
  /// can fuse it. IgnoresFlags is whether the back end fuses without
  /// `contract`.
  virtual void keepRounded(llvm::Instruction &I, bool IgnoresFlags) const = 0;

  /// Whether each device's driver decides what is fused, so that even the
  /// plainest choice is not known.
  virtual bool isLeftToDriver() const { return false; }
  /// Whether the back end's output goes to a compiler that fuses too.
  virtual bool assemblerFuses() const = 0;
  /// Whether that one may fuse anything in one function of Assembly.
  virtual bool assemblerMayFuse(llvm::StringRef Assembly,
                                llvm::StringRef Function) const {
    return assemblerFuses();
  }

protected:
  /// hidesProduct for a call. By default, LLVM's logarithms and exponentials
  /// do.
  virtual bool callHidesProduct(const llvm::CallInst &Call) const;

  /// If I is a sum, takes away the flags that let it be fused, and returns
  /// true.
  static bool dropFusingFlags(llvm::Instruction &I);
  /// The intrinsic that I divides by, if it is such a division.
  static const llvm::IntrinsicInst *divisorOf(const llvm::Instruction &I);
};

/// Whether a division is of 1 or -1.
bool isReciprocal(const llvm::Instruction &Division);

} // namespace gpuidx

#endif
