//===- Accesses.cpp - Which accesses become vectors -----------------------===//
//
// Consecutive lanes are used only if all of a kernel's accesses become vectors.
// A scalar access by such lanes would spread a warp over several times as many
// memory sectors as before.
//
//===----------------------------------------------------------------------===//

#include "Accesses.h"
#include "gpuidx/Rewrite/Marks.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace gpuidx;

static uint64_t bytesOf(Instruction &Access) {
  return Access.getDataLayout().getTypeStoreSize(getLoadStoreType(&Access));
}

static bool isShared(Instruction &I) {
  return getUnderlyingObject(getLoadStorePointerOperand(&I))
             ->getType()
             ->getPointerAddressSpace() == Target::SharedAddressSpace;
}

uint64_t gpuidx::largestElement(IndexAnalysis &Analysis) {
  uint64_t Largest = 0;
  for (Instruction &I : instructions(Analysis.function()))
    if (accessesData(I, Analysis) && !isShared(I) &&
        !Analysis.node(getLoadStorePointerOperand(&I)) &&
        !isa<UnreachableInst>(I.getParent()->getTerminator()))
      Largest = std::max(Largest, bytesOf(I));
  return Largest;
}

/// Whether a branch is like `if (id == 0)`, which one lane of a run takes at
/// most.
static bool singlesOut(const Lanes &L, Value *Condition) {
  Value *X, *Y;
  if (match(Condition, m_LogicalOp(m_Value(X), m_Value(Y))))
    return singlesOut(L, X) || singlesOut(L, Y);
  auto *Compare = dyn_cast<ICmpInst>(Condition);
  return Compare && Compare->isEquality() && !L.isUniform(Compare) &&
         all_of(Compare->operands(), [&](Value *V) { return L.stride(V); });
}

/// Whether a block is in a loop that runs along a row, and not up a tree.
static bool isInRowLoop(const Lanes &L, BasicBlock *Block) {
  const Target &T = L.analysis().program().target();
  Loop *Around = L.analysis().loops().getLoopFor(Block);
  return Around && none_of(Around->blocks(), [&](BasicBlock *Part) {
           return any_of(*Part, [&](Instruction &I) {
             return T.cooperation(I).has_value();
           });
         });
}

/// Whether scalars will do for I: a step of a tree in shared memory.
static bool mayStayScalar(const Lanes &L, Instruction &I) {
  return isShared(I) && !isInRowLoop(L, I.getParent());
}

/// None if a detour has an access, but for one with which a single lane of a
/// cooperating thread writes a result.
static std::optional<SmallVector<Instruction *>>
varyingAccesses(const Lanes &L) {
  const Target &T = L.analysis().program().target();
  LoopInfo &LI = L.analysis().loops();
  SmallVector<Instruction *> Found;
  for (BasicBlock *Block : L.blocks()) {
    for (Instruction &I : *Block) {
      if (isOpaqueAccess(I, T))
        return std::nullopt;
      if (accessesData(I, L.analysis()) &&
          !L.isUniform(getLoadStorePointerOperand(&I)))
        Found.push_back(&I);
    }
    const Detour *Way = L.detour(Block);
    if (!Way)
      continue;
    bool Lone = L.shape().Cooperates &&
                singlesOut(L, Block->getTerminator()->getOperand(0));
    for (BasicBlock *Inside : Way->Blocks)
      if (!isa<UnreachableInst>(Inside->getTerminator()) &&
          !(Lone && LI.getLoopFor(Inside) == LI.getLoopFor(Block)) &&
          any_of(*Inside, [&](Instruction &I) {
            return isOpaqueAccess(I, T) ||
                   (accessesData(I, L.analysis()) && !mayStayScalar(L, I));
          }))
        return std::nullopt;
  }
  return Found;
}

bool gpuidx::allContiguous(const Lanes &L) {
  std::optional<SmallVector<Instruction *>> Accesses = varyingAccesses(L);
  return Accesses && !Accesses->empty() &&
         all_of(*Accesses, [&](Instruction *I) {
           return L.stride(getLoadStorePointerOperand(I)) ==
                  Polynomial(bytesOf(*I));
         });
}

std::optional<VectorAccesses> gpuidx::requireVectors(Lanes &L) {
  std::optional<SmallVector<Instruction *>> Accesses = varyingAccesses(L);
  if (!Accesses || all_of(make_pointee_range(*Accesses), isShared))
    return std::nullopt;
  IndexAnalysis &Analysis = L.analysis();
  LaunchProgram &Program = Analysis.program();
  Guard &G = Analysis.guard();
  G.setPurpose(purpose::Vectors);
  VectorAccesses Result;
  NodeId Zero = Program.constant(0), Faults = Zero;
  for (Instruction *I : *Accesses) {
    Type *Element = getLoadStoreType(I);
    Value *Pointer = getLoadStorePointerOperand(I);
    uint64_t Size = bytesOf(*I),
             Bytes = std::min<uint64_t>(Size * L.shape().Run, VectorBytes);
    std::optional<Polynomial> Stride = L.stride(Pointer);
    bool Plain =
        Stride && (Element->isIntegerTy() || Element->isFloatingPointTy()) &&
        isPowerOf2_64(Size) && Element->getPrimitiveSizeInBits() == 8 * Size;

    // Such a vector is not worth a condition.
    if (mayStayScalar(L, *I)) {
      if (Plain && Stride == Polynomial(Size) &&
          L.misalignment(Pointer, Bytes) == Zero)
        Result[I] = {Align(Bytes), std::nullopt};
      continue;
    }
    if (!Plain)
      return std::nullopt;
    VectorAccess &Access = Result[I] = {Align(Bytes), std::nullopt};
    NodeId Step = Program.wrapping(*Stride, 64);
    NodeId Fault = Program.binary(Opcode::Xor, Step, Program.constant(Size));
    if (std::optional<NodeId> Bits = L.misalignment(Pointer, Bytes))
      Fault = Program.binary(
          Opcode::Or, Fault,
          Program.binary(Opcode::And, *Bits, Program.constant(Bytes - 1)));
    else if (Program.target().allowsUnalignedVectors() && !isShared(*I))
      Access.Alignment = std::min(getLoadStoreAlignment(I), Align(Size));
    else
      return std::nullopt;
    if (Stride->asConstant() && *Stride != Int(Size))
      return std::nullopt;
    if (!Stride->asConstant() && isa<LoadInst>(I)) {
      Access.Repeats = Program.binary(Opcode::Equal, Step, Zero);
      Fault = Program.select(*Access.Repeats, Zero, Fault);
    }
    Faults = Program.binary(Opcode::Or, Faults, Fault);

    // Neighbours in one array cannot both be aligned.
    auto AddressOf = [&](Instruction *Of) {
      return Analysis.address(
          getLoadStorePointerOperand(Of)->stripPointerCasts(), 32);
    };
    Address Here = AddressOf(I);
    for (auto &[Other, How] : Result) {
      Address There = AddressOf(Other);
      if (Here.Base == There.Base &&
          (Here.Offset - There.Offset).asConstant().value_or(0) % Bytes)
        return std::nullopt;
    }
  }
  if (!G.require(Polynomial::variable(Faults), {0, 0}, Assume::Anything))
    return std::nullopt;
  return Result;
}
