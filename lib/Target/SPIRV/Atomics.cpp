//===- Atomics.cpp - OpenCL's atomic builtins as instructions -------------===//
//
//   call @atomic_add(p, v)                                  -->  atomicrmw add
//   call @atomic_fetch_add_explicit(p, v, relaxed, scope)   -->  the same
//   call @__spirv_AtomicIAdd(p, scope, relaxed, v)          -->  the same
//
// A grain must know what an atomic does. The instruction's scope is the device,
// so a builtin with a wider one stays as it is.
//
//===----------------------------------------------------------------------===//

#include "SPIRV.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace gpuidx;

static constexpr unsigned GlobalAddressSpace = 1;

static AtomicRMWInst::BinOp operationNamed(StringRef Name) {
  return StringSwitch<AtomicRMWInst::BinOp>(Name)
      .Case("iadd", AtomicRMWInst::Add)
      .Case("add", AtomicRMWInst::Add)
      .Case("smin", AtomicRMWInst::Min)
      .Case("umin", AtomicRMWInst::UMin)
      .Case("smax", AtomicRMWInst::Max)
      .Case("umax", AtomicRMWInst::UMax)
      .Case("and", AtomicRMWInst::And)
      .Case("xor", AtomicRMWInst::Xor)
      .Case("or", AtomicRMWInst::Or)
      .Default(AtomicRMWInst::BAD_BINOP);
}

/// The operation and its operand, if Call is relaxed and within the device.
static std::pair<AtomicRMWInst::BinOp, Value *> decode(CallInst &Call) {
  StringRef Stem = spirv::calledStem(Call);
  uint64_t Scope, Order;
  auto Constants = [&](unsigned ScopeAt, unsigned OrderAt) {
    return Call.arg_size() == 4 &&
           match(Call.getArgOperand(ScopeAt), m_ConstantInt(Scope)) &&
           match(Call.getArgOperand(OrderAt), m_ConstantInt(Order));
  };
  // SPIR-V's scope 0 is across devices, and five low bits hold the ordering.
  if (Stem.consume_front("__spirv_Atomic") && Constants(1, 2) && Scope &&
      !(Order & 0x1f))
    return {operationNamed(Stem.lower()), Call.getArgOperand(3)};
  // OpenCL's scopes 1 and 2 are the work-group and the device.
  bool Explicit = Stem.consume_front("atomic_fetch_");
  if (Explicit
          ? !Stem.consume_back("_explicit") || !Constants(3, 2) || Order ||
                (Scope != 1 && Scope != 2)
          : !(Stem.consume_front("atomic_") || Stem.consume_front("atom_")) ||
                Call.arg_size() != 2)
    return {AtomicRMWInst::BAD_BINOP, nullptr};
  // The mangled name gives the operand's type before those of any enums.
  StringRef Name = Call.getCalledOperand()->getName();
  char Type = Name.take_front(Name.find("12memory_order")).back();
  if (!StringRef("iljm").contains(Type))
    return {AtomicRMWInst::BAD_BINOP, nullptr};
  StringRef Sign = Stem != "min" && Stem != "max" ? ""
                   : Type == 'i' || Type == 'l'   ? "s"
                                                  : "u";
  return {operationNamed((Sign + Stem).str()), Call.getArgOperand(1)};
}

void spirv::raiseAtomics(Function &F) {
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    auto *Call = dyn_cast<CallInst>(&I);
    if (!Call || !Call->use_empty() ||
        !(I.getType()->isIntegerTy(32) || I.getType()->isIntegerTy(64)))
      continue;
    auto [Operation, Operand] = decode(*Call);
    if (Operation == AtomicRMWInst::BAD_BINOP ||
        Operand->getType() != I.getType())
      continue;
    Value *Pointer = Call->getArgOperand(0);
    if (auto *Cast = dyn_cast<AddrSpaceCastOperator>(Pointer))
      Pointer = Cast->getPointerOperand();
    if (Pointer->getType() !=
        PointerType::get(F.getContext(), GlobalAddressSpace))
      continue;
    IRBuilder<>(Call).CreateAtomicRMW(
        Operation, Pointer, Operand, std::nullopt, AtomicOrdering::Monotonic,
        F.getContext().getOrInsertSyncScopeID("device"));
    Call->eraseFromParent();
  }
}
