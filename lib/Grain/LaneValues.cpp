//===- LaneValues.cpp - How values differ between lanes -------------------===//

#include "Lanes.h"
#include "Slabs.h"
#include "Threads.h"
#include "gpuidx/Rewrite/Marks.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/GetElementPtrTypeIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace gpuidx;

static constexpr size_t LongestChain = 64;
static constexpr unsigned DeepestResidue = 5;

std::optional<Polynomial> Lanes::stride(Value *V) const {
  if (auto Found = Strides.find(V); Found != Strides.end())
    return Found->second;
  return isa<Instruction>(V) ? std::nullopt : std::optional(Polynomial(0));
}

Value *Lanes::emit(IRBuilderBase &B, const Polynomial &Distance,
                   unsigned Bits) const {
  NodeId Id = Analysis.program().wrapping(Distance, Bits);
  if (std::optional<int64_t> Constant = Analysis.program().constantValue(Id))
    return ConstantInt::getSigned(B.getIntNTy(Bits), *Constant);
  return LaunchNodes::placeholder(B, Id, Bits);
}

/// Whether a thread that computes I goes on to access memory or to branch by
/// it, so that it cannot be poison.
bool Lanes::isReliedOn(Instruction &I) const {
  SmallSetVector<const Instruction *, 8> Poisoned;
  SmallPtrSet<const Value *, 8> Known;
  Poisoned.insert(&I);
  for (size_t N = 0; N < std::min(Poisoned.size(), LongestChain); ++N) {
    Known.insert(Poisoned[N]);
    for (const Use &U : Poisoned[N]->uses()) {
      auto *By = cast<Instruction>(U.getUser());
      if (mustTriggerUB(By, Known) &&
          PDT.dominates(By->getParent(), I.getParent()))
        return true;
      BasicBlock *From =
          isa<PHINode>(By) ? cast<PHINode>(By)->getIncomingBlock(U) : nullptr;
      if (propagatesPoison(U) ||
          (From == I.getParent() && From->getSingleSuccessor()))
        Poisoned.insert(By);
    }
  }
  return false;
}

/// Whether V, which has a stride, could be poison in some lanes only.
bool Lanes::restsOnFlags(Value *V) const {
  SmallSetVector<Value *, 8> Chain;
  Chain.insert(V);
  for (size_t N = 0; N < Chain.size(); ++N) {
    auto *I = dyn_cast<Instruction>(Chain[N]);
    if (!I || isUniform(I) || is_contained(Shape.Ids, I))
      continue;
    if (I->hasPoisonGeneratingFlags() || N > LongestChain)
      return true;
    Chain.insert(I->op_begin(), I->op_end());
  }
  return false;
}

/// Lanes that lie within Headroom of each other modulo 2^32, and that far short
/// of wrapping, are the same distance apart when extended.
std::optional<Polynomial> Lanes::extensionStride(Value *Operand,
                                                 Instruction &By, bool Signed) {
  std::optional<Polynomial> Step = stride(Operand);
  if (!Step || Step->isZero())
    return Step;
  if (!Operand->getType()->isIntegerTy(32) || Shape.Slab)
    return std::nullopt;
  Guard &G = Analysis.guard();
  Int Most = Headroom / Shape.Offsets.back();
  if (!Step->asConstant()) {
    Step = Polynomial::variable(G.program().wrapping(*Step, 32));
    Most = std::min<Int>(Most, VectorBytes);
  }
  Interval Room = Interval::ofType(32, Signed);
  Room.Hi -= Headroom;
  // Bounds say nothing of a first lane that is poison and goes unused.
  bool Defined = isReliedOn(By);
  if (Analysis.attempt([&] {
        return G.require(*Step, {0, Most}, Assume::Anything) &&
               ((Defined && By.hasMetadata(HeadroomMetadata)) ||
                ((Defined || !restsOnFlags(Operand)) &&
                 Analysis.isWithin(Operand, Room, By.getParent())));
      }))
    return Step;
  return std::nullopt;
}

/// Requires that Index counts up from a multiple of the run in the first lane,
/// and that a value which the lanes share is such a multiple too.
bool Lanes::startsRun(Value *Index, const Polynomial &Multiple) {
  if (stride(Index) != Polynomial(1))
    return false;
  LaunchProgram &Program = Analysis.program();
  Analysis.guard().setPurpose(purpose::WholeRows);
  bool Holds = Analysis.attempt([&] {
    std::optional<NodeId> First = residue(Analysis.form(Index, 32), Shape.Run),
                          Other = residue(Multiple, Shape.Run);
    if (!First || !Other)
      return false;
    NodeId Left =
        Program.binary(Opcode::And, Program.binary(Opcode::Or, *Other, *First),
                       Program.constant(Shape.Run - 1));
    return Analysis.guard().require(Polynomial::variable(Left), {0, 0},
                                    Assume::Anything);
  });
  UsesRows |= Holds;
  return Holds;
}

/// Whether a comparison chooses an address, or which accesses are made. A
/// bounds check does not: its limit may be anything, at the price of a tail.
bool Lanes::choosesAccess(ICmpInst &Compare) const {
  SmallSetVector<Instruction *, 16> Reached;
  Reached.insert(&Compare);
  for (size_t N = 0; N < std::min(Reached.size(), LongestChain); ++N) {
    Instruction *I = Reached[N];
    if (isa<GetElementPtrInst>(I) || I->getType()->isPointerTy())
      return true;
    if (!isa<BranchInst>(I)) {
      for (User *By : I->users())
        if (!cast<Instruction>(By)->mayReadFromMemory())
          Reached.insert(cast<Instruction>(By));
      continue;
    }
    if (mayLeave(*I))
      continue;
    for (BasicBlock *Next : successors(I))
      for (Instruction &Then : *Next)
        if (isa<PHINode>(Then) ||
            (Then.isTerminator() && Next->getSinglePredecessor()))
          Reached.insert(&Then);
        else if (Next->getSinglePredecessor() && accessesData(Then, Analysis))
          return true;
  }
  return false;
}

/// The stride of a quotient, a mask or a comparison that changes only from one
/// run to the next. Proof: test/Proofs/runs.smt2.
std::optional<Polynomial> Lanes::rowStride(Instruction &I) {
  auto If = [](bool Holds, Int Stride) {
    return Holds ? std::optional(Polynomial(Stride)) : std::nullopt;
  };
  Value *X;
  const APInt *C;
  unsigned Low = Log2_32(Shape.Run);
  if (isSmallQuotient(&I))
    return If(
        Analysis.node(I.getOperand(1)) &&
            startsRun(I.getOperand(0), Analysis.form(I.getOperand(1), 32)),
        0);
  if (!IndexAnalysis::isIndexType(I.getType()))
    return std::nullopt;
  if (match(&I, m_Shr(m_Value(X), m_APInt(C))))
    return If(C->uge(Low) && startsRun(X), 0);
  if (match(&I, m_And(m_Value(X), m_APInt(C))))
    return If(std::max(C->countr_one(), C->countr_zero()) >= Low &&
                  startsRun(X),
              (*C)[0]);
  auto *Compare = dyn_cast<ICmpInst>(&I);
  if (!Compare || Compare->isEquality() ||
      !IndexAnalysis::isIndexType(I.getOperand(0)->getType()))
    return std::nullopt;
  unsigned Side = isUniform(I.getOperand(0));
  ICmpInst::Predicate Predicate =
      Side ? Compare->getSwappedPredicate() : Compare->getPredicate();
  Int Inclusive = ICmpInst::isLE(Predicate) || ICmpInst::isGT(Predicate);
  return If(isUniform(I.getOperand(!Side)) &&
                (Shape.Cooperates || choosesAccess(*Compare)) &&
                startsRun(I.getOperand(Side),
                          Analysis.form(I.getOperand(!Side), 32) + Inclusive),
            0);
}

/// The stride of a quotient or a mask, if the dividend's is a multiple of the
/// divisor.
std::optional<Polynomial> Lanes::slabStride(Instruction &I) {
  std::optional<Polynomial::Term> Divisor = divisorOf(I, Analysis);
  Value *X = Divisor ? I.getOperand(0) : nullptr;
  std::optional<Polynomial> Whole = X ? stride(X) : std::nullopt;
  std::optional<Polynomial> Part =
      Whole ? Whole->dividedBy(*Divisor) : std::nullopt;
  if (!Part || restsOnFlags(X))
    return std::nullopt;
  if (I.getOpcode() == Instruction::And)
    return Polynomial(0);
  Guard &G = Analysis.guard();
  G.setPurpose(purpose::ManyLayers);
  bool Exact = Analysis.attempt([&] {
    return G.require(*Whole, {0, SlabsSpan / count()}, Assume::IfLikely) &&
           G.require(Polynomial(*Divisor), {1, Unsigned31.Hi},
                     Assume::Anything) &&
           Analysis.isWithin(X, Unsigned31, I.getParent());
  });
  return Exact ? Part : std::nullopt;
}

std::optional<Polynomial> Lanes::computeStride(Instruction &I) {
  if (is_contained(Shape.Ids, &I))
    return Shape.step();
  if (auto *Phi = dyn_cast<PHINode>(&I))
    return phiStride(*Phi);
  if (std::optional<Cooperation> With = T.cooperation(I);
      (With && With->Data) || isa<AllocaInst>(I) || isOpaqueAccess(I, T))
    return std::nullopt;
  if (all_of(I.operands(), [&](Value *V) { return isUniform(V); }))
    return Polynomial(0);
  if (std::optional<Polynomial> Step = Shape.Rows   ? rowStride(I)
                                       : Shape.Slab ? slabStride(I)
                                                    : std::nullopt)
    return Step;
  if (isa<SelectInst>(I))
    return isUniform(I.getOperand(0)) &&
                   stride(I.getOperand(1)) == stride(I.getOperand(2))
               ? stride(I.getOperand(1))
               : std::nullopt;

  const DataLayout &DL = I.getDataLayout();
  // As from a generic address to a global one, which is the same number.
  if (isa<AddrSpaceCastInst>(I) && DL.getTypeSizeInBits(I.getType()) == 64 &&
      DL.getTypeSizeInBits(I.getOperand(0)->getType()) == 64)
    return stride(I.getOperand(0));
  if (auto *GEP = dyn_cast<GetElementPtrInst>(&I)) {
    std::optional<Polynomial> Sum = stride(GEP->getPointerOperand());
    if (!I.getType()->isPointerTy())
      return std::nullopt;
    unsigned Width = DL.getIndexTypeSizeInBits(I.getType());
    for (auto Step = gep_type_begin(GEP); Sum && Step != gep_type_end(GEP);
         ++Step) {
      Value *Index = Step.getOperand();
      std::optional<Polynomial> Part =
          Index->getType()->getIntegerBitWidth() < Width
              ? extensionStride(Index, I, true)
              : stride(Index);
      if (!Part)
        return std::nullopt;
      if (!Part->isZero())
        Sum = *Sum + *Part * Int(Step.getSequentialElementStride(DL));
    }
    return Sum;
  }
  if (!I.getType()->isIntegerTy(32) && !I.getType()->isIntegerTy(64))
    return std::nullopt;
  if (isa<ZExtInst, SExtInst>(I))
    return extensionStride(I.getOperand(0), I, isa<SExtInst>(I));
  if (isa<TruncInst>(I))
    return stride(I.getOperand(0));
  if (!isa<BinaryOperator>(I))
    return std::nullopt;

  Value *X = I.getOperand(0), *Y = I.getOperand(1);
  if (I.getOpcode() == Instruction::Mul && isUniform(X))
    std::swap(X, Y);
  std::optional<Polynomial> OfX = stride(X), OfY = stride(Y);
  if (!OfX || !OfY)
    return std::nullopt;
  if (I.getOpcode() == Instruction::Add)
    return *OfX + *OfY;
  if (I.getOpcode() == Instruction::Sub)
    return *OfX - *OfY;
  if (uint64_t N; match(&I, m_Shl(m_Value(), m_ConstantInt(N))) && N < 32)
    return *OfX * powerOfTwo(N);
  if (I.getOpcode() == Instruction::Mul &&
      (isa<ConstantInt>(Y) || ((Shape.Rows || Shape.Slab) && Analysis.node(Y))))
    return *OfX * Analysis.form(Y);
  return std::nullopt;
}

void Lanes::findMonotone(ICmpInst &Compare) {
  Value *Index = Compare.getOperand(0), *Limit = Compare.getOperand(1);
  ICmpInst::Predicate Predicate = Compare.getPredicate();
  if (isUniform(Index)) {
    std::swap(Index, Limit);
    Predicate = Compare.getSwappedPredicate();
  }
  std::optional<Polynomial> Step = stride(Index);
  if (Compare.isEquality() || !Index->getType()->isIntegerTy() ||
      !isUniform(Limit) || !Step)
    return;
  // The lanes are in order if they cannot straddle the type's end.
  Interval Room = Interval::ofType(Index->getType()->getIntegerBitWidth(),
                                   Compare.isSigned());
  Int Span = Shape.Slab ? SlabsSpan : Headroom;
  Room.Hi -= Span;
  Guard &G = Analysis.guard();
  G.setPurpose(purpose::NoWrap);
  if (Analysis.attempt([&] {
        return (Shape.Slab || Step->asConstant()) &&
               G.require(*Step, {0, Span / Shape.Offsets.back()},
                         Assume::IfLikely) &&
               Analysis.isWithin(Index, Room, Compare.getParent());
      }))
    Monotone[&Compare] = ICmpInst::isLT(Predicate) || ICmpInst::isLE(Predicate);
}

std::optional<bool> Lanes::fallsOnce(Value *Condition) const {
  auto Found = Monotone.find(Condition);
  return Found == Monotone.end() ? std::nullopt : std::optional(Found->second);
}

/// The residue of Factor * V, from the values that V is one of, or made of.
std::optional<NodeId> Lanes::atomResidue(Variable V, const Polynomial &Factor,
                                         unsigned Modulus, unsigned Depth) {
  auto *I = dyn_cast<Instruction>(Analysis.atom(V).V);
  if (!I || I->getType()->getIntegerBitWidth() < 32)
    return std::nullopt;
  SmallVector<Polynomial, 2> Parts;
  const APInt *Mask;
  LaunchProgram &Program = Analysis.program();
  if (uint64_t Shift; match(I, m_Shr(m_Value(), m_ConstantInt(Shift))) &&
                      Shift <= 4 && isUniform(I)) {
    std::optional<NodeId> Whole = residue(
        Analysis.form(I->getOperand(0), 32) * Factor, Modulus << Shift, Depth);
    if (!Whole)
      return std::nullopt;
    return Program.binary(
        Opcode::UMin,
        Program.binary(Opcode::And, *Whole,
                       Program.constant((Modulus << Shift) - 1)),
        Program.constant(1));
  }
  if (auto *Phi = dyn_cast<PHINode>(I)) {
    // By induction: the start is a multiple, and so is each step.
    for (auto [In, From] : zip(Phi->incoming_values(), Phi->blocks()))
      Parts.push_back(Analysis.form(In, 32) -
                      (Analysis.dominators().dominates(Phi->getParent(), From)
                           ? Polynomial::variable(V)
                           : 0));
  } else if (isa<SelectInst>(I) || match(I, m_Add(m_Value(), m_Value())) ||
             match(I, m_Sub(m_Value(), m_Value()))) {
    for (Value *Operand : drop_begin(I->operands(), isa<SelectInst>(I)))
      Parts.push_back(Analysis.form(Operand, 32));
  } else if (match(I, m_And(m_Value(), m_APInt(Mask)))) {
    // A mask leaves low zeros as they are.
    Parts.push_back(Mask->countr_zero() >= Log2_32(Modulus)
                        ? 0
                        : Analysis.form(I->getOperand(0), 32));
  } else {
    return std::nullopt;
  }
  NodeId All = Program.constant(0);
  for (const Polynomial &Part : Parts) {
    std::optional<NodeId> Each = residue(Part * Factor, Modulus, Depth);
    if (!Each)
      return std::nullopt;
    All = Program.binary(Opcode::Or, All, *Each);
  }
  return All;
}

/// A node whose low bits are zero only if P is a multiple of Modulus in every
/// first lane.
std::optional<NodeId> Lanes::residue(const Polynomial &P, unsigned Modulus,
                                     unsigned Depth) {
  LaunchProgram &Program = Analysis.program();
  auto Id = [&](Builtin::Kind What) { return Analysis.idAtom({What, 0}); };
  auto Multiples = [&](const Polynomial &Of) {
    return Of.isValid() ? Program.wrapping(Of.wrapped(Log2_32(Modulus)), 64)
                        : Program.constant(1);
  };
  if (!P.isValid() || Depth > DeepestResidue)
    return std::nullopt;
  // A run starts at a multiple of its length, in the block and in the grid.
  Polynomial PerThread = P.cofactor(Id(Builtin::ThreadId));
  Polynomial Size = Polynomial::variable(Program.size({Builtin::BlockSize, 0}));
  NodeId Bits = Multiples(P.launchPart());
  if (Program.constantValue(Bits).value_or(0) % Modulus)
    return std::nullopt;
  for (Variable V : P.atoms()) {
    Polynomial Factor = P.cofactor(V);
    if (V == Id(Builtin::ThreadId) || V == Id(Builtin::GlobalId))
      Factor = Factor * Shape.Run;
    else if (V == Id(Builtin::BlockId) && Shape.Global)
      Factor = Factor - PerThread * Size;
    NodeId Part = Multiples(Factor);

    if (Value *Opaque = Analysis.atom(V).V;
        Opaque && Program.constantValue(Part) != 0 &&
        (!isUniform(Opaque) || Program.constantValue(Part))) {
      std::optional<NodeId> Closer = atomResidue(V, Factor, Modulus, Depth + 1);
      Part = Closer.value_or(Part);
    }
    if (Program.constantValue(Part).value_or(0) % Modulus)
      return std::nullopt;
    Bits = Program.binary(Opcode::Or, Bits, Part);
  }
  return Bits;
}

std::optional<NodeId> Lanes::misalignment(Value *Pointer, unsigned Bytes,
                                          unsigned Depth) {
  Address Where = Analysis.address(Pointer->stripPointerCasts(), 32);
  Value *Base = Where.Base->stripPointerCasts();
  if (std::optional<NodeId> Argument = Analysis.node(Base))
    return residue(Where.Offset + Polynomial::variable(*Argument), Bytes);
  if (auto *Variable = dyn_cast<GlobalVariable>(Base);
      Variable && (Variable->getAlign().valueOrOne() >= Bytes ||
                   (Shape.AlignedSharedMemory &&
                    Variable->getAddressSpace() == Target::SharedAddressSpace)))
    return residue(Where.Offset, Bytes);
  if (!isa<SelectInst, PHINode>(Base) || Depth > 1)
    return std::nullopt;
  std::optional<NodeId> All = residue(Where.Offset, Bytes);
  for (Value *Way :
       drop_begin(cast<User>(Base)->operands(), isa<SelectInst>(Base))) {
    std::optional<NodeId> One = misalignment(Way, Bytes, Depth + 1);
    if (!All || !One)
      return std::nullopt;
    All = Analysis.program().binary(Opcode::Or, *All, *One);
  }
  return All;
}
