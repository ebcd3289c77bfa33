//===- TripCounts.cpp - How many rounds a loop has at most ----------------===//
//
//   for (y = max(y0, 0); y < min(y0 + k, h); ++y)
//
// The limit is above the start by no more than any operand of the minimum is
// above any of the maximum. The host takes the least of these gaps, here k.
// Proof: test/Proofs/trip-counts.smt2.
//
//===----------------------------------------------------------------------===//

#include "gpuidx/Analysis/IndexAnalysis.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace gpuidx;

static constexpr unsigned MostSplits = 5;
/// Two such numbers differ by what their forms say, with no wrap.
static constexpr Interval Moderate = Interval::ofType(62, true);

/// In round n, counted from 0, the loop goes on only if First + n * Step + Lead
/// is below Limit, or with Signed unset, only if the two differ.
struct IndexAnalysis::Counter {
  Value *First, *Limit;
  Polynomial Step, Lead;
  std::optional<bool> Signed;
  /// The counter may also equal the limit.
  bool Inclusive = false;
};

SmallVector<IndexAnalysis::Counter, 1> IndexAnalysis::counters(const Loop &L) {
  SmallVector<Counter, 1> All;
  BasicBlock *Outside = L.getLoopPredecessor(), *Latch = L.getLoopLatch();
  if (!Outside || !Latch)
    return All;
  auto Add = [&](Value *Subject, Value *Limit, std::optional<bool> Signed,
                 bool Inclusive) {
    for (PHINode &Phi : L.getHeader()->phis()) {
      if (!isIndexType(Phi.getType()) || !L.isLoopInvariant(Limit) ||
          Subject->getType()->getIntegerBitWidth() < 32 ||
          Phi.getType()->getIntegerBitWidth() <
              Subject->getType()->getIntegerBitWidth())
        continue;
      unsigned Width = Subject->getType()->getIntegerBitWidth();
      Polynomial Itself = Polynomial::variable(opaqueAtom(&Phi, true));
      Counter C{
          Phi.getIncomingValueForBlock(Outside),
          Limit,
          (form(Phi.getIncomingValueForBlock(Latch)) - Itself).wrapped(Width),
          (form(Subject) - Itself).wrapped(Width),
          Signed,
          Inclusive};
      if (C.Step.isValid() && C.Lead.isValid() && !C.Step.hasAtoms() &&
          !C.Lead.hasAtoms())
        All.push_back(C);
    }
  };
  for (const Fact &F : facts({Latch, L.getHeader()}))
    if (F.Upper && !L.isLoopInvariant(F.Subject))
      Add(F.Subject, F.Limit, F.Signed, F.Slack == 0);
  auto *Branch = dyn_cast<BranchInst>(Latch->getTerminator());
  auto *Compare = Branch && Branch->isConditional()
                      ? dyn_cast<ICmpInst>(Branch->getCondition())
                      : nullptr;
  if (Compare && Compare->isEquality() &&
      isIndexType(Compare->getOperand(0)->getType()) &&
      !L.contains(
          Branch->getSuccessor(Compare->getPredicate() == ICmpInst::ICMP_NE)))
    for (unsigned Side : {0, 1})
      Add(Compare->getOperand(Side), Compare->getOperand(!Side), std::nullopt,
          false);
  return All;
}

/// A launch value that High - Low is not above, or an invalid one.
Polynomial IndexAnalysis::largestGap(Value *High, Value *Low, bool Signed,
                                     Place At, const Facts &Known,
                                     unsigned Depth) {
  for (Value **Side : {&High, &Low}) {
    auto With = [&](Value *V, const Facts &Given, bool AsSigned) {
      return Side == &High
                 ? largestGap(V, Low, AsSigned, At, Given, Depth + 1)
                 : largestGap(High, V, AsSigned, At, Given, Depth + 1);
    };
    Value *Inner, *Other, *Condition;
    if (Signed ? match(*Side, m_SExtLike(m_Value(Inner)))
               : match(*Side, m_ZExt(m_Value(Inner))))
      if (Inner->getType()->getIntegerBitWidth() >= 32)
        *Side = Inner;
    if (Depth >= MostSplits || node(*Side))
      continue;
    auto *MinMax = dyn_cast<MinMaxIntrinsic>(*Side);
    if (MinMax &&
        (MinMax->isSigned() == Signed || all_of(MinMax->args(), [&](Value *V) {
           return isWithin(V, Unsigned31, At);
         }))) {
      Polynomial X = With(MinMax->getLHS(), Known, Signed),
                 Y = With(MinMax->getRHS(), Known, Signed);
      if (ICmpInst::isLT(MinMax->getPredicate()) != (Side == &High))
        return G.maximum(X, Y);
      return !X.isValid() ? Y : !Y.isValid() ? X : G.minimum(X, Y);
    }
    if (match(*Side,
              m_Select(m_Value(Condition), m_Value(Inner), m_Value(Other)))) {
      Facts IfTrue = Known, IfFalse = Known;
      addFacts(Condition, true, IfTrue);
      addFacts(Condition, false, IfFalse);
      Polynomial X = With(Inner, IfTrue, Signed);
      return G.maximum(X, With(Other, IfFalse, Signed));
    }
  }
  // Two values of one type are less than 2^Width apart.
  if (unsigned Width = High->getType()->getIntegerBitWidth();
      Low->getType() == High->getType())
    if (Polynomial Fixed = (form(High) - form(Low)).wrapped(Width);
        !Fixed.hasAtoms() && G.require(Fixed, Interval::atLeast(0), How))
      return Fixed;
  std::optional<Bounds> Gap;
  bool Found = attempt([&] {
    for (Value *V : {High, Low})
      if (V->getType()->isIntegerTy(64) &&
          !isWithin(V, Moderate.intersect(Interval::ofType(64, Signed)), At))
        return false;
    Polynomial P = (extended(High, Signed) - extended(Low, Signed)).wrapped(64);
    Gap = bounds(P, 64, At);
    if (P.hasAtoms())
      Gap = refine(P, Gap, 64, At, Known);
    return fits(Gap, 64, Moderate + Moderate, How);
  });
  return Found ? Gap->Hi : Polynomial::invalid();
}

std::optional<Polynomial> IndexAnalysis::commonRounds(const Loop &L) {
  for (const Counter &C : counters(L)) {
    Polynomial Gap = (form(C.Limit) - form(C.First) - C.Lead)
                         .wrapped(C.Limit->getType()->getIntegerBitWidth());
    if ((C.Step == 1 || C.Step == -1) && Gap.isValid() && !Gap.hasAtoms())
      return Gap * C.Step + 1 + Int(C.Inclusive);
  }
  return std::nullopt;
}

bool IndexAnalysis::endsWithin(const Loop &L, unsigned Rounds) {
  assert(G.onHost() && "a device could not test the gap");
  return any_of(counters(L), [&](Counter C) {
    Place Entry{L.getLoopPredecessor(), L.getHeader()};
    unsigned Width = C.Limit->getType()->getIntegerBitWidth();
    Polynomial Last = C.Step * (Rounds - 1) + C.Lead;
    return attempt([&] {
      if (!C.Signed) {
        Polynomial Left = (form(C.Limit) - form(C.First) - Last).wrapped(Width);
        if (Left.isValid() && !Left.hasAtoms())
          return G.require(Left, {0, 0}, Assume::Anything);
        // A counter that starts below its limit meets it before it passes it.
        for (const Fact &F : facts(Entry))
          if (F.Upper && F.Slack < 0 && C.Step == 1 && C.Lead == 1 &&
              extended(F.Subject, F.Signed) == extended(C.First, F.Signed) &&
              extended(F.Limit, F.Signed) == extended(C.Limit, F.Signed))
            C.Signed = F.Signed;
        if (!C.Signed)
          return false;
      }
      Bounds Start = valueBounds(C.First, *C.Signed, Entry);
      return fits(Bounds{Start.Lo + Last, Start.Hi + Last}, 0,
                  Interval::ofType(Width, *C.Signed), How) &&
             G.require(
                 Last - largestGap(C.Limit, C.First, *C.Signed, Entry, {}, 0),
                 Interval::atLeast(C.Inclusive), Assume::Anything);
    });
  });
}
