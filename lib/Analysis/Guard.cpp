//===- Guard.cpp - Adding conditions to a guard ---------------------------===//
//
// Every requirement becomes "P >= 0". The host tests that as it stands. The
// device cannot afford to, so there it is strengthened:
//
//   max(a, b) <= c        to   a <= c and b <= c
//   min(a, b) <= c        to   a <= c, or else b <= c
//   floor(a / d) * d      is   at most a
//   a * b + c < 2^63      to   a, b and c are in [0, 2^32) or [0, 2^31)
//
// Tests of the last shape cost about one instruction each, since all their high
// bits can be OR-ed together.
//
//===----------------------------------------------------------------------===//

#include "gpuidx/Analysis/Guard.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace gpuidx;

static constexpr unsigned MostOperatorsSplit = 8;
/// The largest sum that the device evaluates for a guard.
static constexpr unsigned MostDeviceTerms = 3;

bool Guard::restrict(NodeId Id, Interval Range) {
  const plan::Node &N = (*Program)[Id];
  // A small zero extension says the same of what it extends.
  if (N.Op == Opcode::LowBits && Range.Hi < powerOfTwo(N.Immediate - 1))
    return restrict(N.A, Range.intersect(Interval::atLeast(0)));
  Interval Now = range(Id);
  if (Range.contains(Now))
    return true;
  // A test passes only if exact arithmetic did not overflow.
  Range = Range.intersect({Int(INT64_MIN) + 1, INT64_MAX});
  if (Now.intersect(Range).isEmpty())
    return false;
  std::optional<Interval> Before;
  if (isConditionOn(Id))
    Before = Assumed[Id];
  Log.push_back({{Id, Range, Purpose}, Before, ++ChangesEverMade});
  Assumed[Id] = Range.intersect(Before.value_or(Interval()));
  Ranges.clear();
  return true;
}

void Guard::rollBack(size_t Mark) {
  for (; Log.size() > Mark; Log.pop_back()) {
    if (Log.back().Before)
      Assumed[Log.back().Added.Value] = *Log.back().Before;
    else
      Assumed.erase(Log.back().Added.Value);
    Ranges.clear();
  }
}

bool Guard::isLikely(const Polynomial &NonNegative) {
  // Not as a node: a bound near 2^63 overflows it, and only a launch with an
  // empty array meets a limit on a multiple of such a bound.
  // A product of large arguments may pass a type's limit, in no real launch.
  size_t Launches = NonNegative.constantTerm() > UINT16_MAX
                        ? LaunchProgram::EvenSamples
                        : LaunchProgram::Samples().size();
  auto Holds = [&](size_t Launch, ArrayRef<NodeId> Negated) {
    Interval Sum{0, 0};
    for (const Polynomial::Term &T : NonNegative.terms()) {
      Interval Product{T.Coefficient, T.Coefficient};
      for (Variable V : T.Factors) {
        int64_t Sample = Program->samples(V)[Launch];
        Int Value = is_contained(Negated, V) ? ~Sample : Sample;
        Product = Product * (Sample == plan::Overflow ? range(V)
                                                      : Interval{Value, Value});
      }
      Sum = Sum + Product;
    }
    return Sum.Lo >= 0;
  };
  return all_of(seq(Launches), [&](size_t Launch) {
    return Holds(Launch, {}) && (AnySign.empty() || Holds(Launch, AnySign));
  });
}

/// Rewrites P >= 0 as a range of the sum of P's other terms, made positive.
static std::pair<Polynomial, Interval> isolate(const Polynomial &P) {
  Int Constant = P.constantTerm();
  Polynomial Rest = P - Constant;
  Int Scale = Rest.terms().back().Coefficient;
  if (Rest.terms().size() > 1)
    Scale = Scale < 0 ? -1 : 1;
  Rest = *Rest.dividedBy({{}, Scale});
  if (Scale < 0)
    return {Rest, Interval::atMost(floorDivide(Constant, -Scale))};
  return {Rest, Interval::atLeast(-floorDivide(Constant, Scale))};
}

bool Guard::testDirectly(const Polynomial &P) {
  auto [Sum, Needed] = isolate(P);
  std::optional<NodeId> Id = Program->exact(Sum);
  return Id &&
         (onHost() ? restrict(*Id, Needed) : restrictCheaply(*Id, Needed));
}

bool Guard::restrictCheaply(NodeId Id, Interval Needed) {
  Interval Now = range(Id);
  // The device evaluates exact nodes with wrapping instructions.
  if (!Interval::ofType(64, true).contains(Now))
    return false;
  // A difference of two arguments is as likely to be negative as not.
  bool MayBeNegative =
      Needed.Lo < 0 &&
      any_of(Program->samples(Id), [](int64_t Sample) { return Sample < 0; });
  Interval Range = Needed.intersect(MayBeNegative ? Signed32 : Unsigned32);
  if (Range.Hi >= Unsigned31.Hi && Range.Hi < Unsigned32.Hi)
    Range.Hi = Unsigned31.Hi;
  return !Range.isEmpty() &&restrict(Id, Range);
}

bool Guard::testCheaply(const Polynomial &P) {
  if (P.degree() == 1 && P.variables().size() == 1)
    return testDirectly(P);
  // A block's size is small, so as a term of its own it is not worth reading.
  for (const Polynomial::Term &T : P.terms())
    if (T.Factors.size() == 1 && (*Program)[T.Factors[0]].Op == Opcode::Block &&
        T.Coefficient < 0 &&
        -T.Coefficient * range(T.Factors[0]).Hi <= P.constantTerm() / 1024)
      return ensureNonNegative(P - Polynomial(T) +
                                   T.Coefficient * range(T.Factors[0]).Hi,
                               Assume::Anything, 0);
  auto Tighten = [&](NodeId Id, Interval To) {
    To.Lo = -To.Hi - 1;
    if (!To.contains(range(Id)) || (range(Id).Lo < 0 && To.Hi == Unsigned31.Hi))
      restrictCheaply(Id, To);
  };
  for (Interval Each : {Unsigned32, Unsigned31}) {
    for (Variable V : P.variables())
      Tighten(V, Each);
    if (range(P).Lo >= 0)
      return true;
  }
  // Keep each partial product small, so that the next cannot overflow.
  for (const Polynomial::Term &T : P.terms())
    for (size_t Count = 2; Count <= T.Factors.size(); ++Count) {
      // The number of threads is worth a test of its own: others need it too.
      if (Count == T.Factors.size() &&
          (P.variables().size() == Count ||
           !all_of(T.Factors, [&](Variable V) { return Program->sizeOf(V); })))
        break;
      Polynomial::Term Prefix{{T.Factors.begin(), T.Factors.begin() + Count},
                              1};
      Tighten(*Program->exact(Polynomial(Prefix)), Unsigned31);
    }
  if (range(P).Lo >= 0)
    return true;
  return (P - P.constantTerm()).terms().size() <= MostDeviceTerms &&
         testDirectly(P);
}

bool Guard::splitOperator(const Polynomial &P, Variable V, Assume How,
                          unsigned Depth) {
  auto [First, Second] = Operators.at(V);
  auto HoldsFor = [&](const Polynomial &Value) {
    size_t Mark = mark();
    if (ensureNonNegative(P.substitute(V, Value), How, Depth))
      return true;
    rollBack(Mark);
    return false;
  };
  Opcode Op = (*Program)[V].Op;
  Polynomial Factor = P.cofactor(V);
  bool Rises = range(Factor).Lo >= 0, Falls = range(Factor).Hi <= 0;
  if (Op == Opcode::ExactDiv) {
    if (Falls && Second.terms().size() == 1 && range(Second).Lo >= 1)
      if (std::optional<Polynomial> Rest = Factor.dividedBy(Second.terms()[0]))
        return ensureNonNegative(
            P - Factor * Polynomial::variable(V) + *Rest * First, How, Depth);
    // The quotient is between 0 and its dividend.
    return HoldsFor(First) && HoldsFor(0);
  }
  if ((Op == Opcode::ExactMax && Rises) || (Op == Opcode::ExactMin && Falls))
    return ensureNonNegative(P.substitute(V, First), Assume::Nothing, Depth) ||
           HoldsFor(Second) || HoldsFor(First);
  return HoldsFor(First) && HoldsFor(Second);
}

bool Guard::ensureNonNegative(const Polynomial &P, Assume How, unsigned Depth) {
  Interval Now = range(P);
  if (!P.isValid() || Now.Lo >= 0 || Now.Hi < 0)
    return P.isValid() && Now.Lo >= 0;
  if (How == Assume::IfLikely && !isLikely(P))
    return false;
  if (onHost())
    return How != Assume::Nothing && testDirectly(P);
  // The newest operator first, since its operands may hold older ones.
  SmallVector<Variable> Variables = P.variables();
  for (Variable V : reverse(Variables))
    if (Operators.count(V))
      return Depth < MostOperatorsSplit && splitOperator(P, V, How, Depth + 1);
  return How != Assume::Nothing && testCheaply(P);
}

bool Guard::require(const Polynomial &P, Interval Range, Assume How) {
  size_t Mark = mark();
  if (P.isValid() &&
      (Range.Hi == Interval::Infinity ||
       ensureNonNegative(Range.Hi - P, How, 0)) &&
      (Range.Lo == -Interval::Infinity ||
       ensureNonNegative(P - Range.Lo, How, 0)))
    return true;
  rollBack(Mark);
  return false;
}

SmallVector<Guard::Condition> Guard::conditions() const {
  SmallVector<Condition> All;
  for (const Change &C : Log)
    if (!C.Before)
      All.push_back(
          {C.Added.Value, Assumed.lookup(C.Added.Value), C.Added.Purpose});
  return All;
}

std::string Guard::describe() const {
  SmallVector<std::string> Parts;
  for (const Condition &C : conditions()) {
    std::string Text = Program->describe(C.Value);
    auto Lo = int64_t(C.Range.Lo), Hi = int64_t(C.Range.Hi);
    if (Lo == Hi) {
      Parts.push_back(Text + " == " + itostr(Lo));
      continue;
    }
    if (Lo > INT64_MIN + 1)
      Text.insert(0, itostr(Lo) + " <= ");
    if (Hi > UINT16_MAX && Hi < INT64_MAX && isMask_64(Hi))
      Text += " < 2^" + utostr(Log2_64(Hi) + 1);
    else if (Hi < INT64_MAX)
      Text += " <= " + itostr(Hi);
    Parts.push_back(Text);
  }
  return join(Parts, ", ");
}
