//===- Rounds.cpp - A grain inside a grid-stride loop ---------------------===//
//
//   for (i = id; i < n; i += threads) { ... }
//
// A longer grid visits the same values of i, in fewer rounds. So a grain of the
// longer grid is a variant that keeps the caller's own, and empties no part of
// the GPU. But the rounds of one thread then run in several, in any order: no
// round may store what another accesses, which the host tests on the addresses.
//
//===----------------------------------------------------------------------===//

#include "Threads.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace gpuidx;

/// The host tests each store against each access.
static constexpr size_t MostAccesses = 8;

namespace {

class Rounds {
public:
  Rounds(Function &F, Guard &G)
      : F(F), Analysis(F, G, Assume::Nothing), P(G.program()) {}

  /// How many values of the counter the loop visits, by the test before it and
  /// by the test after each round. It is of this kind if the two are equal.
  using Counts = std::pair<Polynomial, Polynomial>;
  std::optional<Counts> match();
  /// A one-bit node.
  std::optional<NodeId> areIndependent();

private:
  std::optional<Polynomial> limit(BranchInst &Test, BasicBlock *Inside,
                                  BasicBlock *From);
  bool isOnlyUseOfIds(BranchInst *First, BranchInst *Again);
  std::optional<NodeId> areApart(Instruction &Store, Instruction &Other);

  Function &F;
  IndexAnalysis Analysis;
  LaunchProgram &P;
  Loop *L = nullptr;
  PHINode *Counter = nullptr;
};

} // namespace

/// The N for which Test goes toward Inside just if the value that the
/// counter gets from a block is below N.
std::optional<Polynomial> Rounds::limit(BranchInst &Test, BasicBlock *Inside,
                                        BasicBlock *From) {
  auto *Compare =
      Test.isConditional() ? dyn_cast<ICmpInst>(Test.getCondition()) : nullptr;
  if (!Compare ||
      !IndexAnalysis::isIndexType(Compare->getOperand(0)->getType()))
    return std::nullopt;
  Value *X = Compare->getOperand(0), *Bound = Compare->getOperand(1);
  ICmpInst::Predicate Holds = Test.getSuccessor(0) == Inside
                                  ? Compare->getPredicate()
                                  : Compare->getInversePredicate();
  if (Analysis.node(X)) {
    std::swap(X, Bound);
    Holds = ICmpInst::getSwappedPredicate(Holds);
  }
  std::optional<NodeId> Node = Analysis.node(Bound);
  std::optional<Int> Ahead =
      (Analysis.form(Counter->getIncomingValueForBlock(From), 32) -
       Analysis.form(X, 32))
          .asConstant();
  if (!Node || !Ahead || *Ahead < -1 || *Ahead > 1 ||
      !(ICmpInst::isLT(Holds) || ICmpInst::isLE(Holds)) ||
      X->getType()->getIntegerBitWidth() < 32 ||
      !Analysis.isWithin(X, Unsigned31, Test.getParent()) ||
      !Analysis.isWithin(Counter->getIncomingValueForBlock(From), Unsigned31,
                         From))
    return std::nullopt;
  // The caller requires a positive limit, which reads alike if it is unsigned.
  return Polynomial::variable(*Node) + *Ahead + Int(ICmpInst::isLE(Holds));
}

/// Whether the ids and the grid's size in x serve only to count the rounds.
bool Rounds::isOnlyUseOfIds(BranchInst *First, BranchInst *Again) {
  DenseMap<NodeId, NodeId> OtherGrid{
      {P.size({Builtin::GridSize, 0}), P.size({Builtin::GridSize, 1})}};
  SmallSetVector<Value *, 16> Reached;
  auto Consider = [&](Value &V) {
    std::optional<Builtin> Which = P.target().builtin(V);
    std::optional<NodeId> Node = Analysis.node(&V);
    if ((Which && Which->Dim == 0 && Which->What != Builtin::BlockSize) ||
        (Node && P.replace(*Node, OtherGrid) != *Node))
      Reached.insert(&V);
  };
  for_each(F.args(), Consider);
  for_each(instructions(F), Consider);
  auto IsBound = [&](BranchInst *Test) {
    return any_of(cast<User>(Test->getCondition())->operands(), [&](Value *V) {
      return Analysis.node(V) && Reached.contains(V);
    });
  };
  for (size_t Next = 0; Next < Reached.size(); ++Next)
    for (User *By : Reached[Next]->users()) {
      auto *I = cast<Instruction>(By);
      if (I == Counter || I == First || I == Again)
        continue;
      if (I->mayReadFromMemory() || !isSafeToSpeculativelyExecute(I))
        return false;
      Reached.insert(I);
    }
  return !IsBound(First) && !IsBound(Again);
}

std::optional<Rounds::Counts> Rounds::match() {
  LoopInfo &LI = Analysis.loops();
  if (LI.getTopLevelLoops().size() != 1)
    return std::nullopt;
  L = *LI.begin();
  BasicBlock *Head = L->getHeader(), *Latch = L->getLoopLatch(),
             *Before = L->getLoopPredecessor();
  if (!Latch || !Before || L->getExitingBlock() != Latch ||
      !hasSingleElement(Head->phis()))
    return std::nullopt;
  Counter = &*Head->phis().begin();
  // Nothing may depend on which round was a thread's last.
  if (!(Counter->getType()->isIntegerTy(32) ||
        Counter->getType()->isIntegerTy(64)) ||
      any_of(instructions(F), [&](Instruction &I) {
        // A local array may hand something on to the next round.
        if (isa<AllocaInst>(I))
          return true;
        bool Effect = hasEffect(I, P.target());
        return L->contains(&I) ? Effect && !isa<StoreInst>(I)
                               : Effect || any_of(I.operands(), [&](Value *V) {
                                   return !L->isLoopInvariant(V);
                                 });
      }))
    return std::nullopt;

  Value *Start = Counter->getIncomingValueForBlock(Before),
        *Next = Counter->getIncomingValueForBlock(Latch);
  std::optional<Int> Origin;
  auto Id = [&](Builtin::Kind What) {
    return Polynomial::variable(Analysis.idAtom({What, 0}));
  };
  Polynomial Size = Polynomial::variable(P.size({Builtin::BlockSize, 0}));
  for (const Polynomial &Own :
       {Id(Builtin::GlobalId),
        Id(Builtin::BlockId) * Size + Id(Builtin::ThreadId)})
    if (std::optional<Int> From = (Analysis.form(Start, 32) - Own).asConstant();
        From == 0 || From == 1)
      Origin = From;
  if (!Origin ||
      Analysis.form(Next, 32) - Analysis.form(Counter, 32) != threadsInX(P))
    return std::nullopt;

  BasicBlock *Inside = Head;
  while (Before && Before->getSingleSuccessor())
    Inside = std::exchange(Before, Before->getSinglePredecessor());
  auto *First =
      Before ? dyn_cast<BranchInst>(Before->getTerminator()) : nullptr;
  auto *Again = dyn_cast<BranchInst>(Latch->getTerminator());
  if (!First || !Again)
    return std::nullopt;
  std::optional<Polynomial> Entry =
                                limit(*First, Inside, L->getLoopPredecessor()),
                            Repeat = limit(*Again, Head, Latch);
  if (!Entry || !Repeat || !isOnlyUseOfIds(First, Again))
    return std::nullopt;
  return Counts{*Entry - *Origin, *Repeat - *Origin};
}

std::optional<NodeId> Rounds::areApart(Instruction &Store, Instruction &Other) {
  struct Extent {
    Address At;
    Int Bytes;
    Polynomial Begin = Polynomial::invalid(), End = Polynomial::invalid();
    std::optional<NodeId> Base;
  };
  auto Measure = [&](Instruction &I) {
    Extent E{
        Analysis.address(getLoadStorePointerOperand(&I)->stripPointerCasts()),
        I.getDataLayout().getTypeStoreSize(getLoadStoreType(&I))};
    E.Base = Analysis.node(E.At.Base->stripPointerCasts());
    std::optional<Bounds> B = Analysis.bounds(E.At.Offset, 64, I.getParent());
    if (E.Base && B) {
      E.Begin = Polynomial::variable(*E.Base) + B->Lo;
      E.End = Polynomial::variable(*E.Base) + B->Hi + E.Bytes;
    }
    return E;
  };
  Extent S = Measure(Store), O = Measure(Other);

  // Both may be the same element, if that is the round's own.
  bool Own = false;
  for (bool Signed : {false, true})
    for (Variable V : Analysis.extended(Counter, Signed).atoms())
      if (Int Step = S.At.Offset.cofactor(V).asConstant().value_or(0);
          Analysis.atom(V).V == Counter && S.At.Offset.atoms().size() == 1)
        Own |= S.At.Offset == O.At.Offset && Step <= INT32_MAX &&
               Step >= std::max(S.Bytes, O.Bytes);
  if (Own && S.At.Base == O.At.Base && L->isLoopInvariant(S.At.Base))
    return P.constant(-1, 1);

  std::optional<NodeId> Above = P.exact(O.Begin - S.End),
                        Below = P.exact(S.Begin - O.End);
  if (&Store == &Other || !Above || !Below)
    return std::nullopt;
  NodeId Apart = P.binary(Opcode::SignedLess, P.constant(-1),
                          P.binary(Opcode::ExactMax, *Above, *Below));
  return Own ? P.binary(Opcode::Or, Apart,
                        P.binary(Opcode::Equal, *S.Base, *O.Base))
             : Apart;
}

std::optional<NodeId> Rounds::areIndependent() {
  SmallVector<Instruction *> Accesses;
  for (Instruction &I : instructions(F))
    if (accessesData(I, Analysis))
      Accesses.push_back(&I);
  if (Accesses.size() > MostAccesses)
    return std::nullopt;
  NodeId All = P.constant(-1, 1);
  for (Instruction *Store : make_filter_range(Accesses, IsaPred<StoreInst>))
    for (Instruction *Other : Accesses) {
      std::optional<NodeId> Apart = areApart(*Store, *Other);
      if (!Apart)
        return std::nullopt;
      All = P.binary(Opcode::And, All, *Apart);
    }
  return All;
}

std::optional<NodeId> gpuidx::canStretchGrid(Version &D, unsigned Factor) {
  LaunchProgram &P = D.program();
  Rounds Loop(D.kernel(), D.G);
  std::optional<Rounds::Counts> Count = Loop.match();
  std::optional<NodeId> All = Count ? Loop.areIndependent() : std::nullopt;
  if (!All)
    return std::nullopt;
  auto Require = [&](std::optional<NodeId> Value, Interval Range) {
    All = P.binary(Opcode::And, *All,
                   Value ? P.isWithin(*Value, Range) : P.constant(0, 1));
  };
  // The draft stands for the kernel on the caller's grid only under these.
  for (const Guard::Condition &C : D.G.conditions())
    Require(C.Value, C.Range);
  if (Count->first != Count->second)
    Require(P.exact(Count->first - Count->second), {0, 0});
  Require(P.exact(Count->first - threadsInX(P) * Factor), Interval::atLeast(0));
  Require(D.Grid[0], Interval::atMost(P.limits().Grid[0] / Factor));
  return All;
}
