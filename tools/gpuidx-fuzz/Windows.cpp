//===- Windows.cpp - Loops of a few rounds --------------------------------===//

#include "Generator.h"

using namespace llvm;
using namespace gpuidx;
using namespace gpuidx::fuzz;
using harness::ScalarType;

enum { Clamped, Tested, Unpadded, Dilated, Transposed };

/// The result shows the order of the terms, and their number.
void Generator::accumulate(const Array &Total, const Val &Term) {
  Val Old = E.get(Total);
  E.set(Total,
        sum(Old.Type == "float" ? Old : E.binary("mul", Old, constant(32, 3)),
            Term));
}

static Val zeroOf(const Array &Source) {
  return Source.Element.isFloat() ? Val{"float", "0.0"} : constant(32, 0);
}

/// Calls Tap for each position that a window at Coordinate has on one axis.
void Generator::windowAxis(int Kind, const Val &Coordinate, const Val &Extent,
                           Each Tap) {
  Val Zero = X.number(0), One = X.number(1);
  Val Size = X.listed({3, 3, 3, 2, 2, 5, 5, 1, 4, 6, 0});
  Val Step = R.percent(60) ? X.listed({1, 2, 1, 3}) : One;
  Val Padding = R.percent(75) ? X.listed({1, 0, 2, 1, 7}) : Zero;
  auto Dilation = [&] { return X.listed({1, 1, 1, 1, 1, 1, 2}); };
  auto Least = [&](const Val &A, const Val &B) {
    if (R.percent(50))
      return E.select(X.less(A, B), A, B);
    return E.call(A.Type, (X.Signed ? "llvm.smin." : "llvm.umin.") + A.Type,
                  {A, B});
  };
  Val Scaled = X.mul(Coordinate, Step),
      First = E.binary(X.Signed && R.percent(50) ? "sub nsw" : "sub", Scaled,
                       Padding);
  Val Outside =
      X.Signed ? E.compare("slt", First, Zero) : X.less(Scaled, Padding);
  if (Kind == Clamped)
    return count(E.select(Outside, Zero, First),
                 Least(E.binary("add", First, Size), Extent), Tap);
  if (Kind == Transposed) {
    Val At = X.add(Coordinate, Padding);
    Val Start =
        E.select(X.less(At, Size), Zero,
                 X.add(divide(E.binary("sub", At, Size), Step, false), One));
    return count(Start, Least(X.add(divide(At, Step, false), One), Extent),
                 Tap);
  }
  Val Gap = Kind == Dilated || R.percent(40) ? Dilation() : One;
  auto Position = [&](const Val &Round) {
    return E.binary(X.Signed ? "add nsw" : "add", First, X.mul(Round, Gap));
  };
  if (Kind == Dilated) {
    auto RoundsTo = [&](const Val &Limit) {
      return divide(X.sub(X.add(E.binary("sub", Limit, First), Gap), One), Gap,
                    false);
    };
    return count(E.select(Outside, RoundsTo(Zero), Zero),
                 Least(Size, RoundsTo(Extent)),
                 [&](const Val &Round) { Tap(Position(Round)); });
  }
  count(Zero, Size, [&](const Val &Round) {
    Val At = Position(Round);
    if (Kind == Unpadded)
      return Tap(At);
    Val Inside = X.less(At, Extent);
    if (X.Signed)
      Inside = E.binary("and", Inside, E.compare("sge", At, Zero));
    E.when(Inside, [&] { Tap(At); });
  });
}

void Generator::windowLoops(const Val &Index) {
  std::vector<Val> Own = unravel(Index);
  Array Source = E.buffer(*ScalarType::named(R.oneOf({"f32", "i32"})));
  Array Total = E.variable(zeroOf(Source));
  int Kind = R.oneOf(
      {Clamped, Clamped, Tested, Tested, Unpadded, Dilated, Transposed});
  Val Width = R.percent(50)
                  ? Extents[0]
                  : X.input({Input::SourceExtent, 0, 0, NumSources++});
  auto Along = [&](const Val &Row) {
    windowAxis(Kind, Own[0], Width, [&](const Val &Column) {
      accumulate(Total,
                 E.get(X.element(Source, X.add(X.mul(Row, Width), Column))));
    });
  };
  if (R.percent(35))
    windowAxis(Kind, Own[1], Extents[1], Along);
  else
    Along(Own[1]);
  write(Index, E.get(Total));
}

/// A filter on a signal with zeros between its samples.
void Generator::idleRounds(const Val &Index) {
  enum { Idle, Counts, Stores, Leaves, OtherRemainder, LastRound };
  int Miss = R.percent(70) ? int(Idle) : R.between(Counts, LastRound);
  Val Zero = X.number(0), Row = Zero, Own = Index;
  if (R.percent(50))
    std::tie(Row, Own) = X.divRem(Index, Extents[0]);
  if (R.percent(60))
    Own = X.add(Own, X.listed({0, 2, 9, 20, -4}));
  Val Up = X.listed({2, 2, 3, 4, 1, 7, 20, -2}),
      Taps = X.listed({3, 4, 5, 9, 1, 0, 16});
  Array Source = E.buffer(*ScalarType::named(R.oneOf({"f32", "i32"})));
  Array Total = E.variable(zeroOf(Source)), Extra = E.variable(Zero);
  count(R.percent(80) ? Zero : X.listed({0, 1, -2}), Taps,
        [&](const Val &Round) {
          Val At = R.percent(60) ? X.sub(Own, Round) : X.add(Own, Round);
          auto Use = [&] {
            Val Position = divide(At, Up, false);
            auto Add = [&] {
              accumulate(Total,
                         E.get(X.element(
                             Source, X.add(X.mul(Row, Extents[0]), Position))));
              if (R.percent(50))
                accumulate(Total, E.get(X.element(Source, Round)));
            };
            R.percent(40) ? E.when(E.compare("ult", Position, Extents[0]), Add)
                          : Add();
          };
          auto Otherwise = [&] {
            if (Miss == Counts)
              E.set(Extra, X.add(E.get(Extra), Round));
            if (Miss == Stores && Distinct)
              write(Index, Round);
            if (Miss == Leaves)
              E.returnUnless(E.compare("ne", Round, X.number(4)));
          };
          if (Miss == LastRound)
            E.set(Extra, At);
          E.either(E.compare("eq", divide(At, Up, true),
                             X.number(Miss == OtherRemainder)),
                   Use, Otherwise);
        });
  write(Index, E.get(Total));
  if (Miss == Counts || Miss == LastRound)
    write(Index, E.get(Extra));
}
