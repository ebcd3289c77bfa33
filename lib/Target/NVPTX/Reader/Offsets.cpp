//===- Offsets.cpp - The accesses at fixed offsets from an address --------===//
//
// A lifted address passes between integers and pointers, so LLVM's own walks
// over a pointer's uses lose it.
//
//===----------------------------------------------------------------------===//

#include "Offsets.h"
#include "Lifter.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace gpuidx;
using namespace gpuidx::ptx;

bool FixedAccesses::mayWrite(Bytes Part) const {
  return any_of(At, [&](const auto &Access) {
    return !isa<LoadInst>(Access.first) && Access.second.overlap(Part);
  });
}

/// The type that U's user reads or writes there, if U is its address.
static Type *accessedAt(const Use &U) {
  User *By = U.getUser();
  if (isa<LoadInst>(By))
    return By->getType();
  if (isa<StoreInst>(By) && U.getOperandNo() == 1)
    return By->getOperand(0)->getType();
  if (isa<AtomicRMWInst, AtomicCmpXchgInst>(By) && U.getOperandNo() == 0)
    return By->getOperand(1)->getType();
  return nullptr;
}

/// What I adds to its one operand that is no constant, if that is all it does.
static std::optional<int64_t> stepOf(Instruction &I) {
  Type *T = I.getType();
  if (T->isPointerTy() ? T->getPointerAddressSpace() > Global
                       : !T->isIntegerTy(64))
    return std::nullopt;
  if (isa<IntToPtrInst, PtrToIntInst, AddrSpaceCastInst>(I))
    return 0;
  const APInt *Step;
  APInt Sum(64, 0);
  if (auto *GEP = dyn_cast<GetElementPtrInst>(&I);
      GEP && GEP->accumulateConstantOffset(I.getDataLayout(), Sum))
    Step = &Sum;
  else if (!match(&I, m_c_Add(m_Value(), m_APInt(Step))))
    return std::nullopt;
  return Step->isSignedIntN(32) ? Step->trySExtValue() : std::nullopt;
}

/// Takes each phi but those in Mixed to be the same on all ways. If one is not,
/// it joins Mixed, and there is no result.
static std::optional<FixedAccesses> walk(ArrayRef<Value *> Roots,
                                         SmallPtrSetImpl<Value *> &Mixed) {
  FixedAccesses Found;
  MapVector<Value *, int64_t> Offsets;
  for (Value *Root : Roots)
    Offsets[Root] = 0;
  for (size_t N = 0; N < Offsets.size(); ++N) {
    auto [Address, Offset] = Offsets.begin()[N];
    for (Use &U : Address->uses()) {
      auto *By = cast<Instruction>(U.getUser());
      if (Type *T = accessedAt(U))
        Found.At[By] = {Offset,
                        int64_t(By->getDataLayout().getTypeStoreSize(T))};
      else if (isa<PHINode>(By) && !Mixed.contains(By))
        Offsets.insert({By, Offset});
      else if (std::optional<int64_t> Step = stepOf(*By))
        Offsets.insert({By, Offset + *Step});
      else
        Found.Escapes = true;
    }
  }
  size_t Before = Mixed.size();
  for (auto &Each : Offsets)
    if (auto *Phi = dyn_cast<PHINode>(Each.first))
      for (Value *Way : Phi->incoming_values())
        if (!Offsets.count(Way) || Offsets.lookup(Way) != Each.second)
          Mixed.insert(Phi);
  return Mixed.size() == Before ? std::optional(Found) : std::nullopt;
}

FixedAccesses ptx::accessesFrom(ArrayRef<Value *> Roots) {
  SmallPtrSet<Value *, 4> Mixed;
  while (true)
    if (std::optional<FixedAccesses> Found = walk(Roots, Mixed))
      return *Found;
}

FixedAccesses ptx::accessesThrough(const FixedAccesses &Holder,
                                   int64_t Offset) {
  const Bytes Field{Offset, 8};
  if (Holder.mayWrite(Field))
    return {{}, /*Escapes=*/true};
  SmallVector<Value *> Roots;
  bool Escapes = Holder.Escapes;
  for (auto [Access, Part] : Holder.At)
    if (Part == Field && Access->getType()->isIntOrPtrTy())
      Roots.push_back(Access);
    else
      Escapes |= Part.overlap(Field);
  FixedAccesses Found = accessesFrom(Roots);
  Found.Escapes |= Escapes;
  return Found;
}
