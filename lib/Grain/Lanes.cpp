//===- Lanes.cpp - How control flow differs between lanes -----------------===//
//
// A branch is the same in all lanes, or a tail test such as `i < n`, or else
// the start of a detour. Giving up at a tail test means running the lanes again
// from the kernel's start, or from the start of this round of a grid-stride
// loop, so nothing since then may have had an effect.
//
//===----------------------------------------------------------------------===//

#include "Lanes.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace gpuidx;

static bool hasEffects(const BasicBlock *Block) {
  const Target &T = *Target::of(*Block->getModule());
  return any_of(*Block, [&](const Instruction &I) { return hasEffect(I, T); });
}

static bool traps(const BasicBlock *Block) {
  return isa<UnreachableInst>(Block->getTerminator());
}

static bool justReturns(const BasicBlock *Block) {
  for (unsigned Step = 0; Block && Step < 4 && !hasEffects(Block); ++Step) {
    if (isa<ReturnInst>(Block->getTerminator()))
      return true;
    Block = Block->getSingleSuccessor();
  }
  return false;
}

bool gpuidx::mayLeave(const Instruction &Branch) {
  return any_of(successors(&Branch), [](const BasicBlock *Next) {
    return justReturns(Next) || traps(Next);
  });
}

PostDominatorTree gpuidx::joinsOf(Function &F) {
  SmallVector<std::pair<Use *, Value *>> Hidden;
  for (BasicBlock &Block : F)
    if (auto *Branch = dyn_cast<BranchInst>(Block.getTerminator());
        Branch && Branch->isConditional())
      for (unsigned Side : {1, 2})
        if (Use &Way = Branch->getOperandUse(Side);
            traps(cast<BasicBlock>(Way))) {
          Hidden.emplace_back(&Way, Way.get());
          Way.set(Branch->getOperand(3 - Side));
          break;
        }
  PostDominatorTree Tree(F);
  for (auto [Way, Trap] : Hidden)
    Way->set(Trap);
  return Tree;
}

BasicBlock *gpuidx::joinAfter(const BasicBlock *Block,
                              const PostDominatorTree &Joins) {
  DomTreeNode *Node = Joins.getNode(Block);
  return Node && Node->getIDom() ? Node->getIDom()->getBlock() : nullptr;
}

Lanes::Lanes(IndexAnalysis &Analysis, LaneShape Given)
    : Analysis(Analysis), Shape(std::move(Given)), PDT(Analysis.function()),
      Joins(joinsOf(Analysis.function())), T(Analysis.program().target()) {
  ReversePostOrderTraversal<Function *> Order(&Analysis.function());
  if (containsIrreducibleCFG<BasicBlock *>(Order, Analysis.loops())) {
    Failure = remark::nograin::Irreducible;
    return;
  }
  while (sweep()) {
  }
}

const TailTest *Lanes::tailTest(BasicBlock *Block) const {
  auto Found = TailTests.find(Block);
  return Found == TailTests.end() ? nullptr : &Found->second;
}

const Detour *Lanes::detour(BasicBlock *Block) const {
  auto Found = Detours.find(Block);
  return Found == Detours.end() ? nullptr : &Found->second;
}

bool Lanes::isInDetour(BasicBlock *Block) const {
  return any_of(make_second_range(Detours),
                [&](const Detour &Way) { return Way.Blocks.contains(Block); });
}

std::optional<Polynomial> Lanes::phiStride(PHINode &Phi) {
  std::optional<Polynomial> Common;
  // A loop's back edge is not among the sources yet; `sweep` checks it later.
  for (BasicBlock *From : Sources[Phi.getParent()]) {
    if (detour(From) || Demoted.contains(&Phi))
      return std::nullopt;
    std::optional<Polynomial> One = stride(Phi.getIncomingValueForBlock(From));
    if (!One || (Common && *Common != *One))
      return std::nullopt;
    Common = One;
  }
  return Common;
}

bool Lanes::isMonotone(Value *Condition, bool Wanted) const {
  Value *A, *B;
  if (match(Condition, m_Not(m_Value(A))))
    return isMonotone(A, !Wanted);
  if (Wanted ? match(Condition, m_LogicalAnd(m_Value(A), m_Value(B)))
             : match(Condition, m_LogicalOr(m_Value(A), m_Value(B))))
    return isMonotone(A, Wanted) && isMonotone(B, Wanted);
  return isUniform(Condition) || Monotone.count(Condition);
}

static bool livesWithin(Instruction &Array, const Loop &L, DominatorTree &DT) {
  return any_of(Array.users(), [&](User *Start) {
    return match(Start, m_Intrinsic<Intrinsic::lifetime_start>()) &&
           L.contains(cast<Instruction>(Start)) &&
           none_of(Array.users(), [&](User *By) {
             // An address may have been computed before the loop.
             auto *I = cast<Instruction>(By);
             return By != Start && I->mayReadOrWriteMemory() &&
                    !DT.dominates(Start, I);
           });
  });
}

bool Lanes::canRestart(BasicBlock *Block, bool AtLatch) {
  Loop *L = Analysis.loops().getLoopFor(Block);
  if (!L)
    return !Dirty.contains(Block);
  BasicBlock *Before = L->getLoopPredecessor();
  if (Shape.End || !L->isOutermost() || !Before || Dirty.contains(Before) ||
      (!AtLatch && Dirty.contains(Block)))
    return false;
  // What comes before the loop is run again, after the loop's own stores.
  for (BasicBlock *Earlier : Together)
    if (!L->contains(Earlier) &&
        (detour(Earlier) || any_of(*Earlier, [&](Instruction &I) {
           return accessesData(I, Analysis);
         })))
      return false;
  // A local array must not outlive a round.
  for (Instruction &I : instructions(Analysis.function()))
    if (isa<AllocaInst>(I) && !livesWithin(I, *L, Analysis.dominators()))
      return false;
  // Every lane's counters have then moved as far as the first lane's.
  return all_of(L->getHeader()->phis(), [&](PHINode &Phi) {
    return Phi.getType()->isIntegerTy() && stride(&Phi) &&
           !isa<UndefValue>(Phi.getIncomingValueForBlock(Before));
  });
}

std::optional<TailTest> Lanes::asTailTest(BranchInst &Branch) {
  BasicBlock *Block = Branch.getParent();
  Loop *L = Analysis.loops().getLoopFor(Block);
  for (unsigned Stay : {0, 1}) {
    BasicBlock *Kept = Branch.getSuccessor(Stay),
               *Other = Branch.getSuccessor(!Stay);
    bool Returns = justReturns(Other);
    // In a reduction, a lane beyond the end skips its loads.
    bool Skips =
        Shape.End && Kept->getSinglePredecessor() &&
        (Other == Kept->getSingleSuccessor() || Other == Shape.End ||
         none_of(*Other,
                 [&](Instruction &I) { return accessesData(I, Analysis); })) &&
        any_of(*Kept,
               [&](Instruction &I) { return accessesData(I, Analysis); });
    bool AtLatch = L && Kept == L->getHeader();
    if (Kept != Other && !justReturns(Kept) && (!AtLatch || Returns) &&
        (traps(Other) || ((Returns || Skips) &&
                          isMonotone(Branch.getCondition(), Stay == 0))) &&
        canRestart(Block, AtLatch))
      return TailTest{Stay, Returns};
  }
  return std::nullopt;
}

void Lanes::addDetour(BasicBlock *Block) {
  BasicBlock *Join = joinAfter(Block, Joins);
  LoopInfo &LI = Analysis.loops();
  Detour Way{{}, Join};
  SmallVector<BasicBlock *> Pending(successors(Block));
  bool Closed = Join && LI.getLoopFor(Join) == LI.getLoopFor(Block) &&
                !LI.isLoopHeader(Join);
  while (Closed && !Pending.empty()) {
    BasicBlock *Next = Pending.pop_back_val();
    if (Next == Join || !Way.Blocks.insert(Next))
      continue;
    // Lanes that are together may come to such a block too, by another way.
    Loop *Around = LI.getLoopFor(Block);
    Closed = Next != Shape.End &&
             !Analysis.dominators().dominates(Next, Block) &&
             (traps(Next) || Analysis.dominators().dominates(Block, Next) ||
              (!Shape.End && LI.getLoopFor(Next) == Around));
    append_range(Pending, successors(Next));
  }
  if (!Closed) {
    Failure = remark::nograin::Divergent;
    return;
  }
  if (any_of(Way.Blocks, [&](BasicBlock *In) {
        return hasEffects(In) || LI.isLoopHeader(In);
      }))
    Dirty.insert(Block);
  Detours.emplace(Block, std::move(Way));
  Sources[Join].push_back(Block);
}

void Lanes::classifyBranch(BasicBlock *Block) {
  Instruction *End = Block->getTerminator();
  if (all_of(End->operands(), [&](Value *V) { return isUniform(V); })) {
    for (BasicBlock *Next : successors(Block))
      Sources[Next].push_back(Block);
    return;
  }
  auto *Branch = dyn_cast<BranchInst>(End);
  if (std::optional<TailTest> Test =
          Branch && !Shape.Cooperates ? asTailTest(*Branch) : std::nullopt) {
    TailTests.emplace(Block, *Test);
    Sources[Branch->getSuccessor(Test->Stay)].push_back(Block);
    return;
  }
  addDetour(Block);
}

/// Assumes that loop counters keep the strides that they start with. Returns
/// whether one did not, so that another sweep is needed.
bool Lanes::sweep() {
  Together.clear(), Sources.clear(), Dirty.clear(), Strides.clear();
  Monotone.clear(), TailTests.clear(), Detours.clear();
  Failure.reset();
  UsesRows = false;
  for (Value *Id : Shape.Ids)
    Strides[Id] = Shape.step();
  LoopInfo &LI = Analysis.loops();
  for (BasicBlock *Block :
       ReversePostOrderTraversal<Function *>(&Analysis.function())) {
    if (Block == Shape.End || !(Block->isEntryBlock() || Sources.count(Block)))
      continue;
    Together.insert(Block);
    if (hasEffects(Block) || any_of(Sources[Block], [&](BasicBlock *From) {
          Loop *Left = LI.getLoopFor(From);
          return Dirty.contains(From) || (Left && !Left->contains(Block));
        }))
      Dirty.insert(Block);
    for (Instruction &I : *Block) {
      std::optional<Polynomial> Step = computeStride(I);
      if (Step && Step->isValid())
        Strides[&I] = Step->wrapped(I.getType()->isIntegerTy(32) ? 32 : 64);
      else if (auto *Compare = dyn_cast<ICmpInst>(&I))
        findMonotone(*Compare);
    }
    classifyBranch(Block);
    if (Failure)
      return false;
  }

  if (Shape.End && !Sources.count(Shape.End))
    Failure = remark::nograin::TreeNotReached;

  size_t Before = Demoted.size();
  for (BasicBlock *Block : Together)
    for (PHINode &Phi : Block->phis())
      if (stride(&Phi) && stride(&Phi) != phiStride(Phi))
        Demoted.insert(&Phi);
  return Demoted.size() != Before;
}
