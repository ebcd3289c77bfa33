//===- Integers.cpp - Only the widths that SPIR-V has ---------------------===//
//
//   %s = add i3 %a, %b   -->   %t = add i32 %a, %b;  %s = and i32 %t, 7
//
// LLVM makes integers of any width. Its back end widens them without clearing
// the bits above, and the translator refuses them. Here each is held with zeros
// above it, in 32 or 64 bits. Arithmetic on Booleans is done in the same way.
//
//===----------------------------------------------------------------------===//

#include "Binary.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace gpuidx;

static bool isOdd(const Type *T) {
  return T->isIntOrIntVectorTy() &&
         !is_contained({1U, 8U, 16U, 32U, 64U}, T->getScalarSizeInBits());
}

static bool needsWidening(const Instruction &I) {
  if (isOdd(I.getType()) ||
      any_of(I.operands(), [](Value *V) { return isOdd(V->getType()); }))
    return true;
  if (isa<BitCastInst, SIToFPInst, FPToSIInst, FPToUIInst, LoadInst, StoreInst>(
          I))
    return I.getType()->isIntOrIntVectorTy(1) ||
           I.getOperand(0)->getType()->isIntOrIntVectorTy(1);
  return (isa<ICmpInst, MinMaxIntrinsic>(I) ||
          (I.isBinaryOp() && !I.isBitwiseLogicOp())) &&
         I.getOperand(0)->getType()->isIntOrIntVectorTy(1);
}

namespace {

class Widener {
public:
  explicit Widener(Function &F) : B(F.getContext()) {}

  /// The value that stands for I; null if there is no way.
  Value *widen(Instruction &I);
  /// Any integer, in its holder's type.
  Value *zeroExtended(Value *V);

  IRBuilder<> B;
  DenseMap<Value *, Value *> Held;

private:
  static Type *holder(Type *T) {
    return T->getWithNewBitWidth(T->getScalarSizeInBits() > 32 ? 64 : 32);
  }
  Value *signExtended(Value *V);
  Value *operand(Instruction &I, unsigned Index, bool Signed = false) {
    Value *V = I.getOperand(Index);
    return Signed ? signExtended(V) : zeroExtended(V);
  }
  /// V, which has T's value in its low bits, as it is held or as a T.
  Value *fit(Value *V, Type *T);
  Value *bitCast(Instruction &I);
  Value *access(Instruction &I);
};

} // namespace

Value *Widener::zeroExtended(Value *V) {
  if (Value *Wide = Held.lookup(V))
    return Wide;
  return B.CreateZExt(V, holder(V->getType()));
}

Value *Widener::signExtended(Value *V) {
  Value *Wide = zeroExtended(V);
  unsigned Spare = Wide->getType()->getScalarSizeInBits() -
                   V->getType()->getScalarSizeInBits();
  return Spare ? B.CreateAShr(B.CreateShl(Wide, Spare), Spare) : Wide;
}

Value *Widener::fit(Value *V, Type *T) {
  if (!isOdd(T))
    return B.CreateZExtOrTrunc(V, T);
  return B.CreateAnd(B.CreateZExtOrTrunc(V, holder(T)),
                     maskTrailingOnes<uint64_t>(T->getScalarSizeInBits()));
}

/// Between integers and vectors of them, lane by lane.
Value *Widener::bitCast(Instruction &I) {
  Value *From = I.getOperand(0);
  Type *To = I.getType();
  if (To->getPrimitiveSizeInBits() > 64 ||
      any_of(ArrayRef<Type *>{From->getType(), To}, [](Type *T) {
        return !T->isIntOrIntVectorTy() || (T->isVectorTy() && isOdd(T));
      }))
    return nullptr;
  Type *Whole = holder(B.getIntNTy(To->getPrimitiveSizeInBits()));
  Value *Bits = Constant::getNullValue(Whole);
  if (auto *Vector = dyn_cast<FixedVectorType>(From->getType()))
    for (unsigned At = 0; At < Vector->getNumElements(); ++At)
      Bits = B.CreateOr(
          B.CreateShl(B.CreateZExt(B.CreateExtractElement(From, At), Whole),
                      uint64_t(At) * Vector->getScalarSizeInBits()),
          Bits);
  else
    Bits = zeroExtended(From);
  auto *Vector = dyn_cast<FixedVectorType>(To);
  if (!Vector)
    return fit(Bits, To);
  Value *Result = Constant::getNullValue(To);
  for (unsigned At = 0; At < Vector->getNumElements(); ++At)
    Result = B.CreateInsertElement(
        Result,
        fit(B.CreateLShr(Bits, uint64_t(At) * To->getScalarSizeInBits()),
            To->getScalarType()),
        At);
  return Result;
}

/// Byte by byte.
Value *Widener::access(Instruction &I) {
  Type *T = getLoadStoreType(&I);
  if (T->isVectorTy() || I.isAtomic() || I.isVolatile())
    return nullptr;
  Value *Result = Constant::getNullValue(holder(T));
  for (unsigned Bit = 0; Bit < T->getIntegerBitWidth(); Bit += 8) {
    Value *At = B.CreateConstInBoundsGEP1_64(
        B.getInt8Ty(), getLoadStorePointerOperand(&I), Bit / 8);
    if (isa<StoreInst>(I)) {
      B.CreateStore(fit(B.CreateLShr(operand(I, 0), Bit), B.getInt8Ty()), At);
    } else {
      Value *Byte = zeroExtended(B.CreateLoad(B.getInt8Ty(), At));
      Result =
          B.CreateOr(B.CreateShl(B.CreateZExt(Byte, holder(T)), Bit), Result);
    }
  }
  return fit(Result, T);
}

Value *Widener::widen(Instruction &I) {
  Type *T = I.getType();
  auto IsTooWide = [](Type *T) { return T->getScalarSizeInBits() > 64; };
  if (IsTooWide(T) || any_of(I.operands(), [&](Value *V) {
        return IsTooWide(V->getType()) ||
               (isOdd(V->getType()) && !isa<Constant>(V) && !Held.count(V));
      }))
    if (!isa<PHINode>(I) || IsTooWide(T))
      return nullptr;

  unsigned Opcode = I.getOpcode();
  if (I.isBinaryOp()) {
    bool Divides = Opcode == Instruction::SDiv || Opcode == Instruction::SRem;
    Value *Left = operand(I, 0, Divides || Opcode == Instruction::AShr);
    return fit(B.CreateBinOp(Instruction::BinaryOps(Opcode), Left,
                             operand(I, 1, Divides)),
               T);
  }
  if (auto *Compare = dyn_cast<ICmpInst>(&I)) {
    Value *Left = operand(I, 0, Compare->isSigned());
    return B.CreateICmp(Compare->getPredicate(), Left,
                        operand(I, 1, Compare->isSigned()));
  }
  if (auto *Pick = dyn_cast<MinMaxIntrinsic>(&I)) {
    Value *Left = operand(I, 0, Pick->isSigned());
    return fit(B.CreateBinaryIntrinsic(Pick->getIntrinsicID(), Left,
                                       operand(I, 1, Pick->isSigned())),
               T);
  }
  switch (Opcode) {
  case Instruction::Trunc:
  case Instruction::ZExt:
    return fit(operand(I, 0), T);
  case Instruction::SExt:
    return fit(B.CreateSExt(operand(I, 0, true), holder(T)), T);
  case Instruction::UIToFP:
    return B.CreateUIToFP(operand(I, 0), T);
  case Instruction::SIToFP:
    return B.CreateSIToFP(operand(I, 0, true), T);
  case Instruction::FPToUI:
  case Instruction::FPToSI:
    return fit(
        B.CreateCast(Instruction::CastOps(Opcode), I.getOperand(0), holder(T)),
        T);
  case Instruction::Select: {
    Value *IfTrue = operand(I, 1);
    return B.CreateSelect(I.getOperand(0), IfTrue, operand(I, 2));
  }
  case Instruction::PHI:
    return B.CreatePHI(holder(T), I.getNumOperands());
  case Instruction::BitCast:
    return bitCast(I);
  case Instruction::Load:
  case Instruction::Store:
    return access(I);
  default:
    return nullptr;
  }
}

Error spirv::legalizeIntegers(Function &F) {
  Widener With(F);
  SmallVector<Instruction *> Old;
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&F))
    for (Instruction &I : *Block)
      if (needsWidening(I))
        Old.push_back(&I);

  for (Instruction *I : Old) {
    With.B.SetInsertPoint(I);
    Value *New = With.widen(*I);
    if (!New)
      return inexpressible(*I);
    if (isOdd(I->getType()))
      With.Held[I] = New;
    else if (!I->use_empty())
      I->replaceAllUsesWith(New);
  }
  for (Instruction *I : Old)
    if (auto *Phi = dyn_cast<PHINode>(I))
      for (auto [In, From] : zip(Phi->incoming_values(), Phi->blocks())) {
        With.B.SetInsertPoint(From->getTerminator());
        cast<PHINode>(With.Held[Phi])->addIncoming(With.zeroExtended(In), From);
      }
  for (Instruction *I : Old)
    I->dropAllReferences();
  for (Instruction *I : Old)
    I->eraseFromParent();
  return Error::success();
}
