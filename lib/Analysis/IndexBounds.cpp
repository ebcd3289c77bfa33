//===- IndexBounds.cpp - Bounds of forms and atoms ------------------------===//

#include "gpuidx/Analysis/IndexAnalysis.h"
#include "llvm/Analysis/ValueTracking.h"

using namespace llvm;
using namespace gpuidx;

bool IndexAnalysis::fits(const std::optional<Bounds> &B, unsigned Bits,
                         Interval Range, Assume HowFar) {
  return B && B->Bits >= Bits && attempt([&] {
           return G.require(B->Hi, Interval::atMost(Range.Hi), HowFar) &&
                  G.require(B->Lo, Interval::atLeast(Range.Lo), HowFar);
         });
}

Interval IndexAnalysis::constantRange(Value *V, bool Signed, Place At) {
  ConstantRange Range = At.Toward
                            ? LVI.getConstantRangeOnEdge(V, At.Block, At.Toward)
                            : ConstantRange::getFull(widthOf(V));
  // Asking at the top of the block leaves out its assumes, which may not be
  // reached; `facts` has those that are.
  auto *I = dyn_cast<Instruction>(V);
  Instruction *Context =
      I && I->getParent() == At.Block ? I : &At.Block->front();
  // An edge's answer may have been made for a value that is undef there.
  if (Range.isFullSet() || !isGuaranteedNotToBeUndef(V))
    Range = LVI.getConstantRange(V, Context, /*UndefAllowed=*/false);
  // A size that differs between blocks is no launch value, but has its limit.
  if (std::optional<Builtin> Which = program().target().builtin(*V))
    if (uint64_t Largest = program().limits().largest(*Which);
        Largest < maxUIntN(widthOf(V)))
      Range = Range.intersectWith(
          {APInt::getZero(widthOf(V)), APInt(widthOf(V), Largest + 1)});
  if (Range.isEmptySet())
    return Interval::ofType(widthOf(V), Signed);
  if (Signed)
    return {Range.getSignedMin().getSExtValue(),
            Range.getSignedMax().getSExtValue()};
  return {Range.getUnsignedMin().getZExtValue(),
          Range.getUnsignedMax().getZExtValue()};
}

/// Picks one of two true upper bounds. Their minimum would be the best, but it
/// costs the host time and hides the terms that cancel later.
Polynomial IndexAnalysis::tighterUpper(const Polynomial &Known,
                                       const Polynomial &Offered) {
  Interval Gain = G.range(Known - Offered);
  if (Gain.Lo >= 0 || Gain.Hi <= 0 || !Offered.isValid())
    return Gain.Lo >= 0 ? Offered : Known;
  Int Most = G.range(Known).Hi, MostOffered = G.range(Offered).Hi;
  if (Offered.asConstant())
    return MostOffered < Most &&
                   (MostOffered < Unsigned31.Hi || Most > INT64_MAX)
               ? Offered
               : Known;
  bool Suffices = Most <= Unsigned31.Hi && Most < MostOffered;
  return Suffices && (!G.onHost() || How == Assume::Nothing) ? Known : Offered;
}

Bounds IndexAnalysis::launchBounds(const Polynomial &P, unsigned Bits) {
  if (G.onHost() || (P.degree() <= 1 && P.variables().size() <= 1))
    return {P, P};
  // The kernel computes the wrapped value anyway, and one test of that is
  // cheaper than a test of each factor and of their product.
  NodeId Wrapped = program().wrapping(P, Bits);
  if (!G.isConditionOn(Wrapped) &&
      Interval::ofType(Bits, true).contains(G.range(P)))
    return {P, P};
  if (Bits == 32 && !G.isConditionOn(Wrapped) &&
      Unsigned32.contains(G.range(P)))
    return {P, P};
  Polynomial Itself = Polynomial::variable(Wrapped);
  return {Itself, Itself, Bits};
}

std::optional<Bounds> IndexAnalysis::scale(const Bounds &B,
                                           const Polynomial &Factor) {
  Bounds Rising{B.Lo * Factor, B.Hi * Factor, B.Bits};
  Bounds Falling{Rising.Hi, Rising.Lo, B.Bits};
  if (G.implies(Factor, Interval::atLeast(0)))
    return Rising;
  if (G.implies(Factor, Interval::atMost(0)))
    return Falling;
  if (G.onHost() ? !AnyStrides : Factor.terms().size() == 1) {
    // Strides and extents are not negative; the sign is the coefficient's.
    if (G.require(Factor, Interval::atLeast(0), How))
      return Rising;
    if (G.require(Factor, Interval::atMost(0), How))
      return Falling;
  }
  if (G.onHost())
    return Bounds{G.minimum(Rising.Lo, Rising.Hi),
                  G.maximum(Rising.Lo, Rising.Hi), B.Bits};
  if (Factor.terms().size() == 1) {
    Interval Product =
        Interval{G.range(B.Lo).Lo, G.range(B.Hi).Hi} * G.range(Factor);
    return Bounds{Product.Lo, Product.Hi, B.Bits};
  }
  Bounds Sum{0, 0, B.Bits};
  for (const Polynomial::Term &T : Factor.terms()) {
    std::optional<Bounds> Part = scale(B, Polynomial(T));
    if (!Part)
      return std::nullopt;
    Sum.Lo = Sum.Lo + Part->Lo, Sum.Hi = Sum.Hi + Part->Hi;
  }
  return Sum;
}

std::optional<Bounds> IndexAnalysis::sumBounds(const Polynomial &P,
                                               unsigned Bits, Place At) {
  Bounds Sum{P.launchPart(), P.launchPart()};
  for (Variable V : P.atoms()) {
    std::optional<Bounds> Term = scale(atomBounds(V, Bits, At), P.cofactor(V));
    if (!Term)
      return std::nullopt;
    Sum = {Sum.Lo + Term->Lo, Sum.Hi + Term->Hi,
           std::min(Sum.Bits, Term->Bits)};
  }
  return Sum.isValid() ? std::optional(Sum) : std::nullopt;
}

std::optional<Bounds> IndexAnalysis::bounds(const Polynomial &P, unsigned Bits,
                                            Place At) {
  if (!P.isValid())
    return std::nullopt;
  if (!P.hasAtoms())
    return launchBounds(P, Bits);
  std::optional<Bounds> Sum = sumBounds(withRemainders(P), Bits, At);
  // The facts about a lone atom are in its bounds already.
  if ((P - P.launchPart()).asVariable())
    return Sum;
  Sum = refine(P, Sum, Bits, At);
  // n - i is bounded by the facts about i.
  if (Sum && (P - P.launchPart()).terms().back().Coefficient < 0) {
    Sum = refine(-P, Bounds{-Sum->Hi, -Sum->Lo, Sum->Bits}, Bits, At);
    Sum = Bounds{-Sum->Hi, -Sum->Lo, Sum->Bits};
  }
  return Sum;
}

Bounds IndexAnalysis::idBounds(Builtin Which) {
  const Target &T = program().target();
  Builtin Size{Which.What == Builtin::ThreadId  ? Builtin::BlockSize
               : Which.What == Builtin::BlockId ? Builtin::GridSize
                                                : Builtin::GlobalSize,
               Which.Dim};
  bool Whole = T.hasWholeBlocks(F);
  bool Varies =
      !Whole && T.blockSizeMayVary() && Size.What == Builtin::BlockSize;
  if (Varies || !(G.onHost() || T.canRead(F, Size)))
    return {0, program().limits().largest(Which)};
  Polynomial Count = launchForm(program().size(Size), 64);
  bool Uncounted =
      !Whole && T.countsOnlyWholeBlocks() && Size.What == Builtin::GridSize;
  return {0, Uncounted ? Count : Count - 1};
}

Bounds IndexAnalysis::divisionBounds(const Atom &A, Place At) {
  // An operand is known only modulo 2^64, so its bounds count if they are
  // narrower than that.
  auto Most = [&](const Polynomial &Operand, Interval Given) {
    std::optional<Bounds> B;
    if (attempt([&] {
          B = bounds(Operand, 64, At);
          return fits(B, 64, Interval::ofType(64, true), How);
        }))
      return B->Hi;
    return Polynomial(Given.Hi);
  };
  Polynomial Dividend = Most(A.Dividend, Unsigned31);
  if (!G.implies(Dividend, Interval::atMost(Unsigned31.Hi)) &&
      !(G.onHost() && How != Assume::Nothing))
    Dividend = Unsigned31.Hi;
  if (A.What == Atom::Remainder)
    return {0, tighterUpper(Dividend, Most(A.Divisor, Unsigned32) - 1)};
  Bounds Divisor = launchBounds(A.Divisor, 64);
  bool Exact = G.implies(Divisor.Lo, Unsigned32);
  return {0, Exact ? G.quotient(Dividend, Divisor.Lo) : Dividend};
}

/// Bounds of a value that is its own form, modulo 2^width.
Bounds IndexAnalysis::rawBounds(Value *V, Place At) {
  unsigned Width = widthOf(V);
  auto OfType = [&] {
    Interval Type = Interval::ofType(Width, true);
    return Bounds{Type.Lo, Type.Hi, Width};
  };
  auto Compute = [&] {
    std::optional<Bounds> B;
    auto *I = dyn_cast<Instruction>(V);
    // What a phi merges does not depend on where it is asked about.
    if (I && isa<PHINode>(I) && (At.Block != I->getParent() || At.Toward))
      B = rawBounds(V, I->getParent());
    else if (std::optional<Builtin> Which = program().target().builtin(*V);
             Which && Which->Loose && Which->What == Builtin::BlockSize)
      B = Bounds{1, launchForm(program().size(*Which), 64)};
    else if (I)
      attempt([&] { return (B = operationBounds(*I, At)) && B->isValid(); });

    Interval AsSigned = constantRange(V, true, At),
             AsUnsigned = constantRange(V, false, At);
    Interval Range = AsSigned.Hi - AsSigned.Lo <= AsUnsigned.Hi - AsUnsigned.Lo
                         ? AsSigned
                         : AsUnsigned;
    if (!B || !B->isValid() ||
        (Unsigned31.contains(Range) && !G.onHost() &&
         !fits(B, 0, Unsigned31, Assume::Nothing)))
      B = Bounds{Range.Lo, Range.Hi};
    B->Bits = Width;
    return *refine(Polynomial::variable(opaqueAtom(V, true)), B, Width, At);
  };
  return remember({V, Raw, At.Block, At.Toward}, Compute, OfType);
}

Bounds IndexAnalysis::atomBounds(Variable V, unsigned Bits, Place At) {
  const Atom &A = atom(V);
  Polynomial Itself = Polynomial::variable(V);
  if (A.What == Atom::Opaque) {
    if (Bits <= widthOf(A.V) && form(A.V) == Itself) {
      Bounds B = rawBounds(A.V, At);
      if (fits(B, 0, Interval::ofType(widthOf(A.V), true), Assume::Nothing))
        B.Bits = 64;
      return B;
    }
    return valueBounds(A.V, A.Signed, At);
  }
  Interval Range = A.What == Atom::Id
                       ? Interval{0, program().limits().largest(A.Which)}
                       : Unsigned31;
  return remember(
      {nullptr, V, At.Block, At.Toward},
      [&] {
        return *refine(Itself,
                       A.What == Atom::Id ? idBounds(A.Which)
                                          : divisionBounds(A, At),
                       64, At);
      },
      [&] { return Bounds{Range.Lo, Range.Hi}; });
}

Bounds IndexAnalysis::valueBounds(Value *V, bool IsSigned, Place At) {
  unsigned Width = widthOf(V);
  Interval Type = Interval::ofType(Width, IsSigned);
  if (auto *C = dyn_cast<ConstantInt>(V)) {
    Int Value = IsSigned ? Int(C->getSExtValue()) : Int(C->getZExtValue());
    return {Value, Value};
  }
  auto Compute = [&]() -> Bounds {
    Interval Range = constantRange(V, IsSigned, At);
    Polynomial P = form(V);
    std::optional<Bounds> B;
    bool Small = Signed32.contains(Range) && Range.Hi < Type.Hi && !G.onHost();
    if (attempt([&] {
          B = bounds(P, Width, At);
          // What LLVM has worked out may make a guard needless.
          return Small
                     ? fits(B, Width, Signed32.intersect(Type), Assume::Nothing)
                     : fits(B, Width, Type, Width < 32 ? Assume::Nothing : How);
        }))
      return {B->Lo, B->Hi};
    if (std::optional<NodeId> Id = node(V); Id && !Small) {
      if (!IsSigned && Width < 64)
        Id = program().zeroExtend(*Id, 64);
      if (IsSigned || G.range(*Id).Lo >= 0)
        return {Polynomial::variable(*Id), Polynomial::variable(*Id)};
    }
    return {Range.Lo, Range.Hi};
  };
  return remember({V, IsSigned ? Signed : Unsigned, At.Block, At.Toward},
                  Compute, [&] { return Bounds{Type.Lo, Type.Hi}; });
}

bool IndexAnalysis::isWithin(const Polynomial &P, unsigned Bits, Interval Range,
                             Place At) {
  return attempt([&] { return fits(bounds(P, Bits, At), Bits, Range, How); });
}

bool IndexAnalysis::isWithin(Value *V, Interval Range, Place At) {
  bool IsSigned = Range.Lo < 0;
  unsigned Width = widthOf(V);
  Range = Range.intersect(Interval::ofType(Width, IsSigned));
  if (Range.contains(constantRange(V, IsSigned, At)))
    return true;
  return attempt([&] { return isWithin(form(V), Width, Range, At); });
}

std::optional<bool> IndexAnalysis::decide(ICmpInst &Compare) {
  Value *X = Compare.getOperand(0), *Y = Compare.getOperand(1);
  if (!isIndexType(X->getType()))
    return std::nullopt;
  if (std::optional<NodeId> Id = node(&Compare))
    if (Interval Truth = G.range(*Id); Truth.Lo == Truth.Hi)
      return Truth.Lo != 0;
  ICmpInst::Predicate Predicate = Compare.getPredicate();
  Bounds A = valueBounds(X, !Compare.isUnsigned(), Compare.getParent()),
         B = valueBounds(Y, !Compare.isUnsigned(), Compare.getParent());
  // A remainder's bounds may name its dividend, but it is below its divisor
  // too.
  auto ByDivisor = [&](Value *V) {
    Polynomial P = withRemainders(form(V));
    Int Shift = P.constantTerm();
    std::optional<Variable> R = (P - Shift).asVariable();
    if (!R || !isAtom(*R) || atom(*R).What != Atom::Remainder || Shift < 0 ||
        !G.implies(atom(*R).Divisor,
                   {0, Interval::ofType(widthOf(V), true).Hi - Shift}))
      return Polynomial::invalid();
    return atom(*R).Divisor - 1 + Shift;
  };
  auto AtMost = [&](Value *V, const Bounds &Own, const Polynomial &Limit) {
    return G.implies(Own.Hi - Limit, Interval::atMost(0)) ||
           G.implies(ByDivisor(V) - Limit, Interval::atMost(0));
  };
  if (AtMost(X, A, B.Lo - 1))
    return Predicate == ICmpInst::ICMP_NE || ICmpInst::isLT(Predicate) ||
           ICmpInst::isLE(Predicate);
  if (AtMost(Y, B, A.Lo - 1))
    return Predicate == ICmpInst::ICMP_NE || ICmpInst::isGT(Predicate) ||
           ICmpInst::isGE(Predicate);
  if ((ICmpInst::isLE(Predicate) || ICmpInst::isGT(Predicate)) &&
      AtMost(X, A, B.Lo))
    return ICmpInst::isLE(Predicate);
  if ((ICmpInst::isGE(Predicate) || ICmpInst::isLT(Predicate)) &&
      AtMost(Y, B, A.Lo))
    return ICmpInst::isGE(Predicate);
  return std::nullopt;
}
