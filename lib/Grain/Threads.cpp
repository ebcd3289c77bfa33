//===- Threads.cpp - What a grain must know of a kernel's threads ---------===//

#include "Threads.h"
#include "gpuidx/Rewrite/Marks.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace gpuidx;

static constexpr unsigned DeepestCall = 4;
/// A row shorter than this many grained threads would be mostly tail.
static constexpr uint64_t ShortestRow = 128;

/// Whether no other thread can change what Pointer points to, or see it change.
/// With Arguments, the caller vouches for those.
static bool isPrivate(const Value *Pointer, bool Arguments = false) {
  SmallVector<const Value *, 2> Objects;
  getUnderlyingObjects(Pointer, Objects);
  return all_of(Objects, [&](const Value *Object) {
    auto *Table = dyn_cast<GlobalVariable>(Object);
    return isa<AllocaInst>(Object) || (Table && Table->isConstant()) ||
           (Arguments && isa<Argument>(Object));
  });
}

/// Whether a call computes from its arguments and the caller's local arrays
/// alone.
static bool isArithmetic(const CallBase &Call, const Target &T,
                         unsigned Depth) {
  const Function *Callee = Call.getCalledFunction();
  if (Call.isInlineAsm())
    return T.classify(Call) == Assembly::Arithmetic;
  if (!Callee || T.cooperation(Call))
    return false;
  if (isa<AssumeInst, DbgInfoIntrinsic, NoAliasScopeDeclInst>(Call) ||
      Call.isLifetimeStartOrEnd())
    return true;
  if (Callee->isDeclaration())
    return Call.doesNotAccessMemory() && Call.arg_size() &&
           (Callee->getName().starts_with("gpuidx.") ||
            T.isArithmetic(*Callee));
  bool Local = all_of(Call.args(), [](const Value *V) {
    return !V->getType()->isPointerTy() || isPrivate(V);
  });
  return Depth < DeepestCall && !Callee->isInterposable() &&
         all_of(
             instructions(*Callee),
             [&](const Instruction &I) {
               // An id may be a load from a constant.
               if (T.builtin(I))
                 return false;
               if (auto *Inner = dyn_cast<CallBase>(&I))
                 return isArithmetic(*Inner, T, Depth + 1);
               const Value *Pointer = getLoadStorePointerOperand(&I);
               return !I.mayReadOrWriteMemory() ||
                      (Pointer && isPrivate(Pointer, Local));
             });
}

static Assembly classify(const Instruction &I, const Target &T) {
  auto *Call = dyn_cast<CallInst>(&I);
  return Call ? T.classify(*Call) : Assembly::Unknown;
}

/// Running one again does nothing more.
static bool ordersKernels(const Instruction &I, const Target &T) {
  return is_contained({Assembly::Signal, Assembly::Wait}, classify(I, T));
}

/// Whether a call may end its thread and let the launch go on, as PTX's `exit`
/// does. That would end the thread's later lanes too.
static bool mayEndThread(const CallBase &Call, unsigned Depth) {
  const Function *Callee = Call.getCalledFunction();
  if (!Callee || Depth > DeepestCall)
    return true;
  if (Callee->isIntrinsic())
    return Callee->doesNotReturn() &&
           !is_contained({Intrinsic::trap, Intrinsic::ubsantrap},
                         Callee->getIntrinsicID());
  return any_of(instructions(*Callee), [&](const Instruction &I) {
    return isa<CallBase>(I) && mayEndThread(cast<CallBase>(I), Depth + 1);
  });
}

/// Every address in shared memory starts from such a value, even one that goes
/// through an integer.
static bool mentionsSharedMemory(const Value *V) {
  if (V->getType()->isPtrOrPtrVectorTy() &&
      V->getType()->getPointerAddressSpace() == Target::SharedAddressSpace)
    return true;
  return isa<ConstantExpr, ConstantAggregate>(V) &&
         any_of(cast<Constant>(V)->operands(), mentionsSharedMemory);
}

Refusal gpuidx::whyBoundToThread(const Instruction &I, const Target &T) {
  if (T.builtin(I))
    return {};
  if (any_of(I.operands(), mentionsSharedMemory))
    return remark::nograin::SharedMemory;
  if (I.isVolatile() || I.isAtomic())
    return remark::nograin::Atomic;
  if (isa<AllocaInst>(I))
    return remark::nograin::LocalArray;
  if (isa<LoadInst, StoreInst>(I))
    return {};
  auto *Call = dyn_cast<CallBase>(&I);
  if (!Call)
    return I.mayReadOrWriteMemory() ? remark::nograin::UnknownAccess
                                    : Refusal();
  if (Call->isInlineAsm())
    return isArithmetic(*Call, T, 0) ? Refusal()
                                     : remark::nograin::InlineAssembly;
  // A pointer to the runtime's tables serves only to read the launch's sizes.
  auto OnlySizes = [&](const Value &Pointer, auto &Recurse) -> bool {
    return all_of(Pointer.users(), [&](const User *By) {
      return isa<GetElementPtrInst>(By) ? Recurse(*By, Recurse)
                                        : T.builtin(*By).has_value();
    });
  };
  if (isa<IntrinsicInst>(I) && I.getType()->isPointerTy() &&
      !Call->arg_size() && OnlySizes(I, OnlySizes))
    return {};
  // On the way to a trap a kernel may report what went wrong.
  if (isa<UnreachableInst>(I.getParent()->getTerminator()) && !T.cooperation(I))
    return mayEndThread(*Call, 0) ? remark::nograin::Exit : Refusal();
  return isArithmetic(*Call, T, 0) ? Refusal() : remark::nograin::Call;
}

Refusal gpuidx::whyBoundToThread(const Function &Kernel, const Target &T) {
  if (T.launchesInClusters(Kernel))
    return remark::nograin::Clusters;
  for (const Argument &A : Kernel.args()) {
    if (A.hasByValAttr() && !A.use_empty() && !T.constantBytes(A))
      return remark::nograin::ChangedArgument;
    if (!T.isSupplied(A) && !T.builtin(A) &&
        !all_of(A.users(),
                [&](const User *By) { return T.builtin(*By).has_value(); }))
      return remark::nograin::ThreadAttribute;
  }
  return {};
}

Refusal gpuidx::whyNotInLanes(const Instruction &I, const Target &T,
                              bool SharesMemory) {
  if (any_of(I.operands(), mentionsSharedMemory)) {
    if (!SharesMemory)
      return remark::nograin::SharedMemory;
    if (!isa<CallBase>(I) && !I.isVolatile() && !I.isAtomic())
      return {};
  }
  // A lane that read an atomic's result might wait for another lane.
  bool Allowed =
      isa<AllocaInst>(I)
          ? cast<AllocaInst>(I).isStaticAlloca()
          : ordersKernels(I, T) || classify(I, T) == Assembly::Access ||
                (isa<AtomicRMWInst>(I) && I.use_empty() && !I.isVolatile());
  return Allowed ? Refusal() : whyBoundToThread(I, T);
}

bool gpuidx::isOpaqueAccess(const Instruction &I, const Target &T) {
  return isa<AtomicRMWInst>(I) || classify(I, T) == Assembly::Access;
}

bool gpuidx::hasEffect(const Instruction &I, const Target &T) {
  if (auto *Store = dyn_cast<StoreInst>(&I))
    return !isPrivate(Store->getPointerOperand());
  return isOpaqueAccess(I, T) ||
         (I.mayWriteToMemory() && !ordersKernels(I, T) &&
          !(isa<CallInst>(I) && isArithmetic(cast<CallInst>(I), T, 0)));
}

bool gpuidx::accessesData(Instruction &I, IndexAnalysis &Analysis) {
  if (!isa<LoadInst, StoreInst>(I) || isPrivate(getLoadStorePointerOperand(&I)))
    return false;
  const Target &T = Analysis.program().target();
  return !T.builtin(I) && !LaunchValues(Analysis.function(), T).slice(&I);
}

IdValues::IdValues(IndexAnalysis &Analysis) {
  Function &F = Analysis.function();
  LaunchProgram &Program = Analysis.program();
  auto Id = [&](Builtin::Kind What) {
    return Polynomial::variable(Analysis.idAtom({What, 0}));
  };
  Polynomial Size = Polynomial::variable(Program.size({Builtin::BlockSize, 0}));
  Polynomial Joined = Id(Builtin::BlockId) * Size + Id(Builtin::ThreadId);
  auto Classify = [&](Value &V) {
    std::optional<Builtin> Which = Program.target().builtin(V);
    if (Which && Which->Dim == 0 && !Which->isSize())
      (Which->What == Builtin::ThreadId  ? Thread
       : Which->What == Builtin::BlockId ? Block
                                         : Global)
          .push_back(&V);
    else if (isa<BinaryOperator>(V) &&
             (V.getType()->isIntegerTy(32) || V.getType()->isIntegerTy(64)) &&
             Analysis.form(&V) == Joined)
      Global.push_back(&V);
  };
  for_each(F.args(), Classify);
  for_each(instructions(F), Classify);

  SmallPtrSet<Value *, 32> Seen(Global.begin(), Global.end());
  SmallVector<Value *> Pending(Thread.begin(), Thread.end());
  append_range(Pending, Block);
  while (OnlyGlobal && !Pending.empty())
    for (User *By : Pending.pop_back_val()->users())
      if (Seen.insert(By).second) {
        OnlyGlobal &= wouldInstructionBeTriviallyDead(cast<Instruction>(By));
        Pending.push_back(By);
      }
}

Polynomial gpuidx::threadsInX(LaunchProgram &Program) {
  return Polynomial::variable(Program.size({Builtin::GridSize, 0})) *
         Polynomial::variable(Program.size({Builtin::BlockSize, 0}));
}

bool gpuidx::requireEnoughThreads(Version &D, unsigned Grain,
                                  std::optional<NodeId> KeepsGrid) {
  LaunchProgram &P = D.program();
  const Options &Opts = D.options();
  Polynomial Row = threadsInX(P), All = Row;
  for (unsigned Dim : {1, 2})
    for (Builtin::Kind What : {Builtin::GridSize, Builtin::BlockSize})
      All = All * Polynomial::variable(P.size({What, Dim}));
  D.G.setPurpose(purpose::EnoughThreads);
  uint64_t Shortest =
      Opts.MinThreads ? std::min(Opts.MinThreads, ShortestRow) : ShortestRow;
  Interval Rows{Int(Shortest) * Grain, Unsigned31.Hi - Headroom};
  if (Opts.MinThreads == 1)
    return D.G.require(Row, {1, Rows.Hi}, Assume::Anything);
  if (!D.G.require(Row, Rows, Assume::Anything))
    return false;
  Polynomial Least = Opts.MinThreads
                         ? Polynomial(Int(Opts.MinThreads))
                         : Polynomial::variable(P.residentThreads());
  Polynomial Spare = All - Least * Grain;
  std::optional<NodeId> Excess = P.exact(Spare);
  if (!KeepsGrid || !Excess)
    return D.G.require(Spare, Interval::atLeast(0), Assume::Anything);

  NodeId Zero = P.constant(0);
  NodeId Short = P.binary(Opcode::SignedLess, *Excess, Zero);
  NodeId Longer = P.binary(Opcode::Mul, D.Grid[0], P.constant(Grain));
  D.Stretched = {
      P.select(Short, Longer, D.Grid[0]),
      {P.select(P.binary(Opcode::And, Short, *KeepsGrid), Zero, *Excess),
       {0, INT64_MAX},
       purpose::EnoughThreads}};
  return true;
}

void gpuidx::shrinkGrid(Version &D, unsigned Grain) {
  LaunchProgram &Program = D.program();
  NodeId Padded =
      Program.binary(Opcode::Add, D.Grid[0], Program.constant(Grain - 1));
  D.Grid[0] =
      Program.binary(Opcode::LShr, Padded, Program.constant(Log2_32(Grain)));
  D.Grain = Grain;
}

void gpuidx::shrinkBlock(Version &D, unsigned Grain) {
  LaunchProgram &P = D.program();
  D.Block[0] = P.binary(Opcode::LShr, D.Block[0], P.constant(Log2_32(Grain)));
  D.Grain = Grain;
}

Value *gpuidx::readGlobalId(IRBuilderBase &B, LaunchProgram &Program) {
  const Target &T = Program.target();
  if (T.canRead(*B.GetInsertBlock()->getParent(), {Builtin::GlobalId, 0}))
    return T.read(B, {Builtin::GlobalId, 0});
  NodeId Size = Program.convert(Program.size({Builtin::BlockSize, 0}), 32);
  Value *Block = T.read(B, {Builtin::BlockId, 0});
  Value *Before = B.CreateMul(Block, LaunchNodes::placeholder(B, Size, 32));
  return B.CreateAdd(Before, T.read(B, {Builtin::ThreadId, 0}), "id");
}
