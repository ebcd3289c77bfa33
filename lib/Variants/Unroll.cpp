//===- Unroll.cpp - Unrolling loops that are known to be short ------------===//
//
// Each round keeps its test. Where a loop only loads and accumulates, a round
// would then wait for its loads before the next one issued its own. So the
// loads go first:
//
//   a = p[0];  if (n > 1) b = p[1];  if (n > 2) c = p[2];
//   s += a;    s = n > 1 ? s + b : s;    s = n > 2 ? s + c : s;
//
//===----------------------------------------------------------------------===//

#include "Unroll.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/LoopSimplify.h"
#include "llvm/Transforms/Utils/LoopUtils.h"
#include "llvm/Transforms/Utils/UnrollLoop.h"

using namespace llvm;
using namespace gpuidx;

/// A round that is skipped still runs its arithmetic, so that must be short.
static constexpr size_t LongestArithmetic = 8;

namespace {
/// The instructions of a loop of one block, by when they run.
struct Stages {
  SmallPtrSet<Value *, 16> Loading, Accumulating;
  static std::optional<Stages> of(BasicBlock &Body);
};
} // namespace

std::optional<Stages> Stages::of(BasicBlock &Body) {
  Stages S;
  SmallSetVector<Instruction *, 16> Data;
  for (Instruction &I : drop_end(Body))
    if (auto *Load = dyn_cast<LoadInst>(&I); Load && Load->isSimple())
      Data.insert(Load);
    else if (!isa<PHINode>(I) && !isSafeToSpeculativelyExecute(&I))
      return std::nullopt;
  size_t Loads = Data.size();
  for (size_t N = 0; N < Data.size(); ++N)
    for (User *By : Data[N]->users()) {
      auto *I = cast<Instruction>(By);
      if (I->getParent() != &Body)
        continue;
      if (isa<LoadInst>(I) || I->isTerminator())
        return std::nullopt;
      Data.insert(I);
      S.Accumulating.insert(I);
    }
  for (Instruction &I : reverse(Body))
    if (isa<LoadInst>(I) ||
        (!isa<PHINode>(I) && !I.isTerminator() &&
         all_of(I.users(), [&](User *By) { return S.Loading.contains(By); })))
      S.Loading.insert(&I);
  if (!Loads || S.Accumulating.size() > LongestArithmetic)
    return std::nullopt;
  return S;
}

static void unrollLoadsFirst(Loop &L, const Stages &S, unsigned Rounds) {
  BasicBlock *Body = L.getHeader(), *Exit = L.getExitBlock();
  auto *Again = cast<BranchInst>(Body->getTerminator());
  Instruction *End = L.getLoopPreheader()->getTerminator();
  IRBuilder<> B(End);
  std::vector<DenseMap<Value *, Value *>> Copies(Rounds);
  auto In = [&](unsigned Round, Value *V) {
    return Copies[Round].count(V) ? Copies[Round][V] : V;
  };
  auto Copy = [&](unsigned Round, Instruction &I) {
    Value *New;
    if (auto *Phi = dyn_cast<PHINode>(&I)) {
      New = Round ? In(Round - 1, Phi->getIncomingValueForBlock(Body))
                  : Phi->getIncomingValueForBlock(End->getParent());
    } else {
      Instruction *Clone = I.clone();
      for (Use &U : Clone->operands())
        U.set(In(Round, U));
      // It may now run on the values of a round that is skipped.
      if (!S.Loading.contains(&I))
        Clone->dropUBImplyingAttrsAndMetadata();
      B.SetCurrentDebugLocation(I.getDebugLoc());
      New = B.Insert(Clone, I.getName());
    }
    Copies[Round][&I] = New;
  };

  SmallVector<Value *> Runs{B.getTrue()};
  for (unsigned Round = 0; Round < Rounds; ++Round) {
    for (Instruction &I : drop_end(*Body))
      if (!S.Loading.contains(&I) && !S.Accumulating.contains(&I))
        Copy(Round, I);
    BasicBlock *Skipping = End->getParent();
    Instruction *Then =
        SplitBlockAndInsertIfThen(Runs.back(), End, /*Unreachable=*/false);
    B.SetInsertPoint(Then);
    for (Instruction &I : *Body)
      if (S.Loading.contains(&I))
        Copy(Round, I);
    B.SetInsertPoint(End);
    for (Instruction &I : make_filter_range(
             *Body, [](Instruction &I) { return isa<LoadInst>(I); })) {
      PHINode *Loaded = B.CreatePHI(I.getType(), 2, "tap");
      Loaded->addIncoming(In(Round, &I), Then->getParent());
      Loaded->addIncoming(PoisonValue::get(I.getType()), Skipping);
      Copies[Round][&I] = Loaded;
    }
    Value *Test = In(Round, Again->getCondition());
    Runs.push_back(B.CreateLogicalAnd(
        Runs.back(),
        Again->getSuccessor(0) == Body ? Test : B.CreateNot(Test)));
  }
  for (unsigned Round = 0; Round < Rounds; ++Round)
    for (Instruction &I : *Body)
      if (S.Accumulating.contains(&I))
        Copy(Round, I);
  for (PHINode &Result : Exit->phis()) {
    Value *Own = Result.getIncomingValueForBlock(Body), *Last = In(0, Own);
    for (unsigned Round = 1; Round < Rounds; ++Round)
      Last = B.CreateSelect(Runs[Round], In(Round, Own), Last);
    Result.addIncoming(Last, End->getParent());
  }
  End->setSuccessor(0, Exit);
  DeleteDeadBlock(Body);
}

void gpuidx::unrollWhole(BasicBlock &Header, unsigned Rounds,
                         FunctionAnalysisManager &FAM) {
  Function &F = *Header.getParent();
  DominatorTree DT(F);
  LoopInfo LI(DT);
  AssumptionCache AC(F);
  ScalarEvolution SE(F, FAM.getResult<TargetLibraryAnalysis>(F), AC, DT, LI);
  Loop *L = LI.getLoopFor(&Header);
  if (!L || L->getHeader() != &Header)
    return;
  for (Loop *Outer : LI)
    formLCSSARecursively(*Outer, DT, &LI, &SE);
  simplifyLoop(L, &DT, &LI, &SE, &AC, nullptr, /*PreserveLCSSA=*/true);
  if (Rounds > 1 && L->getNumBlocks() == 1 && L->getLoopPreheader() &&
      L->getExitBlock() && isa<BranchInst>(Header.getTerminator()) &&
      !SE.getSmallConstantTripCount(L))
    if (std::optional<Stages> S = Stages::of(Header))
      return unrollLoadsFirst(*L, *S, Rounds);
  UnrollLoopOptions How{};
  How.Count = Rounds, How.Force = true;
  if (Rounds == 1 ||
      UnrollLoop(L, How, &LI, &SE, &DT, &AC,
                 &FAM.getResult<TargetIRAnalysis>(F), nullptr,
                 /*PreserveLCSSA=*/true) == LoopUnrollResult::PartiallyUnrolled)
    breakLoopBackedge(L, DT, SE, LI, nullptr);
}
