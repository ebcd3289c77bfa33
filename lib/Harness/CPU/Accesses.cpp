//===- Accesses.cpp - Addresses, loads, stores and atomics ----------------===//

#include "Translator.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/GetElementPtrTypeIterator.h"
#include "llvm/IR/Operator.h"

using namespace llvm;
using namespace gpuidx::harness;
using namespace gpuidx::harness::cpu;

constexpr auto HostOrdering = AtomicOrdering::SequentiallyConsistent;

static Value *plus(IRBuilder<> &B, Value *Address, uint64_t Offset) {
  return Offset ? B.CreateAdd(Address, B.getInt64(Offset)) : Address;
}

Value *Translator::generic(Value *Pointer, unsigned AddressSpace) {
  return plus(B, B.CreateZExtOrTrunc(Pointer, B.getInt64Ty()),
              apertureOf(AddressSpace));
}

Value *Translator::fromGeneric(Value *Address, Type *Pointer) {
  return B.CreateZExtOrTrunc(
      plus(B, Address, -apertureOf(Pointer->getPointerAddressSpace())),
      hostType(Pointer));
}

Value *Translator::address(const Value *Pointer) {
  Scalar S = get(Pointer).front();
  use(S.Shadow);
  return generic(S.Bits, Pointer->getType()->getPointerAddressSpace());
}

Value *Translator::allocate(Value *Size, Type *Pointer) {
  return fromGeneric(callHost(allocatePrivate, {Size, site()}), Pointer);
}

/// Whether Index * Stride is beyond the signed range of Int.
static Value *offsetOverflows(IRBuilder<> &B, Value *Index, uint64_t Stride,
                              Type *Int) {
  unsigned Width = Int->getIntegerBitWidth();
  if (Index->getType()->getIntegerBitWidth() + Log2_64_Ceil(Stride) <= Width)
    return B.getFalse();
  uint64_t Above = maxIntN(Width) / Stride;
  uint64_t Below = -uint64_t(minIntN(Width)) / Stride;
  return B.CreateICmpUGT(
      plus(B, B.CreateSExtOrTrunc(Index, B.getInt64Ty()), Below),
      B.getInt64(Below + Above));
}

Scalar Translator::translateGEP(const GEPOperator &GEP,
                                ArrayRef<Scalar> Inputs) {
  Scalar Base = Inputs.front();
  Type *Int = Base.Bits->getType();
  Value *Offset = nullptr, *Shadow = Base.Shadow;
  auto Step = gep_type_begin(GEP);
  for (Scalar Index : Inputs.drop_front()) {
    Value *Term;
    if (StructType *Struct = Step.getStructTypeOrNull()) {
      unsigned Member = cast<ConstantInt>(Index.Bits)->getZExtValue();
      Term = ConstantInt::get(
          Int, Layout.getStructLayout(Struct)->getElementOffset(Member));
    } else {
      uint64_t Stride = Step.getSequentialElementStride(Layout);
      Term = B.CreateSExtOrTrunc(Index.Bits, Int);
      if (Stride != 1)
        Term = B.CreateMul(Term, ConstantInt::get(Int, Stride));
      if (GEP.hasNoUnsignedSignedWrap() && Stride)
        Shadow = poisonIf(offsetOverflows(B, Index.Bits, Stride, Int), Shadow);
    }
    Offset = Offset ? B.CreateAdd(Offset, Term) : Term;
    Shadow = either(Shadow, Index.Shadow);
    ++Step;
  }
  if (!Offset)
    return Base;

  Value *Result = B.CreateAdd(Base.Bits, Offset);
  if (GEP.hasNoUnsignedWrap())
    Shadow = poisonIf(B.CreateICmpULT(Result, Base.Bits), Shadow);
  if (GEP.isInBounds()) {
    unsigned Space = GEP.getPointerAddressSpace();
    Shadow = either(Shadow,
                    callHost(checkInBounds, {generic(Base.Bits, Space),
                                             generic(Result, Space), site()}));
  }
  return {Result, Shadow};
}

Value *Translator::accessOf(uint64_t Size, Align Claimed, Value *Predicate) {
  Value *Code = B.getInt32(accessCode(Size, Log2(Claimed)));
  return Predicate ? B.CreateSelect(Predicate, Code, B.getInt32(0)) : Code;
}

Value *Translator::load(Type *T, Value *Address, Align Claimed,
                        Value *Predicate) {
  uint64_t Size = divideCeil(T->getScalarSizeInBits(), 8);
  Type *Joined = B.getIntNTy(alignTo(Size * 8, 64));
  Value *Bits = nullptr;
  for (uint64_t At = 0; At < Size; At += 8, Claimed = Align(1)) {
    Value *Code =
        accessOf(std::min<uint64_t>(Size - At, 8), Claimed, Predicate);
    Value *Word = B.CreateZExt(
        callHost(cpu::load, {plus(B, Address, At), Code, site()}), Joined);
    Bits = At ? B.CreateOr(Bits, B.CreateShl(Word, At * 8)) : Word;
  }
  return fromWord(Bits, T);
}

void Translator::store(Value *V, Value *Address, Align Claimed,
                       Value *Predicate) {
  unsigned Width = V->getType()->getScalarSizeInBits();
  uint64_t Size = divideCeil(Width, 8);
  Value *Bits = B.CreateBitCast(V, B.getIntNTy(Width));
  for (uint64_t At = 0; At < Size; At += 8, Claimed = Align(1)) {
    Value *Code =
        accessOf(std::min<uint64_t>(Size - At, 8), Claimed, Predicate);
    callHost(cpu::store,
             {plus(B, Address, At), At ? B.CreateLShr(Bits, At * 8) : Bits,
              Code, site()});
  }
}

Scalars Translator::loadValue(Type *T, Value *Address, Align Claimed) {
  Scalars Result;
  for (const Leaf &L : leaves(T, Layout))
    Result.push_back({load(hostType(L.Type), plus(B, Address, L.Offset),
                           commonAlignment(Claimed, L.Offset)),
                      clean()});
  return Result;
}

Value *Translator::atomic(AtomicRMWInst::BinOp Op, Value *Address, Value *V) {
  using RMW = AtomicRMWInst;
  bool Commutes = is_contained({RMW::Add, RMW::Sub, RMW::And, RMW::Or, RMW::Xor,
                                RMW::Min, RMW::Max, RMW::UMin, RMW::UMax},
                               Op);
  Out.OrderMatters |= !Commutes || !Current->use_empty();
  Align Size(V->getType()->getScalarSizeInBits() / 8);
  Value *Place = callHost(
      locate, {Address, accessOf(Size.value(), Size, nullptr), site()});
  return B.CreateAtomicRMW(Op, Place, V, Size, HostOrdering);
}

Value *Translator::compareExchange(Value *Address, Value *Old, Value *New) {
  Out.OrderMatters = true;
  Align Size(Old->getType()->getScalarSizeInBits() / 8);
  Value *Place = callHost(
      locate, {Address, accessOf(Size.value(), Size, nullptr), site()});
  return B.CreateAtomicCmpXchg(Place, Old, New, Size, HostOrdering,
                               HostOrdering);
}

/// Vectors of such elements are packed in memory, unlike their leaves.
static bool hasSubByteElements(Type *T) {
  return T->isVectorTy() && T->getScalarSizeInBits() % 8;
}

Scalars Translator::translateAccess(const Instruction &I) {
  if (auto *Load = dyn_cast<LoadInst>(&I);
      Load && !hasSubByteElements(I.getType())) {
    Out.OrderMatters |= Load->isAtomic();
    return loadValue(I.getType(), address(Load->getPointerOperand()),
                     Load->getAlign());
  }
  if (auto *Store = dyn_cast<StoreInst>(&I);
      Store && !hasSubByteElements(I.getOperand(0)->getType())) {
    const Value *Stored = Store->getValueOperand();
    Value *Address = address(Store->getPointerOperand());
    Scalars Parts = get(Stored);
    // Memory has no shadow. Poison in a local variable may never be read, but
    // elsewhere it is as good as a wrong result.
    if (!isa<AllocaInst>(getUnderlyingObject(Store->getPointerOperand())))
      use(Parts);
    for (auto [S, L] : zip(Parts, leaves(Stored->getType(), Layout)))
      store(S.Bits, plus(B, Address, L.Offset),
            commonAlignment(Store->getAlign(), L.Offset));
    return {};
  }
  if (auto *Alloca = dyn_cast<AllocaInst>(&I)) {
    Value *Size = B.CreateMul(
        toWord(get(Alloca->getArraySize()).front().Bits),
        B.getInt64(Layout.getTypeAllocSize(Alloca->getAllocatedType())));
    return {{allocate(Size, I.getType()), clean()}};
  }
  if (auto *Update = dyn_cast<AtomicRMWInst>(&I)) {
    Value *Address = address(Update->getPointerOperand());
    Scalars Parts = get(Update->getValOperand());
    use(Parts);
    for (auto [S, L] : zip(Parts, leaves(I.getType(), Layout)))
      S = {atomic(Update->getOperation(), plus(B, Address, L.Offset), S.Bits),
           clean()};
    return Parts;
  }
  if (auto *Exchange = dyn_cast<AtomicCmpXchgInst>(&I);
      Exchange && Layout.getTypeStoreSize(I.getOperand(1)->getType()) <= 8) {
    Scalar Old = get(Exchange->getCompareOperand()).front();
    Scalar New = get(Exchange->getNewValOperand()).front();
    use(either(Old.Shadow, New.Shadow));
    Value *Pair = compareExchange(address(Exchange->getPointerOperand()),
                                  Old.Bits, New.Bits);
    return {{B.CreateExtractValue(Pair, 0), clean()},
            {B.CreateExtractValue(Pair, 1), clean()}};
  }
  // A block runs on one host thread, and blocks that talk to each other through
  // atomics run one after another.
  if (isa<FenceInst>(I))
    return {};
  return cannotRun("this '" + Twine(I.getOpcodeName()) + "'", I.getType());
}
