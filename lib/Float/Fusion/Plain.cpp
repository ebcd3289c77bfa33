//===- Plain.cpp - The fusions that compilers agree on --------------------===//
//
// libNVVM and Apple's compiler cannot be asked what they fuse. Of two products
// in a sum libNVVM may take either, it keeps a product that has another use,
// and it leaves differences to ptxas. It agrees with LLVM only where there is
// nothing to choose.
//
//===----------------------------------------------------------------------===//

#include "Stock.h"
#include "gpuidx/Target/Fusing.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace gpuidx;

/// Whether I becomes branches, across which ptxas does not fuse.
static bool partsBlock(const Instruction &I) {
  auto *Call = dyn_cast<CallInst>(&I);
  return I.isIntDivRem() || I.getOpcode() == Instruction::FDiv ||
         (Call && Call->getCalledOperand()->getName().contains("sqrt"));
}

void gpuidx::addPlainChoices(Function &F, const Target &T, bool IgnoresFlags,
                             StockChoices &Choices) {
  auto Contracts = [&](const Instruction *I) {
    return I && (IgnoresFlags || I->hasAllowContract());
  };
  // Perhaps only once branches are threaded or loops unrolled.
  auto MayBeProduct = [&](Value *V) {
    SmallSetVector<Value *, 8> Sources;
    Sources.insert(V);
    for (size_t Next = 0; Next < Sources.size(); ++Next) {
      auto *I = dyn_cast<Instruction>(Sources[Next]);
      if (I && (Contracts(productIn(I)) || T.fusing().hidesProduct(*I)))
        return true;
      if (isa_and_nonnull<PHINode, UnaryOperator>(I))
        Sources.insert(I->op_begin(), I->op_end());
    }
    return false;
  };
  for (Instruction &I : instructions(F)) {
    auto TakesPlainly = [&](Use &U) {
      auto *Sum = cast<Instruction>(U.getUser());
      return isSum(*Sum) && Contracts(Sum) &&
             Sum->getParent() == I.getParent() &&
             !MayBeProduct(Sum->getOperand(!U.getOperandNo())) &&
             none_of(make_range(I.getIterator(), Sum->getIterator()),
                     partsBlock);
    };
    if (T.fusing().hidesSum(I))
      Choices.LeftToAssembler.insert(&F);
    if (isSum(I) && none_of(I.operands(), MayBeProduct))
      Choices.Fused[&I] = StockChoices::Apart;
    if (I.getOpcode() == Instruction::FMul && Contracts(&I) &&
        !T.fusing().isLeftToDriver() && all_of(I.uses(), TakesPlainly))
      for (Use &U : I.uses())
        Choices.Fused[cast<Instruction>(U.getUser())] = U.getOperandNo();
  }
}
