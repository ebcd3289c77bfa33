//===- Cut.cpp - A reduction without its tree -----------------------------===//

#include "Cut.h"
#include "Threads.h"
#include "gpuidx/Rewrite/Cleanup.h"
#include "gpuidx/Rewrite/Layouts.h"
#include "gpuidx/Rewrite/Marks.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace gpuidx;

static constexpr StringLiteral MarkerPrefix = "gpuidx.reduce.";

CallInst *gpuidx::findMarker(Function &F) {
  CallInst *Marker = nullptr;
  for (Instruction &I : instructions(F))
    if (auto *Call = dyn_cast<CallInst>(&I))
      if (Call->getCalledOperand()->getName().starts_with(MarkerPrefix) &&
          std::exchange(Marker, Call))
        return nullptr;
  return Marker;
}

static CallInst *emitMarker(IRBuilderBase &B, Value *Leaf) {
  std::string Name(MarkerPrefix);
  raw_string_ostream(Name) << *Leaf->getType();
  FunctionCallee Callee = B.GetInsertBlock()->getModule()->getOrInsertFunction(
      Name, Leaf->getType(), Leaf->getType());
  CallInst *Marker = B.CreateCall(Callee, Leaf);
  Marker->setOnlyAccessesInaccessibleMemory();
  Marker->setCannotDuplicate();
  return Marker;
}

/// The last place outside loops that all cooperation comes after.
static Instruction *findStart(Function &F, const Target &T, DominatorTree &DT) {
  Instruction *Start = nullptr;
  for (Instruction &I : instructions(F))
    if (isCooperative(I, T))
      Start = Start ? DT.findNearestCommonDominator(Start, &I) : &I;
  LoopInfo LI(DT);
  if (Loop *Around = Start ? LI.getLoopFor(Start->getParent()) : nullptr)
    return DT[Around->getOutermostLoop()->getHeader()]
        ->getIDom()
        ->getBlock()
        ->getTerminator();
  return Start;
}

/// Whether V changes with the ids in x, or with what is in memory.
static bool variesAlongX(Value *V, const Target &T, LaunchValues &Launch,
                         unsigned Depth = 0) {
  if (std::optional<Builtin> Which = T.builtin(*V))
    return !Which->isSize() && Which->Dim == 0;
  auto *I = dyn_cast<Instruction>(V);
  return I && !Launch.isLaunchValue(V) &&
         (Depth > 8 || isa<PHINode>(I) || I->mayReadOrWriteMemory() ||
          any_of(I->operands(), [&](Value *Of) {
            return variesAlongX(Of, T, Launch, Depth + 1);
          }));
}

/// On AIR, and for some scopes on NVPTX, that is a builtin with an address.
static bool isAtomicUpdate(const Instruction &I, const Target &T) {
  auto *Call = dyn_cast<CallInst>(&I);
  const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  return isa<AtomicRMWInst>(I) ||
         (Callee && Callee->isDeclaration() && T.isArithmetic(*Callee) &&
          Callee->getName().contains(".atomic.") && Call->arg_size() &&
          Call->getArgOperand(0)->getType()->isPointerTy());
}

static bool endsInOneAtomic(CallInst &Marker, const Combiner &Op,
                            const Target &T) {
  auto *Atomic = Marker.hasOneUse()
                     ? dyn_cast<AtomicRMWInst>(Marker.user_back())
                     : nullptr;
  if (!Atomic || !Op.is(Atomic->getOperation()) || !Atomic->use_empty() ||
      Atomic->isVolatile() || !Op.identity(Marker.getType()))
    return false;
  unsigned Effects = 0;
  SmallPtrSet<BasicBlock *, 4> Seen{Marker.getParent()};
  for (Instruction *I = Marker.getNextNode(); !isa<ReturnInst>(I);) {
    Effects += I == Atomic ? 1 : 2 * I->mayHaveSideEffects();
    BasicBlock *Next = I->getParent()->getSingleSuccessor();
    if (I->isTerminator() &&
        (!Next || !Seen.insert(Next).second || Effects > 1))
      return false;
    I = I->isTerminator() ? &Next->front() : I->getNextNode();
  }
  LaunchValues Launch(*Marker.getFunction(), T);
  return Effects == 1 && !variesAlongX(Atomic->getPointerOperand(), T, Launch);
}

/// Makes the code before the tree go straight on to thread 0's finish.
static CallInst *bypass(Reduction &R) {
  Function &F = *R.Start->getFunction();
  BasicBlock *Head = R.Start->getParent();
  SplitBlock(Head, R.Start->getIterator());
  BasicBlock *Finish =
      SplitBlock(R.Finish->getParent(), R.Finish->getIterator());
  Head->getTerminator()->setSuccessor(0, Finish);
  IRBuilder<> B(Head->getTerminator());
  CallInst *Marker = emitMarker(B, R.Whole.Leaf);

  DominatorTree Now(F);
  DenseMap<Value *, Value *> Moved;
  for (auto [From, To] : R.Known)
    Moved[From] = To ? To : Marker;
  // What the finish needs from among the tree's code is computed again.
  auto Get = [&](Value *V, auto &Recurse) -> Value * {
    auto *I = dyn_cast<Instruction>(V);
    if (Moved.count(V) || !I || Now.isReachableFromEntry(I->getParent()))
      return Moved.count(V) ? Moved[V] : V;
    Instruction *Copy = I->clone();
    for (Use &U : Copy->operands())
      U.set(Recurse(U, Recurse));
    return Moved[V] = B.Insert(Copy);
  };
  for (Instruction &I : instructions(F))
    if (Now.isReachableFromEntry(I.getParent()) && I.getParent() != Head)
      for (Use &U : I.operands())
        if (Now.isReachableFromEntry(U))
          U.set(Get(U, Get));
  removeDeadCode(F);
  return Marker;
}

Refusal gpuidx::cutReduction(Version &D, unsigned Threads, Cut &Result) {
  Function &F = D.kernel();
  const Target &T = D.target();
  const Options &Opts = D.options();
  DominatorTree DT(F);
  Instruction *Start = findStart(F, T, DT);
  std::optional<Reduction> R =
      Start ? runBlock(*Start, Threads, T, DT) : std::nullopt;
  if (!R || !isa<Instruction>(R->Whole.Leaf))
    return remark::nograin::BlockSize;
  auto PlaceOf = [&](Value *V) -> size_t {
    if (auto *A = dyn_cast_or_null<Argument>(V))
      return ~size_t(A->getArgNo());
    return std::distance(
        inst_begin(F),
        find_if(instructions(F), [&](Instruction &I) { return &I == V; }));
  };
  Combiner Op = *R->Whole.Op;
  // The zero is added last, where it would lose the sign of a flushed sum.
  if (R->Whole.Extra && Op.Opcode == Instruction::FAdd &&
      !Op.Flags.noSignedZeros() && !Opts.Reassociate &&
      F.getDenormalMode(R->Whole.Leaf->getType()->getFltSemantics()) !=
          DenormalMode::getIEEE())
    return remark::nograin::FlushedZeros;
  bool Exact = !Op.OfFloats || Op.Intrinsic == Intrinsic::minimum ||
               Op.Intrinsic == Intrinsic::maximum;
  Result = {R->Whole,
            !Op.isChoice() &&
                (Exact || Op.Flags.allowReassoc() || Opts.Reassociate),
            false,
            R->EachWarp,
            {PlaceOf(R->Whole.Leaf), PlaceOf(R->Finish)}};
  for (auto [From, To] : R->Known)
    Result.Known[PlaceOf(From)] = {PlaceOf(To), dyn_cast_or_null<Constant>(To)};
  CallInst *Marker = bypass(*R);

  DominatorTree After(F);
  Refusal Why = whyBoundToThread(F, T);
  for (Instruction &I : instructions(F)) {
    bool InFinish = After.dominates(Marker, &I);
    if (&I == Marker || Why ||
        (InFinish && isAtomicUpdate(I, T) && !isCooperative(I, T)))
      continue;
    Why = whyBoundToThread(I, T);
    if (!InFinish && isa<StoreInst>(I) &&
        !isa<UnreachableInst>(I.getParent()->getTerminator()))
      Why = remark::nograin::EarlyStore;
  }
  if (Why)
    return Why;
  Result.Merges = Result.AnyOrder && endsInOneAtomic(*Marker, Op, T);
  if (R->EachWarp && !Result.Merges)
    return remark::nograin::WarpResults;
  return std::nullopt;
}
