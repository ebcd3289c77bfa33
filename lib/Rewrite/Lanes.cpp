//===- Lanes.cpp - Split vectors of indices into their lanes --------------===//
//
//   sdiv <2 x i64> A, B  -->  <sdiv A[0], B[0], sdiv A[1], B[1]>
//
// A front end that has run a vectorizer, as Triton has, may divide two indices
// at once. No GPU can, and the analyses know only scalars. So such a division
// is split, with the lane-wise integer arithmetic that is connected to it.
// LLVM's scalarizer would also split packed floats, which a GPU does have.
//
//===----------------------------------------------------------------------===//

#include "gpuidx/Rewrite/Lanes.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace gpuidx;

using Web = SmallSetVector<Instruction *, 16>;

static bool isIntegerVector(const Value &V) {
  return isa<FixedVectorType>(V.getType()) && V.getType()->isIntOrIntVectorTy();
}

static bool isLaneWise(const Instruction &I) {
  return isa<BinaryOperator, ICmpInst, SelectInst, FreezeInst, TruncInst,
             SExtInst, ZExtInst>(I);
}

/// The divisions, and the vectors that their lanes come from or go to.
static Web aroundDivisions(Function &F) {
  Web Found;
  for (Instruction &I : instructions(F))
    if (I.isIntDivRem() && isIntegerVector(I) &&
        I.getType()->getScalarSizeInBits() >= 32)
      Found.insert(&I);
  auto Add = [&](Value *V) {
    auto *I = dyn_cast<Instruction>(V);
    if (I && isIntegerVector(*I) &&
        (isLaneWise(*I) || isa<InsertElementInst, ShuffleVectorInst>(I)))
      Found.insert(I);
  };
  for (size_t Next = 0; Next != Found.size(); ++Next) {
    for_each(Found[Next]->operand_values(), Add);
    for_each(Found[Next]->users(), Add);
  }
  return Found;
}

/// The same vector as I, built from one scalar operation for each lane.
static Value *split(Instruction &I) {
  IRBuilder<> B(&I);
  auto *Type = cast<FixedVectorType>(I.getType());
  Value *Result = PoisonValue::get(Type);
  for (unsigned Lane = 0; Lane != Type->getNumElements(); ++Lane) {
    Instruction *Scalar = I.clone();
    Scalar->mutateType(Type->getElementType());
    for (Use &Operand : Scalar->operands())
      if (Operand->getType()->isVectorTy()) {
        Value *Known = findScalarElement(Operand, Lane);
        Operand = Known ? Known : B.CreateExtractElement(Operand, Lane);
      }
    Result = B.CreateInsertElement(Result, B.Insert(Scalar, I.getName()), Lane);
  }
  return Result;
}

/// The scalar that I takes out of a vector of the web, if it is known.
static Value *extracted(Instruction &I, const Web &Vectors) {
  auto *Extract = dyn_cast<ExtractElementInst>(&I);
  if (!Extract ||
      !Vectors.contains(dyn_cast<Instruction>(Extract->getVectorOperand())))
    return nullptr;
  auto *Lane = dyn_cast<ConstantInt>(Extract->getIndexOperand());
  return Lane ? findScalarElement(Extract->getVectorOperand(),
                                  Lane->getLimitedValue(UINT_MAX))
              : nullptr;
}

bool gpuidx::splitVectorDivisions(Function &F) {
  Web Vectors = aroundDivisions(F);
  if (Vectors.empty())
    return false;
  SmallVector<WeakTrackingVH> Replaced;
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&F))
    for (Instruction &I : *Block) {
      bool Splits = Vectors.contains(&I) && isLaneWise(I);
      Value *New = Splits ? split(I) : extracted(I, Vectors);
      if (!New)
        continue;
      if (Splits)
        Vectors.insert(cast<Instruction>(New));
      I.replaceAllUsesWith(New);
      Replaced.push_back(&I);
    }
  RecursivelyDeleteTriviallyDeadInstructions(Replaced);
  return true;
}
