//===- Reading.cpp - The ways in which a kernel reads its sources ---------===//

#include "Floats.h"
#include "Generator.h"

using namespace llvm;
using namespace gpuidx;
using namespace gpuidx::fuzz;
using harness::Family;
using harness::ScalarType;

ScalarType Generator::elementType() {
  StringRef Name = R.oneOf({"f32", "f32", "i32", "i32", "i8", "i16", "i64"});
  if (K.Target != Family::AIR && R.percent(8))
    Name = "f64";
  return *ScalarType::named(Name);
}

std::vector<Val> Generator::unravel(const Val &Index) {
  std::vector<Val> Coordinates;
  Val Rest = Index, Product;
  bool ByProducts = R.percent(25), WrapsLast = R.percent(20);
  for (unsigned Dim = 0; Dim < K.Rank; ++Dim) {
    if (ByProducts && Dim > 0) {
      Product = Dim == 1 ? Extents[0] : X.mul(Product, Extents[Dim - 1]);
      Rest = X.divRem(Index, Product).first;
    }
    if (Dim + 1 == K.Rank && !WrapsLast)
      Coordinates.push_back(Rest);
    else
      std::tie(Rest, Coordinates.emplace_back()) = X.divRem(Rest, Extents[Dim]);
  }
  return Coordinates;
}

Val Generator::stridedOffset(ArrayRef<Val> Coordinates, unsigned Unit) {
  unsigned Source = NumSources++;
  bool Rolls = R.percent(15), Checks = R.percent(15);
  Val Offset =
      R.percent(15) && Unit == 1 ? X.input({Input::Free}) : X.number(0);
  for (auto [Dim, Plain] : enumerate(Coordinates)) {
    Val Coordinate = Plain;
    if (Rolls && R.percent(60))
      Coordinate = X.sub(Coordinate, X.input({Input::Small}));
    if (Rolls)
      Coordinate = X.wrapAround(Coordinate, Extents[Dim]);
    if (Checks && !Rolls)
      E.trapUnless(E.compare("ult", Coordinate, Extents[Dim]));
    Val Stride = X.input({Input::Stride, 0, unsigned(Dim), Source, Unit});
    Offset = X.add(Offset, X.mul(Coordinate, Stride));
  }
  return Offset;
}

/// Julia's: from 1, and an axis that is not kept stays at its first element.
Val Generator::broadcastOffset(ArrayRef<Val> Coordinates) {
  unsigned Source = NumSources++;
  bool ByFlags = R.percent(50);
  Val One = X.number(1), Offset = X.number(0), Stride = One;
  for (auto [Dim, Coordinate] : enumerate(Coordinates)) {
    Val Extent = X.input({Input::SourceExtent, 0, unsigned(Dim), Source});
    Val Keep = ByFlags
                   ? E.resize(E.input({Input::Keep, 8, unsigned(Dim), Source}),
                              1, false)
                   : E.compare("ne", Extent, One);
    Val Position = E.select(Keep, X.add(Coordinate, One), One);
    Offset = X.add(Offset, X.mul(X.sub(Position, One), Stride));
    Stride = X.mul(Stride, Extent);
  }
  return Offset;
}

/// PyTorch's: a loop over shapes in by-value arrays.
Val Generator::offsetOfAnyRank(const Val &Index) {
  Array Sizes = E.inputArray({Input::Extent, X.Bits});
  Array Strides = E.inputArray({Input::Stride, X.Bits, 0, NumSources++});
  Val Rank = E.input({Input::Rank, 32});
  Array Dim = E.variable(constant(32, 0)), Rest = E.variable(Index),
        Offset = E.variable(X.number(0));
  E.loop([&] { return E.compare("slt", E.get(Dim), Rank); },
         [&] {
           Val Now = E.get(Dim);
           Val Size = E.get(E.at(Sizes, Now, "inbounds "));
           auto [Quotient, Coordinate] = X.divRem(E.get(Rest), Size);
           Val Term = X.mul(Coordinate, E.get(E.at(Strides, Now, "inbounds ")));
           E.set(Offset, X.add(E.get(Offset), Term));
           E.set(Rest, Quotient);
           E.set(Dim, E.binary("add nsw", Now, constant(32, 1)));
         });
  return E.get(Offset);
}

Val Generator::gather(const Val &Index, ScalarType Type) {
  Array Source = E.buffer(Type);
  Val Offset = Index;
  bool InBytes = false;
  int Choice = R.between(0, 99);
  if (Choice < 45) {
    InBytes = R.percent(20);
    Offset = stridedOffset(unravel(Index), InBytes ? Type.Size : 1);
  } else if (Choice < 68) {
    Offset = broadcastOffset(unravel(Index));
  } else if (Choice < 75 && K.Rank <= ArrayRank) {
    Offset = offsetOfAnyRank(Index);
  } else if (Choice < 83) {
    std::vector<Val> Coordinates = unravel(Index);
    Array Table =
        E.buffer(*ScalarType::named(R.oneOf({"i32", "i64"})), Member::Indices);
    Val &Looked = Coordinates[R.between(0, K.Rank - 1)];
    Looked = E.resize(E.get(X.element(Table, Looked)), X.Bits, X.Signed);
    Offset = stridedOffset(Coordinates, 1);
  }
  return E.get(X.element(Source, Offset, InBytes));
}

/// An element of a matrix with a pitch, or a number made of its coordinates.
Val Generator::pick(const Val &Row, const Val &Column) {
  if (R.percent(25))
    return E.binary("xor", E.binary("mul", Row, X.number(1000003)), Column);
  Val Pitch =
      R.percent(50) ? Extents[0] : X.input({Input::Stride, 0, 1, NumSources++});
  return E.get(
      X.element(E.buffer(elementType()), X.add(X.mul(Row, Pitch), Column)));
}

Val Generator::sum(const Val &A, const Val &B) {
  return E.binary(A.Type[0] == 'i' ? "add" : "fadd", A, B);
}

Val Generator::floats(const Val &Index) {
  ScalarType Type = *ScalarType::named(
      K.Target != Family::AIR && R.percent(25) ? "f64" : "f32");
  if (R.percent(90))
    return sumOfProducts(R, E, X, Index, [&] {
      return R.percent(50) ? gather(Index, Type)
                           : E.get(X.element(E.buffer(Type), Index));
    });
  Array Source = E.buffer(Type);
  Val First = stridedOffset(unravel(Index), 1);
  return crowdRegisters(E, R.between(16, 256) / Type.Size, [&](unsigned N) {
    return E.get(X.element(Source, X.add(First, X.number(N))));
  });
}

/// Neighbouring taps. Bounded keeps them between Index and Index + 63.
Val Generator::window(const Array &Source, const Val &Index, bool Bounded) {
  Val Base = R.percent(40) ? E.resize(Index, 32, false) : Index;
  Val Pitch = constant(Base.bits(), R.oneOf({1, 1, 1, 3, 4}));
  if (!Bounded && R.percent(25))
    Pitch = E.resize(X.input({Input::Small}), Base.bits(), X.Signed);
  bool Wraps = Base.bits() == X.Bits && R.percent(20);
  int First = Bounded ? R.between(0, 3) : R.oneOf({0, 0, 1, -1, -4, 1020});
  Val Total;
  for (int Tap = First, End = First + R.between(2, 8); Tap < End; ++Tap) {
    Val At = X.add(Base, X.mul(Pitch, constant(Base.bits(), Tap)));
    Val Loaded = E.get(X.element(Source, Wraps ? X.wrapAround(At, Count) : At));
    Total = Tap == First ? Loaded : sum(Total, Loaded);
  }
  return Total;
}

Val Generator::innerLoop(const Val &Index, std::vector<Val> Pool) {
  Val Start = R.percent(50) ? X.number(R.between(-2, 1)) : R.elementOf(Pool);
  Start = E.resize(Start, X.Bits, X.Signed);
  Val Trips = X.input({Input::Small});
  bool Down = R.percent(25), Exact = R.percent(20);
  Val Step = X.number(Exact ? 1 : R.oneOf({1, 1, 2, 7}));
  Val End = Down ? X.sub(Start, Trips) : X.add(Start, Trips);
  Array Counter = E.variable(Start), Total = E.variable(constant(64, 0));
  E.loop(
      [&] {
        Val Now = E.get(Counter);
        if (Exact)
          return E.compare("ne", Now, End);
        return Down ? X.less(End, Now) : X.less(Now, End);
      },
      [&] {
        Val Now = E.get(Counter);
        Pool.push_back(R.percent(50) ? Now : X.add(X.mul(Index, Trips), Now));
        Val Term = R.percent(15) && Pool.size() < 8
                       ? innerLoop(Now, Pool)
                       : X.scramble(Pool, R.between(0, 3));
        if (R.percent(50))
          Term = gather(Pool.back().bits() == X.Bits ? Pool.back() : Now,
                        *ScalarType::named("i32"));
        E.set(Total, sum(E.get(Total), E.resize(Term, 64, X.Signed)));
        E.set(Counter, Down ? X.sub(Now, Step) : X.add(Now, Step));
      });
  return E.get(Total);
}

/// A loop whose addresses are a fixed part plus a multiple of its counter.
/// Either part may be negative, or out of range where the sum is not.
Val Generator::walk(const Val &Index) {
  Array Source = E.buffer(*ScalarType::named(R.oneOf({"i8", "i32", "i64"})));
  Val Trips = X.input({Input::Small}), Row = Index;
  if (R.percent(60)) {
    Row = stridedOffset(unravel(Index), 1);
  } else {
    auto [Quotient, Remainder] = X.divRem(Index, Extents[0]);
    Row = X.add(X.mul(Quotient, Trips), Remainder);
  }
  Val Start =
      R.percent(70) ? X.number(R.oneOf({0, 0, 1, -3})) : X.input({Input::Free});
  std::vector<Val> Rows{R.percent(25) ? X.sub(Row, Start) : Row};
  for (int More = R.oneOf({0, 0, 1, 2}); More; --More) {
    Val Gap = R.percent(50) ? X.number(R.oneOf({1, 5, 1 << 29}))
                            : X.input({Input::Free});
    Rows.push_back(R.percent(50) ? X.add(Rows.back(), Gap)
                                 : X.sub(Rows.back(), Gap));
  }
  Val Pitch = X.number(R.oneOf({1, 1, 1, 2, 3, -1, -4, 1 << 20, 1 << 28}));
  Val End = X.add(Start, Trips);
  Array Counter = E.variable(Start), Total = E.variable(constant(64, 0));
  E.loop([&] { return X.less(E.get(Counter), End); },
         [&] {
           Val Now = E.get(Counter);
           for (const Val &First : Rows) {
             Val At = X.add(First, X.mul(Now, Pitch));
             auto Add = [&] {
               Val Term = E.resize(E.get(X.element(Source, At)), 64, true);
               E.set(Total, sum(E.get(Total), Term));
             };
             if (R.percent(30))
               E.when(E.compare("ult", R.oneOf({At, First}), Count), Add);
             else
               Add();
           }
           // Not always an induction variable.
           Val Step =
               R.percent(80) ? X.number(0) : E.binary("and", Now, X.number(3));
           E.set(Counter, X.add(Now, X.add(Step, X.number(1))));
         });
  return E.get(Total);
}

/// A multiple of the index, whose guard has limits below 2^31, with an offset
/// that may be negative.
Val Generator::resample(const Val &Index) {
  Val At = X.mul(Index, X.number(R.oneOf({2, 3, 4, 16, 1024})));
  if (R.percent(40))
    At = X.add(At, X.input({Input::Free}));
  return gather(At, elementType());
}
