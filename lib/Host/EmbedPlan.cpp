//===- EmbedPlan.cpp - Put a plan in its device image ---------------------===//
//
// A device linker merges the copies of a template kernel, and of its variants,
// by name. Two copies may have been planned differently, so a variant's name
// ends in a hash of its kernel's plan: copies that merge agree on their plan.
//
//===----------------------------------------------------------------------===//

#include "DeviceImages.h"
#include "gpuidx/Host/Launches.h"
#include "gpuidx/Plan/Format.h"
#include "gpuidx/Target/Target.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/xxhash.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;
using namespace gpuidx;
using namespace gpuidx::host;

/// Whether Kernel can reach a variable whose value outlives a launch.
static bool hasState(const Function &Kernel) {
  SmallVector<const Constant *> Work{&Kernel};
  SmallPtrSet<const Constant *, 32> Seen{&Kernel};
  auto VisitOperands = [&](const User &U) {
    for (const Value *Operand : U.operands())
      if (auto *C = dyn_cast<Constant>(Operand); C && Seen.insert(C).second)
        Work.push_back(C);
  };
  while (!Work.empty()) {
    const Constant *C = Work.pop_back_val();
    if (auto *Global = dyn_cast<GlobalVariable>(C))
      if (Global->getAddressSpace() != Target::SharedAddressSpace &&
          (!Global->isConstant() || Global->isExternallyInitialized()))
        return true;
    VisitOperands(*C);
    if (auto *F = dyn_cast<Function>(C))
      for (const Instruction &I : instructions(F))
        VisitOperands(I);
  }
  return false;
}

static void nameAndKeepVariants(Module &M, plan::Kernel &K) {
  const std::string Suffix =
      "_" + utohexstr(xxh3_64bits(plan::encode({{K}})), /*LowerCase=*/true,
                      /*Width=*/16);
  SmallVector<GlobalValue *> Discardable;
  for (plan::Variant &V : K.Variants) {
    Function *F = M.getFunction(V.Name);
    F->setName(V.Name + Suffix);
    V.Name = F->getName();
    // In the original's group, it would be discarded along with the original.
    if (F->hasComdat())
      F->setComdat(M.getOrInsertComdat(V.Name));
    if (F->isDiscardableIfUnused())
      Discardable.push_back(F);
  }
  if (!Discardable.empty())
    appendToCompilerUsed(M, Discardable);
}

void host::embedPlan(Module &Device, plan::Plan P) {
  EmbeddedPlan Contents;
  for (plan::Kernel &K : P.Kernels) {
    if (K.Variants.empty())
      continue;
    nameAndKeepVariants(Device, K);
    if (hasState(*Device.getFunction(K.Name)))
      Contents.KernelsWithState.push_back(K.Name);
    Contents.Plan.Kernels.push_back(std::move(K));
  }
  writeEmbeddedPlan(Device, Contents);
}
