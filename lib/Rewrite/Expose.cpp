//===- Expose.cpp - Showing a copy all that it does -----------------------===//

#include "Expose.h"
#include "gpuidx/Options/Options.h"
#include "gpuidx/Rewrite/Copying.h"
#include "gpuidx/Rewrite/Lanes.h"
#include "llvm/Analysis/InlineCost.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace gpuidx;

/// The instructions that inlining may add to a kernel.
static constexpr unsigned MostInlined = 1000, DeepestCall = 3;

/// Float arithmetic stays where it is: in the kernel it might be fused.
static bool isIndexFunction(Function *F, DenseMap<Function *, bool> &Known,
                            unsigned Depth = 0) {
  if (!F || Depth > DeepestCall || !Known.try_emplace(F, false).second)
    return Known.lookup(F);
  if (F->isDeclaration() || F->isInterposable() ||
      F->getInstructionCount() > MostInlined || optsOut(*F) ||
      !whyNotCopyable(*F).empty() || !isInlineViable(*F).isSuccess() ||
      any_of(instructions(F), [](Instruction &I) {
        return I.getType()->isFPOrFPVectorTy() && !isa<LoadInst, PHINode>(I);
      }))
    return false;
  bool Divides = any_of(instructions(F), [&](Instruction &I) {
    auto *Call = dyn_cast<CallInst>(&I);
    return (I.isIntDivRem() && !isa<Constant>(I.getOperand(1))) ||
           (Call &&
            isIndexFunction(Call->getCalledFunction(), Known, Depth + 1));
  });
  return Known[F] = Divides;
}

void gpuidx::exposeIndices(Function &Copy, const Target &T) {
  // The hardware's ids are never poison.
  for (Instruction &I : make_early_inc_range(instructions(Copy)))
    if (auto *Id =
            isa<FreezeInst>(I) ? dyn_cast<Argument>(I.getOperand(0)) : nullptr;
        Id && !T.isSupplied(*Id)) {
      I.replaceAllUsesWith(Id);
      I.eraseFromParent();
    }
  SmallVector<CallBase *> Calls;
  for (Instruction &I : instructions(Copy))
    if (auto *Call = dyn_cast<CallInst>(&I))
      Calls.push_back(Call);
  DenseMap<Function *, bool> Known;
  for (unsigned Room = MostInlined; !Calls.empty();) {
    CallBase *Call = Calls.pop_back_val();
    Function *Callee = Call->getCalledFunction();
    // What leads to a trap only reports it.
    if (isa<UnreachableInst>(Call->getParent()->getTerminator()) ||
        !isIndexFunction(Callee, Known) ||
        Callee->getInstructionCount() > Room ||
        Target::processor(*Callee) != Target::processor(Copy))
      continue;
    Room -= Callee->getInstructionCount();
    if (InlineFunctionInfo Added; InlineFunction(*Call, Added).isSuccess())
      append_range(Calls, Added.InlinedCallSites);
  }
  T.raiseAssembly(Copy, /*Shuffles=*/false);
  // The kernel keeps its own where the driver has taken its rewrites back.
  splitVectorDivisions(Copy);
}

void gpuidx::keepLoadsBehindWaits(Function &Copy, const Target &T) {
  if (none_of(instructions(Copy), [&](Instruction &I) {
        return isa<CallInst>(I) &&
               T.classify(cast<CallInst>(I)) == Assembly::Wait;
      }))
    return;
  for (Argument &A : Copy.args())
    A.removeAttr(Attribute::NoAlias);
  for (Instruction &I : instructions(Copy))
    for (unsigned Kind : {LLVMContext::MD_invariant_load,
                          LLVMContext::MD_noalias, LLVMContext::MD_alias_scope})
      I.setMetadata(Kind, nullptr);
}
