//===- GuardRanges.cpp - What follows from a guard ------------------------===//

#include "gpuidx/Analysis/Guard.h"
#include "llvm/IR/ConstantRange.h"

using namespace llvm;
using namespace gpuidx;

Guard::Guard(LaunchProgram &Program) : Program(&Program) {
  for (unsigned Dim = 0; Dim < 3; ++Dim) {
    Polynomial Threads =
        Polynomial::variable(Program.size({Builtin::GridSize, Dim})) *
        Polynomial::variable(Program.size({Builtin::BlockSize, Dim}));
    know(*Program.exact(Threads),
         {0, Program.limits().largest({Builtin::GlobalSize, Dim})});
  }
}

void Guard::know(NodeId Id, Interval Range) {
  Given[Id] = Given.lookup(Id).intersect(Range);
  Ranges.clear();
}

Interval Guard::recorded(NodeId Id) const {
  return Given.lookup(Id).intersect(Assumed.lookup(Id));
}

static ConstantRange toConstantRange(Interval R, unsigned Bits) {
  if (R.isEmpty() || !Interval::ofType(Bits, true).contains(R))
    return ConstantRange::getFull(Bits);
  return ConstantRange::getNonEmpty(APInt(Bits, int64_t(R.Lo), true),
                                    APInt(Bits, int64_t(R.Hi), true) + 1);
}

static Interval truth(bool Always, bool Never) {
  return {Never ? 0 : -1, Always ? -1 : 0};
}

static Interval quotientRange(Interval A, Interval B) {
  Int Least = std::max<Int>(B.Lo, 1), Most = std::max<Int>(B.Hi, 1);
  return {
      A.Lo == -Interval::Infinity ? A.Lo
                                  : floorDivide(A.Lo, A.Lo < 0 ? Least : Most),
      A.Hi == Interval::Infinity ? A.Hi
                                 : floorDivide(A.Hi, A.Hi < 0 ? Most : Least)};
}

Interval Guard::computeRange(NodeId Id) {
  const plan::Node &N = (*Program)[Id];
  Interval Type = Interval::ofType(N.Bits, true);
  if (std::optional<Builtin> Size = Program->sizeOf(Id)) {
    bool MayBeZero = Size->What == Builtin::GridSize && !onHost() &&
                     Program->target().countsOnlyWholeBlocks();
    return {!MayBeZero, Program->limits().largest(*Size)};
  }
  SmallVector<Interval, 3> In;
  for (NodeId Operand : Program->operands(Id))
    In.push_back(range(Operand));
  if (auto Found = Operators.find(Id); Found != Operators.end()) {
    In.end()[-2] = In.end()[-2].intersect(range(Found->second.first));
    In.back() = In.back().intersect(range(Found->second.second));
  }

  using Set = ConstantRange;
  auto Operand = [&](unsigned I) { return toConstantRange(In[I], N.Bits); };
  auto AsInLLVM = [&](Set (Set::*Operation)(const Set &) const,
                      bool MayBeUndefined = false) {
    Set R = (Operand(0).*Operation)(Operand(1));
    // LLVM leaves out what is undefined in IR; a plan gives 0 there.
    if (MayBeUndefined)
      R = R.unionWith(APInt::getZero(N.Bits));
    return R.isEmptySet() ? Type
                          : Interval{R.getSignedMin().getSExtValue(),
                                     R.getSignedMax().getSExtValue()};
  };

  switch (N.Op) {
  case Opcode::Grid:
  case Opcode::Block:
    break;
  case Opcode::Constant:
    return {N.Immediate, N.Immediate};
  case Opcode::Argument:
  case Opcode::MagicMultiplier:
  case Opcode::WideMultiplier:
  case Opcode::FloatAdd:
  case Opcode::FloatMul:
  case Opcode::FloatDiv:
  case Opcode::FloatSqrt:
  case Opcode::FloatOf:
  case Opcode::FloatResize:
    return Type;
  case Opcode::Resident:
    return {1, Int(plan::MaxCardField) * plan::MaxCardField};
  case Opcode::MagicShift:
    return {0, 31};
  case Opcode::PopCount:
  case Opcode::LeadingZeros:
    return Type.contains({0, N.Bits}) ? Interval{0, N.Bits} : Type;
  case Opcode::Convert:
    return Type.contains(In[0]) ? In[0] : Type;
  case Opcode::LowBits: {
    Interval Low = Interval::ofType(N.Immediate, false);
    return Low.contains(In[0]) ? In[0] : Low;
  }
  case Opcode::Equal:
    return truth(In[0].Lo == In[1].Hi && In[0].Hi == In[1].Lo,
                 In[0].intersect(In[1]).isEmpty());
  case Opcode::UnsignedLess:
    if (In[0].Lo < 0 || In[1].Lo < 0 || !fitsInt64(In[0].Hi) ||
        !fitsInt64(In[1].Hi))
      return Type;
    [[fallthrough]];
  case Opcode::SignedLess:
    return truth(In[0].Hi < In[1].Lo, In[0].Lo >= In[1].Hi);
  case Opcode::Select:
    if (In[0].Lo == In[0].Hi)
      return In[0].Lo ? In[1] : In[2];
    return In[1].unite(In[2]);
  case Opcode::ExactAdd:
    return In[0] + In[1];
  case Opcode::ExactMul:
    return In[0] * In[1];
  case Opcode::ExactMin:
    return {std::min(In[0].Lo, In[1].Lo), std::min(In[0].Hi, In[1].Hi)};
  case Opcode::ExactMax:
    return {std::max(In[0].Lo, In[1].Lo), std::max(In[0].Hi, In[1].Hi)};
  case Opcode::ExactDiv:
    return quotientRange(In[0], In[1]);
  case Opcode::Add:
    return AsInLLVM(&Set::add);
  case Opcode::Sub:
    return AsInLLVM(&Set::sub);
  case Opcode::Mul:
    return AsInLLVM(&Set::multiply);
  case Opcode::UDiv:
    return AsInLLVM(&Set::udiv, true);
  case Opcode::URem:
    return AsInLLVM(&Set::urem, true);
  case Opcode::SDiv:
    // Division by -1 may wrap.
    if (Operand(1).contains(APInt::getAllOnes(N.Bits)))
      return Type;
    return AsInLLVM(&Set::sdiv, true);
  case Opcode::SRem:
    return AsInLLVM(&Set::srem, true);
  case Opcode::Shl:
    return AsInLLVM(&Set::shl, true);
  case Opcode::LShr:
    return AsInLLVM(&Set::lshr, true);
  case Opcode::AShr:
    return AsInLLVM(&Set::ashr, true);
  case Opcode::And:
    return AsInLLVM(&Set::binaryAnd);
  case Opcode::Or:
    return AsInLLVM(&Set::binaryOr);
  case Opcode::Xor:
    return AsInLLVM(&Set::binaryXor);
  case Opcode::SMin:
    return AsInLLVM(&Set::smin);
  case Opcode::SMax:
    return AsInLLVM(&Set::smax);
  case Opcode::UMin:
    return AsInLLVM(&Set::umin);
  case Opcode::UMax:
    return AsInLLVM(&Set::umax);
  }
  llvm_unreachable("a size has the range of its limits");
}

Interval Guard::range(NodeId Id) {
  if (auto Found = Ranges.find(Id); Found != Ranges.end())
    return Found->second;
  // A polynomial operand may be recorded under this very node.
  Ranges[Id] = recorded(Id);
  Interval Result = computeRange(Id).intersect(recorded(Id));
  return Ranges[Id] = Result;
}

Interval Guard::range(const Polynomial &P) {
  if (!P.isValid())
    return {};
  assert(!P.hasAtoms() && "not a launch value");
  Interval Sum{0, 0};
  for (const Polynomial::Term &T : P.terms()) {
    Interval Product{1, 1};
    if (!T.Factors.empty())
      Product = range(*Program->exact(Polynomial({T.Factors, 1})));
    Sum = Sum + Product * Interval{T.Coefficient, T.Coefficient};
  }
  // A condition on a sum leaves out the constant, and starts with a plus.
  Int Constant = P.constantTerm();
  if (P.terms().size() - (Constant != 0) < 2 || Log.empty())
    return Sum;
  Int Sign = P.terms().back().Coefficient < 0 ? -1 : 1;
  std::optional<NodeId> Id = Program->exact((P - Constant) * Sign);
  if (!Id)
    return Sum;
  return Sum.intersect(recorded(*Id) * Interval{Sign, Sign} +
                       Interval{Constant, Constant});
}

Polynomial Guard::combine(Opcode Op, const Polynomial &P, const Polynomial &Q,
                          NodeId Condition) {
  std::optional<NodeId> A = Program->exact(P), B = Program->exact(Q);
  if (!A || !B)
    return Polynomial::invalid();
  NodeId Id = Op == Opcode::Select ? Program->select(Condition, *A, *B)
                                   : Program->binary(Op, *A, *B);
  if (std::optional<int64_t> Constant = Program->constantValue(Id))
    return *Constant;
  if (Id == *A || Id == *B)
    return Id == *A ? P : Q;
  if ((*Program)[Id].Op == Op)
    Operators.try_emplace(Id, Program->operands(Id).back() == *B
                                  ? Operands(P, Q)
                                  : Operands(Q, P));
  return Polynomial::variable(Id);
}

Polynomial Guard::minimum(const Polynomial &P, const Polynomial &Q) {
  Interval Gap = range(P - Q);
  if (Gap.Hi <= 0 || Gap.Lo >= 0)
    return Gap.Hi <= 0 ? P : Q;
  return combine(Opcode::ExactMin, P, Q);
}

Polynomial Guard::maximum(const Polynomial &P, const Polynomial &Q) {
  Interval Gap = range(P - Q);
  if (Gap.Hi <= 0 || Gap.Lo >= 0)
    return Gap.Lo >= 0 ? P : Q;
  return combine(Opcode::ExactMax, P, Q);
}

Polynomial Guard::quotient(const Polynomial &P, const Polynomial &Divisor) {
  return combine(Opcode::ExactDiv, P, Divisor);
}

Polynomial Guard::choice(NodeId Condition, const Polynomial &P,
                         const Polynomial &Q) {
  return P == Q ? P : combine(Opcode::Select, P, Q, Condition);
}
