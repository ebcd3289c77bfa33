//===- ChoiceBounds.cpp - Bounds of selects and wrap-arounds --------------===//

#include "gpuidx/Analysis/IndexAnalysis.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace gpuidx;

/// Of wrap-arounds that chainBounds does not know.
static constexpr unsigned LongestChain = 3;

/// InstCombine spells `t < d ? t : t - d` as `t - (t < d ? 0 : d)`.
std::optional<IndexAnalysis::Choice> IndexAnalysis::asWrapAround(Value *V) {
  Choice C{};
  auto Select =
      m_Select(m_Value(C.Condition), m_Value(C.IfTrue), m_Value(C.IfFalse));
  if (match(V, m_Sub(m_Value(C.Base), Select)))
    C.Sign = -1;
  else if (!match(V, m_c_Add(m_Value(C.Base), Select)))
    return std::nullopt;
  auto *Compare = dyn_cast<ICmpInst>(C.Condition);
  if (!Compare || Compare->isEquality() ||
      !is_contained(Compare->operands(), C.Base) ||
      !(match(C.IfTrue, m_Zero()) || match(C.IfFalse, m_Zero())))
    return std::nullopt;
  return C;
}

/// Each arm is bounded by the test that chooses it.
std::optional<Bounds> IndexAnalysis::choiceBounds(const Choice &C, Place At) {
  unsigned Width = C.IfTrue->getType()->getIntegerBitWidth();
  std::optional<Bounds> All;
  for (bool Holds : {true, false}) {
    Value *Arm = Holds ? C.IfTrue : C.IfFalse;
    Polynomial P = form(Arm) * C.Sign + (C.Base ? form(C.Base) : 0);
    Facts Known;
    addFacts(C.Condition, Holds, Known);
    std::optional<Bounds> One =
        C.Base ? bounds(P, Width, At) : valueBounds(Arm, true, At);
    if (P.hasAtoms())
      One = refine(P, One, Width, At, Known);
    if (!One || !fits(One, Width, Interval::ofType(Width, true), How))
      return std::nullopt;
    All = All ? unite(*All, *One) : One;
  }
  return All;
}

namespace {
/// `t = From + Step * Sign`, and then `t >= Period ? t - Period : t`, or with a
/// Sign of -1, `t < 0 ? t + Period : t`.
struct Link {
  Value *From, *Step, *Period;
  int Sign;
};
} // namespace

static std::optional<Link> asLink(Value *V) {
  Link L{};
  Value *T, *Test;
  if (match(V, m_Sub(m_Value(T),
                     m_Select(m_Value(Test), m_Zero(), m_Value(L.Period)))) &&
      (match(Test, m_SpecificICmp(ICmpInst::ICMP_SLT, m_Specific(T),
                                  m_Specific(L.Period))) ||
       match(Test, m_SpecificICmp(ICmpInst::ICMP_ULT, m_Specific(T),
                                  m_Specific(L.Period)))) &&
      match(T, m_Add(m_Value(L.From), m_Value(L.Step))))
    L.Sign = 1;
  else if (match(V,
                 m_c_Add(m_Value(T), m_Select(m_Value(Test), m_Value(L.Period),
                                              m_Zero()))) &&
           match(Test,
                 m_SpecificICmp(ICmpInst::ICMP_SLT, m_Specific(T), m_Zero())) &&
           match(T, m_Sub(m_Value(L.From), m_Value(L.Step))))
    L.Sign = -1;
  return L.Sign ? std::optional(L) : std::nullopt;
}

/// Along a chain, each link's bounds would hold all those before it. But a
/// value in [0, d) stays there while it is stepped by at most d and wrapped at
/// d. Proof: test/Proofs/spellings.smt2.
std::optional<Bounds> IndexAnalysis::chainBounds(Value *V, Place At) {
  SmallSetVector<Value *, 2> Steps;
  Value *Period = nullptr;
  unsigned Links = 0;
  for (std::optional<Link> L;
       (L = asLink(V)) && (!Period || L->Period == Period); ++Links) {
    if (L->Sign > 0 && node(L->From))
      std::swap(L->From, L->Step);
    if (!node(L->Step))
      break;
    Steps.insert(L->Step);
    V = L->From, Period = L->Period;
  }
  if (Links < 2 || !node(Period))
    return std::nullopt;
  Assume HowFar = How == Assume::Nothing ? How : Assume::Anything;
  Polynomial D = valueBounds(Period, true, At).Hi;
  unsigned Width = V->getType()->getIntegerBitWidth();
  std::optional<Variable> Start = withRemainders(form(V)).asVariable();
  auto IsWithin = [&](Value *Of, const Polynomial &Most, Assume Far) {
    Bounds B = valueBounds(Of, true, At);
    return G.require(B.Lo, Interval::atLeast(0), Far) &&
           G.require(Most - B.Hi, Interval::atLeast(0), Far);
  };
  bool Holds = attempt([&] {
    return valueBounds(Period, true, At).Lo == D &&
           G.require(D, Interval::ofType(Width - 2, false), HowFar) &&
           ((Start && isAtom(*Start) && atom(*Start).What == Atom::Remainder &&
             atom(*Start).Divisor == D) ||
            IsWithin(V, D - 1, How)) &&
           all_of(Steps,
                  [&](Value *Step) { return IsWithin(Step, D, HowFar); });
  });
  return Holds ? std::optional(Bounds{0, D - 1}) : std::nullopt;
}

std::optional<Bounds> IndexAnalysis::wrapAroundBounds(Instruction &I,
                                                      Place At) {
  if (std::optional<Bounds> B = chainBounds(&I, At))
    return B;
  Value *Last = &I;
  for (unsigned Links = 0; Last; ++Links) {
    if (Links == LongestChain)
      return std::nullopt;
    SmallVector<Variable> Atoms = form(asWrapAround(Last)->Base).atoms();
    auto *Before = find_if(Atoms, [&](Variable V) {
      return atom(V).V && asWrapAround(atom(V).V);
    });
    Last = Before == Atoms.end() ? nullptr : atom(*Before).V;
  }
  return choiceBounds(*asWrapAround(&I), At);
}
