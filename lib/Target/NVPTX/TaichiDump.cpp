//===- TaichiDump.cpp - What Taichi's IR leaves unsaid --------------------===//
//
// Taichi asks for flushed denormals only after it has written its dump. And a
// loop loads its arguments again in each round, since LLVM cannot tell that no
// store reaches them.
//
//===----------------------------------------------------------------------===//

#include "Reader/Reader.h"
#include "Reader/Tasks.h"
#include "gpuidx/Options/Options.h"
#include "gpuidx/Rewrite/Cleanup.h"
#include "gpuidx/Runtime/Taichi.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace gpuidx;
using namespace gpuidx::ptx;

static constexpr unsigned DeepestCall = 8;

/// Inlines the loop's body and the runtime's functions around it. libdevice's
/// stay calls, for gpuidx-pow to find.
static void flatten(Function &F) {
  for (unsigned Depth = 0; Depth < DeepestCall; ++Depth) {
    SmallVector<CallInst *> Calls;
    for (Instruction &I : instructions(F))
      if (auto *Call = dyn_cast<CallInst>(&I))
        if (Function *To = Call->getCalledFunction();
            To && To->hasLocalLinkage() && !optsOut(*To) &&
            !To->getName().starts_with("__nv_") &&
            (To->hasFnAttribute(Attribute::AlwaysInline) ||
             To->getName().starts_with("function_body")))
          Calls.push_back(Call);
    for (CallInst *Call : Calls) {
      InlineFunctionInfo Unused;
      InlineFunction(*Call, Unused);
    }
    promoteVariables(F);
    // A loop without a prologue has a call of null, behind a test.
    for (BasicBlock &Block : F)
      SimplifyInstructionsInBlock(&Block);
    removeDeadCode(F);
  }
}

static void markInvariant(const FixedAccesses &All,
                          function_ref<bool(Bytes)> IsKept) {
  for (auto [I, Part] : All.At)
    if (auto *Load = dyn_cast<LoadInst>(I);
        Load && Load->isSimple() && IsKept(Part))
      I->setMetadata(LLVMContext::MD_invariant_load,
                     MDNode::get(I->getContext(), {}));
}

void ptx::adoptTaichiDump(Module &M) {
  M.setModuleFlag(Module::Override, "nvvm-reflect-ftz",
                  ConstantAsMetadata::get(
                      ConstantInt::get(Type::getInt32Ty(M.getContext()), 1)));
  for (Function &F : M)
    F.addFnAttr("denormal-fp-math-f32", "preserve-sign");
  for (Function *F : tasksOf(M)) {
    if (!F->getName().ends_with(taichi::Loop) || optsOut(*F))
      continue;
    flatten(*F);
    const Task T(*F);
    markInvariant(T.Block, [&](Bytes Part) { return !T.Block.mayWrite(Part); });
    markInvariant(T.Runtime, [](Bytes Part) {
      return Part == Bytes{taichi::TemporariesAt, 8};
    });
    markInvariant(T.Temporaries,
                  [&](Bytes Part) { return T.keepsTemporary(Part); });
  }
}
