//===- Constants.cpp - Constants, and the module's variables --------------===//

#include "Translator.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"

using namespace llvm;
using namespace gpuidx::harness;
using namespace gpuidx::harness::cpu;

/// What must be added to a pointer to make it generic. Only shared and private
/// pointers need something, so only they can have 32 bits.
uint64_t Translator::apertureOf(unsigned AddressSpace) const {
  constexpr unsigned PrivateSpace = 5;
  if (AddressSpace == SharedSpace)
    return aperture(Shared);
  return AddressSpace == PrivateSpace && Target != Family::SPIRV
             ? aperture(Private)
             : 0;
}

static uint64_t numElements(Type *T) {
  if (auto *Vector = dyn_cast<FixedVectorType>(T))
    return Vector->getNumElements();
  return T->isStructTy() ? T->getStructNumElements() : T->getArrayNumElements();
}

static bool hasElements(Type *T) {
  return T->isAggregateType() || isa<FixedVectorType>(T);
}

Scalars Translator::translateConstant(const Constant &C) {
  Type *T = C.getType();
  Scalars Result;
  if (hasElements(T) && !isa<ConstantExpr>(C)) {
    for (uint64_t I = 0; I < numElements(T); ++I)
      append_range(Result, translateConstant(*C.getAggregateElement(I)));
    return Result;
  }
  std::optional<APInt> Bits = evaluate(C);
  if (!Bits)
    return cannotRun("a constant operand: an expression, or a variable that is "
                     "undefined or too large",
                     T);
  return {{B.CreateBitCast(B.getInt(*Bits), hostType(T)),
           isa<PoisonValue>(C) ? site() : clean()}};
}

/// The bits of a scalar constant.
std::optional<APInt> Translator::evaluate(const Constant &C) {
  Type *T = C.getType();
  if (!T->isIntOrPtrTy() && !T->isFloatingPointTy())
    return std::nullopt;
  unsigned Width = Layout.getTypeSizeInBits(T);
  if (auto *Int = dyn_cast<ConstantInt>(&C))
    return Int->getValue();
  if (auto *Float = dyn_cast<ConstantFP>(&C))
    return Float->getValueAPF().bitcastToAPInt();
  if (isa<UndefValue, ConstantPointerNull>(C))
    return APInt::getZero(Width);
  // In no object; a call through it is refused.
  if (isa<Function>(C))
    return APInt(Width, 1);
  if (auto *Alias = dyn_cast<GlobalAlias>(&C))
    return evaluate(*Alias->getAliasee());
  if (auto *G = dyn_cast<GlobalVariable>(&C)) {
    std::optional<uint64_t> Address = addressOf(*G);
    if (!Address)
      return std::nullopt;
    APInt Pointer(64, *Address - apertureOf(G->getAddressSpace()));
    return Pointer.isIntN(Width) ? Pointer.zextOrTrunc(Width)
                                 : std::optional<APInt>();
  }

  auto *Expression = dyn_cast<ConstantExpr>(&C);
  std::optional<APInt> X =
      Expression ? evaluate(*Expression->getOperand(0)) : std::nullopt;
  if (!X)
    return std::nullopt;
  if (auto *Cast = dyn_cast<AddrSpaceCastOperator>(Expression))
    return (X->zextOrTrunc(64) + apertureOf(Cast->getSrcAddressSpace()) -
            apertureOf(Cast->getDestAddressSpace()))
        .zextOrTrunc(Width);
  if (Expression->isCast())
    return X->zextOrTrunc(Width);
  if (auto *GEP = dyn_cast<GEPOperator>(Expression)) {
    APInt Offset(Layout.getIndexTypeSizeInBits(T), 0);
    if (!GEP->accumulateConstantOffset(Layout, Offset))
      return std::nullopt;
    return *X + Offset.sextOrTrunc(Width);
  }
  unsigned Opcode = Expression->getOpcode();
  if (Opcode != Instruction::Add && Opcode != Instruction::Sub)
    return std::nullopt;
  std::optional<APInt> Y = evaluate(*Expression->getOperand(1));
  if (!Y)
    return std::nullopt;
  return Opcode == Instruction::Add ? *X + *Y : *X - *Y;
}

bool Translator::writeInitializer(const Constant &C, uint8_t *Bytes) {
  Type *T = C.getType();
  if (isa<UndefValue>(C) || C.isNullValue())
    return true;
  if (auto *Data = dyn_cast<ConstantDataSequential>(&C)) {
    copy(Data->getRawDataValues(), Bytes);
    return true;
  }
  if (!hasElements(T) || isa<ConstantExpr>(C)) {
    std::optional<APInt> Bits = evaluate(C);
    if (Bits)
      StoreIntToMemory(*Bits, Bytes, Layout.getTypeStoreSize(T));
    return Bits.has_value();
  }
  auto *Struct = dyn_cast<StructType>(T);
  for (uint64_t I = 0; I < numElements(T); ++I) {
    const Constant &Element = *C.getAggregateElement(I);
    uint64_t Offset = Struct
                          ? Layout.getStructLayout(Struct)->getElementOffset(I)
                          : I * Layout.getTypeAllocSize(Element.getType());
    if (!writeInitializer(Element, Bytes + Offset))
      return false;
  }
  return true;
}

std::optional<uint64_t> Translator::addressOf(const GlobalVariable &G) {
  if (auto Known = Addresses.find(&G); Known != Addresses.end())
    return Known->second;
  Space S = G.getAddressSpace() == SharedSpace ? Shared : Static;
  if (S == Shared && G.isDeclaration())
    return slotAddress(Shared, DynamicSharedSlot);
  // Clang declares threadIdx and its kin weak, and never reads them.
  if (G.isDeclaration() && !G.hasExternalWeakLinkage())
    return std::nullopt;

  auto &Variables = S == Shared ? Out.Shareds : Out.Statics;
  uint64_t Slot = Variables.size() +
                  (S == Shared ? +FirstSharedVariable : +FirstStaticVariable);
  uint64_t Size =
      G.isDeclaration()
          ? 0
          : Layout.getTypeAllocSize(G.getValueType()).getFixedValue();
  if (Slot >= maxSlots(S) ||
      Size > std::min<uint64_t>(maxObjectSize(S), 1 << 30))
    return std::nullopt;
  Variables.push_back(
      {((S == Shared ? "shared variable '" : "variable '") + G.getName() + "'")
           .str(),
       std::vector<uint8_t>(Size), G.isConstant()});
  // The initializer may point back at G.
  Addresses[&G] = slotAddress(S, Slot);
  if (G.hasInitializer() &&
      !writeInitializer(*G.getInitializer(), Variables.back().Bytes.data()))
    Addresses[&G] = std::nullopt;
  return Addresses[&G];
}
