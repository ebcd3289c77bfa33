//===- Exponent.h - Small exponents of pow, taken apart ---------*- C++ -*-===//

#ifndef GPUIDX_LIB_FLOAT_POW_EXPONENT_H
#define GPUIDX_LIB_FLOAT_POW_EXPONENT_H

#include "llvm/IR/IRBuilder.h"
#include <optional>

namespace gpuidx {

/// The largest exponents, in magnitude, that are expanded.
constexpr int MaxConstantExponent = 16;
constexpr int MaxLaunchExponent = 8;
/// The largest for which plain multiplies are accurate.
constexpr int MaxPlainExponent = 4;

/// An integer or half-integer y.
struct SmallExponent {
  llvm::Value *Twice; ///< 2|y|, an i32; a ConstantInt if y is a constant.
  llvm::Value *Half;  ///< Whether Twice is odd.
  bool Negative;

  static SmallExponent constant(llvm::LLVMContext &Context, int TwiceY);
};

/// Y, if it is a scalar constant that is expanded.
std::optional<SmallExponent> matchSmallExponent(const llvm::Value &Y);

/// An exponent that is known only at run time. Everything that is emitted for
/// it is integer arithmetic, which a launch plan can move to the host.
class VariableExponent {
public:
  /// Y is a scalar float or integer.
  VariableExponent(llvm::IRBuilderBase &B, llvm::Value *Y, bool OnlyPlain);

  /// Whether only the integers from 0 to MaxPlainExponent count as small.
  const bool OnlyPlain;

  /// Whether Y is an integer or half-integer of at most MaxLaunchExponent.
  llvm::Value *isSmall() const { return Small; }

  // The rest may be used only where isSmall holds.

  bool isInteger() const { return !Format; }
  /// Whether 0 <= 2Y < Twice. Minus zero counts as negative.
  llvm::Value *isBelow(llvm::IRBuilderBase &B, unsigned Twice) const;
  /// Takes Y apart, given that it is negative.
  SmallExponent decodeNegative(llvm::IRBuilderBase &B) const;

private:
  void testInteger(llvm::IRBuilderBase &B, llvm::Value *N, bool Signed);
  void testFloat(llvm::IRBuilderBase &B, llvm::Value *Y);

  llvm::Value *Small = nullptr;
  /// As an i32: the integer, or the float's most significant bits.
  llvm::Value *Word = nullptr;
  /// For a float: its format, and the count of Word's bits that are the sign,
  /// the exponent field or worth at least 1/2.
  const llvm::fltSemantics *Format = nullptr;
  llvm::Value *WholeBits = nullptr;
};

} // namespace gpuidx

#endif
