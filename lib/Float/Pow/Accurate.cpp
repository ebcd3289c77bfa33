//===- Accurate.cpp - Small powers within 2 ULP ---------------------------===//
//
// With b = |x|, or an estimate of 1/|x| if y < 0, and k = floor(|y| / 2):
//
//   |x|^y  =  h * w        h = b^k by plain multiplies
//                          w = h * (1, b, sqrt b or b sqrt b) + corrections
//
// fma yields the rounding error of each multiply and the error of each
// estimate. All of them, those of both copies of h too, are added into w. So
// only the roundings of w and of h * w remain, which make 1.5 ULP.
//
// Both factors are far from overflow and underflow whenever the result is in
// range, so no correction is lost to flush-to-zero. Where it is out of range, w
// may be infinite or NaN, but h is then huge, zero or NaN as the result should
// be. Clamping |w| to the largest float thus settles every special case.
//
// If the power is a float, h and w are exact, and so is their product before it
// is rounded. Proof: test/Proofs/pow-exact.smt2.
//
// A back end may fuse any multiply with an add, whatever the flags say, and
// would then count a rounding error twice. So no sum that matters is an fadd.
//
//===----------------------------------------------------------------------===//

#include "Expansion.h"
#include "FloatBuilder.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace gpuidx;

namespace {

/// The number High + Low. A null Low is zero.
struct Pair {
  Value *High;
  Value *Low = nullptr;
};

class AccuratePower : FloatBuilder {
public:
  AccuratePower(IRBuilderBase &B, const Target &T, Value *X,
                const SmallExponent &Y, FastMathFlags Flags)
      : FloatBuilder(B, T, X->getType()), X(X), Y(Y), Flags(Flags) {}

  Value *emit();

private:
  Value *twiceIs(CmpInst::Predicate Predicate, unsigned N) {
    return B.CreateICmp(Predicate, Y.Twice, B.getInt32(N));
  }
  Value *hasOddIntegerPart() {
    return B.CreateIsNotNull(B.CreateAnd(Y.Twice, 2));
  }
  Value *twiceOf(Value *V) { return V ? B.CreateFAdd(V, V) : nullptr; }

  Pair times(Pair P, Value *Factor);
  Pair square(Pair P);
  Pair raiseToK(Value *Base);
  Value *reciprocal(Value *Magnitude);
  Pair base();
  Pair root(Value *Base);
  Value *halfForRoot();
  Value *product(Value *H, Value *W);
  Value *finishRoot(Value *Result);

  bool isEstimated() const {
    return Ty->isFloatTy() && T.math().estimatesRootsAndQuotients();
  }
  Value *corrected(Value *Estimate, Value *Error, Value *Slope);
  Value *roundedRoot(Value *V);
  Value *roundedReciprocal(Value *V);

  Value *upToOne();
  Value *threeHalves();
  Value *fromTwo();

  Value *X;
  const SmallExponent &Y;
  FastMathFlags Flags;
};

} // namespace

/// Emits one arm if Condition is a constant, and otherwise a branch to both.
static Pair choose(IRBuilderBase &B, Value *Condition, StringRef Name,
                   function_ref<Pair()> Then, function_ref<Pair()> Else) {
  if (auto *Known = dyn_cast<ConstantInt>(Condition))
    return Known->isOne() ? Then() : Else();

  Instruction *Next = &*B.GetInsertPoint(), *ThenEnd, *ElseEnd;
  SplitBlockAndInsertIfThenElse(Condition, Next->getIterator(), &ThenEnd,
                                &ElseEnd);
  ThenEnd->getParent()->setName("pow." + Name);
  ElseEnd->getParent()->setName("pow.not." + Name);
  Next->getParent()->setName("pow." + Name + ".end");
  B.SetInsertPoint(ThenEnd);
  Pair Left = Then();
  B.SetInsertPoint(ElseEnd);
  Pair Right = Else();
  B.SetInsertPoint(Next);
  auto Merge = [&](Value *L, Value *R) -> Value * {
    if (L == R)
      return L;
    Type *Ty = Left.High->getType();
    PHINode *Phi = B.CreatePHI(Ty, 2);
    Phi->addIncoming(L ? L : ConstantFP::getZero(Ty), ThenEnd->getParent());
    Phi->addIncoming(R ? R : ConstantFP::getZero(Ty), ElseEnd->getParent());
    return Phi;
  };
  return {Merge(Left.High, Right.High), Merge(Left.Low, Right.Low)};
}

Pair AccuratePower::times(Pair P, Value *Factor) {
  Value *High = mul(P.High, Factor);
  Value *Error = fma(P.High, Factor, B.CreateFNeg(High));
  return {High, P.Low ? fma(P.Low, Factor, Error) : Error};
}

Pair AccuratePower::square(Pair P) {
  return times({P.High, twiceOf(P.Low)}, P.High);
}

Pair AccuratePower::raiseToK(Value *Base) {
  Pair P = {Base};
  if (auto *Twice = dyn_cast<ConstantInt>(Y.Twice)) {
    unsigned K = Twice->getZExtValue() / 4;
    for (unsigned Bit = bit_floor(K) / 2; Bit; Bit /= 2) {
      P = square(P);
      if (K & Bit)
        P = times(P, Base);
    }
    return P;
  }
  // Nested, so that small exponents pass few tests.
  std::function<Pair(Pair, unsigned)> From = [&](Pair P, unsigned K) {
    if (K == MaxLaunchExponent / 2)
      return P;
    return choose(
        B, twiceIs(CmpInst::ICMP_UGE, 4 * (K + 1)), "higher",
        [&] { return From(times(P, Base), K + 1); }, [&] { return P; });
  };
  return From(P, 1);
}

/// About 1 / Magnitude, and exactly that for a power of two. Otherwise an
/// estimate that is one float too small would make 2^-2 less than 0.25.
Value *AccuratePower::reciprocal(Value *Magnitude) {
  if (Ty->isDoubleTy())
    return divideOneBy(Magnitude);
  // Rounds to a multiple of eight floats. An integer add would wrap a NaN.
  Value *Raised = mul(math(MathOp::Reciprocal, Magnitude), number(1 + 0x1p-22));
  return B.CreateBitCast(
      B.CreateAnd(B.CreateBitCast(Raised, B.getInt32Ty()), ~7U), Ty);
}

/// High is b. Low is the c for which |x|^y = b^|y| * (1 + 2c).
Pair AccuratePower::base() {
  Value *Magnitude = math(MathOp::Abs, X);
  if (!Y.Negative)
    return {Magnitude};
  Value *Inverse = reciprocal(Magnitude);
  Value *Error = residual(Magnitude, Inverse, number(1));
  return {Inverse, mul(Error, mul(B.CreateUIToFP(Y.Twice, Ty), number(0.25)))};
}

/// The square root of Base is High + Low / 2.
Pair AccuratePower::root(Value *Base) {
  // The estimate is infinite for a subnormal, which would make w huge while
  // h = b is not zero. The addend matters only where the result underflows.
  Value *Operand = Base;
  if (twiceIs(CmpInst::ICMP_UGE, 8) != B.getTrue())
    Operand =
        B.CreateFAdd(Base, ConstantFP::get(Ty, APFloat::getSmallestNormalized(
                                                   Ty->getFltSemantics())));
  Value *Inverse = math(MathOp::ReciprocalSqrt, Operand);
  if (Ty->isDoubleTy()) {
    // A Newton step, so that the square of the error is negligible.
    Value *Error = residual(mul(Operand, Inverse), Inverse, number(1));
    Inverse = fma(mul(Inverse, number(0.5)), Error, Inverse);
  }
  Value *Root = mul(Base, Inverse);
  return {Root, mul(residual(Root, Root, Base), Inverse)};
}

/// The weight of root's Low. If results may be truncated, it overshoots a
/// little, or the root of 9 would end just below 3.
Value *AccuratePower::halfForRoot() {
  return number(T.math().mayRoundTowardZero() ? 0.5 + 0x1p-17 : 0.5);
}

Value *AccuratePower::product(Value *H, Value *W) {
  APFloat Largest = APFloat::getLargest(Ty->getFltSemantics());
  if (Ty->isFloatTy())
    return mul(
        H, T.math().emit(B, MathOp::Min,
                         {math(MathOp::Abs, W), ConstantFP::get(Ty, Largest)}));
  // NVPTX has no f64 minimum, and the high word is enough to go by.
  Value *Words = B.CreateBitCast(W, FixedVectorType::get(B.getInt32Ty(), 2));
  Value *Clamped = B.CreateBinaryIntrinsic(
      Intrinsic::umin, B.CreateAnd(B.CreateExtractElement(Words, 1), INT32_MAX),
      B.getInt32(Largest.bitcastToAPInt().getHiBits(32).getZExtValue()));
  return mul(H, B.CreateBitCast(B.CreateInsertElement(Words, Clamped, 1), Ty));
}

Value *AccuratePower::finishRoot(Value *Result) {
  return Flags.noNaNs() ? Result : rejectNegative(X, Result);
}

/// A Newton step, which leaves little more than its own rounding. Where the
/// estimate is zero or infinite the step is NaN, and none is needed.
Value *AccuratePower::corrected(Value *Estimate, Value *Error, Value *Slope) {
  Value *Better = fma(Error, Slope, Estimate);
  return B.CreateSelect(B.CreateFCmpORD(Better, Better), Better, Estimate);
}

Value *AccuratePower::roundedRoot(Value *V) {
  if (!isEstimated())
    return math(MathOp::Sqrt, V);
  // The error of a tiny number's root would underflow.
  Value *Tiny = B.CreateFCmpOLT(V, number(0x1p-64));
  V = mul(V, B.CreateSelect(Tiny, number(0x1p64), number(1)));
  Value *Root = math(MathOp::Sqrt, V);
  Root =
      corrected(Root, residual(Root, Root, V), B.CreateFDiv(number(0.5), Root));
  return mul(Root, B.CreateSelect(Tiny, number(0x1p-32), number(1)));
}

Value *AccuratePower::roundedReciprocal(Value *V) {
  if (!isEstimated())
    return divideOneBy(V);
  // So that the estimate is neither subnormal, nor infinite by its error.
  Value *Scale =
      B.CreateSelect(B.CreateFCmpOLT(math(MathOp::Abs, V), number(1)),
                     number(0x1p32), number(0x1p-32));
  V = mul(V, Scale);
  Value *Inverse = divideOneBy(V);
  return mul(corrected(Inverse, residual(V, Inverse, number(1)), Inverse),
             Scale);
}

/// Here a subnormal x or result matters, so the operations are exact ones.
Value *AccuratePower::upToOne() {
  if (twiceIs(CmpInst::ICMP_EQ, 0) == B.getTrue())
    return number(1);
  Value *Base =
      Y.Negative || Y.Half != B.getFalse() ? T.math().isolate(B, X) : X;
  auto Root = [&] {
    return Pair{finishRoot(roundedRoot(math(MathOp::Abs, Base)))};
  };
  auto Whole = [&] {
    Value *Zero = twiceIs(CmpInst::ICMP_EQ, 0);
    return Pair{Zero == B.getFalse() ? Base
                                     : B.CreateSelect(Zero, number(1), Base)};
  };
  Value *Power = choose(B, Y.Half, "sqrt", Root, Whole).High;
  return Y.Negative ? roundedReciprocal(Power) : Power;
}

/// h = b and w = sqrt b.
Value *AccuratePower::threeHalves() {
  auto [Base, Drift] = base();
  auto [Root, Error] = root(Base);
  if (Drift)
    Error = fma(Root, mul(Drift, number(4)), Error);
  return finishRoot(product(Base, fma(Error, halfForRoot(), Root)));
}

Value *AccuratePower::fromTwo() {
  Pair Inverted = base();
  Value *Base = Inverted.High, *Drift = Inverted.Low;
  Pair Power = raiseToK(Base);
  // |x|^y = H * (H + 2 * Low) * the rest.
  Value *H = Power.High, *Low = Power.Low;
  if (Drift)
    Low = Low ? fma(H, Drift, Low) : mul(H, Drift);

  auto Half = [&] {
    Pair Second = {H, twiceOf(Low)};
    Pair P = choose(
        B, hasOddIntegerPart(), "odd", [&] { return times(Second, Base); },
        [&] { return Second; });
    auto [Root, Error] = root(Base);
    Value *Small = mul(P.High, mul(Error, halfForRoot()));
    if (P.Low)
      Small = fma(P.Low, Root, Small);
    return Pair{finishRoot(product(H, fma(P.High, Root, Small)))};
  };
  auto Odd = [&] {
    return Pair{withSign(product(H, fma(H, Base, mul(twiceOf(Low), Base))), X)};
  };
  auto Even = [&] { return Pair{product(H, fma(Low, number(2), H))}; };
  return choose(
             B, Y.Half, "half", Half,
             [&] { return choose(B, hasOddIntegerPart(), "odd", Odd, Even); })
      .High;
}

Value *AccuratePower::emit() {
  auto BelowTwo = [&] {
    Value *IsThreeHalves =
        Y.Half == B.getFalse() ? B.getFalse() : twiceIs(CmpInst::ICMP_EQ, 3);
    return choose(
        B, IsThreeHalves, "three.halves", [&] { return Pair{threeHalves()}; },
        [&] { return Pair{upToOne()}; });
  };
  return choose(B, twiceIs(CmpInst::ICMP_ULT, 4), "below.two", BelowTwo,
                [&] { return Pair{fromTwo()}; })
      .High;
}

Value *gpuidx::emitAccuratePower(IRBuilderBase &B, const Target &T, Value *X,
                                 const SmallExponent &Y, FastMathFlags Flags) {
  // Plain multiplies are within 0.5, 1.3 and 1.92 ULP for 2, 3 and 4.
  auto *Twice = dyn_cast<ConstantInt>(Y.Twice);
  if (Twice && Twice->getSExtValue() <= int64_t{2} * MaxPlainExponent &&
      Y.Half == B.getFalse() && !Y.Negative)
    return emitPlainPower(B, T, X, Y, FastMathFlags());
  return AccuratePower(B, T, X, Y, Flags).emit();
}

Value *gpuidx::emitAccuratePower(IRBuilderBase &B, const Target &T, Value *X,
                                 const VariableExponent &Y,
                                 FastMathFlags Flags) {
  // Branches would become a switch, which keeps a CPU from making vectors.
  if (Y.OnlyPlain) {
    Value *Result = nullptr;
    for (int Twice = 2 * MaxPlainExponent; Twice >= 0; Twice -= 2) {
      Value *Power = emitAccuratePower(
          B, T, X, SmallExponent::constant(B.getContext(), Twice), Flags);
      Result = Result ? B.CreateSelect(Y.isBelow(B, Twice + 2), Power, Result)
                      : Power;
    }
    return Result;
  }
  // A binary search leads to the code for each constant exponent. The negative
  // ones, which are rarer and longer, share one last case.
  unsigned Step = Y.isInteger() ? 2 : 1;
  unsigned NegativeCase = 2 * MaxLaunchExponent / Step + 1;
  std::function<Pair(unsigned, unsigned)> Search = [&](unsigned First,
                                                       unsigned End) -> Pair {
    if (First == NegativeCase)
      return {emitAccuratePower(B, T, X, Y.decodeNegative(B), Flags)};
    if (First + 1 == End)
      return {emitAccuratePower(
          B, T, X, SmallExponent::constant(B.getContext(), First * Step),
          Flags)};
    unsigned Middle = (First + End) / 2;
    return choose(
        B, Y.isBelow(B, Middle * Step), "below",
        [&] { return Search(First, Middle); },
        [&] { return Search(Middle, End); });
  };
  return Search(0, NegativeCase + 1).High;
}
