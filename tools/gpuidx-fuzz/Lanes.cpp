//===- Lanes.cpp - What a grain must carry through its lanes --------------===//

#include "Generator.h"

using namespace llvm;
using namespace gpuidx;
using namespace gpuidx::fuzz;
using harness::Family;
using harness::ScalarType;

/// Nearest-neighbour resizing.
void Generator::floatScale(const Val &Index) {
  bool Divides = R.percent(50), Wide = K.Target != Family::AIR && R.percent(20);
  std::vector<double> Factors{1, 2, 2, 4, 8, 1 << 24, 1 << 25, 0.5, 3, 1.5, -2};
  for (double &Factor : Factors)
    Factor = Divides ? Factor : 1 / Factor;
  auto Scale = [&](const Val &Coordinate) {
    Val Factor = E.real(Wide ? 64 : 32, Factors);
    Val At = E.emit(Factor.Type, (X.Signed ? "sitofp " : "uitofp ") +
                                     Coordinate.typed() + " to " + Factor.Type);
    At = E.binary(Twine(Divides ? "fdiv" : "fmul") + R.oneOf({"", " contract"}),
                  At, Factor);
    if (R.percent(50))
      At = E.call(At.Type, Wide ? "llvm.floor.f64" : "llvm.floor.f32", {At});
    return E.emit(Index.Type, (X.Signed ? "fptosi " : "fptoui ") + At.typed() +
                                  " to " + Index.Type);
  };
  auto [Row, Column] = X.divRem(Index, Extents[0]);
  if (R.percent(15))
    Column = X.sub(Column, X.listed({0, 0, 3}));
  write(Index, pick(R.percent(60) ? Scale(Row) : Row,
                    Scale(R.percent(80) ? Column : Index)));
}

void Generator::hostFloats(const Val &Index) {
  bool Wide = K.Target != Family::AIR && R.percent(30);
  using Limits = std::numeric_limits<double>;
  double Huge = Wide ? 1e308 : 3e38, Tiny = Wide ? 1e-310 : 1e-40;
  std::string Type = Wide ? "double" : "float";
  auto Leaf = [&] {
    if (R.percent(15))
      return Val{Type, R.oneOf({"1.0", "3.0", "-0.75"})};
    if (R.percent(25))
      return E.emit(Type, R.oneOf({"sitofp ", "uitofp "}) +
                              R.oneOf({Count, X.input({Input::Free})}).typed() +
                              " to " + Type);
    std::vector<double> Values{0.1,
                               3,
                               7.7,
                               1e-5,
                               1 / 3.0,
                               12345.678,
                               -2.5,
                               0.0,
                               -0.0,
                               Huge,
                               Tiny,
                               Tiny * 1000,
                               Limits::infinity(),
                               -Limits::infinity(),
                               Limits::quiet_NaN()};
    std::rotate(Values.begin(), Values.begin() + R.between(0, 14),
                Values.end());
    if (K.Target == Family::AIR || R.percent(85))
      return E.real(Wide ? 64 : 32, Values);
    return E.emit(Type, (Wide ? "fpext " : "fptrunc ") +
                            E.real(Wide ? 32 : 64, Values).typed() + " to " +
                            Type);
  };
  StringRef Flags = R.oneOf({"", " contract"});
  Val Factor = Leaf();
  for (int Steps = R.between(1, 4); Steps; --Steps) {
    Val Other = Leaf();
    if (R.percent(50))
      std::swap(Factor, Other);
    if (R.percent(30))
      Other = E.call(Type, Wide ? "llvm.sqrt.f64" : "llvm.sqrt.f32", {Other},
                     "", Flags);
    Factor = E.binary(
        (Steps == 1 ? "fdiv" : R.oneOf({"fdiv", "fmul", "fadd", "fsub"})) +
            Flags,
        Factor, Other);
  }
  ScalarType Element = *ScalarType::named(Wide ? "f64" : "f32");
  Val Loaded = R.percent(50) ? gather(Index, Element)
                             : E.get(X.element(E.buffer(Element), Index));
  write(Index,
        E.binary(R.oneOf({"fmul", "fmul", "fadd"}) + Flags, Loaded, Factor));
}

/// Nothing is computed from it, so a tolerance in ULP holds.
void Generator::power(const Val &Index) {
  K.HasPow = true;
  ScalarType Type = *ScalarType::named(R.percent(25) ? "f64" : "f32");
  Val Base = gather(Index, Type);
  if (R.percent(50))
    Base = E.binary("fmul", Base,
                    E.real(Type.Size * 8, {1, 100, 1e-6, 1e12, 1e-20, 0}));
  int Choice = R.between(0, 99);
  Val Exponent =
      Choice < 35   ? Val{Base.Type, std::to_string(R.between(-35, 35) / 2.0)}
      : Choice < 80 ? E.real(Type.Size * 8,
                             {2, 3, 0.5, -0.5, -1, 1.5, -2, 8, -7.5, 0, 9, 0.3})
      : Choice < 90 ? constant(32, R.between(-17, 17))
                    : E.resize(X.listed({2, 3, -1, -8, 0, 9}), 32, true);
  E.set(X.element(E.buffer(Type), Index), E.power(Base, Exponent));
}

void Generator::localArray() {
  constexpr unsigned Size = 4;
  ScalarType Int = *ScalarType::named("i32");
  Array Local = E.local(Int, Size), Source = E.buffer(Int);
  auto Slot = [&](const Val &Number) {
    return E.at(Local,
                E.binary("and", Number, constant(Number.bits(), Size - 1)),
                "inbounds ");
  };
  auto Fill = [&](const Val &From) {
    for (unsigned N = 0; N < Size; ++N)
      E.set(Slot(constant(32, N)),
            E.binary("mul", From, constant(32, 2 * N + 3)));
  };
  // If it is filled once, each round sees what the thread's earlier ones left.
  bool Once = R.percent(35), Marked = R.percent(50);
  auto Begin = [&](const Val &From) {
    if (Marked)
      E.lifetime("start", Local, Size);
    Fill(From);
  };
  if (Once)
    Begin(constant(32, 1));
  auto Body = [&](const Val &Index) {
    Val Loaded =
        R.percent(50) ? gather(Index, Int) : E.get(X.element(Source, Index));
    if (!Once)
      Begin(Loaded);
    if (R.percent(80))
      accumulate(Slot(R.oneOf({Loaded, Index})), Loaded);
    write(Index, E.get(Slot(E.binary("lshr", Loaded, constant(32, 2)))));
    if (Marked && !Once)
      E.lifetime("end", Local, Size);
  };
  R.percent(45) ? coverFlat(Body) : coverWithStride(Body);
  // Only in a small grid is each index sure to be one thread's.
  K.WholeLaunchesOnly = Once && K.HasGridStride;
}

void Generator::atomics(const Val &Index) {
  // Other rounds of a grid's loop would add other elements.
  K.WholeLaunchesOnly = K.HasGridStride;
  ScalarType Int = *ScalarType::named("i32");
  for (int Number = R.oneOf({1, 1, 2}); Number; --Number) {
    Val Loaded = R.percent(40) ? gather(Index, Int)
                               : E.get(X.element(E.buffer(Int), Index));
    Array Place =
        R.percent(35)
            ? E.buffer(Int, Member::Total)
            : X.element(E.buffer(Int),
                        R.percent(50)
                            ? E.binary("and", Loaded, constant(32, 15))
                            : unravel(Index)[R.percent(50)]);
    auto Update = [&] {
      E.atomic(R.oneOf({"add", "add", "xor", "min", "max"}), Place,
               R.percent(70) ? Loaded : constant(32, 1));
    };
    R.percent(30) ? E.when(E.compare("sgt", Loaded, constant(32, 0)), Update)
                  : Update();
  }
}

/// Concatenation, padding and rolls: a test of a coordinate chooses the source.
void Generator::pieces(const Val &Index) {
  ScalarType Type = *ScalarType::named(R.oneOf({"f32", "i32"}));
  const Val &Width = Extents[0];
  Val Row, Column;
  std::tie(Row, Column) = X.divRem(Index, Width);
  Val Cut = R.percent(25) ? X.number(R.oneOf({4, 8, 3}))
                          : X.listed({4, 8, 16, 4, 8, 0, 1, 6, -4});
  Val Tested = R.percent(80) ? Column : R.oneOf({Row, Index});
  Val Before =
      R.percent(75)
          ? X.less(Tested, Cut)
          : E.compare(R.oneOf({"sle", "ule", "sgt", "uge", "eq"}), Tested, Cut);
  Val Rest = E.binary("sub", Width, Cut), Later = E.binary("sub", Column, Cut);
  if (R.percent(35))
    return write(Index,
                 pick(Row, E.select(Before, X.add(Column, Rest), Later)));
  auto First = [&] {
    return X.element(E.buffer(Type), X.add(X.mul(Row, Cut), Column));
  };
  auto Second = [&] {
    return X.element(E.buffer(Type), X.add(X.mul(Row, Rest), Later));
  };
  if (R.percent(30))
    return write(
        Index,
        E.get({E.select(Before, First().Pointer, Second().Pointer), Type}));
  Array Result =
      E.variable(Type.isFloat() ? Val{"float", "0.0"} : constant(32, 0));
  E.either(
      Before,
      [&] {
        if (R.percent(70))
          E.set(Result, E.get(First()));
      },
      [&] { E.set(Result, E.get(Second())); });
  write(Index, E.get(Result));
}

/// Coordinates in extents that are powers of two, or were meant to be.
void Generator::bitFields(const Val &Index) {
  int Bits = R.oneOf({1, 2, 3, 5, 8});
  Val Shift = R.percent(50) ? X.number(Bits) : X.listed({2, 3, 5, 8, 1, 0});
  Val Mask =
      R.percent(70)
          ? E.binary("sub", E.binary("shl", X.number(1), Shift), X.number(1))
      : R.percent(50) ? X.listed({3, 7, 31, 255, 1, 5, 12, -4})
                      : X.number(R.oneOf({5, 6, 11, 12, -4}));
  Val At = R.percent(25) ? X.add(Index, X.listed({0, 4, 8, 1, -4})) : Index;
  write(Index, pick(E.binary(X.Signed ? "ashr" : "lshr", At, Shift),
                    E.binary("and", At, Mask)));
}
