//===- Joins.cpp - What PoCL gets wrong where paths join ------------------===//
//
//   if (uniform) goto tail;
//   if (divergent) goto tail;
//   return;
//   tail: for (...) ...       -->   tail: if (local id == -1) return; for ...
//
// PoCL 7 takes the target of a uniform branch to be reached by all threads or
// by none, whatever else leads there. It then runs a loop below it in step, for
// the threads that came the way of the first. A grain's tail has this shape. A
// test that always passes, but looks divergent, keeps PoCL from that. It does
// the same inside a loop that all threads enter, but that they leave apart.
//
// SPIR-V has no poison, only undef. PoCL's LLVM 19 can lose a select of a value
// that is computed from a phi with undef, as an unrolled window's sum is.
//
//===----------------------------------------------------------------------===//

#include "SPIRV.h"
#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;
using namespace gpuidx;

bool spirv::defineJoinedValues(Function &Kernel) {
  bool Changed = false;
  for (Instruction &I : instructions(Kernel))
    for (Use &U : I.operands())
      if (isa<PHINode, SelectInst>(I) && isa<UndefValue>(U) &&
          !U->getType()->isTargetExtTy()) {
        U.set(Constant::getNullValue(U->getType()));
        Changed = true;
      }
  return Changed;
}

/// False only if all threads of a block surely agree on V. ByData takes them to
/// agree on a phi if they do on all that it merges.
static bool mayDiverge(const Value &V, bool ByData = false) {
  SmallSetVector<const Value *, 16> Sources;
  Sources.insert(&V);
  for (size_t Next = 0; Next < Sources.size(); ++Next) {
    auto *I = dyn_cast<Instruction>(Sources[Next]);
    if (!I)
      continue;
    if (auto Asked = spirv::answered(*I)) {
      if (is_contained({spirv::Query::LocalId, spirv::Query::GlobalId},
                       Asked->first))
        return true;
    } else if ((isa<PHINode>(I) && !ByData) || isa<AllocaInst>(I) ||
               I->mayHaveSideEffects() || spirv::hidesQuery(*I) ||
               spirv::isOfSubGroups(spirv::calledStem(*I))) {
      return true;
    } else {
      Sources.insert(I->value_op_begin(), I->value_op_end());
    }
  }
  return false;
}

/// Whether a branch between Top and Join may part a block's threads.
static bool partsThreads(BasicBlock &Top, BasicBlock &Join) {
  df_iterator_default_set<BasicBlock *> Seen;
  Seen.insert(&Top);
  return any_of(inverse_depth_first_ext(&Join, Seen), [&](BasicBlock *Block) {
    Instruction *End = Block->getTerminator();
    return Block != &Join && End->getNumSuccessors() > 1 &&
           mayDiverge(*End->getOperand(0));
  });
}

static Value *never(IRBuilderBase &B) {
  return B.CreateICmpEQ(spirv::ask(B, spirv::Query::LocalId, 0),
                        B.getInt64(-1));
}

static bool waits(BasicBlock *Block) {
  return any_of(*Block, [](Instruction &I) {
    auto With = getSPIRVTarget().cooperation(I);
    return With && With->What == Cooperation::Barrier;
  });
}

bool spirv::testBeforeNests(Function &Kernel) {
  DominatorTree Above(Kernel);
  LoopInfo Loops(Above);
  auto Parts = [](BasicBlock *Block) {
    Instruction *End = Block->getTerminator();
    return End->getNumSuccessors() > 1 &&
           mayDiverge(*End->getOperand(0), /*ByData=*/true);
  };
  bool Changed = false;
  for (Loop *L : Loops.getLoopsInPreorder()) {
    BasicBlock *Before = L->getLoopPredecessor(),
               *After = L->getUniqueExitBlock();
    SmallVector<BasicBlock *> Exiting;
    L->getExitingBlocks(Exiting);
    if (L->isInnermost() || !Before || !After || none_of(Exiting, Parts) ||
        any_of(L->blocks(), waits) || Parts(Before) ||
        (Before->getSinglePredecessor() &&
         Parts(Before->getSinglePredecessor())))
      continue;
    formLCSSARecursively(*L, Above, &Loops, nullptr);
    BasicBlock *Test =
        SplitBlockPredecessors(L->getHeader(), Before, ".test", &Above, &Loops);
    Test->getTerminator()->eraseFromParent();
    IRBuilder<> B(Test);
    B.CreateCondBr(never(B), After, L->getHeader());
    for (PHINode &Phi : After->phis())
      Phi.addIncoming(Constant::getNullValue(Phi.getType()), Test);
    Above.insertEdge(Test, After);
    Changed = true;
  }
  return Changed;
}

bool spirv::separateJoins(Function &Kernel) {
  DominatorTree Above(Kernel);
  PostDominatorTree Below(Kernel);
  LoopInfo Loops(Above);
  SmallSetVector<BasicBlock *, 4> Joins;
  for (BasicBlock *Join : depth_first(&Kernel)) {
    if (!Join->hasNPredecessorsOrMore(2) || Loops.isLoopHeader(Join))
      continue;
    BasicBlock *Top = Above[Join]->getIDom()->getBlock();
    // All threads or none come to what leads to a barrier.
    if (!Below.dominates(Join, Top) && partsThreads(*Top, *Join) &&
        none_of(depth_first(Join), waits) &&
        any_of(depth_first(Above[Join]), [&](DomTreeNode *Node) {
          return Loops.isLoopHeader(Node->getBlock());
        }))
      Joins.insert(Join);
  }
  // Its compiler may also crash on a tail that only whole blocks enter.
  for (Loop *L : Loops)
    if (BasicBlock *Before = L->getLoopPreheader(), *After = L->getExitBlock();
        Before && After && isa<ReturnInst>(After->front()) &&
        getSPIRVTarget().hasWholeBlocks(Kernel) &&
        getBooleanLoopAttribute(L, "llvm.loop.unroll.disable") &&
        !Below.dominates(Before, &Kernel.front()) &&
        none_of(L->blocks(), waits))
      Joins.insert(Before);
  for (BasicBlock *Join : Joins) {
    BasicBlock *Rest =
        Join->splitBasicBlock(Join->getFirstNonPHIIt(), "joined");
    BasicBlock *Never =
        BasicBlock::Create(Kernel.getContext(), "never", &Kernel);
    IRBuilder<>(Never).CreateRetVoid();
    Join->getTerminator()->eraseFromParent();
    IRBuilder<> B(Join);
    B.CreateCondBr(never(B), Never, Rest);
  }
  return !Joins.empty();
}
