//===- Divisions.cpp - Divisions as their authors spell them --------------===//

#include "Generator.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;
using namespace gpuidx;
using namespace gpuidx::fuzz;

/// C's, whatever the kernel's style.
Val Generator::divide(const Val &Dividend, const Val &Divisor, bool Remainder) {
  return E.binary(Twine(X.Signed ? "s" : "u") + (Remainder ? "rem" : "div"),
                  Dividend, Divisor);
}

void Generator::hugeDividend(const Val &Index) {
  Val At = Index;
  if (R.percent(40))
    At = X.add(At, X.listed({0, 1LL << 31, (1LL << 32) - 5, 1LL << 40,
                             (1LL << 62) + 1, INT64_MAX - 900, -300}));
  if (R.percent(50))
    return write(Index, E.get(X.element(E.buffer(elementType()),
                                        stridedOffset(unravel(At), 1))));
  Val Divisor = R.percent(50) ? Extents[0]
                              : X.listed({1, 3, 7, 1 << 20, (1LL << 32) + 1,
                                          (1LL << 45) - 1, INT64_MAX, -3});
  auto [Quotient, Rest] = X.divRem(At, Divisor);
  write(Index,
        E.binary("xor", E.binary("mul", Quotient, X.number(1000003)), Rest));
}

/// From the slowest axis, by products of extents.
void Generator::spelledRemainders(const Val &Index) {
  std::vector<Val> Coordinates(K.Rank);
  Val Rest = R.percent(20) ? X.sub(Index, X.listed({0, 0, 1, 50})) : Index;
  for (unsigned Dim = K.Rank - 1; Dim > 0; --Dim) {
    Val Others = X.number(1);
    for (unsigned Below = 1; Below < Dim; ++Below)
      Others = X.mul(Others, Extents[Below]);
    Val Divisor = X.mul(Extents[0], Others), Zero = X.number(0);
    Val Quotient = Coordinates[Dim] = divide(Rest, Divisor, false);
    int Choice = R.between(0, 99);
    if (Choice < 25)
      Rest = X.sub(Rest, X.mul(Divisor, Quotient));
    else if (Choice < 55)
      Rest = X.sub(Rest, X.mul(X.mul(Quotient, Extents[0]), Others));
    else if (Choice < 75)
      Rest =
          E.binary("add", Rest,
                   E.binary("mul", Quotient, E.binary("sub", Zero, Divisor)));
    else if (Choice < 90)
      Rest = E.binary("sub", Zero,
                      E.binary("sub", X.mul(Quotient, Divisor), Rest));
    else // Not a remainder.
      Rest = X.sub(Rest, X.mul(Quotient, R.oneOf({Others, Extents[1]})));
  }
  Coordinates[0] = Rest;
  if (R.percent(50))
    std::tie(Coordinates[1], Coordinates[0]) =
        X.divRem(Rest, X.input({Input::Small}));
  write(Index, pick(Coordinates.back(), X.add(Coordinates[0], Coordinates[1])));
}

void Generator::negativeDividend(const Val &Index) {
  Val Zero = X.number(0), One = X.number(1), Row = Zero, Own = Index;
  if (R.percent(50))
    std::tie(Row, Own) = X.divRem(Index, Extents[0]);
  Val Shift = X.listed({1, 2, 5, 64, 1000, 0, -3, 1 << 30});
  Val At = R.percent(30)
               ? X.add(Own, X.listed({3, 0, -1, -5, -64, -1000, -(1 << 30)}))
           : R.percent(80) ? X.sub(Own, Shift)
                           : X.sub(Shift, Own);
  Val Divisor = R.percent(50) ? Extents[0] : X.listed({1, 2, 3, 4, 7, 64, -3});
  Val Quotient = E.binary("sdiv", At, Divisor),
      Rest = E.binary("srem", At, Divisor);
  switch (R.between(0, 5)) {
  case 0:
    std::tie(Quotient, Rest) = X.flooring(At, Divisor);
    break;
  case 1:
    Rest = E.binary("srem", X.add(Rest, Divisor), Divisor);
    break;
  case 2:
    Quotient =
        X.sub(Quotient, E.resize(E.compare("slt", Rest, Zero), X.Bits, false));
    Rest = X.wrapAround(Rest, Divisor);
    break;
  case 3:
    Quotient = E.binary("sdiv",
                        E.select(E.compare("slt", At, Zero),
                                 X.add(X.sub(At, Divisor), One), At),
                        Divisor);
    Rest = X.sub(At, X.mul(Quotient, Divisor));
    break;
  case 4:
    Rest = X.add(
        Rest,
        E.binary("and", E.binary("ashr", Rest, X.number(X.Bits - 1)), Divisor));
    break;
  default:
    break;
  }
  write(Index, pick(R.percent(60) ? X.add(Row, Quotient) : Row, Rest));
}

/// A thread takes several neighbours, and splits the index of each.
void Generator::ownRuns(const Val &Index) {
  int Run = R.oneOf({2, 4, 4, 4, 8, 3, 6});
  Val First = X.mul(Index, X.number(Run)), Row = X.number(0), Column = Row;
  if (R.percent(30))
    First = X.add(First, R.percent(50) ? X.number(R.oneOf({1, 2, 4, -4}))
                                       : X.listed({0, 4, 1}));
  Val Width = X.listed({4, 8, 12, 100, 2, 6, 3}),
      Height = X.listed({4, 1, 3, 8});
  int Axes = R.between(0, 2);
  for (int Place = 0; Place < Run; ++Place) {
    Val At = X.add(First, X.number(Place));
    auto [Y, Own] = X.divRem(At, Width);
    if (Axes)
      Y = Axes == 1
              ? X.divRem(Y, Height).second
              : X.divRem(X.divRem(At, X.mul(Width, Height)).second, Height)
                    .first;
    Row = X.add(Row, Y);
    Column = X.add(Column, X.mul(Own, X.number(Place + 1)));
  }
  write(Index, pick(Row, Column));
}

/// Neighbours on a torus.
void Generator::periodic(const Val &Index) {
  std::vector<Val> Own = unravel(Index);
  Array Source = E.buffer(elementType());
  Val Total = E.get(X.element(Source, Index));
  for (int Taps = R.between(1, 3); Taps; --Taps) {
    std::vector<Val> At = Own;
    unsigned Dim = R.percent(30);
    Val By = R.percent(70) ? X.number(R.oneOf({1, 1, 1, 2, 5}))
                           : X.listed({1, 2, 0, 7, 40, -1});
    Val Width = R.percent(90) ? Extents[Dim] : X.input({Input::Small});
    Val Moved = R.percent(50)   ? X.add(Own[Dim], By)
                : R.percent(50) ? X.add(X.sub(Own[Dim], By), Width)
                                : X.sub(X.add(Own[Dim], Width), By);
    At[Dim] = R.percent(70) ? divide(Moved, Width, true)
                            : X.divRem(Moved, Width).second;
    Val Offset = X.add(X.mul(At[1], Extents[0]), At[0]);
    Total = sum(Total, E.get(X.element(Source, Offset)));
  }
  write(Index, Total);
}

/// `t += s; if (t >= d) t -= d`, which is a remainder only while s <= d.
void Generator::steppedRemainder(const Val &Index) {
  const Val &Width = Extents[0];
  auto [Row, Column] = X.divRem(Index, Width);
  Val Step = R.percent(30) ? X.number(R.oneOf({1, 3}))
                           : X.listed({1, 1, 2, 3, 8, 33, 0, -1});
  if (R.percent(30))
    Step = divide(Step, Width, true);
  Array Source = E.buffer(elementType());
  bool Carries = R.percent(40);
  Val Total;
  for (int Steps = R.between(1, 5); Steps; --Steps) {
    Val Next = X.add(Column, Step);
    Val Fits = R.percent(90) ? X.less(Next, Width)
                             : E.compare(R.oneOf({"sle", "ne"}), Next, Width);
    Column = R.percent(50) ? E.select(Fits, Next, X.sub(Next, Width))
                           : X.sub(Next, E.select(Fits, X.number(0), Width));
    if (Carries)
      Row = E.select(Fits, Row, X.add(Row, X.number(1)));
    Val Loaded = E.get(X.element(Source, X.add(X.mul(Row, Width), Column)));
    Total = Total.Name.empty() ? Loaded : sum(Total, Loaded);
  }
  write(Index, Total);
}

/// `pow2 ? x >> popcount(d - 1) : x / d`. The test or the shift may be wrong.
void Generator::ownFastPath(const Val &Index) {
  Val Zero = X.number(0),
      Divisor = R.percent(60) ? Extents[0]
                              : X.listed({1, 2, 3, 4, 6, 8, 64, 100, 1 << 30});
  Val At = R.percent(20) ? X.sub(Index, X.listed({0, 0, 9})) : Index;
  Val Mask = X.sub(Divisor, X.number(1));
  Val Fast = R.percent(50)
                 ? E.compare("eq", E.binary("and", Divisor, Mask), Zero)
             : R.percent(50)
                 ? E.compare("eq", E.binary("and", Divisor, X.number(1)), Zero)
                 : E.compare("ne", X.listed({0, 1}), Zero);
  Val Shift = R.percent(85)
                  ? E.call(Mask.Type, "llvm.ctpop." + Mask.Type, {Mask})
                  : X.listed({0, 1, 3, 30, 31});
  auto Quick = [&](bool Remainder) {
    return Remainder ? E.binary("and", At, Mask)
                     : E.binary(X.Signed ? "ashr" : "lshr", At, Shift);
  };
  if (R.percent(45)) {
    // One branch for both, whose remainder is a difference. It may be wrong.
    Array Row = E.variable(Zero), Column = E.variable(Zero);
    E.either(
        Fast,
        [&] {
          E.set(Row, Quick(false));
          E.set(Column, Quick(true));
        },
        [&] {
          Val Quotient = divide(At, Divisor, false);
          Val Factor = R.percent(88) ? Divisor : Extents[1];
          E.set(Row, Quotient);
          Val Product = X.mul(Quotient, Factor);
          E.set(Column, X.sub(R.percent(88) ? At : Index, Product));
        });
    Val Outer = E.get(Row);
    return write(Index, pick(Outer, E.get(Column)));
  }
  auto Choose = [&](bool Remainder) {
    if (R.percent(50))
      return E.select(Fast, Quick(Remainder), divide(At, Divisor, Remainder));
    Array Result = E.variable(Zero);
    E.either(
        Fast, [&] { E.set(Result, Quick(Remainder)); },
        [&] { E.set(Result, divide(At, Divisor, Remainder)); });
    return E.get(Result);
  };
  Val Row = Choose(false);
  write(Index, pick(Row, R.percent(60) ? Choose(true)
                                       : X.sub(At, X.mul(Row, Divisor))));
}

/// PyTorch's or CUTLASS's. Some launches mix the numbers of two divisors.
void Generator::ownMultiplier(const Val &Index) {
  bool AddsDividend = R.percent(55);
  std::array<Input, 3> Parts;
  Parts.fill({Input::Listed, 32});
  for (uint64_t By : {3, 7, 8, 12, 64, 100, 641, 1, (1 << 30) + 1}) {
    unsigned Log = Log2_64_Ceil(By);
    Parts[0].Usual.push_back(By);
    Parts[1].Usual.push_back(AddsDividend
                                 ? (((1ULL << Log) - By) << 32) / By + 1
                                 : divideCeil(1ULL << (31 + Log), By));
    Parts[2].Usual.push_back(Log - (Log && !AddsDividend));
  }
  Val Divisor = E.input(Parts[0]), Multiplier = E.input(Parts[1]),
      Shift = E.input(Parts[2]), At = E.resize(Index, 32, false);
  Val Product = E.binary("mul", E.resize(At, 64, false),
                         E.resize(Multiplier, 64, R.percent(10)));
  Val High = E.resize(E.binary("lshr", Product, constant(64, 32)), 32, false);
  Val Row = E.binary(R.percent(85) ? "lshr" : "ashr",
                     AddsDividend ? E.binary("add", High, At) : High, Shift);
  if (!AddsDividend && R.percent(60))
    Row = E.select(E.compare("eq", Divisor, constant(32, 1)), At, Row);
  Val Column =
      R.percent(80) ? E.binary("sub", At, E.binary("mul", Row, Divisor)) : At;
  write(Index, pick(X.fromId(Row), X.fromId(Column)));
}

void Generator::divisionInCall(const Val &Index) {
  auto Offset = [&](ArrayRef<Val> Args) {
    auto [Row, Column] = X.divRem(Args[0], Args[1]);
    return X.add(X.mul(Row, Args[2]), Column);
  };
  auto Nested = [&](ArrayRef<Val> Args) {
    return X.add(E.outline(Args, Offset), X.number(1));
  };
  Val Args[] = {Index, Extents[0],
                X.input({Input::Stride, 0, 1, NumSources++})};
  Val At = R.percent(70) ? E.outline(Args, Offset) : E.outline(Args, Nested);
  write(Index, E.get(X.element(E.buffer(elementType()), At)));
}
