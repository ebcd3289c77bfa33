//===- Dense.cpp - Offsets that are linear in a launch --------------------===//
//
// An expanded offset is i * c_0 + sum of c_k * (i / D_k). Where the strides
// match the extents every c_k is zero, and the divisions are dead. An axis of
// extent 1 makes D_k = D_(k-1), so those coefficients are added up first; and a
// quotient that is always zero may have any coefficient.
//
//===----------------------------------------------------------------------===//

#include "gpuidx/Rewrite/Layouts.h"

using namespace llvm;
using namespace gpuidx;

SmallVector<Variable> gpuidx::quotientsOf(IndexAnalysis &Analysis,
                                          const Polynomial &P) {
  SmallVector<Variable> Quotients = P.atoms();
  erase_if(Quotients,
           [&](Variable V) { return Analysis.atom(V).What != Atom::Quotient; });
  return Quotients;
}

/// The distance in bytes between the elements of neighbouring threads.
static Polynomial threadStride(IndexAnalysis &Analysis, const Polynomial &P) {
  return P.cofactor(Analysis.idAtom({Builtin::ThreadId, 0})) +
         P.cofactor(Analysis.idAtom({Builtin::GlobalId, 0}));
}

bool gpuidx::mayBeDense(IndexAnalysis &Analysis, const Polynomial &Offset) {
  return !quotientsOf(Analysis, Offset).empty() ||
         !threadStride(Analysis, Offset).asConstant();
}

namespace {
/// The quotients of one dividend in an offset, as the host sees them.
struct Axes {
  struct Axis {
    Variable Quotient;
    /// Coefficient is 0 where the next lower axis stands for this one.
    NodeId Divisor, Coefficient;
  };
  SmallVector<Axis> Outward;
  /// What is carried past the first axis, and multiplies the dividend itself.
  NodeId Carried;
  /// Whether a coefficient is a constant other than zero.
  bool Gathers = false;
};
} // namespace

static Axes axesOf(IndexAnalysis &Analysis, const Polynomial &Offset,
                   const Polynomial &Dividend, Place At) {
  Guard &G = Analysis.guard();
  LaunchProgram &Program = G.program();
  SmallVector<Variable> All = quotientsOf(Analysis, Offset);
  erase_if(All,
           [&](Variable V) { return Analysis.atom(V).Dividend != Dividend; });
  stable_sort(All, [&](Variable A, Variable B) {
    return Analysis.atom(A).Divisor.degree() <
           Analysis.atom(B).Divisor.degree();
  });
  std::optional<NodeId> Largest;
  Analysis.attempt([&] {
    std::optional<Bounds> B = Analysis.bounds(Dividend, 64, At);
    return B &&
           G.require(B->Lo, Interval::atLeast(INT32_MIN), Assume::IfLikely) &&
           G.require(B->Hi, Interval::atMost(Unsigned32.Hi),
                     Assume::IfLikely) &&
           (Largest = Program.exact(B->Hi));
  });

  NodeId Zero = Program.constant(0);
  Axes Result{{}, Zero};
  auto Node = [&](const Polynomial &P) { return Program.wrapping(P, 64); };
  for (size_t K = All.size(); K-- > 0;) {
    NodeId Divisor = Node(Analysis.atom(All[K]).Divisor);
    NodeId Below = Node(K ? Analysis.atom(All[K - 1]).Divisor : 1);
    NodeId Coefficient = Program.binary(
        Opcode::Add, Node(Offset.cofactor(All[K])), Result.Carried);
    NodeId Repeats = Program.binary(Opcode::Equal, Divisor, Below);
    Result.Carried = Program.select(Repeats, Coefficient, Zero);
    NodeId Left = Program.select(Repeats, Zero, Coefficient);
    if (Largest)
      Left = Program.select(
          Program.binary(Opcode::UnsignedLess, *Largest, Divisor), Zero, Left);
    Result.Gathers |= Program.constantValue(Coefficient).value_or(0) != 0;
    Result.Outward.insert(Result.Outward.begin(), {All[K], Divisor, Left});
  }
  return Result;
}

Refusal gpuidx::mergeAxes(IndexAnalysis &Analysis, Polynomial &Offset,
                          Place At) {
  SmallVector<Variable> Quotients = quotientsOf(Analysis, Offset);
  if (Quotients.size() < 2)
    return std::nullopt;
  Polynomial Dividend = Analysis.atom(Quotients.front()).Dividend;
  Axes All = axesOf(Analysis, Offset, Dividend, At);
  if (All.Gathers || All.Outward.size() < Quotients.size())
    return remark::variants::NeverDense;
  LaunchProgram &P = Analysis.program();
  NodeId Zero = P.constant(0), Divisor = All.Outward.front().Divisor,
         Coefficient = Zero, Gaps = Zero;
  for (const Axes::Axis &One : All.Outward) {
    NodeId Joins = P.binary(Opcode::Equal, One.Coefficient, Zero);
    Divisor = P.select(Joins, Divisor, One.Divisor);
    Coefficient = P.binary(Opcode::Or, Coefficient, One.Coefficient);
    Gaps = P.binary(Opcode::Add, Gaps, P.select(Joins, Zero, P.constant(1)));
    Offset = Offset.substitute(One.Quotient, 0);
  }
  // A quotient may have been of no concern where its divisor is out of range.
  if (!Analysis.guard().require(Polynomial::variable(Gaps), {0, 1},
                                Assume::Anything) ||
      !Analysis.guard().require(Polynomial::variable(Divisor),
                                {1, Unsigned31.Hi}, Assume::Anything))
    return remark::variants::NeverDense;
  Offset = Offset + Polynomial::variable(All.Carried) * Dividend +
           Polynomial::variable(Coefficient) *
               Polynomial::variable(Analysis.quotientAtom(
                   Dividend, Polynomial::variable(Divisor)));
  return Offset.isValid() ? Refusal() : remark::variants::TooManyAxes;
}

/// Removes the quotients of one dividend from Offset.
static bool removeQuotients(IndexAnalysis &Analysis, Polynomial &Offset,
                            const Polynomial &Dividend, uint64_t ElementBytes,
                            Place At) {
  Guard &G = Analysis.guard();
  LaunchProgram &Program = G.program();
  auto [Outward, Carried, Gathers] = axesOf(Analysis, Offset, Dividend, At);
  for (const Axes::Axis &One : reverse(Outward)) {
    if (Gathers || !G.require(Polynomial::variable(One.Coefficient), {0, 0},
                              Assume::Anything))
      return false;
    Offset = Offset.substitute(One.Quotient, 0);
  }

  auto *Lead = find_if(Dividend.terms(), [](const Polynomial::Term &T) {
    return T.Coefficient == 1 && T.Factors.size() == 1 && isAtom(T.Factors[0]);
  });
  if (Lead == Dividend.terms().end() || !ElementBytes ||
      (Offset - Offset.cofactor(Lead->Factors[0]) * Dividend).hasAtoms())
    return G.require(Polynomial::variable(Carried), {0, 0}, Assume::Anything);
  Polynomial Stride = Offset.cofactor(Lead->Factors[0]);
  Int Wanted = Stride.isZero() ? ElementBytes
                               : Stride.asConstant().value_or(ElementBytes);
  Offset = Offset + (Wanted - Stride) * Dividend;
  NodeId Actual =
      Program.binary(Opcode::Add, Program.wrapping(Stride, 64), Carried);
  return G.require(Polynomial::variable(Actual), {Wanted, Wanted},
                   Assume::Anything);
}

/// The first value of a loop's counter; null if Phi is none.
static Value *startOf(PHINode &Phi, LoopInfo &LI) {
  BasicBlock *Block = Phi.getParent();
  BasicBlock *Before = LI.isLoopHeader(Block)
                           ? LI.getLoopFor(Block)->getLoopPredecessor()
                           : nullptr;
  return Before ? Phi.getIncomingValueForBlock(Before) : nullptr;
}

bool gpuidx::followsThreads(IndexAnalysis &Analysis, const Polynomial &Form) {
  SmallVector<Polynomial> Pending{Form};
  SmallDenseSet<Variable> Seen;
  while (!Pending.empty()) {
    Polynomial P = Pending.pop_back_val();
    if (!threadStride(Analysis, P).isZero())
      return true;
    for (Variable V : P.atoms()) {
      if (!Seen.insert(V).second)
        continue;
      auto *Phi = dyn_cast_or_null<PHINode>(Analysis.atom(V).V);
      Value *Start = Phi ? startOf(*Phi, Analysis.loops()) : nullptr;
      Pending.push_back(Start ? Analysis.form(Start)
                              : Analysis.atom(V).Dividend);
    }
  }
  return false;
}

Refusal gpuidx::makeDense(IndexAnalysis &Analysis, Polynomial &Offset,
                          uint64_t ElementBytes, bool AlongThreads, Place At) {
  auto Unwanted = [&](const Polynomial &P) {
    SmallVector<Variable> Quotients = quotientsOf(Analysis, P);
    erase_if(Quotients, [&](Variable V) {
      return AlongThreads && !followsThreads(Analysis, Polynomial::variable(V));
    });
    return Quotients;
  };
  for (SmallVector<Variable> Left; !(Left = Unwanted(Offset)).empty();) {
    const Polynomial &Dividend = Analysis.atom(Left.back()).Dividend;
    // A quotient of a quotient is left only if the product of the divisors is
    // more than a polynomial holds.
    if (!Unwanted(Dividend).empty())
      return Dividend.asVariable() ? remark::variants::TooManyAxes
                                   : remark::variants::UnknownIndex;
    if (!removeQuotients(Analysis, Offset, Dividend, ElementBytes, At))
      return remark::variants::NeverDense;
    if (!Offset.isValid())
      return remark::variants::TooManyAxes;
  }

  Polynomial Stride = threadStride(Analysis, Offset);
  // A choice between an index and a default leaves a constant term.
  Int Fixed = Stride.constantTerm();
  Stride = Stride - Fixed;
  if (!ElementBytes || Stride.terms().size() != 1 || Stride.degree() != 1)
    return std::nullopt;
  Int Unit = Stride.terms()[0].Coefficient, Wanted = Int(ElementBytes) - Fixed;
  if (Wanted % Unit)
    return std::nullopt;
  Int Elements = Wanted / Unit;
  Variable Factor = Stride.variables()[0];
  if (!Analysis.guard().require(Polynomial::variable(Factor),
                                {Elements, Elements}, Assume::Anything))
    return remark::variants::NeverDense;
  if (Polynomial Pinned = Offset.substitute(Factor, Elements); Pinned.isValid())
    Offset = Pinned;
  return std::nullopt;
}
