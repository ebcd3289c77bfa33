//===- Narrow.cpp - A 32-bit copy of a kernel under one guard -------------===//
//
//   if (guard on launch values) { 32-bit copy } else { original }
//
// The guard is the same in every thread, so barriers and shuffles may be
// copied. Three versions are built, and the cheapest by estimate is kept: one
// with no guard, one guarded for its divisions and neighbouring accesses alone,
// and one that also tests the strides and limits that its other arithmetic
// uses.
//
//===----------------------------------------------------------------------===//

#include "gpuidx/Passes/Passes.h"
#include "gpuidx/Rewrite/Cleanup.h"
#include "gpuidx/Rewrite/Copying.h"
#include "gpuidx/Rewrite/Describe.h"
#include "gpuidx/Rewrite/Engine.h"
#include "gpuidx/Rewrite/LaunchEmitter.h"
#include "gpuidx/Rewrite/Marks.h"
#include "gpuidx/Rewrite/Registers.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace gpuidx;

/// A launch that fails the guard pays for it too. This estimate comes to about
/// ten instructions more than stock, as the original needs some of the same
/// loads.
static constexpr double CheapTest = 11;
/// A copy that also narrows what is no division gains less from a long guard.
static constexpr double LongestFullGuard = 30, LongestGuard = 120;
/// What a longer guard must save over a shorter one, in instructions.
static constexpr double LeastForLongerGuard = 3;

/// SimplifyCFG would merge the ends of the two copies, with phis that are as
/// wide as the original's values. The marker becomes no instruction.
static void keepApart(BasicBlock *Original) {
  for (BasicBlock &Block :
       make_range(Original->getIterator(), Original->getParent()->end()))
    if (isa<ReturnInst>(Block.getTerminator()))
      IRBuilder<>(Block.getTerminator())
          .CreateIntrinsic(Type::getVoidTy(Block.getContext()),
                           Intrinsic::sideeffect, {});
}

/// Launches fail a guard by being large. If the guard is long, this moves the
/// conditions that tell so to the front. Returns how many to test first.
static size_t chooseFirstTest(MutableArrayRef<Guard::Condition> Conditions,
                              const LaunchProgram &Program) {
  auto IsCheap = [&](size_t Count) {
    return estimateGuardCost(Program, Conditions.take_front(Count)) <=
           CheapTest;
  };
  if (IsCheap(Conditions.size()) ||
      2 * Program.target().costs().GuardBranch > CheapTest)
    return Conditions.size();
  auto IsSize = [&](NodeId Id) { return Program.sizeOf(Id).has_value(); };
  // A divisor or a stride may have 32 bits, and a dividend's bound only 31.
  auto Rank = [&](const Guard::Condition &C) {
    if (IsSize(C.Value) || any_of(Program.operands(C.Value), IsSize))
      return 0;
    return C.Range.Hi < Unsigned32.Hi ? 1 : 2;
  };
  stable_sort(Conditions, [&](auto &A, auto &B) { return Rank(A) < Rank(B); });
  size_t Count = 1;
  while (Count < Conditions.size() && Rank(Conditions[Count]) < 2 &&
         (IsCheap(Count + 1) || Rank(Conditions[Count - 1]) == 0))
    ++Count;
  return Count;
}

/// Only one copy runs, so the two can share their stack slots.
static void shareStackSlots(BranchInst *Branch) {
  BasicBlock *Fast = Branch->getSuccessor(0), *Slow = Branch->getSuccessor(1);
  SmallVector<AllocaInst *> Unpaired;
  for (BasicBlock *Block : {Slow, Fast})
    for (Instruction &I : make_early_inc_range(*Block)) {
      auto *Slot = dyn_cast<AllocaInst>(&I);
      if (!Slot || !isa<Constant>(Slot->getArraySize()))
        continue;
      auto *Twin = find_if(
          Unpaired, [&](AllocaInst *A) { return A->isIdenticalTo(Slot); });
      if (Block == Fast && Twin != Unpaired.end()) {
        Slot->replaceAllUsesWith(*Twin);
        Slot->eraseFromParent();
        Unpaired.erase(Twin);
        continue;
      }
      Slot->moveBefore(*Branch->getParent(), Branch->getIterator());
      if (Block == Slow)
        Unpaired.push_back(Slot);
    }
}

/// Adds that each hidden argument which Conditions depend on is zero.
static void requireNoHidden(SmallVectorImpl<Guard::Condition> &Conditions,
                            const LaunchProgram &Program) {
  SmallSetVector<NodeId, 16> Parts;
  for (const Guard::Condition &C : Conditions)
    Parts.insert(C.Value);
  for (size_t N = 0; N < Parts.size(); ++N) {
    NodeId Id = Parts[N];
    if (Program[Id].Op == Opcode::Argument &&
        Program[Id].A == LaunchProgram::HiddenParameter)
      Conditions.push_back({Id, {0, 0}});
    for (NodeId Operand : Program.operands(Id))
      Parts.insert(Operand);
  }
}

static void install(Version &V) {
  Function &F = V.engine().Original;
  if (V.G.conditions().empty()) {
    for (BasicBlock &Block : F)
      Block.dropAllReferences();
    F.erase(F.begin(), F.end());
    V.moveIntoOriginal();
    V.Report.add(remark::narrow::Narrowed);
    return;
  }

  BasicBlock *Slow = &F.front();
  V.moveIntoOriginal();
  BasicBlock *Fast = &F.front();
  BasicBlock *Entry = BasicBlock::Create(F.getContext(), "guard", &F, Fast);
  Fast->setName("narrow");
  Slow->setName("original");
  if (V.target().allowsSideEffectMarker())
    keepApart(Slow);
  auto *Branch = BranchInst::Create(
      Fast, Slow, ConstantInt::getTrue(F.getContext()), Entry);
  shareStackSlots(Branch);
  Branch->setMetadata(LLVMContext::MD_prof,
                      MDBuilder(F.getContext()).createLikelyBranchWeights());
  SmallVector<Guard::Condition> Conditions = V.G.conditions();
  if (!V.target().allowsHiddenRanges())
    requireNoHidden(Conditions, V.program());
  size_t First = chooseFirstTest(Conditions, V.program());
  if (First < Conditions.size()) {
    auto *Second = cast<BranchInst>(Branch->clone());
    BasicBlock *Rest =
        BasicBlock::Create(F.getContext(), "guard.rest", &F, Fast);
    Second->insertInto(Rest, Rest->end());
    // Without a sign to test, InstCombine would compare all 64 bits of each,
    // and ptxas then merges the two tests.
    if (Guard::Condition &Last = Conditions.back();
        Last.Range.Hi == Unsigned32.Hi && Last.Range.Lo <= 1 &&
        V.G.require(Polynomial::variable(Last.Value), Unsigned31,
                    Assume::Anything))
      Last.Range.Hi = Unsigned31.Hi;
    Second->setCondition(LaunchEmitter(*Rest, V.G)
                             .emitTest(ArrayRef(Conditions).drop_front(First)));
    Branch->setSuccessor(0, Rest);
  }
  Branch->setCondition(
      LaunchEmitter(F, V.G).emitTest(ArrayRef(Conditions).take_front(First)));
  F.addFnAttr(GuardedAttribute);
  V.Report.add(remark::narrow::Guarded, {}, describeLaunches(V),
               V.G.describe());
}

static Version narrowed(Version V, Assume How) {
  V.How = How;
  V.advance(Step::Narrow);
  return V;
}

static bool narrowKernel(Engine &E) {
  Function &F = E.Original;
  StringRef Obstacle =
      E.Opts.Guard ? whyNotCopyable(F) : "guards are switched off";
  if (Obstacle.empty())
    Obstacle = E.Program.target().whyNotGuarded(F);
  Cost Before = E.originalCost();

  Version Prepared(E, Assume::IfLikely);
  Prepared.advance(Step::Rebase);
  bool Free = Prepared.G.conditions().empty();
  Version Best = narrowed(Free ? Prepared.fork() : Version(E, Assume::Nothing),
                          Assume::Nothing);
  // Only the instructions differ: the accesses stay, and so does the original.
  auto CostOf = [&](const Version &V) {
    Cost Own = V.cost();
    Own.Usual = {Own.Usual.Instructions, Before.Usual.Bytes, Before.Usual.Waits,
                 Before.Usual.Registers};
    return Own;
  };
  Cost BestCost = CostOf(Best);
  bool Keep = pays(BestCost, Before, Best.G, E.Card), Wanted = false;
  Cost Unguarded = BestCost.Usual.Instructions < Before.Usual.Instructions
                       ? BestCost
                       : Before;
  // No launch that passes the guard takes a way that the guard rules out.
  Unguarded.Light = std::max(Unguarded.Light,
                             estimateCost(Prepared.kernel(), E.Program).Light);
  for (Assume How : {Assume::Nothing, Assume::IfLikely}) {
    if (Free && How == Assume::Nothing)
      continue;
    Version Next = narrowed(Prepared.fork(), How);
    Cost NextCost = CostOf(Next);
    if (!pays(NextCost, Unguarded, Next.G, E.Card) ||
        NextCost.Heavy + LeastForLongerGuard >= BestCost.Heavy ||
        estimateGuardCost(E.Program, Next.G.conditions()) >
            (How == Assume::Nothing ? LongestGuard : LongestFullGuard))
      continue;
    Wanted = true;
    if (!Obstacle.empty())
      continue;
    if (Next.fitsRegisters() && fitsRegisters(F, Next.target(), E.Opts))
      Best = std::move(Next), BestCost = NextCost, Keep = true;
    else if (Best.G.conditions().empty())
      Obstacle = MaySpill;
  }

  bool Installed = Keep && !Best.take(Step::Install, [&] {
    install(Best);
    tidy(F, E.FAM, /*Thorough=*/true);
    return std::nullopt;
  });
  Remarks Report = Installed ? Best.Report : Best.Report.onlyMissed();
  if (Wanted && !Obstacle.empty())
    Report.add(remark::narrow::CannotGuard, {}, Obstacle);
  else if (!Keep)
    Report.add(remark::narrow::WouldNotPay);
  Report.emit(F);
  return Installed;
}

PreservedAnalyses NarrowPass::run(Module &M, ModuleAnalysisManager &AM) {
  auto &FAM = AM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  return forEachFunction(M, Opts, [&](Function &F, const Target &T) {
    if (!isLaunched(F, T) || F.hasFnAttribute(GuardedAttribute) ||
        F.hasFnAttribute(VariantAttribute) || !hasIndexWork(F) ||
        any_of(F, [](BasicBlock &B) { return B.hasAddressTaken(); }))
      return false;
    Engine E(F, T, Site::Device, Opts, FAM);
    return narrowKernel(E);
  });
}
