//===- LibNVVM.cpp - Reading a module as libNVVM does ---------------------===//
//
// NVVM IR leaves unsaid what LLVM must be told, and has intrinsics that LLVM
// lacks. NVIDIA's NVVM IR specification describes both.
//
//===----------------------------------------------------------------------===//

#include "NVPTX.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace gpuidx;

namespace {
struct Counterpart {
  StringRef Name;
  /// One for each value of the second argument, or one for all.
  SmallVector<Intrinsic::ID, 4> ByMode;
};
} // namespace

/// Null if there is none of Call's type. The back end then refuses the call.
static Value *callCounterpart(CallInst &Call, ArrayRef<Intrinsic::ID> ByMode) {
  SmallVector<Value *> Arguments(Call.args());
  Intrinsic::ID Chosen = ByMode.front();
  if (ByMode.size() > 1) {
    auto *Mode =
        Arguments.size() > 1 ? dyn_cast<ConstantInt>(Arguments[1]) : nullptr;
    if (!Mode || Mode->uge(ByMode.size()))
      return nullptr;
    Chosen = ByMode[Mode->getZExtValue()];
    Arguments.erase(Arguments.begin() + 1);
  }
  IRBuilder<> B(&Call);
  FunctionType *Own = Intrinsic::getType(B.getContext(), Chosen);
  Type *Result = Own->getReturnType();
  // A vote has a field for a ballot, and one for an answer.
  const bool IsVote =
      Result->isIntegerTy() &&
      Call.getType() == StructType::get(B.getInt32Ty(), B.getInt1Ty());
  auto TypeOf = [](Value *V) { return V->getType(); };
  if ((!IsVote && Result != Call.getType()) ||
      !equal(Own->params(), map_range(Arguments, TypeOf)))
    return nullptr;
  Value *New = B.CreateIntrinsic(Result, Chosen, Arguments);
  return IsVote ? B.CreateInsertValue(Constant::getNullValue(Call.getType()),
                                      New, Result->isIntegerTy(1) ? 1 : 0)
                : New;
}

static void replaceCalls(Module &M, const Counterpart &With) {
  Function *F = M.getFunction(With.Name);
  if (!F || !F->isDeclaration())
    return;
  for (User *U : make_early_inc_range(F->users()))
    if (auto *Call = dyn_cast<CallInst>(U);
        Call && Call->getCalledOperand() == F)
      if (Value *New = callCounterpart(*Call, With.ByMode)) {
        Call->replaceAllUsesWith(New);
        Call->eraseFromParent();
      }
  if (F->use_empty())
    F->eraseFromParent();
}

void nvptx::readAsLibNVVM(Module &M, const driver::LibNVVMOptions &Options) {
  using namespace Intrinsic;
  replaceCalls(M, {"llvm.nvvm.shfl.sync.i32",
                   {nvvm_shfl_sync_idx_i32p, nvvm_shfl_sync_up_i32p,
                    nvvm_shfl_sync_down_i32p, nvvm_shfl_sync_bfly_i32p}});
  replaceCalls(M, {"llvm.nvvm.vote.sync",
                   {nvvm_vote_all_sync, nvvm_vote_any_sync, nvvm_vote_uni_sync,
                    nvvm_vote_ballot_sync}});
  replaceCalls(M, {"llvm.nvvm.match.all.sync.i32", {nvvm_match_all_sync_i32p}});
  replaceCalls(M, {"llvm.nvvm.match.all.sync.i64", {nvvm_match_all_sync_i64p}});
  if (Options.FastMath)
    replaceCalls(M, {"__nv_sqrtf", {nvvm_sqrt_approx_ftz_f}});
  if (!M.getModuleFlag("nvvm-reflect-ftz"))
    M.addModuleFlag(Module::Override, "nvvm-reflect-ftz", Options.FastMath);

  const SyncScope::ID Device = M.getContext().getOrInsertSyncScopeID("device");
  for (Function &F : M) {
    if (F.isDeclaration())
      continue;
    // Or LLVM may move or copy a call of a function that holds a barrier.
    F.setConvergent();
    if (Options.Flushes)
      F.addFnAttr("denormal-fp-math-f32", "preserve-sign");
    // LLVM's default scope is the whole system.
    for (Instruction &I : instructions(F))
      if (auto *Exchange = dyn_cast<AtomicCmpXchgInst>(&I);
          Exchange && Exchange->getSyncScopeID() == SyncScope::System)
        Exchange->setSyncScopeID(Device);
  }
}
