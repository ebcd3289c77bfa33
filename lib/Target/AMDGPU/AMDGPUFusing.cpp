//===- AMDGPUFusing.cpp - What AMDGPU's back end fuses --------------------===//

#include "AMDGPU.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace gpuidx;

/// The addend of V, if that is a fused sum whose factors are widened halves.
static const Value *addendToHalves(const Value *V) {
  auto *Call = dyn_cast<IntrinsicInst>(V);
  auto IsHalf = [](Value *X) {
    return match(X, m_FPExt(m_Value(X))) &&
           X->getType()->getScalarType()->isHalfTy();
  };
  return Call &&
                 is_contained({Intrinsic::fma, Intrinsic::fmuladd},
                              Call->getIntrinsicID()) &&
                 IsHalf(Call->getArgOperand(0)) &&
                 IsHalf(Call->getArgOperand(1))
             ? Call->getArgOperand(2)
             : nullptr;
}

/// The back end cannot compile llvm.arithmetic.fence of a uniform value.
static Value *fenceInVGPR(IRBuilderBase &B, Value *X) {
  // Not every longer vector has a class of registers.
  if (auto *Vector = dyn_cast<FixedVectorType>(X->getType());
      Vector && Vector->getNumElements() != 2)
    return byLane(
        B, X, [&](ArrayRef<Value *> Lane) { return fenceInVGPR(B, Lane[0]); });
  auto *Identity = FunctionType::get(X->getType(), X->getType(), false);
  CallInst *Call = B.CreateCall(
      InlineAsm::get(Identity, "", "=v,0", /*hasSideEffects=*/false), X);
  Call->setDoesNotAccessMemory();
  Call->setDoesNotThrow();
  return Call;
}

namespace {

class AMDGPUFusing final : public Fusing {
  bool hidesSum(const Instruction &) const override { return false; }
  bool sharesReciprocals() const override { return true; }
  bool heedsAccuracy() const override { return true; }
  bool assemblerFuses() const override { return false; }

  bool mayBecomeDot(const Instruction &I) const override {
    const Value *Addend = addendToHalves(&I);
    return Addend && addendToHalves(Addend);
  }

  bool roundsDivisions(const Function &F) const override {
    return !F.getFnAttribute("unsafe-fp-math").getValueAsBool() &&
           !F.getFnAttribute("approx-func-fp-math").getValueAsBool();
  }

  std::optional<bool> joinsRoot(const Instruction &I) const override {
    const IntrinsicInst *Root = divisorOf(I);
    if (!Root || Root->getIntrinsicID() != Intrinsic::sqrt)
      return std::nullopt;
    if (I.hasAllowReciprocal())
      return true;
    if (!I.hasAllowContract() || !Root->hasAllowContract() ||
        (I.getType()->getScalarType()->isFloatTy() &&
         !I.hasMetadata(LLVMContext::MD_fpmath)))
      return std::nullopt;
    return isReciprocal(I) && Root->hasOneUse();
  }

  void keepRounded(Instruction &I, bool IgnoresFlags) const override {
    if (Value *X;

        match(&I, m_Intrinsic<Intrinsic::arithmetic_fence>(m_Value(X)))) {
      IRBuilder<> B(&I);
      // One that kept an operation scalar has done its job.
      auto *Kept = dyn_cast<Instruction>(X);
      I.replaceAllUsesWith(Kept && Kept->hasMetadata(LLVMContext::MD_fpmath)
                               ? X
                               : fenceInVGPR(B, X));
      I.eraseFromParent();
      return;
    }
    if (IgnoresFlags && mayBecomeDot(I)) {
      IRBuilder<> B(&I);
      return I.setOperand(2, fenceInVGPR(B, I.getOperand(2)));
    }
    if (!dropFusingFlags(I) || !IgnoresFlags)
      return;
    IRBuilder<> B(&I);
    for (Use &U : I.operands())
      if (!isa<Constant, Argument, LoadInst, SIToFPInst, UIToFPInst>(U) &&
          !match(U.get(), m_FAdd(m_Value(), m_Value())))
        U.set(fenceInVGPR(B, U));
  }
};

} // namespace

const Fusing &amdgpu::fusing() {
  static const AMDGPUFusing Instance;
  return Instance;
}
