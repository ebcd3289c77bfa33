//===- Fusing.cpp - Who may fuse a product with a sum ---------------------===//

#include "gpuidx/Target/Fusing.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/Regex.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace gpuidx;

/// PTX lets ptxas fuse the instructions that name no rounding mode.
#define UNROUNDED "((\\.ftz|\\.sat)*\\.b?f(16|32|64))"

static StringRef inlinePTX(const Instruction &I, const Target &T) {
  auto *Call = dyn_cast<CallInst>(&I);
  if (!Call || !Call->isInlineAsm() || T.kind() != Target::NVPTX)
    return {};
  return cast<InlineAsm>(Call->getCalledOperand())->getAsmString();
}

bool gpuidx::hidesProduct(const Instruction &I, const Target &T) {
  if (I.getOpcode() == Instruction::FDiv)
    return I.hasApproxFunc() || I.hasAllowReciprocal() ||
           I.hasMetadata(LLVMContext::MD_fpmath) ||
           I.getFunction()->getFnAttribute("unsafe-fp-math").getValueAsBool();
  static const Regex Product("mul" UNROUNDED "|(div|rcp)\\.(approx|full)");
  auto *Call = dyn_cast<IntrinsicInst>(&I);
  if (!Call)
    return Product.match(inlinePTX(I, T));
  if (T.kind() == Target::NVPTX)
    return Product.match(Call->getCalledFunction()->getName());
  return !I.getType()->getScalarType()->isDoubleTy() &&
         is_contained({Intrinsic::exp, Intrinsic::exp2, Intrinsic::exp10,
                       Intrinsic::log, Intrinsic::log2, Intrinsic::log10,
                       Intrinsic::pow},
                      Call->getIntrinsicID());
}

bool gpuidx::hidesSum(const Instruction &I, const Target &T) {
  static const Regex Sum("(add|sub)" UNROUNDED);
  return Sum.match(inlinePTX(I, T));
}

bool gpuidx::sharesReciprocals(const Target &T) {
  return T.kind() != Target::AIR;
}

bool gpuidx::heedsAccuracy(const Target &T) {
  return T.kind() == Target::AMDGPU;
}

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

bool gpuidx::mayBecomeDot(const Instruction &I, const Target &T) {
  const Value *Addend =
      T.kind() == Target::AMDGPU ? addendToHalves(&I) : nullptr;
  return Addend && addendToHalves(Addend);
}

bool gpuidx::isReciprocal(const Instruction &Division) {
  const APFloat *Dividend;
  return match(Division.getOperand(0), m_APFloat(Dividend)) &&
         abs(*Dividend).isExactlyValue(1);
}

std::optional<bool> gpuidx::joinsRoot(const Instruction &I, const Target &T) {
  auto *Root = I.getOpcode() == Instruction::FDiv && T.kind() != Target::AIR
                   ? dyn_cast<IntrinsicInst>(I.getOperand(1))
                   : nullptr;
  if (!Root)
    return std::nullopt;
  bool IsEstimate =
      Root->getCalledFunction()->getName().starts_with("llvm.nvvm.sqrt.approx");
  if (!IsEstimate && Root->getIntrinsicID() != Intrinsic::sqrt)
    return std::nullopt;
  if (I.hasAllowReciprocal())
    return true;
  bool Together = Root->getParent() == I.getParent();
  if (T.kind() == Target::NVPTX)
    return IsEstimate || Root->hasApproxFunc()
               ? std::optional(isReciprocal(I) && Together)
               : std::nullopt;
  if (!I.hasAllowContract() || !Root->hasAllowContract() ||
      (I.getType()->getScalarType()->isFloatTy() &&
       !I.hasMetadata(LLVMContext::MD_fpmath)))
    return std::nullopt;
  return isReciprocal(I) && Root->hasOneUse();
}

bool gpuidx::assemblerFuses(const Target &T) {
  return T.kind() == Target::NVPTX;
}

static void roundInlinePTX(CallInst &Call) {
  static const Regex Open("(^|[^.a-z])(add|sub|mul)" UNROUNDED);
  auto *Old = cast<InlineAsm>(Call.getCalledOperand());
  std::string Text(Old->getAsmString());
  while (Open.match(Text))
    Text = Open.sub("\\1\\2.rn\\3", Text);
  Call.setCalledOperand(InlineAsm::get(
      Old->getFunctionType(), Text, Old->getConstraintString(),
      Old->hasSideEffects(), Old->isAlignStack(), Old->getDialect()));
}

/// The vector of what Emit makes of each lane of Vectors, which have one type.
static Value *byLane(IRBuilderBase &B, ArrayRef<Value *> Vectors,
                     function_ref<Value *(ArrayRef<Value *>)> Emit) {
  auto *Vector = cast<FixedVectorType>(Vectors.front()->getType());
  Value *Result = PoisonValue::get(Vector);
  for (unsigned N = 0; N < Vector->getNumElements(); ++N) {
    SmallVector<Value *, 3> Lane;
    for (Value *V : Vectors)
      Lane.push_back(B.CreateExtractElement(V, N));
    Result = B.CreateInsertElement(Result, Emit(Lane), N);
  }
  return Result;
}

/// I, in f32 or f64, as the intrinsics that PTX spells with `.rn`.
static Value *roundedInPTX(IRBuilderBase &B, Instruction &I, Value *X,
                           Value *Y) {
  if (isa<FixedVectorType>(X->getType()))
    return byLane(B, {X, Y}, [&](ArrayRef<Value *> Lane) {
      return roundedInPTX(B, I, Lane[0], Lane[1]);
    });
  static constexpr Intrinsic::ID Rounded[2][3] = {
      {Intrinsic::nvvm_add_rn_f, Intrinsic::nvvm_add_rn_ftz_f,
       Intrinsic::nvvm_add_rn_d},
      {Intrinsic::nvvm_mul_rn_f, Intrinsic::nvvm_mul_rn_ftz_f,
       Intrinsic::nvvm_mul_rn_d}};
  bool Flushes =
      I.getFunction()->getDenormalMode(APFloat::IEEEsingle()).Output ==
      DenormalMode::PreserveSign;
  return B.CreateIntrinsic(
      X->getType(),
      Rounded[I.getOpcode() == Instruction::FMul]
             [X->getType()->isDoubleTy() ? 2 : Flushes],
      {X, I.getOpcode() == Instruction::FSub ? B.CreateFNeg(Y) : Y});
}

/// AMDGPU's back end cannot compile llvm.arithmetic.fence of a uniform value.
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

/// Whether V is packed from parts, of which one is negated or negative.
static bool packsMinus(Value *V, bool IsPart = false) {
  if (isa<InsertElementInst, ShuffleVectorInst>(V))
    return !getSplatValue(V) &&
           (packsMinus(cast<User>(V)->getOperand(0), true) ||
            packsMinus(cast<User>(V)->getOperand(1), true));
  if (isa<UnaryOperator, ExtractElementInst>(V))
    return (IsPart && isa<UnaryOperator>(V)) ||
           packsMinus(cast<User>(V)->getOperand(0), IsPart);
  return IsPart && isa<Constant>(V) && !isa<UndefValue>(V) &&
         !match(V,
                m_CheckedFp([](const APFloat &C) { return !C.isNegative(); }));
}

/// A vector of fused sums may negate only some of its lanes, and ptxas 13.0 can
/// lose the sign of a half that it packs with another.
static void splitMixedSigns(Instruction &Fma) {
  auto *Vector = dyn_cast<FixedVectorType>(Fma.getType());
  SmallVector<Value *, 3> Inputs(cast<CallInst>(Fma).args());
  if (!Vector || Vector->getScalarSizeInBits() != 16 ||
      none_of(Inputs, [](Value *V) { return packsMinus(V); }))
    return;
  IRBuilder<> B(&Fma);
  Fma.replaceAllUsesWith(byLane(B, Inputs, [&](ArrayRef<Value *> Lane) {
    return B.CreateIntrinsic(Vector->getElementType(), Intrinsic::fma, Lane);
  }));
  Fma.eraseFromParent();
}

void gpuidx::keepRounded(Instruction &I, const Target &T, bool IgnoresFlags) {
  if (!inlinePTX(I, T).empty())
    return roundInlinePTX(cast<CallInst>(I));
  if (T.kind() == Target::NVPTX && match(&I, m_Intrinsic<Intrinsic::fma>()))
    return splitMixedSigns(I);
  if (Value *X;
      T.kind() == Target::AMDGPU &&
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
  if (IgnoresFlags && mayBecomeDot(I, T)) {
    IRBuilder<> B(&I);
    return I.setOperand(2, fenceInVGPR(B, I.getOperand(2)));
  }
  bool Multiplies = I.getOpcode() == Instruction::FMul;
  if (!Multiplies && I.getOpcode() != Instruction::FAdd &&
      I.getOpcode() != Instruction::FSub)
    return;
  if (!Multiplies) {
    I.setHasAllowContract(false);
    I.setHasAllowReassoc(false);
  }
  if (!IgnoresFlags || T.kind() == Target::AIR)
    return;

  IRBuilder<> B(&I);
  Type *Ty = I.getType();
  if (T.kind() == Target::AMDGPU) {
    for (Use &U : I.operands())
      if (!Multiplies &&
          !isa<Constant, Argument, LoadInst, SIToFPInst, UIToFPInst>(U) &&
          !match(U.get(), m_FAdd(m_Value(), m_Value())))
        U.set(fenceInVGPR(B, U));
    return;
  }
  Value *X = I.getOperand(0), *Y = I.getOperand(1), *Rounded;
  if (Ty->getScalarType()->isFloatTy() || Ty->getScalarType()->isDoubleTy())
    Rounded = roundedInPTX(B, I, X, Y);
  else if (Multiplies && Ty->getScalarSizeInBits() == 16)
    // There is no such intrinsic, but x * y is fma(x, y, -0).
    Rounded = B.CreateIntrinsic(
        Ty, Intrinsic::fma,
        {X, Y, B.CreateArithmeticFence(ConstantFP::getNegativeZero(Ty), Ty)});
  else
    return;
  Rounded->takeName(&I);
  I.replaceAllUsesWith(Rounded);
  I.eraseFromParent();
}
