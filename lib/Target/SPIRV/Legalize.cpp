//===- Legalize.cpp - From optimized IR to what can be written ------------===//
//
// Both writers were made for a front end's IR. Given what an optimizer makes,
// they fail, write what no driver takes, or change its meaning.
//
//===----------------------------------------------------------------------===//

#include "Binary.h"
#include "SPIRV.h"
#include "gpuidx/Toolchain/Utilities.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/IR/ReplaceConstant.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/LowerSwitch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace gpuidx;
using namespace gpuidx::spirv;

static Value *highHalf(IRBuilderBase &B, Value *X, Value *Y, bool Signed) {
  Type *T = X->getType();
  unsigned Bits = T->getScalarSizeInBits();
  if (Bits <= 32) {
    Type *Wide = T->getWithNewBitWidth(64);
    Value *Left = B.CreateIntCast(X, Wide, Signed);
    Value *Product = B.CreateMul(Left, B.CreateIntCast(Y, Wide, Signed));
    return B.CreateTrunc(B.CreateLShr(Product, Bits), T);
  }
  if (!T->isIntegerTy(64))
    return nullptr;
  return call(B,
              declare(*B.GetInsertBlock()->getModule(),
                      Signed ? "_Z6mul_hill" : "_Z6mul_himm",
                      Signed ? "_Z20__spirv_ocl_s_mul_hill"
                             : "_Z20__spirv_ocl_u_mul_himm",
                      FunctionType::get(T, {T, T}, false)),
              {X, Y});
}

/// V as an i64, if it is one that was extended.
static Value *narrowed(IRBuilderBase &B, Value *V, bool Signed) {
  const APInt *C;
  if (match(V, m_APInt(C)))
    return (Signed ? C->isSignedIntN(64) : C->isIntN(64))
               ? B.getInt(C->trunc(64))
               : nullptr;
  Value *X;
  if (!(Signed ? match(V, m_SExt(m_Value(X))) : match(V, m_ZExt(m_Value(X)))))
    return nullptr;
  return X->getType()->getScalarSizeInBits() > 64
             ? nullptr
             : B.CreateIntCast(X, B.getInt64Ty(), Signed);
}

/// A half of the 128-bit product of two i64.
static Value *expandWideProduct(IRBuilderBase &B, TruncInst &I) {
  Value *Product = I.getOperand(0), *X, *Y;
  if (!Product->getType()->isIntegerTy(128) ||
      I.getType()->getIntegerBitWidth() > 64)
    return nullptr;
  bool High = match(Product, m_Shr(m_Value(X), m_SpecificInt(64)));
  if (!match(High ? X : Product, m_Mul(m_Value(X), m_Value(Y))))
    return nullptr;
  for (bool Signed : {false, true})
    if (Value *Left = narrowed(B, X, Signed))
      if (Value *Right = narrowed(B, Y, Signed))
        return B.CreateTrunc(High ? highHalf(B, Left, Right, Signed)
                                  : B.CreateMul(Left, Right),
                             I.getType());
  return nullptr;
}

/// The wrapped result, and whether it did wrap. That is null if it has no way.
static std::pair<Value *, Value *> withOverflow(IRBuilderBase &B,
                                                BinaryOpIntrinsic &I) {
  Value *X = I.getLHS(), *Y = I.getRHS();
  Value *Result = B.CreateBinOp(I.getBinaryOp(), X, Y);
  bool Adds = I.getBinaryOp() == Instruction::Add;
  if (I.getBinaryOp() == Instruction::Mul) {
    Value *High = highHalf(B, X, Y, I.isSigned());
    Value *Fits =
        I.isSigned()
            ? B.CreateAShr(Result, X->getType()->getScalarSizeInBits() - 1)
            : Constant::getNullValue(X->getType());
    return {Result, High ? B.CreateICmpNE(High, Fits) : nullptr};
  }
  if (!I.isSigned())
    return {Result, Adds ? B.CreateICmpULT(Result, X) : B.CreateICmpULT(X, Y)};
  Value *Fell = Adds ? B.CreateICmpSLT(Result, X) : B.CreateICmpSGT(Result, X);
  return {Result, B.CreateXor(Fell, B.CreateIsNeg(Y))};
}

static Value *expandClassTest(IRBuilderBase &B, Value *X, unsigned Classes) {
  Type *T = X->getType();
  unsigned Width = T->getScalarSizeInBits();
  Type *Int = T->getWithNewType(B.getIntNTy(Width));
  const fltSemantics &Format = T->getScalarType()->getFltSemantics();
  auto BitsOf = [](const APFloat &F) {
    return F.bitcastToAPInt().getZExtValue();
  };
  uint64_t Sign = uint64_t(1) << (Width - 1),
           Normal = BitsOf(APFloat::getSmallestNormalized(Format)),
           Infinity = BitsOf(APFloat::getInf(Format)),
           Quiet = BitsOf(APFloat::getQNaN(Format));
  // Each class is a run of bit patterns, up to the next one's first.
  const std::pair<FPClassTest, uint64_t> Runs[] = {
      {fcZero, 0},       {fcSubnormal, 1},       {fcNormal, Normal},
      {fcInf, Infinity}, {fcSNan, Infinity + 1}, {fcQNan, Quiet},
      {fcNone, Sign}};
  Value *Bits = B.CreateBitCast(X, Int);
  Value *Result = ConstantInt::getFalse(T->getWithNewType(B.getInt1Ty()));
  for (auto [Run, Next] : zip(Runs, drop_begin(Runs)))
    for (auto [Side, Base] :
         {std::pair(fcPositive, uint64_t(0)), std::pair(fcNegative, Sign)})
      if (Classes & Run.first & (Side | fcNan))
        Result = B.CreateOr(
            B.CreateICmpULT(
                B.CreateSub(Bits, ConstantInt::get(Int, Base + Run.second)),
                ConstantInt::get(Int, Next.second - Run.second)),
            Result);
  return Result;
}

/// Reverses the order of X's groups of Size bits.
static Value *reverse(IRBuilderBase &B, Value *X, unsigned Size) {
  unsigned Width = X->getType()->getScalarSizeInBits();
  if (!isPowerOf2_32(Width))
    return nullptr;
  for (; Size < Width; Size *= 2) {
    APInt Low = APInt::getSplat(Width, APInt::getLowBitsSet(2 * Size, Size));
    Value *Up = B.CreateShl(B.CreateAnd(X, Low), Size);
    X = B.CreateOr(Up, B.CreateAnd(B.CreateLShr(X, Size), Low));
  }
  return X;
}

/// The intrinsics that LLVM makes of plain arithmetic, as such again.
static Value *expand(IRBuilderBase &B, IntrinsicInst &I) {
  Type *T = I.getType();
  if (auto *Checked = dyn_cast<WithOverflowInst>(&I)) {
    auto [Result, Wraps] = withOverflow(B, *Checked);
    if (!Wraps)
      return nullptr;
    for (User *By : make_early_inc_range(I.users()))
      if (auto *Part = dyn_cast<ExtractValueInst>(By))
        Part->replaceAllUsesWith(Part->getIndices()[0] ? Wraps : Result);
    return B.CreateInsertValue(
        B.CreateInsertValue(PoisonValue::get(T), Result, 0), Wraps, 1);
  }
  if (auto *Compare = dyn_cast<CmpIntrinsic>(&I)) {
    auto Is = [&](CmpInst::Predicate How) {
      return B.CreateZExt(
          B.CreateICmp(How, Compare->getLHS(), Compare->getRHS()), T);
    };
    Value *Greater = Is(Compare->getGTPredicate());
    return B.CreateSub(Greater, Is(Compare->getLTPredicate()));
  }

  Value *X = I.arg_empty() ? nullptr : I.getArgOperand(0);
  unsigned Width = T->getScalarSizeInBits();
  switch (I.getIntrinsicID()) {
  case Intrinsic::fshl:
  case Intrinsic::fshr: {
    // Two shifts on the far side, since one by the whole width is undefined.
    Value *By = B.CreateURem(I.getArgOperand(2), ConstantInt::get(T, Width));
    Value *Rest = B.CreateSub(ConstantInt::get(T, Width - 1), By);
    Value *Y = I.getArgOperand(1);
    bool Left = I.getIntrinsicID() == Intrinsic::fshl;
    Value *High =
        Left ? B.CreateShl(X, By) : B.CreateShl(B.CreateShl(X, 1), Rest);
    return B.CreateOr(High, Left ? B.CreateLShr(B.CreateLShr(Y, 1), Rest)
                                 : B.CreateLShr(Y, By));
  }
  case Intrinsic::bswap:
    return reverse(B, X, 8);
  case Intrinsic::bitreverse:
    return reverse(B, X, 1);
  case Intrinsic::is_fpclass:
    return expandClassTest(
        B, X, cast<ConstantInt>(I.getArgOperand(1))->getZExtValue());
  case Intrinsic::expect:
    return X;
  default:
    return nullptr;
  }
}

/// SPIR-V has no `freeze`, so nothing that it guards may be poison.
static Value *thaw(FreezeInst &I) {
  SmallSetVector<Value *, 16> Sources;
  Sources.insert(I.getOperand(0));
  for (size_t Next = 0; Next < Sources.size(); ++Next)
    if (auto *Source = dyn_cast<Instruction>(Sources[Next]);
        Source && !isa<LoadInst>(Source)) {
      Source->dropPoisonGeneratingAnnotations();
      Sources.insert(Source->value_op_begin(), Source->value_op_end());
    }
  return isa<UndefValue>(I.getOperand(0)) ? Constant::getNullValue(I.getType())
                                          : I.getOperand(0);
}

static void legalizeInstructions(Function &F) {
  SmallVector<WeakTrackingVH> Dead;
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    IRBuilder<> B(&I);
    // The writers take `reassoc` for all the flags at once.
    if (isa<FPMathOperator>(I) && !I.isFast())
      I.setHasAllowReassoc(false);
    if (auto *Call = dyn_cast<CallInst>(&I);
        Call && Call->getCallingConv() == CallingConv::Fast)
      Call->setCallingConv(CallingConv::SPIR_FUNC);

    Value *New = nullptr;
    if (auto *Freeze = dyn_cast<FreezeInst>(&I)) {
      New = thaw(*Freeze);
    } else if (auto *Trunc = dyn_cast<TruncInst>(&I)) {
      New = expandWideProduct(B, *Trunc);
    } else if (auto *Call = dyn_cast<IntrinsicInst>(&I)) {
      if (Call->isAssumeLikeIntrinsic() && I.use_empty()) {
        Dead.append(I.value_op_begin(), I.value_op_end());
        I.eraseFromParent();
        continue;
      }
      New = expand(B, *Call);
    }
    if (New)
      I.replaceAllUsesWith(New);
    Dead.emplace_back(&I);
  }
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(Dead);
}

/// A block must come after those that dominate it.
static void legalizeBlocks(Function &F) {
  FunctionAnalysisManager Analyses;
  PassBuilder().registerFunctionAnalyses(Analyses);
  LowerSwitchPass().run(F, Analyses);
  EliminateUnreachableBlocks(F);
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&F))
    if (Block != &F.back())
      Block->moveAfter(&F.back());
}

Error spirv::legalize(Module &M) {
  StripDebugInfo(M);
  for (StringRef List :
       {"llvm.used", "llvm.compiler.used", "llvm.global.annotations"})
    if (GlobalVariable *Variable = M.getNamedGlobal(List))
      Variable->eraseFromParent();
  SmallVector<Constant *> Variables;
  for (GlobalVariable &Variable : make_early_inc_range(M.globals()))
    if (Variable.getSection() != "llvm.metadata")
      Variables.push_back(&Variable);
    else if (Variable.removeDeadConstantUsers(), Variable.use_empty())
      Variable.eraseFromParent();
  convertUsersOfConstantsToInstructions(Variables);

  for (Function &F : M) {
    if (F.isDeclaration())
      continue;
    if (F.getCallingConv() == CallingConv::Fast)
      F.setCallingConv(CallingConv::SPIR_FUNC);
    legalizeBlocks(F);
    legalizeInstructions(F);
    if (Error E = legalizeIntegers(F))
      return E;
  }
  for (Function &F : make_early_inc_range(M))
    if (F.isDeclaration() && F.use_empty())
      F.eraseFromParent();

  std::string Problems;
  raw_string_ostream Stream(Problems);
  if (verifyModule(M, &Stream))
    return driver::moduleError(M, "internal error: legalizing made invalid "
                                  "IR: " +
                                      StringRef(Problems).trim());
  return Error::success();
}
