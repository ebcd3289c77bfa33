//===- DivisionForms.cpp - Quotients and remainders in forms --------------===//

#include "gpuidx/Analysis/IndexAnalysis.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace gpuidx;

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

bool IndexAnalysis::isBelowTwice(const Polynomial &Dividend,
                                 const Polynomial &Divisor) {
  // Only a remainder is bounded by a divisor.
  Polynomial Gathered = withRemainders(Dividend);
  std::optional<Variable> R = (Gathered - Gathered.launchPart()).asVariable();
  if (!R || atom(*R).What != Atom::Remainder || Divisor.hasAtoms() ||
      atom(*R).Divisor != Divisor)
    return false;
  Polynomial Shift = Gathered.launchPart();
  return attempt([&] {
    return G.implies(Divisor, Unsigned32) &&
           G.require(Shift, {INT32_MIN, INT32_MAX},
                     G.onHost() ? How : Assume::Nothing) &&
           (Shift == 1 || G.implies(Divisor - Shift, Interval::atLeast(0)));
  });
}

/// A signed division rounds toward zero, so that of -x is the negation of x's.
Polynomial IndexAnalysis::divisionForm(const Division &D, Instruction &I) {
  bool Negative = !isSmallQuotient(&I) && !isSmall(D, I.getParent());
  if (Negative && !(D.Signed && G.onHost() && widthOf(&I) >= 32 && attempt([&] {
                      return isWithin(D.Dividend, {-Unsigned31.Hi, 0},
                                      I.getParent()) &&
                             isWithin(D.Divisor, Unsigned31, I.getParent());
                    })))
    return Polynomial::invalid();
  Polynomial Divisor = extended(D.Divisor, false);
  if (Divisor.hasAtoms())
    return Polynomial::invalid();
  Int Sign = Negative ? -1 : 1;
  Polynomial Dividend = withRemainders(extended(D.Dividend, Negative) * Sign);
  if (!Dividend.isValid())
    return Dividend;
  return Polynomial::variable(quotientAtom(Dividend, Divisor) + D.IsRemainder) *
         Sign;
}

/// Division that rounds up or down, and one-based remainders, test the
/// remainder of some x >= 1 for zero. That is a plain division of x - 1:
///
///   x % d != 0  =  (x - 1) / d + 1 - x / d
Polynomial IndexAnalysis::roundedUp(Instruction &I) {
  auto *Test = isa<ZExtInst, SExtInst, SelectInst>(I)
                   ? dyn_cast<ICmpInst>(I.getOperand(0))
                   : nullptr;
  if (!Test || !G.onHost() || widthOf(&I) < 32 ||
      Test->getOperand(0)->getType() != I.getType())
    return Polynomial::invalid();
  // The remainder of a negative dividend is zero just if it is not negative.
  bool Negative = Test->getPredicate() == ICmpInst::ICMP_SLT &&
                  match(Test->getOperand(1), m_Zero()),
       NotNegative = Test->getPredicate() == ICmpInst::ICMP_SGT &&
                     match(Test->getOperand(1), m_AllOnes());
  if (!Test->isEquality() && !Negative && !NotNegative)
    return Polynomial::invalid();
  bool IfZero = Test->getPredicate() == ICmpInst::ICMP_EQ || NotNegative;
  auto Wrapped = [&](const Polynomial &P) { return P.wrapped(widthOf(&I)); };
  Polynomial Tested = form(Test->getOperand(0));
  if (Test->isEquality())
    Tested = Wrapped(Tested - form(Test->getOperand(1)));
  auto Arm = [&](bool Holds) -> Polynomial {
    if (isa<SelectInst>(I))
      return form(I.getOperand(2 - Holds));
    return !Holds ? 0 : isa<SExtInst>(I) ? -1 : 1;
  };
  for (Variable V : Tested.atoms()) {
    const Atom &A = atom(V);
    if (A.What != Atom::Quotient && A.What != Atom::Remainder)
      continue;
    Variable Q = V - (A.What == Atom::Remainder);
    Polynomial Spelled =
        Wrapped(A.Dividend - Polynomial::variable(Q) * A.Divisor);
    auto IsRemainder = [&](const Polynomial &P) {
      return P == Polynomial::variable(Q + 1) || P == Spelled;
    };
    if (!IsRemainder(Wrapped(-Tested)) &&
        !(Test->isEquality() && IsRemainder(Tested)))
      continue;
    Polynomial Usual = Arm(!IfZero), AtZero = Arm(IfZero);
    // What is added where the remainder is zero.
    Polynomial Jump = Wrapped(AtZero - Usual).substitute(Q + 1, 0);
    for (Int Times : {1, -1})
      if (Jump.hasAtoms() && !Wrapped(Jump + Spelled * Times).hasAtoms())
        Jump = Wrapped(Jump + Spelled * Times);
    bool Rounds = Jump == 1 || Jump == -1 || Jump == Wrapped(A.Divisor) ||
                  Jump == Wrapped(-A.Divisor);
    if (!Rounds || !isWithin(A.Dividend, 64, {1, Unsigned31.Hi}, I.getParent()))
      continue;
    Variable Lower = quotientAtom(A.Dividend - 1, A.Divisor);
    if (IsRemainder(Usual) && Jump == Wrapped(A.Divisor))
      return Polynomial::variable(Lower + 1) + 1;
    return Usual +
           Jump * (Polynomial::variable(Q) - Polynomial::variable(Lower));
  }
  return Polynomial::invalid();
}

/// Front ends spell a remainder x - q * d and scatter its terms. The bounds of
/// those terms say nothing of their sum, so gather them again.
Polynomial IndexAnalysis::withRemainders(Polynomial P) {
  auto NegativeTerms = [](const Polynomial &Of, Variable Q) {
    return count_if(Of.cofactor(Q).terms(), [](const Polynomial::Term &T) {
      return T.Coefficient < 0;
    });
  };
  for (Variable R : P.atoms())
    if (const Atom &A = atom(R); A.What == Atom::Remainder &&
                                 P.cofactor(R - 1) == P.cofactor(R) * A.Divisor)
      P = P.substitute(R, A.Dividend - Polynomial::variable(R - 1) * A.Divisor);
  // Oldest first: a later dividend may hold an earlier quotient.
  for (Variable Q : P.atoms()) {
    const Atom &A = atom(Q);
    if (A.What != Atom::Quotient)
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
      if (Whole.isValid() && Whole.terms().size() < P.terms().size()) {
        if (Whole.cofactor(Q).isZero() ||
            NegativeTerms(Whole, Q) < NegativeTerms(P, Q)) {
          P = Whole;
          continue;
        }
      }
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
