//===- LaunchValues.cpp - Values that a whole launch shares ---------------===//

#include "gpuidx/Analysis/LaunchValues.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;
using namespace gpuidx;

static constexpr unsigned DeepestExpression = 128;

bool gpuidx::isLaunched(const Function &F, const Target &T) {
  return !F.isDeclaration() && T.isKernel(F) &&
         none_of(F.uses(), [](const Use &U) {
           auto *Call = dyn_cast<CallBase>(U.getUser());
           return Call && Call->isCallee(&U);
         });
}

LaunchValues::LaunchValues(const Function &F, const Target &T)
    : F(F), T(T), Launched(isLaunched(F, T)) {}

uint64_t LaunchValues::constantBytes(const Argument &A) {
  auto [Entry, IsNew] = Bytes.try_emplace(&A);
  if (IsNew)
    Entry->second = Launched ? T.constantBytes(A) : 0;
  return Entry->second;
}

std::optional<ArgumentSlice> LaunchValues::slice(const Value *V) {
  const DataLayout &DL = F.getDataLayout();
  if (auto *A = dyn_cast<Argument>(V)) {
    // The host has the bytes behind these, not their address.
    bool Indirect = A->hasPointeeInMemoryValueAttr() || T.takesOnlyBuffers();
    if (!Launched || Indirect)
      return std::nullopt;
    return ArgumentSlice{A, 0};
  }
  // In unreachable code a freeze may be its own operand.
  if (auto *Frozen = dyn_cast<FreezeInst>(V)) {
    SaveAndRestore Deeper(Depth, Depth + 1);
    return Depth < DeepestExpression ? slice(Frozen->getOperand(0))
                                     : std::nullopt;
  }
  if (auto *Extract = dyn_cast<ExtractValueInst>(V)) {
    std::optional<ArgumentSlice> Slice = slice(Extract->getAggregateOperand());
    Type *Outer = Extract->getAggregateOperand()->getType();
    for (unsigned Index :
         Slice ? Extract->getIndices() : ArrayRef<unsigned>()) {
      Type *Inner = ExtractValueInst::getIndexedType(Outer, Index);
      auto *Struct = dyn_cast<StructType>(Outer);
      Slice->Offset += Struct
                           ? DL.getStructLayout(Struct)->getElementOffset(Index)
                           : Index * DL.getTypeAllocSize(Inner);
      Outer = Inner;
    }
    return Slice;
  }
  // A vectorizer joins the loads of neighbouring extents. Lanes of whole bytes
  // lie as an array's elements do.
  if (auto *Extract = dyn_cast<ExtractElementInst>(V)) {
    auto *Lane = dyn_cast<ConstantInt>(Extract->getIndexOperand());
    auto *Vector = dyn_cast<FixedVectorType>(Extract->getVectorOperandType());
    std::optional<ArgumentSlice> Slice = slice(Extract->getVectorOperand());
    if (!Slice || !Lane || !Vector || Lane->uge(Vector->getNumElements()) ||
        !DL.typeSizeEqualsStoreSize(V->getType()))
      return std::nullopt;
    Slice->Offset += Lane->getZExtValue() * DL.getTypeStoreSize(V->getType());
    return Slice;
  }
  auto *Load = dyn_cast<LoadInst>(V);
  if (!Load || !Load->isSimple())
    return std::nullopt;
  const Value *Pointer = Load->getPointerOperand();
  APInt Offset(DL.getIndexTypeSizeInBits(Pointer->getType()), 0);
  auto *A = dyn_cast<Argument>(Pointer->stripAndAccumulateConstantOffsets(
      DL, Offset, /*AllowNonInbounds=*/true));
  if (!A || Offset.uge(constantBytes(*A)) ||
      Offset.getZExtValue() + DL.getTypeStoreSize(Load->getType()) >
          constantBytes(*A))
    return std::nullopt;
  return ArgumentSlice{A, Offset.getZExtValue()};
}

bool LaunchValues::loadsArgument(const Value *V) {
  auto *Load = dyn_cast<LoadInst>(V);
  if (!Load || !Load->isSimple())
    return false;
  auto *A = dyn_cast<Argument>(getUnderlyingObject(Load->getPointerOperand()));
  return A && constantBytes(*A);
}

bool LaunchValues::isUniformSize(const Value *V) const {
  std::optional<Builtin> Which = T.builtin(*V);
  if (!Which || !Which->isSize() || Which->Loose)
    return false;
  return Which->What != Builtin::BlockSize || !T.blockSizeMayVary() ||
         T.hasWholeBlocks(F);
}

bool LaunchValues::compute(const Value *V) {
  if (isa<Constant>(V))
    return !isa<UndefValue>(V) && !V->getType()->isPointerTy();
  if (slice(V) || isUniformSize(V) || T.hiddenArgument(*V) ||
      LaunchNodes::placeholderNode(V))
    return true;
  auto AllLaunchValues = [&](auto Operands) {
    return all_of(Operands, [&](const Use &U) { return isLaunchValue(U); });
  };
  if (auto *Call = dyn_cast<IntrinsicInst>(V))
    return Call->arg_size() &&
           !Call->getCalledFunction()->isTargetIntrinsic() &&
           Call->doesNotAccessMemory() && !Call->isConvergent() &&
           AllLaunchValues(Call->args());
  return isa<BinaryOperator, UnaryOperator, CastInst, CmpInst, SelectInst,
             FreezeInst, ExtractValueInst, ExtractElementInst>(V) &&
         AllLaunchValues(cast<User>(V)->operands());
}

bool LaunchValues::isLaunchValue(const Value *V) {
  if (auto [Entry, IsNew] = Cache.try_emplace(V, false); !IsNew)
    return Entry->second;
  SaveAndRestore Deeper(Depth, Depth + 1);
  bool Result = Depth < DeepestExpression && compute(V);
  return Cache[V] = Result;
}
