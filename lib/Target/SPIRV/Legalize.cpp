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
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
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

Error spirv::inexpressible(const Instruction &I) {
  std::string Text;
  raw_string_ostream(Text) << I;
  return driver::moduleError(
      *I.getModule(), "SPIR-V cannot express '" + StringRef(Text).trim() +
                          "' of " + I.getFunction()->getName());
}

static bool isVectorLength(unsigned Lanes) {
  return is_contained({2U, 3U, 4U, 8U, 16U}, Lanes);
}

/// The writers take builtins in either spelling, in any mixture.
static Value *callBuiltin(IRBuilderBase &B, Type *Result, const Twine &Name,
                          ArrayRef<Value *> Arguments) {
  SmallVector<Type *> Types;
  for (Value *Argument : Arguments)
    Types.push_back(Argument->getType());
  return call(B,
              declare(*B.GetInsertBlock()->getModule(), Name.str(), Name.str(),
                      FunctionType::get(Result, Types, false)),
              Arguments);
}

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
  return callBuiltin(B, T,
                     Signed ? "_Z20__spirv_ocl_s_mul_hill"
                            : "_Z20__spirv_ocl_u_mul_himm",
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
  case Intrinsic::minimum:
  case Intrinsic::maximum: {
    // The back end takes these for fmin and fmax, which pass over a NaN.
    Value *Y = I.getArgOperand(1);
    Type *Int = T->getWithNewType(B.getIntNTy(Width));
    Value *Tie = B.CreateFCmpOEQ(X, Y);
    Value *Negative = B.CreateIsNeg(B.CreateBitCast(X, Int));
    Value *Less = B.CreateSelect(Tie, Negative, B.CreateFCmpOLT(X, Y));
    if (I.getIntrinsicID() == Intrinsic::maximum)
      Less = B.CreateNot(Less);
    Value *Ordered = B.CreateSelect(Less, X, Y);
    return B.CreateSelect(B.CreateFCmpUNO(X, Y), ConstantFP::getNaN(T),
                          Ordered);
  }
  case Intrinsic::ldexp:
    if (!T->isFloatTy() && !T->isDoubleTy())
      return nullptr;
    return callBuiltin(B, T,
                       T->isFloatTy() ? "_Z17__spirv_ocl_ldexpfi"
                                      : "_Z17__spirv_ocl_ldexpdi",
                       {X, I.getArgOperand(1)});
  case Intrinsic::expect:
    return X;
  default:
    return nullptr;
  }
}

/// OpenCL's `convert_short_sat` and the like, of an integer. The back end gets
/// the operand's sign wrong, and converts between equal widths.
static Value *expandConversion(IRBuilderBase &B, CallInst &I) {
  StringRef Stem = calledStem(I);
  if (!Stem.consume_front("convert_") || I.arg_size() != 1 ||
      !I.getType()->isIntOrIntVectorTy() ||
      !I.getArgOperand(0)->getType()->isIntOrIntVectorTy())
    return nullptr;
  bool ToSigned = !Stem.starts_with("u"),
       Signed =
           StringRef("acsil").contains(I.getCalledOperand()->getName().back());
  Value *X = I.getArgOperand(0);
  if (!Stem.contains("_sat"))
    return B.CreateIntCast(X, I.getType(), Signed);
  Type *T = X->getType();
  unsigned From = T->getScalarSizeInBits(),
           To = I.getType()->getScalarSizeInBits();
  if (Signed && (!ToSigned || To < From))
    X = B.CreateBinaryIntrinsic(
        Intrinsic::smax, X,
        ConstantInt::getSigned(T, ToSigned ? minIntN(To) : 0));
  if (To - ToSigned < From - Signed)
    X = B.CreateBinaryIntrinsic(Signed ? Intrinsic::smin : Intrinsic::umin, X,
                                ConstantInt::get(T, maxUIntN(To - ToSigned)));
  return B.CreateIntCast(X, I.getType(), Signed);
}

/// OpenCL's `any` and `all` test sign bits, and the translator's take bytes for
/// Booleans. The back end passes either to an instruction that wants Booleans.
static Value *expandVote(IRBuilderBase &B, CallInst &I) {
  StringRef Stem = calledStem(I);
  bool Any = Stem == "any" || Stem == "__spirv_Any";
  if ((!Any && Stem != "all" && Stem != "__spirv_All") ||
      Stem == I.getCalledOperand()->getName() || I.arg_size() != 1 ||
      !I.getArgOperand(0)->getType()->isIntOrIntVectorTy())
    return nullptr;
  Value *Lanes = Stem.starts_with("__spirv")
                     ? B.CreateIsNotNull(I.getArgOperand(0))
                     : B.CreateIsNeg(I.getArgOperand(0));
  Value *Joined = Lanes;
  if (auto *Vector = dyn_cast<FixedVectorType>(Lanes->getType()))
    for (unsigned At = 0; At < Vector->getNumElements(); ++At) {
      Value *Lane = B.CreateExtractElement(Lanes, At);
      Joined = !At   ? Lane
               : Any ? B.CreateOr(Joined, Lane)
                     : B.CreateAnd(Joined, Lane);
    }
  return B.CreateZExt(Joined, I.getType());
}

/// OpenCL's `ldexp` may have one exponent for all lanes, but not SPIR-V's.
static Value *spreadExponent(IRBuilderBase &B, CallInst &I) {
  auto *Vector = dyn_cast<FixedVectorType>(I.getType());
  if (calledStem(I) != "ldexp" || !Vector || I.arg_size() != 2 ||
      I.getArgOperand(1)->getType()->isVectorTy())
    return nullptr;
  unsigned Lanes = Vector->getNumElements();
  return callBuiltin(
      B, Vector,
      I.getCalledOperand()->getName().drop_back() + "Dv" + Twine(Lanes) + "_i",
      {I.getArgOperand(0), B.CreateVectorSplat(Lanes, I.getArgOperand(1))});
}

/// The back end would write a plain load or store.
static Value *expandAtomicAccess(IRBuilderBase &B, Instruction &I) {
  auto *Load = dyn_cast<LoadInst>(&I);
  AtomicOrdering Order =
      Load ? Load->getOrdering() : cast<StoreInst>(I).getOrdering();
  SmallVector<StringRef> Scopes;
  I.getContext().getSyncScopeNames(Scopes);
  unsigned Scope = StringSwitch<unsigned>(Scopes[*getAtomicSyncScopeID(&I)])
                       .Case("device", 1)
                       .Case("workgroup", 2)
                       .Case("subgroup", 3)
                       .Case("singlethread", 4)
                       .Default(0);
  constexpr unsigned LocalAndGlobal = 0x300;
  unsigned Semantics =
      Order == AtomicOrdering::SequentiallyConsistent ? LocalAndGlobal | 0x10
      : isStrongerThanMonotonic(Order) ? LocalAndGlobal | (Load ? 0x2 : 0x4)
                                       : 0;

  Type *T = getLoadStoreType(&I);
  Type *Int = B.getIntNTy(I.getDataLayout().getTypeSizeInBits(T));
  StringRef Code = Int->isIntegerTy(64) ? "l" : "i";
  std::string Parameters =
      ("PU3AS" + Twine(getLoadStoreAddressSpace(&I)) + Code + "ii").str();
  SmallVector<Value *> Arguments = {getLoadStorePointerOperand(&I),
                                    B.getInt32(Scope), B.getInt32(Semantics)};
  if (Load)
    return B.CreateBitOrPointerCast(
        callBuiltin(B, Int, "_Z18__spirv_AtomicLoad" + Parameters, Arguments),
        T);
  Arguments.push_back(B.CreateBitOrPointerCast(I.getOperand(0), Int));
  return callBuiltin(B, B.getVoidTy(),
                     "_Z19__spirv_AtomicStore" + Parameters + Code, Arguments);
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
    } else if (auto *Compare = dyn_cast<ICmpInst>(&I)) {
      // Intel's older drivers take SPIR-V 1.4, but not its OpPtrEqual.
      for (Use &Side : Compare->operands())
        if (Side->getType()->isPointerTy())
          Side = B.CreatePtrToInt(Side, B.getInt64Ty());
    } else if (auto *Select = dyn_cast<SelectInst>(&I)) {
      // Before SPIR-V 1.4, each lane needs its condition.
      auto *Vector = dyn_cast<VectorType>(I.getType());
      if (Vector && !Select->getCondition()->getType()->isVectorTy())
        Select->setCondition(B.CreateVectorSplat(Vector->getElementCount(),
                                                 Select->getCondition()));
    } else if (isa<LoadInst, StoreInst>(I) && I.isAtomic()) {
      if (is_contained({32U, 64U}, F.getDataLayout().getTypeSizeInBits(
                                       getLoadStoreType(&I))))
        New = expandAtomicAccess(B, I);
    } else if (auto *Trunc = dyn_cast<TruncInst>(&I)) {
      New = expandWideProduct(B, *Trunc);
    } else if (auto *Call = dyn_cast<IntrinsicInst>(&I)) {
      if (Call->isAssumeLikeIntrinsic() && I.use_empty()) {
        Dead.append(I.value_op_begin(), I.value_op_end());
        I.eraseFromParent();
        continue;
      }
      New = expand(B, *Call);
    } else if (auto *Call = dyn_cast<CallInst>(&I)) {
      for (auto *Expand : {expandConversion, expandVote, spreadExponent})
        New = New ? New : Expand(B, *Call);
    }
    if (New) {
      I.replaceAllUsesWith(New);
      Dead.append(I.value_op_begin(), I.value_op_end());
      I.eraseFromParent();
    } else {
      Dead.emplace_back(&I);
    }
  }
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(Dead);
}

/// Variables must come first, and a block after those that dominate it.
static void legalizeBlocks(Function &F) {
  FunctionAnalysisManager Analyses;
  PassBuilder().registerFunctionAnalyses(Analyses);
  LowerSwitchPass().run(F, Analyses);
  EliminateUnreachableBlocks(F);
  for (Instruction &I : make_early_inc_range(instructions(F)))
    if (isa<AllocaInst>(I) && isa<Constant>(I.getOperand(0)) &&
        &I != &F.front().front())
      I.moveBefore(F.front(), F.front().begin());
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&F))
    if (Block != &F.back())
      Block->moveAfter(&F.back());
}

/// SPIR-V 1.4 has only the strong exchange, which can stand for the weak one.
static void strengthenExchange(Function &F) {
  std::string Stem = stem(F.getName()).str();
  StringRef Parameters = F.getName().split(Stem).second;
  for (auto [Weak, Strong] :
       {std::pair<StringRef, StringRef>("atomic_compare_exchange_weak",
                                        "atomic_compare_exchange_strong"),
        {"__spirv_AtomicCompareExchangeWeak", "__spirv_AtomicCompareExchange"}})
    if (StringRef(Stem).starts_with(Weak)) {
      Stem.replace(0, Weak.size(), Strong);
      std::string Name = ("_Z" + Twine(Stem.size()) + Stem + Parameters).str();
      if (Function *Other = F.getParent()->getFunction(Name))
        F.replaceAllUsesWith(Other);
      else
        F.setName(Name);
      return;
    }
}

/// The type that OpenCL C calls Name, if it is a number or a vector.
static Type *typeNamed(StringRef Name, LLVMContext &Context) {
  StringRef Lane = Name.take_until(isDigit);
  unsigned Lanes = 0;
  Name.drop_front(Lane.size()).getAsInteger(10, Lanes);
  Lane.consume_front("u");
  Type *T = StringSwitch<Type *>(Lane)
                .Case("char", Type::getInt8Ty(Context))
                .Case("short", Type::getInt16Ty(Context))
                .Case("int", Type::getInt32Ty(Context))
                .Case("long", Type::getInt64Ty(Context))
                .Case("float", Type::getFloatTy(Context))
                .Case("double", Type::getDoubleTy(Context))
                .Default(nullptr);
  if (!T || none_of(Name, isDigit))
    return T;
  return isVectorLength(Lanes) ? FixedVectorType::get(T, Lanes) : nullptr;
}

/// A host can ask what a parameter points to. The writers guess that from its
/// uses, so it gets just one, of the type that the front end gave.
static void statePointees(Function &Kernel) {
  MDNode *Names = Kernel.getMetadata("kernel_arg_type");
  if (!Names)
    return;
  IRBuilder<> B(&Kernel.front(), Kernel.front().getFirstNonPHIOrDbgOrAlloca());
  for (auto [A, Entry] : zip(Kernel.args(), Names->operands())) {
    auto *Text = dyn_cast_or_null<MDString>(Entry);
    StringRef Name = Text ? Text->getString() : "";
    if (!A.getType()->isPointerTy() || !Name.consume_back("*"))
      continue;
    if (Type *T = typeNamed(Name, Kernel.getContext())) {
      Instruction *Typed =
          B.Insert(GetElementPtrInst::Create(T, &A, B.getInt64(0)));
      A.replaceUsesWithIf(Typed, [&](Use &U) { return U.getUser() != Typed; });
    }
  }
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
    if (F.isDeclaration()) {
      strengthenExchange(F);
      continue;
    }
    if (F.getCallingConv() == CallingConv::Fast)
      F.setCallingConv(CallingConv::SPIR_FUNC);
    legalizeBlocks(F);
    legalizeInstructions(F);
    if (Error E = legalizeIntegers(F))
      return E;
    for (Instruction &I : instructions(F))
      if (auto *T = dyn_cast<FixedVectorType>(I.getType());
          (T && !isVectorLength(T->getNumElements())) ||
          (isa<LoadInst, StoreInst>(I) && I.isAtomic()))
        return inexpressible(I);
    statePointees(F);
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
