//===- Expressions.cpp - Index arithmetic in a front end's style ----------===//

#include "Expressions.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;
using namespace gpuidx::fuzz;

Expressions::Expressions(Random &R, Emitter &E)
    : Bits(R.percent(72) ? 64 : 32), Signed(R.percent(72)), R(R), E(E),
      Dividing(R.oneOf({Plain, Plain, Plain, Checked, Floor, ZeroGivesZero})),
      FlagChance(R.oneOf({0, 0, 50, 100, 100})),
      StrayChance(R.oneOf({0, 0, 0, 5, 20})), InBounds(R.percent(50)) {}

Val Expressions::input(Input In) {
  In.Bits = R.percent(2 * StrayChance) ? R.oneOf({32, 32, 64, 16}) : Bits;
  Val Passed = E.input(In);
  return E.resize(Passed, Bits, Signed != R.percent(StrayChance));
}

Val Expressions::listed(std::vector<int64_t> Usual) {
  Input In{Input::Listed};
  In.Usual = std::move(Usual);
  return input(std::move(In));
}

Val Expressions::fromId(const Val &X) {
  return E.resize(X, Bits, R.percent(20));
}

Val Expressions::flagged(StringRef Opcode, const Val &X, const Val &Y) {
  std::string Text = Opcode.str();
  // Unsigned arithmetic mostly wraps, as in C.
  if (R.percent(Signed ? FlagChance : FlagChance / 4))
    Text += Signed != R.percent(StrayChance) ? " nsw" : " nuw";
  return E.binary(Text, X, Y);
}

Val Expressions::less(const Val &X, const Val &Y) {
  return E.compare(Signed != R.percent(StrayChance) ? "slt" : "ult", X, Y);
}

std::pair<Val, Val> Expressions::truncating(const Val &X, const Val &Y,
                                            bool IsSigned) {
  Val Divisor = Y;
  // Triton freezes each operand anew. Frozen poison may be any value, zero too,
  // so an unused division makes such a launch fault, and it is discarded.
  if (R.percent(StrayChance)) {
    E.binary("udiv", X, Y);
    Divisor = E.emit(Y.Type, "freeze " + Y.typed());
  }
  Val Quotient = E.binary(IsSigned ? "sdiv" : "udiv", X, Divisor);
  if (Dividing == Checked || R.percent(25))
    return {Quotient, sub(X, mul(Quotient, Y))};
  return {Quotient, E.binary(IsSigned ? "srem" : "urem", X, Y)};
}

std::pair<Val, Val> Expressions::flooring(const Val &X, const Val &Y) {
  auto [Quotient, Rest] = truncating(X, Y, true);
  Val Zero = constant(X.bits(), 0);
  Val Inexact = E.compare("ne", Rest, Zero), Unlike;
  if (R.percent(50)) {
    Unlike = E.compare("slt", E.binary("xor", Rest, Y), Zero);
  } else {
    Val Negative = E.compare("slt", X, Zero);
    Unlike = E.compare("ne", Negative, E.compare("slt", Y, Zero));
  }
  Val Fix = E.binary("and", Inexact, Unlike);
  Quotient = E.select(Fix, E.binary("add", Quotient, constant(X.bits(), -1)),
                      Quotient);
  return {Quotient, E.select(Fix, E.binary("add", Rest, Y), Rest)};
}

std::pair<Val, Val> Expressions::divRem(const Val &X, const Val &Y) {
  bool IsSigned = Signed != R.percent(StrayChance);
  unsigned Width = X.bits();
  Val Zero = constant(Width, 0);
  if (Dividing == Floor && IsSigned)
    return flooring(X, Y);
  if (Dividing == Checked) {
    Val NotMinusOne = E.compare("ne", Y, constant(Width, -1));
    Val NotMin = E.compare("ne", X, constant(Width, minIntN(Width)));
    Val Fits = E.binary("or", NotMinusOne, NotMin);
    E.trapUnless(E.binary("and", E.compare("ne", Y, Zero), Fits));
  }
  if (Dividing != ZeroGivesZero)
    return truncating(X, Y, IsSigned);

  Array Quotient = E.variable(Zero), Rest = E.variable(Zero);
  E.when(E.compare("ne", Y, Zero), [&] {
    auto Results = IsSigned ? flooring(X, Y) : truncating(X, Y, false);
    E.set(Quotient, Results.first);
    E.set(Rest, Results.second);
  });
  return {E.get(Quotient), E.get(Rest)};
}

Val Expressions::wrapAround(const Val &X, const Val &Extent) {
  Val Negative = E.compare("slt", X, number(0));
  if (R.percent(50))
    return add(X, E.select(Negative, Extent, number(0)));
  return E.select(Negative, add(X, Extent), X);
}

Array Expressions::element(const Array &A, const Val &Index, bool InBytes) {
  bool IsShared = A.Pointer.Type == "ptr addrspace(3)";
  Val Wide = IsShared && Index.bits() == 32 && R.percent(50)
                 ? Index
                 : E.resize(Index, 64, Signed != R.percent(StrayChance));
  return E.at(A, Wide, InBounds ? "inbounds " : "", InBytes);
}

Val Expressions::operand(const std::vector<Val> &Pool, unsigned Width) {
  if (R.percent(22))
    return constant(Width, R.percent(70) ? R.between(-3, 40) : R.edge());
  Val Chosen = R.elementOf(Pool);
  return E.resize(Chosen, Width, Signed != R.percent(25));
}

Val Expressions::condition(const std::vector<Val> &Pool) {
  Val X = R.elementOf(Pool);
  Val Y = operand(Pool, X.bits());
  return E.compare(R.oneOf({"slt", "slt", "sle", "sgt", "sge", "ult", "ult",
                            "ule", "ugt", "eq", "ne"}),
                   X, Y);
}

Val Expressions::randomDivision(const std::vector<Val> &Pool, const Val &X) {
  unsigned Width = X.bits();
  Val Divisor;
  if (R.percent(35)) {
    int64_t Value = R.percent(70)
                        ? R.oneOf({3, 7, 10, 12, 641, 1000, 16383, -7, 1 << 20})
                        : R.edge();
    Divisor = constant(Width, SignExtend64(Value, Width) ? Value : 1);
  } else if (R.percent(65)) {
    Divisor = E.resize(input({Input::Small}), Width, Signed);
  } else {
    Divisor = E.binary("or", operand(Pool, Width), constant(Width, 1));
  }
  auto [Quotient, Rest] = R.percent(70) ? divRem(X, Divisor)
                                        : truncating(X, Divisor, R.percent(50));
  if (R.percent(20))
    return add(mul(Quotient, operand(Pool, Width)), Rest);
  return R.percent(55) ? Quotient : Rest;
}

Val Expressions::randomOperation(const std::vector<Val> &Pool) {
  Val X = R.percent(60) ? Pool.back() : R.elementOf(Pool);
  unsigned Width = X.bits();
  switch (R.between(0, 13)) {
  case 0:
  case 1:
  case 2:
  case 3: {
    Val Y = operand(Pool, Width);
    return flagged(R.oneOf({"add", "add", "sub", "mul", "mul"}), X, Y);
  }
  case 4:
  case 5:
  case 6:
    return randomDivision(Pool, X);
  case 7: {
    Val Y = operand(Pool, Width);
    return E.binary(R.oneOf({"and", "and", "or", "xor"}), X, Y);
  }
  case 8: {
    Val Amount =
        constant(Width, R.oneOf({1, 2, 3, 5, 7, 15, 31, 32, 33}) % Width);
    if (R.percent(20))
      Amount =
          E.binary("and", operand(Pool, Width), constant(Width, Width - 1));
    return E.binary(R.oneOf({"shl", "lshr", "ashr"}), X, Amount);
  }
  case 9: {
    Val Y = operand(Pool, Width);
    std::string Name = R.oneOf({"smin", "smax", "umin", "umax", "abs"});
    return E.call(X.Type, "llvm." + Name + "." + X.Type,
                  {X, Name == "abs" ? Val{"i1", "false"} : Y});
  }
  case 10: {
    Val Test = condition(Pool);
    return E.select(Test, X, operand(Pool, Width));
  }
  case 11: {
    Val Other = E.resize(X, R.oneOf({8, 16, 32, 32, 32, 64, 64}), Signed);
    return R.percent(50) ? Other : E.resize(Other, Width, R.percent(50));
  }
  case 12: {
    Val Test = condition(Pool);
    return add(X, E.resize(Test, Width, R.percent(50)));
  }
  default:
    return add(X, E.resize(input({Input::Free}), Width, Signed));
  }
}

Val Expressions::scramble(std::vector<Val> &Pool, unsigned Steps) {
  while (Steps--)
    Pool.push_back(randomOperation(Pool));
  return Pool.back();
}
