//===- LinearEmitter.cpp - An index, rebuilt from its form ----------------===//
//
//   x % d            =  x - (x / d) * d
//   (x / a) / b      =  x / (a * b)
//   (x % (a*b)) / a  =  x / a - b * (x / (a * b))
//   (4x + k) / 4d    =  4x / 4d                      for k in [0, 4)
//   c ? x : y        =  c * x + (1 - c) * y          for a launch value c
//
// So a strided offset is i * s_0 plus one multiple of each quotient, the
// quotients do not wait for each other, and an index that is split and joined
// again is just that index. Proof: test/Proofs/offsets.smt2 and runs.smt2.
//
//===----------------------------------------------------------------------===//

#include "LinearEmitter.h"
#include "gpuidx/Rewrite/Marks.h"
#include "gpuidx/Rewrite/Simplify.h"

using namespace llvm;
using namespace gpuidx;

static constexpr unsigned SumsRemembered = 32;
/// A longer run would save little more, and fit fewer rows.
static constexpr Int LongestRun = 4;

Polynomial LinearEmitter::startOfRun(const Polynomial &Dividend,
                                     const Polynomial &Divisor) {
  Guard &G = Analysis.guard();
  Int Run = LongestRun;
  for (const Polynomial::Term &T : Dividend.terms())
    while (!T.Factors.empty() && T.Coefficient % Run)
      Run /= 2;
  Int Place = Dividend.constantTerm() & (Run - 1);
  if (!Place || !G.onHost() || Divisor.asConstant())
    return Dividend;
  MetRun = true;
  if (!SharesRuns)
    return Dividend;
  LaunchProgram &Program = G.program();
  NodeId Left = Program.binary(Opcode::And, Program.wrapping(Divisor, 64),
                               Program.constant(int64_t(Run - 1)));
  StringRef Before = G.setPurpose(purpose::WholeRuns);
  bool Whole = G.require(Polynomial::variable(Left), {0, 0}, Assume::Anything);
  G.setPurpose(Before);
  return Whole ? Dividend - Place : Dividend;
}

Polynomial LinearEmitter::expandQuotient(const Atom &A) {
  Guard &G = Analysis.guard();
  auto Quotient = [&](const Polynomial &Dividend, const Polynomial &Divisor) {
    return Polynomial::variable(Analysis.quotientAtom(Dividend, Divisor));
  };
  auto AreSmall = [&](ArrayRef<Polynomial> Divisors) {
    return G.onHost() && JoinsQuotients && Analysis.attempt([&] {
      return all_of(Divisors, [&](const Polynomial &D) {
        return G.require(D, Unsigned31, Assume::Anything);
      });
    });
  };
  auto Inner = [&](const Polynomial &P, Atom::Kind What) -> const Atom * {
    std::optional<Variable> V = P.asVariable();
    return V && isAtom(*V) && Analysis.atom(*V).What == What
               ? &Analysis.atom(*V)
               : nullptr;
  };

  if (const Atom *R = Inner(A.Dividend, Atom::Remainder);
      R && A.Divisor.terms().size() == 1)
    if (std::optional<Polynomial> Rest =
            R->Divisor.dividedBy(A.Divisor.terms()[0]))
      if (AreSmall({A.Divisor, *Rest, R->Divisor}))
        return expand(Quotient(R->Dividend, A.Divisor) -
                      *Rest * Quotient(R->Dividend, R->Divisor));
  Polynomial Dividend = expand(A.Dividend);
  if (const Atom *Q = Inner(Dividend, Atom::Quotient))
    if (AreSmall({Q->Divisor, A.Divisor, Q->Divisor * A.Divisor}))
      return Quotient(Q->Dividend, Q->Divisor * A.Divisor);
  return Dividend.isValid()
             ? Quotient(startOfRun(Dividend, A.Divisor), A.Divisor)
             : Dividend;
}

Polynomial LinearEmitter::expandAtom(Variable V) {
  const Atom &A = Analysis.atom(V);
  if (A.What == Atom::Remainder)
    return expand(A.Dividend - Polynomial::variable(V - 1) * A.Divisor);
  if (A.What == Atom::Quotient)
    return expandQuotient(A);
  auto *Select = dyn_cast_or_null<SelectInst>(A.V);
  std::optional<NodeId> Condition =
      Select ? Analysis.node(Select->getCondition()) : std::nullopt;
  // The arm that is not chosen must not be poison, since 0 * poison is.
  if (!Condition || !Analysis.guard().onHost() ||
      !isWellDefined(Select, Analysis))
    return Polynomial::variable(V);
  Polynomial True = expand(Analysis.extended(Select->getTrueValue(), A.Signed)),
             False =
                 expand(Analysis.extended(Select->getFalseValue(), A.Signed));
  LaunchProgram &Program = Analysis.program();
  // One select for each coefficient is less work for the host than a product.
  auto Choose = [&](const Polynomial &X, const Polynomial &Y) {
    if (X == Y || !X.isValid() || !Y.isValid())
      return X == Y ? X : Polynomial::invalid();
    return Polynomial::variable(Program.select(
        *Condition, Program.wrapping(X, 64), Program.wrapping(Y, 64)));
  };
  Polynomial Chosen = Choose(1, 0);
  Polynomial Fixed = Choose(True.launchPart(), False.launchPart());
  True = True - True.launchPart(), False = False - False.launchPart();
  return Fixed + False + Chosen * (True - False);
}

Polynomial LinearEmitter::expand(const Polynomial &P) {
  Guard &G = Analysis.guard();
  Polynomial Result = P.launchPart();
  for (Variable V : P.atoms()) {
    auto Found = Expansions.find(V);
    // An expansion may need conditions, which a failed proof takes back.
    if (Found == Expansions.end() || !G.stillHolds(Found->second.second)) {
      Polynomial Expanded = expandAtom(V);
      Found =
          Expansions.insert_or_assign(V, std::pair(Expanded, G.stamp())).first;
    }
    Result = Result + P.cofactor(V) * Found->second.first;
  }
  return Result.wrapped(64);
}

Polynomial LinearEmitter::withPinnedValues(Polynomial P) {
  for (Variable V : P.variables())
    if (!isAtom(V))
      if (Interval Range = Analysis.guard().range(V); Range.Lo == Range.Hi)
        if (Polynomial Pinned = P.substitute(V, Range.Lo); Pinned.isValid())
          P = Pinned;
  return P;
}

Polynomial LinearEmitter::globalId(unsigned Dim) {
  return withPinnedValues(
      Polynomial::variable(Analysis.idAtom({Builtin::BlockId, Dim})) *
          Polynomial::variable(
              Analysis.program().size({Builtin::BlockSize, Dim})) +
      Polynomial::variable(Analysis.idAtom({Builtin::ThreadId, Dim})));
}

Value *LinearEmitter::available(IRBuilderBase &B, const Polynomial &P) {
  if (auto Found = Emitted.find(P); Found != Emitted.end())
    for (Value *V : Found->second)
      if (Analysis.dominators().dominates(V, &*B.GetInsertPoint()))
        return V;
  return nullptr;
}

Value *LinearEmitter::atomValue(IRBuilderBase &B, Variable V) {
  const Atom &A = Analysis.atom(V);
  if (A.What == Atom::Id)
    return Launch.read(A.Which);
  if (A.What == Atom::Opaque)
    return A.V->getType()->getIntegerBitWidth() < 32
               ? B.CreateIntCast(A.V, B.getInt32Ty(), A.Signed)
               : LowBits(A.V);
  assert(A.What == Atom::Quotient && "the form was not expanded");
  if (Value *Known = available(B, Polynomial::variable(V)))
    return Known;
  Value *Dividend = emit(B, A.Dividend), *Divisor = Launch.emit(A.Divisor, 32);
  Value *Quotient = Analysis.isBelowTwice(A.Dividend, A.Divisor)
                        ? B.CreateZExt(B.CreateICmpUGE(Dividend, Divisor),
                                       B.getInt32Ty(), "wraps")
                        : smallQuotient(B, Dividend, Divisor);
  Emitted[Polynomial::variable(V)].push_back(Quotient);
  return Quotient;
}

/// If no part of a small sum is negative, every partial sum is small.
bool LinearEmitter::cannotWrap(const Polynomial &P, BasicBlock *Block) {
  Guard &G = Analysis.guard();
  size_t Mark = G.mark();
  // Four products of 31-bit numbers stay below 2^64, where forms wrap.
  return P.atoms().size() <= 3 && G.implies(P.launchPart(), Unsigned31) &&
         Analysis.attempt([&] {
           return all_of(P.atoms(), [&](Variable V) {
             return G.implies(P.cofactor(V), Unsigned31) &&
                    Analysis.isWithin(Polynomial::variable(V), 64, Unsigned31,
                                      Block) &&
                    G.mark() == Mark;
           });
         });
}

Value *LinearEmitter::emit(IRBuilderBase &B, const Polynomial &Form,
                           bool Small) {
  Polynomial Exact = withPinnedValues(Form), P = Exact.wrapped(32);
  Polynomial Fixed = P.launchPart(), Varying = P - Fixed;
  if (Varying.isZero())
    return Launch.emit(Fixed, 32);
  if (Value *Known = available(B, P))
    return Known;
  bool Flags = Small && P == Exact && cannotWrap(P, B.GetInsertBlock());

  // Pairs of a value and its coefficient.
  SmallVector<std::pair<Value *, Polynomial>> Terms;
  Polynomial Rest = Varying;
  auto TakeMultipleOf = [&](const Polynomial &Sum,
                            function_ref<Value *()> Get) {
    auto *Lead = find_if(Sum.terms(), [](const Polynomial::Term &T) {
      return T.Coefficient == 1 && T.Factors.size() == 1;
    });
    if (Lead == Sum.terms().end() || !all_of(Sum.atoms(), [&](Variable V) {
          return is_contained(Rest.atoms(), V);
        }))
      return;
    Polynomial Multiple = Rest.cofactor(Lead->Factors[0]);
    Polynomial Without = (Rest - Multiple * Sum).wrapped(32);
    if (!Without.isValid() || Without.atoms().size() + 1 >= Rest.atoms().size())
      return;
    if (Value *V = Get()) {
      Terms.emplace_back(V, Multiple);
      // What is left of a sum with negative terms may be negative.
      Flags &= none_of(Sum.atoms(),
                       [&](Variable V) {
                         return is_contained(Without.atoms(), V);
                       }) &&
               all_of(Sum.terms(), [](auto &T) { return T.Coefficient > 0; }) &&
               Multiple * Sum == Rest - Without;
      Rest = Without;
    }
  };
  if (Value *Known = available(B, Varying)) {
    Terms.emplace_back(Known, 1);
    Rest = 0;
  }
  // An earlier sum first in the order of emission: later ones may build on it.
  for (const Polynomial &Sum : SmallVector<Polynomial>(Sums))
    TakeMultipleOf(Sum, [&] { return available(B, Sum); });
  for (unsigned Dim = 0; Dim < 3; ++Dim) {
    Polynomial Global = globalId(Dim);
    if (Global != Varying)
      TakeMultipleOf(Global, [&] { return emit(B, Global); });
  }
  for (Variable V : Rest.atoms())
    Terms.emplace_back(atomValue(B, V), Rest.cofactor(V));

  // Outer loops' terms come first, so that their sum can be hoisted; among
  // equals, one that needs no multiply starts the chain of multiply-adds.
  auto Rank = [&](const std::pair<Value *, Polynomial> &Term) {
    auto *I = dyn_cast<Instruction>(Term.first);
    return std::pair(I ? Analysis.loops().getLoopDepth(I->getParent()) : 0,
                     Term.second != 1);
  };
  stable_sort(Terms, [&](auto &X, auto &Y) { return Rank(X) < Rank(Y); });

  // A launch value rides on the first multiply for free. A constant is added
  // last, where it can become an immediate offset.
  bool FixedFirst = !Fixed.asConstant() && Rank(Terms.front()).second;
  Value *Sum = FixedFirst ? Launch.emit(Fixed, 32) : nullptr;
  for (auto &[V, Coefficient] : Terms) {
    Value *Product = V;
    if (Coefficient != 1)
      Product =
          B.CreateMul(V, Launch.emit(Coefficient, 32), "term", Flags, Flags);
    Sum = Sum ? B.CreateAdd(Product, Sum, "index", Flags, Flags) : Product;
  }
  if (!FixedFirst) {
    Emitted[Varying].push_back(Sum);
    if (Varying.atoms().size() > 1 && !is_contained(Sums, Varying))
      Sums.push_back(Varying);
    if (Sums.size() > SumsRemembered)
      Sums.erase(Sums.begin() + SumsRemembered / 2);
    if (!Fixed.isZero())
      Sum = B.CreateAdd(Sum, Launch.emit(Fixed, 32), "index", Flags, Flags);
  }
  Emitted[P].push_back(Sum);
  return Sum;
}

Value *LinearEmitter::emitWide(IRBuilderBase &B, const Polynomial &Form) {
  Polynomial Rest = withPinnedValues(Form);
  Value *Sum = Launch.emit(Rest.launchPart(), 64);
  auto Add = [&](Value *V, const Polynomial &Coefficient) {
    Sum = B.CreateAdd(B.CreateMul(V, Launch.emit(Coefficient, 64), "term"), Sum,
                      "offset");
  };
  auto Extended = [&](Value *V) {
    return B.CreateZExt(V, B.getInt64Ty(), "", /*IsNonNeg=*/true);
  };
  auto IsSmall = [&](const Polynomial &P) {
    return Analysis.isWithin(P, 64, Unsigned31, B.GetInsertBlock());
  };
  for (unsigned Dim = 0; Dim < 3; ++Dim) {
    Polynomial Global = globalId(Dim),
               Multiple =
                   Rest.cofactor(Analysis.idAtom({Builtin::ThreadId, Dim}));
    Polynomial Without = Rest - Multiple * Global;
    if (Without.isValid() &&
        Without.atoms().size() + 2 == Rest.atoms().size() && IsSmall(Global)) {
      Add(Extended(emit(B, Global)), Multiple);
      Rest = Without;
    }
  }
  // An id may have more than 31 bits. It is as cheap whole, so it gets no test.
  auto MayBeLarge = [&](Variable Id) {
    size_t Mark = Analysis.guard().mark();
    return Analysis.program().limits().largest(Analysis.atom(Id).Which) >
               Unsigned31.Hi &&
           !Analysis.attempt([&] {
             return IsSmall(Polynomial::variable(Id)) &&
                    Analysis.guard().mark() == Mark;
           });
  };
  for (Variable V : Rest.atoms()) {
    const Atom &A = Analysis.atom(V);
    if (A.What == Atom::Id && MayBeLarge(V)) {
      Add(Analysis.program().target().readWide(B, A.Which), Rest.cofactor(V));
      continue;
    }
    Add(A.What != Atom::Opaque || IsSmall(Polynomial::variable(V))
            ? Extended(atomValue(B, V))
            : B.CreateIntCast(A.V, B.getInt64Ty(), A.Signed),
        Rest.cofactor(V));
  }
  return Sum;
}
