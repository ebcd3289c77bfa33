//===- MathLibrary.h - A target's pow and float operations ------*- C++ -*-===//

#ifndef GPUIDX_TARGET_MATHLIBRARY_H
#define GPUIDX_TARGET_MATHLIBRARY_H

#include "gpuidx/Target/Target.h"

namespace gpuidx {

enum class PowKind {
  None,
  Accurate, ///< Follows C99 Annex F, with a float or an integer exponent.
  Fast      ///< Already exp2(y * log2 x).
};

enum class MathOp {
  Abs,
  Min, ///< Of a number and a NaN, the number.
  Fma,
  Sqrt, ///< Correctly rounded, unless `estimatesRootsAndQuotients`.
  /// Estimates, which may flush subnormal operands and results. In f32 they are
  /// within a few ULP. In f64 there is only the second, good to 19 bits.
  Reciprocal,
  ReciprocalSqrt,
  /// As the hardware has them; f32 only.
  Exp2,
  Log2
};

class MathLibrary {
public:
  virtual ~MathLibrary() = default;

  /// Whether Call raises its first argument to its second, in f32 or f64 or a
  /// vector of them. A function that the user may have written is not a pow.
  PowKind classifyPow(const llvm::CallInst &Call) const;
  /// Whether Call is to stay accurate although the code around it, and so any
  /// expansion, gets fast math: Metal's precise::pow, in Metal's default mode.
  virtual bool isPreciseAmidFastMath(const llvm::CallInst &Call) const = 0;

  /// If Call is a pow intrinsic that the back end aborts on, the name of the
  /// library function of the same type; otherwise empty.
  llvm::StringRef libraryPowFor(const llvm::CallInst &Call) const;
  /// Declares each function that libraryPowFor names in M, so that linking the
  /// device library brings it in. Returns one that M does not define, or null.
  llvm::Function *declareLibraryPow(llvm::Module &M) const;

  /// Emits Op on scalar operands, with B's fast-math flags.
  llvm::Value *emit(llvm::IRBuilderBase &B, MathOp Op,
                    llvm::ArrayRef<llvm::Value *> Operands) const;
  /// X, in a form whose division or root stays correctly rounded: it cannot be
  /// merged with a less accurate one that the function already has.
  virtual llvm::Value *isolate(llvm::IRBuilderBase &B,
                               llvm::Value *X) const = 0;
  /// Whether "correctly rounded" may mean truncated.
  virtual bool mayRoundTowardZero() const = 0;
  /// Whether an f32 square root or division may be up to 3 ULP off.
  virtual bool estimatesRootsAndQuotients() const { return false; }

protected:
  virtual bool hasDoubles() const = 0;
  /// What the library means by a name that is reserved to it.
  virtual PowKind powNamed(llvm::StringRef Name) const = 0;
  /// The library's function to call in place of llvm.pow or llvm.powi; empty if
  /// the back end takes those.
  virtual llvm::StringRef fallbackPow(bool Double,
                                      bool IntegerExponent) const = 0;
  /// The function that does Op within F. If empty, LLVM's own intrinsic does,
  /// or for Reciprocal a division; ReciprocalSqrt must have one.
  virtual llvm::StringRef functionFor(MathOp Op, bool Double,
                                      const llvm::Function &F) const = 0;
};

/// Whether Call's flags or its function's allow any approximation.
bool allowsApproximation(const llvm::CallInst &Call);

} // namespace gpuidx

#endif
