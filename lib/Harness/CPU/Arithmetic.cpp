//===- Arithmetic.cpp - Instructions that only compute --------------------===//

#include "Translator.h"
#include "llvm/IR/Operator.h"
#include <cmath>

using namespace llvm;
using namespace gpuidx::harness;
using namespace gpuidx::harness::cpu;

static Value *asInteger(IRBuilder<> &B, Value *V) {
  return B.CreateBitCast(V, B.getIntNTy(V->getType()->getScalarSizeInBits()));
}

Value *Translator::toWord(Value *V) {
  return B.CreateZExtOrTrunc(asInteger(B, V), B.getInt64Ty());
}

Value *Translator::fromWord(Value *Word, Type *T) {
  return B.CreateBitCast(
      B.CreateZExtOrTrunc(Word, B.getIntNTy(T->getScalarSizeInBits())), T);
}

Value *Translator::intrinsic(Intrinsic::ID Id, Operands Args) {
  return B.CreateIntrinsic(Id, {Args.front()->getType()}, Args);
}

Value *Translator::mulHigh(Value *X, Value *Y, bool Signed) {
  unsigned Width = X->getType()->getIntegerBitWidth();
  Type *Wide = B.getIntNTy(2 * Width);
  Value *Product = B.CreateMul(B.CreateIntCast(X, Wide, Signed),
                               B.CreateIntCast(Y, Wide, Signed));
  return B.CreateTrunc(B.CreateLShr(Product, Width), X->getType());
}

Value *Translator::floatOp(FloatOp Op, Operands Args) {
  SmallVector<Value *, 4> Words{B.getInt64(bit_cast<uint64_t>(Op))};
  for (Value *Arg : Args)
    Words.push_back(toWord(Arg));
  Words.resize(4, B.getInt64(0));
  Type *Float = Op.To.Size == 4 ? B.getFloatTy() : B.getDoubleTy();
  return fromWord(callHost(floatOperation, Words),
                  Op.To.isFloat() ? Float : B.getIntNTy(Op.To.Size * 8));
}

Scalar Translator::translateDivision(const BinaryOperator &I, Scalar X,
                                     Scalar Y) {
  unsigned Width = X.Bits->getType()->getIntegerBitWidth();
  bool Signed =
      I.getOpcode() == Instruction::SDiv || I.getOpcode() == Instruction::SRem;
  use(Y.Shadow);
  Value *Undefined = B.CreateIsNull(Y.Bits);
  stopIf(Undefined, Incident::Fault, "division by zero");
  auto *Known = dyn_cast<ConstantInt>(Y.Bits);
  if (Signed && (!Known || Known->isMinusOne())) {
    Value *Overflows = B.CreateAnd(
        B.CreateICmpEQ(X.Bits, B.getInt(APInt::getSignedMinValue(Width))),
        B.CreateICmpEQ(Y.Bits, B.getInt(APInt::getAllOnes(Width))));
    stopIf(Overflows, Incident::Fault, "signed division overflows");
    Undefined = B.CreateOr(Undefined, Overflows);
  }
  // The host's scheduler may put the division, which traps, before the checks.
  Value *Divisor = B.CreateSelect(Undefined, B.getIntN(Width, 1), Y.Bits);
  Value *Result = B.CreateBinOp(I.getOpcode(), X.Bits, Divisor);
  if (isa<PossiblyExactOperator>(I) && I.isExact())
    X.Shadow =
        poisonIf(B.CreateICmpNE(B.CreateMul(Result, Y.Bits), X.Bits), X.Shadow);
  return {Result, X.Shadow};
}

Scalar Translator::translateShift(const BinaryOperator &I, Scalar X, Scalar Y) {
  Type *T = X.Bits->getType();
  Value *TooFar =
      B.CreateICmpUGE(Y.Bits, ConstantInt::get(T, T->getIntegerBitWidth()));
  Value *Amount = B.CreateSelect(TooFar, ConstantInt::get(T, 0), Y.Bits);
  Value *Result = B.CreateBinOp(I.getOpcode(), X.Bits, Amount);
  Value *Shadow = poisonIf(TooFar, either(X.Shadow, Y.Shadow));
  auto Reverses = [&](Instruction::BinaryOps Back) {
    Shadow = poisonIf(
        B.CreateICmpNE(B.CreateBinOp(Back, Result, Amount), X.Bits), Shadow);
  };
  bool IsLeft = I.getOpcode() == Instruction::Shl;
  if (IsLeft && I.hasNoUnsignedWrap())
    Reverses(Instruction::LShr);
  if (IsLeft && I.hasNoSignedWrap())
    Reverses(Instruction::AShr);
  if (!IsLeft && I.isExact())
    Reverses(Instruction::Shl);
  return {Result, Shadow};
}

static Intrinsic::ID overflowTest(unsigned Opcode, bool Signed) {
  if (Opcode == Instruction::Add)
    return Signed ? Intrinsic::sadd_with_overflow
                  : Intrinsic::uadd_with_overflow;
  if (Opcode == Instruction::Sub)
    return Signed ? Intrinsic::ssub_with_overflow
                  : Intrinsic::usub_with_overflow;
  return Signed ? Intrinsic::smul_with_overflow : Intrinsic::umul_with_overflow;
}

Scalar Translator::translateBinary(const BinaryOperator &I, Scalar X,
                                   Scalar Y) {
  if (I.isIntDivRem())
    return translateDivision(I, X, Y);
  if (I.isShift())
    return translateShift(I, X, Y);
  Value *Shadow = either(X.Shadow, Y.Shadow);
  if (Target == Family::SPIRV && I.getOpcode() == Instruction::FDiv)
    if (Value *Bits = estimateInOpenCL(*this, FloatOp::Div, {X.Bits, Y.Bits}))
      return {Bits, Shadow};
  auto MustFit = [&](bool Signed) {
    Value *Test =
        intrinsic(overflowTest(I.getOpcode(), Signed), {X.Bits, Y.Bits});
    Shadow = poisonIf(B.CreateExtractValue(Test, 1), Shadow);
  };
  if (isa<OverflowingBinaryOperator>(I) && I.hasNoSignedWrap())
    MustFit(true);
  if (isa<OverflowingBinaryOperator>(I) && I.hasNoUnsignedWrap())
    MustFit(false);
  if (auto *Or = dyn_cast<PossiblyDisjointInst>(&I); Or && Or->isDisjoint())
    Shadow = poisonIf(B.CreateIsNotNull(B.CreateAnd(X.Bits, Y.Bits)), Shadow);
  return {B.CreateBinOp(I.getOpcode(), X.Bits, Y.Bits), Shadow};
}

Scalar Translator::translateCast(const CastInst &I, Scalar X) {
  Type *From = I.getSrcTy()->getScalarType();
  Type *Dest = I.getDestTy()->getScalarType(), *To = hostType(Dest);
  if (isa<AddrSpaceCastInst>(I))
    return {fromGeneric(generic(X.Bits, From->getPointerAddressSpace()), Dest),
            X.Shadow};
  if (From->isPointerTy() || Dest->isPointerTy())
    return {B.CreateZExtOrTrunc(X.Bits, To), X.Shadow};
  // Out of range these are poison, but every GPU saturates. OpenCL need not.
  if (isa<FPToSIInst, FPToUIInst>(I)) {
    bool Signed = isa<FPToSIInst>(I);
    if (Target == Family::SPIRV) {
      double End = std::ldexp(1.0, To->getIntegerBitWidth() - Signed);
      auto Bound = [&](double At) {
        return ConstantFP::get(B.getDoubleTy(), At);
      };
      Value *Whole =
          intrinsic(Intrinsic::trunc, B.CreateFPCast(X.Bits, B.getDoubleTy()));
      X.Shadow =
          poisonIf(B.CreateOr(B.CreateFCmpULT(Whole, Bound(Signed ? -End : 0)),
                              B.CreateFCmpUGE(Whole, Bound(End))),
                   X.Shadow);
    }
    return {B.CreateIntrinsic(Signed ? Intrinsic::fptosi_sat
                                     : Intrinsic::fptoui_sat,
                              {To, X.Bits->getType()}, {X.Bits}),
            X.Shadow};
  }

  Scalar Result{B.CreateCast(I.getOpcode(), X.Bits, To), X.Shadow};
  if (isa<PossiblyNonNegInst>(I) && I.hasNonNeg())
    Result.Shadow = poisonIf(B.CreateIsNeg(X.Bits), Result.Shadow);
  for (bool Signed : {false, true})
    if (isa<TruncInst>(I) &&
        (Signed ? I.hasNoSignedWrap() : I.hasNoUnsignedWrap())) {
      Value *Back = B.CreateIntCast(Result.Bits, X.Bits->getType(), Signed);
      Result.Shadow = poisonIf(B.CreateICmpNE(Back, X.Bits), Result.Shadow);
    }
  return Result;
}

Scalars Translator::translateElementwise(const Instruction &I) {
  SmallVector<Scalars, 3> Inputs;
  for (const Value *Operand : I.operands())
    Inputs.push_back(get(Operand));

  Scalars Result(leaves(I.getType(), Layout).size());
  for (auto [Lane, R] : enumerate(Result)) {
    SmallVector<Scalar, 3> In;
    for (const Scalars &Input : Inputs)
      In.push_back(Input[Input.size() == 1 ? 0 : Lane]);

    if (auto *Binary = dyn_cast<BinaryOperator>(&I)) {
      R = translateBinary(*Binary, In[0], In[1]);
    } else if (auto *Cast = dyn_cast<CastInst>(&I)) {
      R = translateCast(*Cast, In[0]);
    } else if (auto *GEP = dyn_cast<GEPOperator>(&I)) {
      R = translateGEP(*GEP, In);
    } else if (auto *Compare = dyn_cast<CmpInst>(&I)) {
      R = {B.CreateCmp(Compare->getPredicate(), In[0].Bits, In[1].Bits),
           either(In[0].Shadow, In[1].Shadow)};
      // `samesign` is the only flag that an icmp can have.
      if (isa<ICmpInst>(I) && I.hasPoisonGeneratingFlags())
        R.Shadow = poisonIf(B.CreateIsNeg(B.CreateXor(In[0].Bits, In[1].Bits)),
                            R.Shadow);
    } else if (isa<SelectInst>(I)) {
      Value *Chosen =
          In[1].Shadow == In[2].Shadow
              ? In[1].Shadow
              : B.CreateSelect(In[0].Bits, In[1].Shadow, In[2].Shadow);
      R = {B.CreateSelect(In[0].Bits, In[1].Bits, In[2].Bits),
           either(In[0].Shadow, Chosen)};
    } else if (isa<FreezeInst>(I)) {
      // Frozen poison may be any value. Choose one that shows, if it matters.
      R = {In[0].Bits, clean()};
      if (In[0].Shadow != clean() && R.Bits->getType()->isIntegerTy())
        R.Bits = B.CreateSelect(B.CreateIsNull(In[0].Shadow), R.Bits,
                                B.CreateNot(R.Bits));
    } else {
      R = {B.CreateFNeg(In[0].Bits), In[0].Shadow};
    }
  }
  return Result;
}

Scalars Translator::translateBitCast(const BitCastInst &I) {
  Scalars From = get(I.getOperand(0));
  Type *To = hostType(I.getType()->getScalarType());
  unsigned FromWidth = From.front().Bits->getType()->getScalarSizeInBits();
  unsigned ToWidth = To->getScalarSizeInBits();
  Type *Joined = B.getIntNTy(std::max(FromWidth, ToWidth));

  Scalars Result;
  for (unsigned Low = 0; Low < From.size() * FromWidth; Low += ToWidth) {
    Scalar R{nullptr, clean()};
    for (unsigned Lane = Low / FromWidth; Lane * FromWidth < Low + ToWidth;
         ++Lane) {
      Value *Part = B.CreateZExt(asInteger(B, From[Lane].Bits), Joined);
      unsigned Start = Lane * FromWidth;
      if (Start != Low)
        Part = Start < Low ? B.CreateLShr(Part, Low - Start)
                           : B.CreateShl(Part, Start - Low);
      R = {R.Bits ? B.CreateOr(R.Bits, Part) : Part,
           either(R.Shadow, From[Lane].Shadow)};
    }
    Result.push_back({fromWord(R.Bits, To), R.Shadow});
  }
  return Result;
}

/// How many scalars of a value of type T come before the member at Path.
static size_t leavesBefore(Type *T, ArrayRef<unsigned> Path,
                           const DataLayout &Layout) {
  size_t Count = 0;
  for (unsigned Index : Path) {
    for (unsigned Earlier = 0; Earlier < Index; ++Earlier)
      Count +=
          leaves(ExtractValueInst::getIndexedType(T, Earlier), Layout).size();
    T = ExtractValueInst::getIndexedType(T, Index);
  }
  return Count;
}

Scalars Translator::translateRearrangement(const Instruction &I) {
  Type *Whole = I.getOperand(0)->getType();
  Scalars All = get(I.getOperand(0));
  if (auto *Extract = dyn_cast<ExtractValueInst>(&I))
    return Scalars(
        ArrayRef(All).slice(leavesBefore(Whole, Extract->getIndices(), Layout),
                            leaves(I.getType(), Layout).size()));
  if (auto *Insert = dyn_cast<InsertValueInst>(&I)) {
    copy(get(I.getOperand(1)),
         All.begin() + leavesBefore(Whole, Insert->getIndices(), Layout));
    return All;
  }
  if (auto *Shuffle = dyn_cast<ShuffleVectorInst>(&I)) {
    append_range(All, get(I.getOperand(1)));
    Scalars Result;
    for (int Lane : Shuffle->getShuffleMask())
      Result.push_back(Lane < 0 ? Scalar{All[0].Bits, site()} : All[Lane]);
    return Result;
  }

  Scalar Index = get(I.getOperand(I.getNumOperands() - 1)).front();
  Value *Position = B.CreateZExtOrTrunc(Index.Bits, B.getInt64Ty());
  auto Choose = [&](size_t Lane, Scalar Match, Scalar Else) -> Scalar {
    Value *Is = B.CreateICmpEQ(Position, B.getInt64(Lane));
    if (auto *Known = dyn_cast<ConstantInt>(Is))
      return Known->isOne() ? Match : Else;
    return {
        B.CreateSelect(Is, Match.Bits, Else.Bits),
        either(Index.Shadow, B.CreateSelect(Is, Match.Shadow, Else.Shadow))};
  };
  if (isa<InsertElementInst>(I)) {
    Scalar New = get(I.getOperand(1)).front();
    for (auto [Lane, S] : enumerate(All))
      S = Choose(Lane, New, S);
    return All;
  }
  Scalar Result{All[0].Bits, site()};
  for (auto [Lane, S] : enumerate(All))
    Result = Choose(Lane, S, Result);
  return {Result};
}
