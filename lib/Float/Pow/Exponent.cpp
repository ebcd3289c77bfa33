//===- Exponent.cpp - Small exponents of pow, taken apart -----------------===//
//
// A float y is small if nothing is left after shifting out its sign and, for
// 1/2 <= |y| <= 8, all bits worth 1/2 or more.
// Proof: test/Proofs/pow-exponent.smt2.
//
//===----------------------------------------------------------------------===//

#include "Exponent.h"

#include "llvm/Analysis/ValueTracking.h"
#include <cmath>

using namespace llvm;
using namespace gpuidx;

SmallExponent SmallExponent::constant(LLVMContext &Context, int TwiceY) {
  IRBuilder<> B(Context);
  return {B.getInt32(std::abs(TwiceY)), B.getInt1(TwiceY % 2), TwiceY < 0};
}

std::optional<SmallExponent> gpuidx::matchSmallExponent(const Value &Y) {
  if (Y.getType()->isVectorTy())
    return std::nullopt;
  double Twice;
  if (auto *Integer = dyn_cast<ConstantInt>(&Y))
    Twice = 2 * Integer->getValue().signedRoundToDouble();
  else if (auto *Float = dyn_cast<ConstantFP>(&Y))
    Twice = 2 * Float->getValueAPF().convertToDouble();
  else
    return std::nullopt;
  if (Twice != std::trunc(Twice) || std::abs(Twice) > 2 * MaxConstantExponent)
    return std::nullopt;
  return SmallExponent::constant(Y.getContext(), static_cast<int>(Twice));
}

/// pow of a poison exponent is only poison, but a branch on it is undefined.
static Value *frozen(IRBuilderBase &B, Value *V) {
  return isGuaranteedNotToBeUndefOrPoison(V) ? V : B.CreateFreeze(V);
}

VariableExponent::VariableExponent(IRBuilderBase &B, Value *Y, bool OnlyPlain)
    : OnlyPlain(OnlyPlain) {
  if (auto *Extend = dyn_cast<FPExtInst>(Y);
      Extend && Extend->getSrcTy()->isFloatTy())
    Y = Extend->getOperand(0);
  // A conversion rounds only large integers, and never to a small one.
  if (isa<SIToFPInst, UIToFPInst>(Y))
    testInteger(B, frozen(B, cast<CastInst>(Y)->getOperand(0)),
                isa<SIToFPInst>(Y));
  else if (Y->getType()->isIntegerTy())
    testInteger(B, frozen(B, Y), /*Signed=*/true);
  else
    testFloat(B, Y);
}

void VariableExponent::testInteger(IRBuilderBase &B, Value *N, bool Signed) {
  Word = B.CreateIntCast(N, B.getInt32Ty(), Signed);
  if (N->getType()->getIntegerBitWidth() < 32)
    N = Word;
  Value *Limit = ConstantInt::get(N->getType(), OnlyPlain ? MaxPlainExponent
                                                          : MaxLaunchExponent);
  Small = Signed && !OnlyPlain
              ? B.CreateICmpULE(B.CreateAdd(N, Limit), B.CreateShl(Limit, 1))
              : B.CreateICmpULE(N, Limit);
}

/// The 32 most significant bits of a number in the given format.
static uint32_t wordOf(const fltSemantics &Format, double Number) {
  APFloat Converted(Number);
  bool LosesInfo;
  Converted.convert(Format, APFloat::rmNearestTiesToEven, &LosesInfo);
  return Converted.bitcastToAPInt().getHiBits(32).getZExtValue();
}

/// How many of those bits belong to the mantissa.
static unsigned mantissaBits(const fltSemantics &Format) {
  return Log2_32(wordOf(Format, 2) - wordOf(Format, 1));
}

void VariableExponent::testFloat(IRBuilderBase &B, Value *Y) {
  Format = &Y->getType()->getFltSemantics();
  unsigned Width = APFloat::getSizeInBits(*Format), Below = Width - 32;
  Value *Bits = frozen(B, B.CreateBitCast(Y, B.getIntNTy(Width)));
  Word =
      Below ? B.CreateTrunc(B.CreateLShr(Bits, Below), B.getInt32Ty()) : Bits;

  // Doubling drops the sign.
  uint32_t Least = 2 * wordOf(*Format, 0.5);
  uint32_t Greatest = 2 * wordOf(*Format, MaxLaunchExponent);
  Value *Excess = B.CreateSub(B.CreateShl(Word, 1), B.getInt32(Least));
  unsigned Mantissa = mantissaBits(*Format);
  WholeBits =
      B.CreateSelect(B.CreateICmpULE(Excess, B.getInt32(Greatest - Least)),
                     B.CreateAdd(B.CreateLShr(Excess, Mantissa + 1),
                                 B.getInt32(32 - Mantissa)),
                     B.getInt32(1));
  Value *Rest = B.CreateShl(Word, WholeBits);
  if (Below)
    Rest = B.CreateOr(Rest, B.CreateTrunc(Bits, B.getInt32Ty()));
  Small = B.CreateIsNull(Rest);
  if (OnlyPlain) {
    // The last whole bit is worth 1/2, but in 1/2 itself that one is implicit.
    Value *FromHalf = B.CreateShl(Word, B.CreateSub(WholeBits, B.getInt32(1)));
    Small = B.CreateAnd({Small, B.CreateIsNotNeg(FromHalf),
                         B.CreateICmpNE(Word, B.getInt32(wordOf(*Format, 0.5))),
                         isBelow(B, 2 * MaxPlainExponent + 1)});
  }
}

Value *VariableExponent::isBelow(IRBuilderBase &B, unsigned Twice) const {
  uint32_t Limit = Format ? wordOf(*Format, Twice / 2.0) : (Twice + 1) / 2;
  return B.CreateICmpULT(Word, B.getInt32(Limit));
}

SmallExponent VariableExponent::decodeNegative(IRBuilderBase &B) const {
  if (isInteger())
    return {B.CreateMul(Word, B.getInt32(-2U), "pow.twice"), B.getFalse(),
            true};
  uint32_t One = 1U << mantissaBits(*Format);
  Value *Twice =
      B.CreateLShr(B.CreateOr(B.CreateAnd(Word, One - 1), One),
                   B.CreateSub(B.getInt32(32), WholeBits), "pow.twice");
  return {Twice, B.CreateIsNotNull(B.CreateAnd(Twice, 1), "pow.half"), true};
}
