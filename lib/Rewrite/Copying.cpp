//===- Copying.cpp - Whether and how code is copied -----------------------===//

#include "gpuidx/Rewrite/Copying.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Regex.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace gpuidx;

Function *gpuidx::copyInSameScope(Function &Kernel, const Target &T) {
  Function *Copy = Function::Create(
      Kernel.getFunctionType(), Kernel.getLinkage(), Kernel.getAddressSpace(),
      "gpuidx.draft", Kernel.getParent());
  Copy->copyAttributesFrom(&Kernel);
  Copy->copyMetadata(&Kernel, 0);
  T.registerCopy(Kernel, *Copy);
  ValueToValueMapTy Map;
  for (auto [Old, New] : zip(Kernel.args(), Copy->args())) {
    New.setName(Old.getName());
    Map[&Old] = &New;
  }
  SmallVector<BasicBlock *> Blocks;
  for (BasicBlock &Block : Kernel) {
    Blocks.push_back(CloneBasicBlock(&Block, Map, "", Copy));
    Map[&Block] = Blocks.back();
  }
  remapInstructionsInBlocks(Blocks, Map);
  return Copy;
}

/// Whether a second copy of this assembly would define a name again.
static bool definesName(StringRef Assembly) {
  // PTX scopes names by braces, and ${:uid} differs in each copy.
  if (Assembly.ltrim().starts_with("{") || Assembly.contains("${:uid}"))
    return false;
  static const Regex Definition(
      "(^|[;\n])[ \t]*(\\.(reg|shared|local|param|set)[ \t.]|"
      "[A-Za-z_.$][A-Za-z0-9_.$]*:([^:]|$))");
  return Definition.match(Assembly);
}

StringRef gpuidx::whyNotCopyable(const Function &F) {
  if (any_of(F, [](const BasicBlock &B) { return B.hasAddressTaken(); }))
    return "it takes the address of a label";
  for (const Instruction &I : instructions(F)) {
    auto *Call = dyn_cast<CallBase>(&I);
    if (!Call)
      continue;
    if (Call->cannotDuplicate())
      return "it has a call that must not be duplicated";
    if (I.getType()->isTokenTy() || !isa<CallInst>(I))
      return "it has convergence tokens or unusual control flow";
    auto *Assembly = dyn_cast<InlineAsm>(Call->getCalledOperand());
    if (Assembly && definesName(Assembly->getAsmString()))
      return "its inline assembly defines a label or a variable";
  }
  return {};
}

static constexpr Align VectorAlignment = Align::Constant<16>();

SmallSetVector<GlobalVariable *, 4> gpuidx::sharedVariablesOf(Function &F) {
  SmallSetVector<Constant *, 16> Parts;
  for (Instruction &I : instructions(F))
    for (Value *Operand : I.operands())
      if (isa<GlobalVariable, ConstantExpr, ConstantAggregate>(Operand))
        Parts.insert(cast<Constant>(Operand));
  SmallSetVector<GlobalVariable *, 4> Used;
  for (size_t N = 0; N < Parts.size(); ++N)
    if (auto *Variable = dyn_cast<GlobalVariable>(Parts[N])) {
      if (Variable->getAddressSpace() == Target::SharedAddressSpace)
        Used.insert(Variable);
    } else if (!isa<GlobalValue>(Parts[N])) {
      for (Value *Operand : Parts[N]->operands())
        if (auto *Part = dyn_cast<Constant>(Operand))
          Parts.insert(Part);
    }
  return Used;
}

bool gpuidx::mayAlignSharedMemory(Function &F) {
  return all_of(sharedVariablesOf(F), [&](GlobalVariable *V) {
    uint64_t Size = F.getDataLayout().getTypeAllocSize(V->getValueType());
    return isAligned(VectorAlignment, Size) &&
           V->isDeclaration() == (Size == 0);
  });
}

static bool isUsedOnlyByKernels(const Value &V, const Target &T) {
  return all_of(V.users(), [&](const User *By) {
    if (auto *I = dyn_cast<Instruction>(By))
      return T.isKernel(*I->getFunction());
    return isa<ConstantExpr>(By) && isUsedOnlyByKernels(*By, T);
  });
}

void gpuidx::copySharedVariables(Function &F, const Target &T, bool Aligned) {
  ValueToValueMapTy Map;
  for (GlobalVariable *Old : sharedVariablesOf(F)) {
    if (!Aligned &&
        (!Old->hasLocalLinkage() || Old->getValueType()->isEmptyTy() ||
         !isUsedOnlyByKernels(*Old, T)))
      continue;
    auto *New = new GlobalVariable(
        *F.getParent(), Old->getValueType(), false, Old->getLinkage(),
        Old->isDeclaration() ? nullptr : Old->getInitializer(),
        Old->getName() + "__gpuidx" + Twine(F.getParent()->global_size()),
        nullptr, Old->getThreadLocalMode(), Old->getAddressSpace());
    New->copyAttributesFrom(Old);
    if (!New->isDeclaration())
      New->setLinkage(GlobalValue::InternalLinkage);
    if (Aligned)
      New->setAlignment(
          std::max(VectorAlignment, Old->getAlign().valueOrOne()));
    Map[Old] = New;
  }
  if (!Map.empty())
    for (Instruction &I : instructions(F))
      RemapInstruction(&I, Map,
                       RF_NoModuleLevelChanges | RF_IgnoreMissingLocals);
}
