//===- IndexFacts.cpp - What branches and assumes say ---------------------===//

#include "gpuidx/Analysis/IndexAnalysis.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace gpuidx;

/// The first facts of a kernel are its bounds checks, the last a loop's own.
static constexpr unsigned OldestFactsKept = 24, NewestFactsKept = 24;

void IndexAnalysis::addFacts(Value *Condition, bool Holds, Facts &To,
                             unsigned Depth) {
  Value *A, *B;
  if (Depth > 8)
    return;
  if (match(Condition, m_Not(m_Value(A))))
    return addFacts(A, !Holds, To, Depth + 1);
  if (Holds ? match(Condition, m_LogicalAnd(m_Value(A), m_Value(B)))
            : match(Condition, m_LogicalOr(m_Value(A), m_Value(B)))) {
    addFacts(A, Holds, To, Depth + 1);
    addFacts(B, Holds, To, Depth + 1);
    return;
  }
  auto *Compare = dyn_cast<ICmpInst>(Condition);
  if (!Compare || !isIndexType(Compare->getOperand(0)->getType()))
    return;
  ICmpInst::Predicate Predicate =
      Holds ? Compare->getPredicate() : Compare->getInversePredicate();
  A = Compare->getOperand(0), B = Compare->getOperand(1);
  if (Predicate == ICmpInst::ICMP_NE && match(B, m_Zero()))
    Predicate = ICmpInst::ICMP_UGT;
  if (ICmpInst::isEquality(Predicate))
    return;
  if (ICmpInst::isGT(Predicate) || ICmpInst::isGE(Predicate))
    std::swap(A, B);
  int Strict = ICmpInst::isStrictPredicate(Predicate);
  if (!isa<Constant>(A))
    To.push_back({A, B, Compare->isSigned(), true, -Strict});
  if (!isa<Constant>(B))
    To.push_back({B, A, Compare->isSigned(), false, Strict});
}

const IndexAnalysis::Facts &IndexAnalysis::facts(Place At) {
  // Visit the dominators first, without recursion: a kernel may be long.
  SmallVector<Place> Pending{At};
  while (!FactsAt.count({Pending.back().Block, Pending.back().Toward})) {
    Place Last = Pending.back();
    DomTreeNode *Node = DT[Last.Block];
    if (!Last.Toward && (!Node || !Node->getIDom()))
      break;
    Pending.push_back(Last.Toward ? Last.Block : Node->getIDom()->getBlock());
  }

  const Facts *Above = nullptr;
  for (Place Here : reverse(Pending)) {
    auto [Entry, IsNew] = FactsAt.try_emplace({Here.Block, Here.Toward});
    Facts &List = Entry->second;
    if (IsNew && Above) {
      List = *Above;
      BasicBlock *From =
          Here.Toward ? Here.Block : DT[Here.Block]->getIDom()->getBlock();
      auto *Branch = dyn_cast<BranchInst>(From->getTerminator());
      if (Branch && Branch->isConditional() &&
          Branch->getSuccessor(0) != Branch->getSuccessor(1))
        for (unsigned Side : {0, 1}) {
          BasicBlock *Next = Branch->getSuccessor(Side);
          if (Here.Toward
                  ? Next == Here.Toward
                  : DT.dominates(BasicBlockEdge(From, Next), Here.Block))
            addFacts(Branch->getCondition(), Side == 0, List);
        }
    }
    // An assume that is sure to be reached holds from the top of its block.
    if (IsNew && !Here.Toward && !AC.assumptions().empty())
      for (Instruction &I : *Here.Block) {
        if (Value *C; match(&I, m_Intrinsic<Intrinsic::assume>(m_Value(C))))
          addFacts(C, true, List);
        if (!isGuaranteedToTransferExecutionToSuccessor(&I))
          break;
      }
    if (IsNew) {
      erase_if(List,
               [&](const Fact &F) { return node(F.Subject).has_value(); });
      if (List.size() > OldestFactsKept + NewestFactsKept)
        List.erase(List.begin() + OldestFactsKept,
                   List.end() - NewestFactsKept);
    }
    Above = &List;
  }
  return *Above;
}

/// A number that is linear in P's terms with atoms. Most facts are about other
/// values, which this tells quickly.
static uint64_t digestOfAtoms(const Polynomial &P) {
  uint64_t Sum = 0;
  for (const Polynomial::Term &T : P.terms())
    if (!T.Factors.empty() && isAtom(T.Factors.back()))
      Sum += uint64_t(T.Coefficient) * (2 * uint64_t(T.Factors.back()) + 1);
  return Sum;
}

/// Tightens B, the bounds of P, by the facts about values that differ from P by
/// a launch value. A fact is about a wrapped value, so it applies once B shows
/// that there was no wrap. If B cannot, the fact may still replace it.
std::optional<Bounds> IndexAnalysis::refine(const Polynomial &P,
                                            std::optional<Bounds> B,
                                            unsigned Bits, Place At,
                                            const Facts &Known) {
  uint64_t Own = digestOfAtoms(P);
  for (const Fact &F : Known) {
    unsigned Width = F.Subject->getType()->getIntegerBitWidth();
    Interval Type = Interval::ofType(Width, F.Signed);
    attempt([&] {
      Polynomial Tested = form(F.Subject);
      if ((Own - digestOfAtoms(Tested)) & maxUIntN(Width))
        return false;
      Polynomial Shift = (P - Tested).wrapped(Width);
      if (!Shift.isValid() || Shift.hasAtoms())
        return false;
      // P itself need not be small modulo 2^64 for its low bits to be.
      std::optional<Bounds> Subject;
      if (B)
        Subject = Bounds{B->Lo - Shift, B->Hi - Shift, B->Bits};
      bool MayReplace = Width >= Bits && (F.Upper || F.Signed);
      bool Wanted =
          F.Upper ? F.Signed || !MayReplace : B && G.range(B->Lo).Lo < 0;
      std::optional<Bounds> Result = B;
      if (!fits(Subject, Width, Type, Wanted ? How : Assume::Nothing)) {
        if (!MayReplace || (B && !F.Upper && G.range(B->Hi).Hi < Type.Hi))
          return false;
        Result = Bounds{Shift + Type.Lo, Shift + Type.Hi, Width};
      }

      Bounds Limit = valueBounds(F.Limit, F.Signed, At);
      if (F.Upper) {
        Result->Hi = tighterUpper(Result->Hi, Limit.Hi + F.Slack + Shift);
      } else {
        Polynomial Offered = Limit.Lo + F.Slack + Shift;
        Interval Gain = G.range(Offered - Result->Lo);
        if (Gain.Lo >= 0 || (Gain.Hi > 0 && G.range(Result->Lo).Lo < 0))
          Result->Lo = Offered;
      }
      if (!Result->isValid() ||
          (B && Result->Lo == B->Lo && Result->Hi == B->Hi))
        return false;
      B = Result;
      return true;
    });
  }
  return B;
}
