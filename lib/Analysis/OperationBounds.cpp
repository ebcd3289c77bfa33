//===- OperationBounds.cpp - Bounds of what is not a sum ------------------===//

#include "gpuidx/Analysis/IndexAnalysis.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace gpuidx;

static constexpr unsigned MostIncomingValues = 8;

Bounds IndexAnalysis::unite(const Bounds &A, const Bounds &B) {
  return {G.minimum(A.Lo, B.Lo), G.maximum(A.Hi, B.Hi),
          std::min(A.Bits, B.Bits)};
}

std::optional<Bounds> IndexAnalysis::wideDivisionBounds(const Division &D,
                                                        Place At) {
  Bounds X = valueBounds(D.Dividend, D.Signed, At),
         Y = valueBounds(D.Divisor, D.Signed, At);
  if (!G.require(Y.Lo, Interval::atLeast(0), How))
    return std::nullopt;
  bool NonNegative = G.implies(X.Lo, Interval::atLeast(0));
  if (D.IsRemainder)
    return Bounds{NonNegative ? 0 : 1 - Y.Hi, Y.Hi - 1};
  if (NonNegative)
    return Bounds{0, fitsInt64(X.Hi.constantTerm()) ? G.quotient(X.Hi, Y.Lo)
                                                    : X.Hi};
  return Bounds{-G.quotient(G.maximum(-X.Lo, 0), G.onHost() ? Y.Lo : 1),
                G.quotient(G.maximum(X.Hi, 0), G.onHost() ? Y.Lo : 1)};
}

std::optional<Bounds> IndexAnalysis::operationBounds(Instruction &I, Place At) {
  unsigned Width = I.getType()->getIntegerBitWidth();
  if (Width == 1 || !DT.isReachableFromEntry(I.getParent()))
    return std::nullopt;
  auto Signed = [&](Value *V) { return valueBounds(V, true, At); };
  auto NonNegative = [&](const Bounds &B) {
    return G.require(B.Lo, Interval::atLeast(0), How);
  };

  if (auto *Phi = dyn_cast<PHINode>(&I)) {
    if (LI.isLoopHeader(I.getParent()))
      return loopBounds(*Phi, *LI.getLoopFor(I.getParent()));
    if (Phi->getNumIncomingValues() > MostIncomingValues)
      return std::nullopt;
    std::optional<Bounds> All;
    for (auto [V, From] : zip(Phi->incoming_values(), Phi->blocks())) {
      if (!DT.isReachableFromEntry(From))
        continue;
      Bounds One = valueBounds(V, true, {From, I.getParent()});
      All = All ? unite(*All, One) : One;
    }
    return All;
  }

  if (asWrapAround(&I))
    return wrapAroundBounds(I, At);
  if (auto *Select = dyn_cast<SelectInst>(&I)) {
    std::optional<NodeId> Condition = node(Select->getCondition());
    if (!Condition && G.onHost())
      if (std::optional<Bounds> B =
              choiceBounds({Select->getCondition(), Select->getTrueValue(),
                            Select->getFalseValue()},
                           At))
        return B;
    Bounds X = Signed(Select->getTrueValue()),
           Y = Signed(Select->getFalseValue());
    if (!Condition || !G.onHost())
      return unite(X, Y);
    return Bounds{G.choice(*Condition, X.Lo, Y.Lo),
                  G.choice(*Condition, X.Hi, Y.Hi)};
  }

  if (auto *MinMax = dyn_cast<MinMaxIntrinsic>(&I)) {
    Bounds X = valueBounds(MinMax->getLHS(), MinMax->isSigned(), At),
           Y = valueBounds(MinMax->getRHS(), MinMax->isSigned(), At);
    if (ICmpInst::isLT(MinMax->getPredicate()))
      return Bounds{G.minimum(X.Lo, Y.Lo), G.minimum(X.Hi, Y.Hi)};
    return Bounds{G.maximum(X.Lo, Y.Lo), G.maximum(X.Hi, Y.Hi)};
  }

  if (std::optional<Division> D = Division::match(&I))
    return wideDivisionBounds(*D, At);

  Value *A, *B;
  if (match(&I, m_Intrinsic<Intrinsic::abs>(m_Value(A), m_Value()))) {
    Bounds X = Signed(A);
    return Bounds{0, G.maximum(X.Hi, -X.Lo)};
  }
  // The high half of a product with a multiplier, which may have any 32 bits.
  if (match(&I, m_LShr(m_c_Mul(m_Value(A),
                               m_CombineAnd(m_ZExt(m_Value()), m_Value(B))),
                       m_SpecificInt(32))) &&
      Width == 64 && node(B))
    return std::nullopt;
  if (uint64_t N; match(&I, m_Shr(m_Value(A), m_ConstantInt(N))) && N < 63) {
    Bounds X = valueBounds(A, I.getOpcode() == Instruction::AShr, At);
    return Bounds{G.quotient(X.Lo, powerOfTwo(N)),
                  G.quotient(X.Hi, powerOfTwo(N))};
  }
  if (match(&I, m_LShr(m_Value(A), m_Value())))
    return Bounds{0, valueBounds(A, false, At).Hi};
  if (match(&I, m_And(m_Value(A), m_Value(B)))) {
    // No more than either operand; a mask is the likelier to be small.
    if (node(A))
      std::swap(A, B);
    Polynomial Mask = valueBounds(B, false, At).Hi;
    if (node(B) && G.range(Mask).Hi < Unsigned31.Hi)
      return Bounds{0, Mask};
    return Bounds{0, tighterUpper(Mask, valueBounds(A, false, At).Hi)};
  }
  if (match(&I, m_Or(m_Value(A), m_Value(B))) ||
      match(&I, m_Xor(m_Value(A), m_Value(B)))) {
    Bounds X = Signed(A), Y = Signed(B);
    if (!G.implies(X.Lo, Interval::atLeast(0)) ||
        !G.implies(Y.Lo, Interval::atLeast(0)))
      return std::nullopt;
    if (fits(X, 0, Unsigned31, Assume::Nothing) &&
        fits(Y, 0, Unsigned31, Assume::Nothing) &&
        G.range(X.Hi + Y.Hi).Hi > Unsigned31.Hi)
      return Bounds{0, Unsigned31.Hi};
    return Bounds{0, X.Hi + Y.Hi};
  }
  if (match(&I, m_Mul(m_Value(A), m_Value(B)))) {
    Bounds X = Signed(A), Y = Signed(B);
    if (NonNegative(X) && NonNegative(Y))
      return Bounds{X.Lo * Y.Lo, X.Hi * Y.Hi};
  }
  return std::nullopt;
}
