//===- IndexForms.cpp - An index as a polynomial --------------------------===//

#include "gpuidx/Analysis/IndexAnalysis.h"
#include "llvm/IR/GetElementPtrTypeIterator.h"
#include "llvm/IR/Operator.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace gpuidx;

/// A longer form is of no use, and each of its users would be slow to compute.
static constexpr unsigned MostAtoms = 16;
static constexpr unsigned DeepestLaunchForm = 12;

Variable IndexAnalysis::opaqueAtom(Value *V, bool Signed) {
  auto [Entry, IsNew] =
      Opaques.try_emplace({V, Signed}, FirstAtom + Atoms.size());
  if (IsNew)
    Atoms.push_back({Atom::Opaque, V, Signed});
  return Entry->second;
}

Polynomial IndexAnalysis::launchExtended(NodeId Id, bool Signed,
                                         unsigned Depth) {
  unsigned Bits = program()[Id].Bits;
  Polynomial P = launchForm(Id, 64, Depth + 1);
  // The device has the machine value at hand, but would pay to test a product.
  bool Free = G.onHost() && Bits >= 32;
  if (Bits == 64 || G.require(P, Interval::ofType(Bits, Signed),
                              Free ? How : Assume::Nothing))
    return P;
  if (Signed || G.range(Id).Lo >= 0)
    return Polynomial::variable(Id);
  NodeId Extended = program().zeroExtend(Id, 64);
  if (std::optional<int64_t> Constant = program().constantValue(Extended))
    return *Constant;
  return Polynomial::variable(Extended);
}

Polynomial IndexAnalysis::launchForm(NodeId Id, unsigned Bits, unsigned Depth) {
  const plan::Node &N = program()[Id];
  if (N.Op == Opcode::Constant)
    return N.Immediate;
  Polynomial Itself = Polynomial::variable(Id), P = Itself;
  if (Depth > DeepestLaunchForm)
    return Itself;
  Bits = std::min<unsigned>(Bits, N.Bits);
  auto Operand = [&](NodeId Of, bool Signed = true) {
    return program()[Of].Bits >= Bits ? launchForm(Of, Bits, Depth + 1)
                                      : launchExtended(Of, Signed, Depth);
  };
  auto Constant = [&] { return program().constantValue(N.B); };
  if (N.Op == Opcode::Add)
    P = Operand(N.A) + Operand(N.B);
  else if (N.Op == Opcode::Sub)
    P = Operand(N.A) - Operand(N.B);
  else if (N.Op == Opcode::Mul)
    P = Operand(N.A) * Operand(N.B);
  else if (N.Op == Opcode::Shl && Constant() >= 0 && Constant() < N.Bits)
    P = Operand(N.A) * powerOfTwo(*Constant());
  else if (N.Op == Opcode::Xor && Constant() == -1)
    P = -1 - Operand(N.A);
  else if (N.Op == Opcode::Convert || N.Op == Opcode::LowBits)
    P = Operand(N.A, N.Op == Opcode::Convert);
  // The truth of a one-bit node is no sum.
  return P.isValid() && N.Bits > 1 && P.terms().size() <= 32 ? P.wrapped(Bits)
                                                             : Itself;
}

/// InstCombine moves sums and products into those spellings, and merges them
/// with an element's size:
///
///   (x * 2^32) >> (32 - k)          =  sext(trunc x) * 2^k
///   (x * 2^k) & ((2^32 - 1) << k)   =  zext(trunc x) * 2^k
///
/// Proof: test/Proofs/narrowing.smt2.
static Polynomial movedExtension(IndexAnalysis &Analysis, Instruction &I,
                                 unsigned Bits) {
  const APInt *C;
  bool Signed = match(&I, m_AShr(m_Value(), m_APInt(C))) && C->ule(32);
  if (!Signed && !(match(&I, m_And(m_Value(), m_APInt(C))) &&
                   C->isShiftedMask() && C->popcount() == 32))
    return Polynomial::invalid();
  unsigned K = Signed ? 32 - C->getZExtValue() : C->countr_zero();
  std::optional<Polynomial> X;
  bool Extends = Analysis.attempt([&] {
    X = Analysis.form(I.getOperand(0))
            .dividedBy({{}, powerOfTwo(Signed ? 32 : K)});
    if (!X)
      return false;
    X = X->wrapped(32);
    return Bits == 32 ||
           Analysis.isWithin(*X, 64, Signed ? Signed32 : Unsigned32,
                             I.getParent());
  });
  return Extends ? *X * powerOfTwo(K) : Polynomial::invalid();
}

Polynomial IndexAnalysis::computeForm(Value *V, unsigned Bits) {
  if (std::optional<NodeId> Id = node(V))
    return launchForm(*Id, Bits);
  if (std::optional<Builtin> Which = program().target().builtin(*V);
      Which && !Which->isSize()) {
    Polynomial Id = Polynomial::variable(idAtom(*Which));
    // A plan is only for launches without an offset.
    if (!Which->Loose || G.onHost())
      return Id;
    return Id + launchForm(program().argument(LaunchProgram::HiddenParameter,
                                              8 * uint64_t(Which->Dim), 64),
                           Bits);
  }
  auto *I = dyn_cast<Instruction>(V);
  if (!I || !DT.isReachableFromEntry(I->getParent()) || widthOf(V) == 1)
    return Polynomial::invalid();

  if (Polynomial P = roundedUp(*I); P.isValid())
    return P;
  // Its terms' bounds would say little of the whole.
  if (asWrapAround(V))
    return Polynomial::invalid();
  Value *X, *Y;
  uint64_t N;
  if (match(V, m_AddLike(m_Value(X), m_Value(Y))))
    return form(X, Bits) + form(Y, Bits);
  if (match(V, m_Sub(m_Value(X), m_Value(Y))))
    return form(X, Bits) - form(Y, Bits);
  if (match(V, m_Not(m_Value(X))))
    return -1 - form(X, Bits);
  if (match(V, m_Mul(m_Value(X), m_Value(Y)))) {
    Polynomial P = form(X, Bits), Q = form(Y, Bits);
    return P.hasAtoms() && Q.hasAtoms() ? Polynomial::invalid() : P * Q;
  }
  if (match(V, m_Shl(m_Value(X), m_ConstantInt(N))) && N < widthOf(V))
    return form(X, Bits) * powerOfTwo(N);
  if (match(V, m_Trunc(m_Value(X))) && isIndexType(X->getType()))
    return form(X, Bits);
  if (match(V, m_ZExtOrSExt(m_Value(X)))) {
    if (widthOf(X) >= Bits)
      return form(X, Bits);
    // `zext nneg` is both, and front ends put `nsw` on more than `nuw`.
    bool Either = match(V, m_NNegZExt(m_Value()));
    Polynomial P = extended(X, Either || isa<SExtInst>(V));
    if (Either && P == Polynomial::variable(opaqueAtom(X, true)))
      if (Polynomial Q = extended(X, false);
          Q != Polynomial::variable(opaqueAtom(X, false)))
        return Q;
    return P;
  }

  // InstCombine's spellings of extending a truncation.
  if (widthOf(V) == 64) {
    bool Zero = match(V, m_And(m_Value(X), m_SpecificInt(UINT32_MAX)));
    bool Sign = !Zero && match(V, m_AShr(m_Shl(m_Value(X), m_SpecificInt(32)),
                                         m_SpecificInt(32)));
    if ((Zero || Sign) &&
        (Bits == 32 ||
         isWithin(X, Zero ? Unsigned32 : Signed32, I->getParent())))
      return form(X, Bits);
    if (Polynomial P = movedExtension(*this, *I, Bits); P.isValid())
      return P;
  }

  if (std::optional<Division> D = Division::match(V))
    return divisionForm(*D, *I);
  return Polynomial::invalid();
}

Polynomial IndexAnalysis::form(Value *V, unsigned Bits) {
  assert(isIndexType(V->getType()) && (Bits == 32 || Bits == 64));
  if (auto *C = dyn_cast<ConstantInt>(V))
    return Polynomial(C->getSExtValue()).wrapped(Bits);
  return remember(
             {V, Bits == 32 ? Form32 : Form64, nullptr, nullptr},
             [&] {
               Polynomial P =
                   computeForm(V, Bits).wrapped(std::min(Bits, widthOf(V)));
               return Bounds{
                   P.atoms().size() <= MostAtoms ? P : Polynomial::invalid()};
             },
             [&] { return Bounds{Polynomial::variable(opaqueAtom(V, true))}; })
      .Lo;
}

Polynomial IndexAnalysis::computeExtended(Value *V, bool Signed) {
  if (std::optional<NodeId> Id = node(V))
    return launchExtended(*Id, Signed);
  Polynomial P = form(V);
  if (std::optional<Variable> Only = P.asVariable())
    if (isAtom(*Only) && atom(*Only).V == V && Signed)
      return P;

  auto *I = dyn_cast<Instruction>(V);
  BasicBlock *Block = I ? I->getParent() : &F.getEntryBlock();
  if (!DT.isReachableFromEntry(Block))
    return Polynomial::invalid();
  Interval Type = Interval::ofType(widthOf(V), Signed);
  // Flags come before new conditions.
  auto *Op = dyn_cast<OverflowingBinaryOperator>(V);
  bool Flagged = match(V, m_DisjointOr(m_Value(), m_Value())) ||
                 (I && Op && !isa<TruncInst>(V) &&
                  (Signed ? Op->hasNoSignedWrap() : Op->hasNoUnsignedWrap()));
  if (attempt([&] {
        return fits(bounds(P, 64, Block), 64, Type,
                    Flagged || widthOf(V) < 32 ? Assume::Nothing : How);
      }))
    return P;
  if (isa<ZExtInst>(V) || (Signed && isa<SExtInst>(V)))
    return extended(I->getOperand(0), isa<SExtInst>(V));
  if (!Flagged)
    return Polynomial::invalid();

  Polynomial X = extended(I->getOperand(0), Signed);
  if (uint64_t N; I->getOpcode() == Instruction::Shl)
    return match(I->getOperand(1), m_ConstantInt(N)) && N < widthOf(V)
               ? X * powerOfTwo(N)
               : Polynomial::invalid();
  Polynomial Y = extended(I->getOperand(1), Signed);
  if (I->getOpcode() == Instruction::Mul)
    return X.hasAtoms() && Y.hasAtoms() ? Polynomial::invalid() : X * Y;
  return I->getOpcode() == Instruction::Sub ? X - Y : X + Y;
}

Polynomial IndexAnalysis::extended(Value *V, bool Signed) {
  if (widthOf(V) == 64)
    return form(V);
  if (auto *C = dyn_cast<ConstantInt>(V))
    return Signed ? Int(C->getSExtValue()) : Int(C->getZExtValue());
  return remember(
             {V, Signed ? SExt : ZExt, nullptr, nullptr},
             [&] { return Bounds{computeExtended(V, Signed).wrapped(64)}; },
             [&] {
               return Bounds{Polynomial::variable(opaqueAtom(V, Signed))};
             })
      .Lo;
}

Address IndexAnalysis::address(Value *Pointer, unsigned Bits) {
  const DataLayout &DL = F.getDataLayout();
  unsigned Width = DL.getIndexTypeSizeInBits(Pointer->getType());
  Address Result{Pointer, 0};
  if (Width != 32 && Width != 64)
    return Result;
  Bits = std::min(Bits, Width);
  // In unreachable code a GEP may be its own operand.
  for (unsigned Length = 0; Length < 2 * MostAtoms; ++Length) {
    auto *GEP = dyn_cast<GEPOperator>(Result.Base);
    if (!GEP || !GEP->getType()->isPointerTy())
      break;
    Polynomial Offset = Result.Offset;
    for (auto Step = gep_type_begin(GEP); Step != gep_type_end(GEP); ++Step) {
      Value *Index = Step.getOperand();
      if (!isIndexType(Index->getType()) ||
          Step.getIndexedType()->isScalableTy())
        return Result;
      if (StructType *Struct = Step.getStructTypeOrNull())
        Offset = Offset + Int(DL.getStructLayout(Struct)->getElementOffset(
                              cast<ConstantInt>(Index)->getZExtValue()));
      else
        Offset = Offset + (widthOf(Index) >= Bits ? form(Index, Bits)
                                                  : extended(Index, true)) *
                              Int(Step.getSequentialElementStride(DL));
    }
    if (!Offset.isValid())
      break;
    Result = {GEP->getOperand(0), Offset.wrapped(Bits)};
  }
  return Result;
}
