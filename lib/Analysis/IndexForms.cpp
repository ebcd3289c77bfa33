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

static unsigned widthOf(const Value *V) {
  return V->getType()->getIntegerBitWidth();
}

Variable IndexAnalysis::opaqueAtom(Value *V, bool Signed) {
  auto [Entry, IsNew] =
      Opaques.try_emplace({V, Signed}, FirstAtom + Atoms.size());
  if (IsNew)
    Atoms.push_back({Atom::Opaque, V, Signed});
  return Entry->second;
}

Variable IndexAnalysis::quotientAtom(const Polynomial &Dividend,
                                     const Polynomial &Divisor) {
  auto [Entry, IsNew] =
      Quotients.try_emplace({Dividend, Divisor}, FirstAtom + Atoms.size());
  if (IsNew)
    for (Atom::Kind What : {Atom::Quotient, Atom::Remainder})
      Atoms.push_back({What, nullptr, false, {}, Dividend, Divisor});
  return Entry->second;
}

bool IndexAnalysis::isSmall(const Division &D, BasicBlock *Block) {
  Interval NonNegative =
      Interval::ofType(widthOf(D.Dividend) - D.Signed, false);
  // A plan's magic numbers stop at 2^31.
  Interval Divisors =
      NonNegative.intersect(G.onHost() ? Unsigned31 : Unsigned32);
  return attempt([&] {
    if (!isWithin(D.Dividend, NonNegative.intersect(Unsigned31), Block))
      return false;
    if (How == Assume::Nothing || !node(D.Divisor))
      return isWithin(D.Divisor, Divisors, Block);
    // An extent is positive, even one that is computed as stop - start.
    return fits(bounds(form(D.Divisor), widthOf(D.Divisor), Block),
                widthOf(D.Divisor), Divisors, Assume::Anything) ||
           isWithin(D.Divisor, Divisors, Block);
  });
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

/// Division that rounds up, and one-based remainders, test the remainder of
/// some x >= 1 for zero. Both are a plain division of x - 1:
///
///   x % d != 0                 =  (x - 1) / d + 1 - x / d
///   x % d == 0 ? d : x % d     =  (x - 1) % d + 1
Polynomial IndexAnalysis::roundedUp(Instruction &I) {
  auto *Test = isa<ZExtInst, SelectInst>(I)
                   ? dyn_cast<ICmpInst>(I.getOperand(0))
                   : nullptr;
  if (!Test || !Test->isEquality() || !G.onHost() || widthOf(&I) < 32 ||
      Test->getOperand(0)->getType() != I.getType())
    return Polynomial::invalid();
  bool IfZero = Test->getPredicate() == ICmpInst::ICMP_EQ;
  auto Wrapped = [&](const Polynomial &P) { return P.wrapped(widthOf(&I)); };
  Polynomial Tested =
      Wrapped(form(Test->getOperand(0)) - form(Test->getOperand(1)));
  for (Variable V : Tested.atoms()) {
    const Atom &A = atom(V);
    if (A.What != Atom::Quotient && A.What != Atom::Remainder)
      continue;
    Variable Q = V - (A.What == Atom::Remainder);
    auto IsRemainder = [&](const Polynomial &P) {
      return P == Polynomial::variable(Q + 1) ||
             P == Wrapped(A.Dividend - Polynomial::variable(Q) * A.Divisor);
    };
    bool Matches =
        (IsRemainder(Tested) || IsRemainder(Wrapped(-Tested))) &&
        (isa<ZExtInst>(I)
             ? !IfZero
             : IsRemainder(form(I.getOperand(1 + IfZero))) &&
                   form(I.getOperand(2 - IfZero)) == Wrapped(A.Divisor));
    if (!Matches ||
        !isWithin(A.Dividend, 64, {1, Unsigned31.Hi}, I.getParent()))
      continue;
    Variable Lower = quotientAtom(A.Dividend - 1, A.Divisor);
    return isa<ZExtInst>(I)
               ? Polynomial::variable(Lower) + 1 - Polynomial::variable(Q)
               : Polynomial::variable(Lower + 1) + 1;
  }
  return Polynomial::invalid();
}

Polynomial IndexAnalysis::computeForm(Value *V, unsigned Bits) {
  if (std::optional<NodeId> Id = node(V))
    return launchForm(*Id, Bits);
  if (std::optional<Builtin> Which = program().target().builtin(*V))
    if (!Which->isSize())
      return Polynomial::variable(idAtom(*Which));
  auto *I = dyn_cast<Instruction>(V);
  if (!I || !DT.isReachableFromEntry(I->getParent()) || widthOf(V) == 1)
    return Polynomial::invalid();

  if (Polynomial P = roundedUp(*I); P.isValid())
    return P;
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
  }

  if (std::optional<Division> D = Division::match(V)) {
    if (!isSmallQuotient(V) && !isSmall(*D, I->getParent()))
      return Polynomial::invalid();
    Polynomial Divisor = extended(D->Divisor, false);
    if (Divisor.hasAtoms())
      return Polynomial::invalid();
    return Polynomial::variable(
        quotientAtom(extended(D->Dividend, false), Divisor) + D->IsRemainder);
  }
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

/// Front ends spell a remainder x - q * d and scatter its terms. The bounds of
/// those terms say nothing of their sum, so gather them again.
Polynomial IndexAnalysis::withRemainders(Polynomial P) {
  auto NegativeTerms = [](const Polynomial &Of, Variable Q) {
    return count_if(Of.cofactor(Q).terms(), [](const Polynomial::Term &T) {
      return T.Coefficient < 0;
    });
  };
  // Oldest first: a later dividend may hold an earlier quotient.
  for (Variable Q : P.atoms()) {
    const Atom &A = atom(Q);
    if (A.What != Atom::Quotient || !NegativeTerms(P, Q))
      continue;
    Polynomial Zero = Polynomial::variable(Q + 1) - A.Dividend +
                      Polynomial::variable(Q) * A.Divisor;
    auto TryMultiple = [&](const Polynomial &Multiple) {
      Polynomial Gathered = P + Multiple * Zero;
      if (!Gathered.isValid() ||
          NegativeTerms(Gathered, Q) >= NegativeTerms(P, Q))
        return false;
      P = Gathered;
      return true;
    };
    auto *Lead = find_if(A.Dividend.terms(), [](const Polynomial::Term &T) {
      return T.Coefficient == 1 && T.Factors.size() == 1 &&
             isAtom(T.Factors[0]);
    });
    if (Lead != A.Dividend.terms().end()) {
      Polynomial Multiples = P.cofactor(Lead->Factors[0]);
      Polynomial Whole = P + Multiples * Zero;
      if (Whole.terms().size() < P.terms().size() && TryMultiple(Multiples))
        continue;
      for (const Polynomial::Term &T : Multiples.terms())
        TryMultiple(Polynomial(T));
    } else if (A.Divisor.terms().size() == 1) {
      Polynomial Factor = P.cofactor(Q);
      for (const Polynomial::Term &T : Factor.terms())
        if (auto Multiple = (-Polynomial(T)).dividedBy(A.Divisor.terms()[0]))
          TryMultiple(*Multiple);
    }
  }
  return P;
}
