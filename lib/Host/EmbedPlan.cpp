//===- EmbedPlan.cpp - Put a plan in its device image ---------------------===//

#include "DeviceImages.h"
#include "gpuidx/Host/Launches.h"
#include "gpuidx/Target/Target.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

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

void host::embedPlan(Module &Device, plan::Plan P) {
  EmbeddedPlan Contents;
  for (plan::Kernel &K : P.Kernels) {
    if (K.Variants.empty())
      continue;
    if (hasState(*Device.getFunction(K.Name)))
      Contents.KernelsWithState.push_back(K.Name);
    Contents.Plan.Kernels.push_back(std::move(K));
  }
  writeEmbeddedPlan(Device, Contents);
}
