//===- Expand.cpp - Operations that a writer lacks or gets wrong ----------===//
//
// Each becomes plain arithmetic, or a builtin that the writers do get right.
//
//===----------------------------------------------------------------------===//

#include "Binary.h"
#include "SPIRV.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace gpuidx;
using namespace gpuidx::spirv;

Value *spirv::callBuiltin(IRBuilderBase &B, Type *Result, const Twine &Name,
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
static Value *expandIntrinsic(IRBuilderBase &B, IntrinsicInst &I) {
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

/// OpenCL's `convert_short_sat` and the like. The back end gets
/// an integer's sign wrong, and converts between equal widths.
static Value *expandConversion(IRBuilderBase &B, CallInst &I) {
  StringRef Stem = calledStem(I);
  if (!Stem.consume_front("convert_") || I.arg_size() != 1)
    return nullptr;
  Value *X = I.getArgOperand(0);
  if (I.getType()->isFPOrFPVectorTy() && I.getType() == X->getType())
    return X;
  if (!I.getType()->isIntOrIntVectorTy() || !X->getType()->isIntOrIntVectorTy())
    return nullptr;
  bool ToSigned = !Stem.starts_with("u"),
       Signed =
           StringRef("acsil").contains(I.getCalledOperand()->getName().back());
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

/// The back end would take these for functions that the driver supplies.
static Value *expandUnknown(IRBuilderBase &B, CallInst &I) {
  StringRef Stem = calledStem(I);
  if (Stem == "__spirv_BitCount" && I.arg_size() == 1 &&
      I.getType()->isIntOrIntVectorTy() &&
      I.getType() == I.getArgOperand(0)->getType())
    return B.CreateUnaryIntrinsic(Intrinsic::ctpop, I.getArgOperand(0));
  bool Up = Stem == "__spirv_AtomicIIncrement";
  if ((!Up && Stem != "__spirv_AtomicIDecrement") ||
      !I.getType()->isIntegerTy())
    return nullptr;
  SmallVector<Value *> Arguments(I.args());
  Arguments.push_back(ConstantInt::getSigned(I.getType(), Up ? 1 : -1));
  return callBuiltin(B, I.getType(),
                     "_Z18__spirv_AtomicIAdd" +
                         I.getCalledOperand()->getName().split(Stem).second +
                         (I.getType()->isIntegerTy(64) ? "l" : "i"),
                     Arguments);
}

/// The back end would write a plain load or store.
static Value *expandAtomicAccess(IRBuilderBase &B, Instruction &I) {
  Type *T = getLoadStoreType(&I);
  Type *Int = B.getIntNTy(I.getDataLayout().getTypeSizeInBits(T));
  if (!Int->isIntegerTy(32) && !Int->isIntegerTy(64))
    return nullptr;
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

Value *spirv::expand(Instruction &I) {
  IRBuilder<> B(&I);
  if (isa<LoadInst, StoreInst>(I) && I.isAtomic())
    return expandAtomicAccess(B, I);
  if (auto *Trunc = dyn_cast<TruncInst>(&I))
    return expandWideProduct(B, *Trunc);
  if (auto *Call = dyn_cast<IntrinsicInst>(&I))
    return expandIntrinsic(B, *Call);
  if (auto *Call = dyn_cast<CallInst>(&I))
    for (auto *Expand :
         {expandConversion, expandVote, spreadExponent, expandUnknown})
      if (Value *New = Expand(B, *Call))
        return New;
  return nullptr;
}
