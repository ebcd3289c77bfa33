//===- Kernels.cpp - The kinds of kernel that are generated ---------------===//
//
// A kernel finds its elements in one of the ways that front ends do, and for
// each runs a few statements. It cannot race: each statement has an output of
// its own, and stores there either at an index that no other thread has, or a
// value that depends on nothing but the index.
//
// Some rewrites need a kernel of a certain shape, which chance would seldom
// make. So about half of the kernels are built round one such shape.
//
//===----------------------------------------------------------------------===//

#include "Floats.h"
#include "Generator.h"

using namespace llvm;
using namespace gpuidx;
using namespace gpuidx::fuzz;
using harness::Family;
using harness::ScalarType;

void Generator::write(const Val &Index, const Val &Value) {
  bool IsFloat = Value.Type[0] != 'i';
  StringRef Float = Value.Type == "float" ? "f32" : "f64";
  Array Out = E.buffer(*ScalarType::named(IsFloat ? Float : Value.Type));
  Array Place = X.element(Out, Index);
  E.set(Place, Distinct && R.percent(20) ? sum(E.get(Place), Value) : Value);
}

void Generator::neighbours(const Val &Index) {
  ScalarType Type = *ScalarType::named("f32");
  Val Shared = gather(Index, Type);
  Array Source = E.buffer(Type), Out = E.buffer(Type);
  Val First = E.binary("mul", E.resize(Index, 64, X.Signed), constant(64, 4));
  auto At = [&](const Array &Buffer, unsigned N) {
    return X.element(Buffer, E.binary("add", First, constant(64, N)));
  };
  std::vector<Val> Sums = neighbouringSums(
      R, E, R.between(2, 4), Shared, [&](unsigned Row, unsigned Lane) {
        return E.get(At(Source, Row * 8 + Lane));
      });
  for (auto [Lane, Sum] : enumerate(Sums))
    E.set(At(Out, Lane), Sum);
}

void Generator::scatter(const Val &Index) {
  Val Offset = stridedOffset(unravel(Index), 1);
  Array Out = E.buffer(*ScalarType::named("i32"));
  Val Value = E.binary("xor", E.resize(Offset, 32, false), constant(32, 12345));
  E.set(X.element(Out, Offset), Value);
}

void Generator::statement(const Val &Index, std::vector<Val> &Pool) {
  int Choice = R.between(-25, 99);
  if (Choice < -20) {
    neighbours(Index);
  } else if (Choice < 0) {
    write(Index, floats(Index));
  } else if (Choice < 11) {
    write(Index, walk(Index));
  } else if (Choice < 15) {
    write(Index, resample(Index));
  } else if (Choice < 42) {
    ScalarType Type = elementType();
    Val Value = gather(Index, Type);
    write(Index, R.percent(30) ? sum(Value, gather(Index, Type)) : Value);
  } else if (Choice < 49) {
    scatter(Index);
  } else if (Choice < 59) {
    write(Index, window(E.buffer(elementType()), Index, false));
  } else if (Choice < 69) {
    write(Index, innerLoop(Index, Pool));
  } else if (Choice < 76) {
    std::vector<Val> Inner = Pool;
    X.scramble(Inner, R.between(0, 2));
    E.when(X.condition(Inner), [&] { statement(Index, Inner); });
  } else {
    if (R.percent(50))
      append_range(Pool, unravel(Index));
    Val Value = X.scramble(Pool, R.between(1, 8));
    if (R.percent(30))
      Value = E.get(X.element(E.buffer(elementType()), Value));
    else if (R.percent(50))
      Value = E.resize(Value, 64, R.percent(50));
    write(Index, Value);
  }
}

void Generator::statements(const Val &Index, int Number) {
  std::vector<Val> Pool{Count, R.elementOf(Extents), Index};
  // What belongs to the thread may be used only if the element does too.
  if (Distinct && !K.HasGridStride && R.percent(30))
    Pool.push_back(
        X.fromId(E.id(R.oneOf({Emitter::ThreadId, Emitter::BlockId,
                               Emitter::BlockSize, Emitter::GridSize}))));
  if (K.Target == Family::SPIRV && Distinct && !K.HasGridStride &&
      R.percent(20))
    Pool.push_back(E.resize(E.rareId(), X.Bits, false));
  while (Number--)
    statement(Index, Pool);
}

/// For the shapes that lie in the covering or the launch alone.
void Generator::copy(const Val &Index) {
  Val Offset =
      K.Axes > 1 && R.percent(75) ? Index : stridedOffset(unravel(Index), 1);
  write(Index, E.get(X.element(E.buffer(elementType()), Offset)));
}

/// Its offset may be cut to an int. Or its coordinates are, and then those in
/// the interior read their neighbours.
void Generator::farView(const Val &Index) {
  int Choice = R.between(0, 99);
  if (Choice < 45)
    return copy(Index);
  auto Int = [&](const Val &V) { return E.resize(V, 32, false); };
  auto Long = [&](const Val &V) { return E.resize(V, 64, R.percent(92)); };
  Array Source = E.buffer(elementType());
  if (Choice < 70) {
    std::vector<Val> Coordinates{Index};
    if (R.percent(60))
      Coordinates = unravel(Index);
    else if (R.percent(60))
      Coordinates[0] = X.fromId(Int(Index));
    return write(Index, E.get(X.element(
                            Source, Long(Int(stridedOffset(Coordinates, 1))))));
  }
  std::vector<Val> Own = unravel(Index), Strides;
  Val Inside = constant(1, 1);
  for (auto [Dim, Coordinate] : enumerate(Own)) {
    Coordinate = Int(Coordinate);
    Val First = constant(32, R.oneOf({1, 1, 1, 1, 0, 2, -1})),
        Last = E.binary("sub", Int(Extents[Dim]), constant(32, 1));
    Val Past = R.percent(65)
                   ? E.compare("sge", Coordinate, First)
                   : E.compare("ne", Coordinate, constant(32, R.percent(20)));
    Inside =
        E.binary("and", Inside,
                 E.binary("and", Past, E.compare("slt", Coordinate, Last)));
    Strides.push_back(E.resize(
        X.input({Input::Stride, 0, unsigned(Dim), NumSources}), 64, true));
  }
  ++NumSources;
  bool Wraps = R.percent(40);
  auto Tap = [&](unsigned Along, int By) {
    Val Offset = constant(64, 0);
    for (auto [Dim, Coordinate] : enumerate(Own)) {
      Val At = E.binary("add", Coordinate, constant(32, Dim == Along ? By : 0));
      if (Wraps)
        At = E.select(E.compare("slt", At, constant(32, 0)),
                      E.binary("add", At, Int(Extents[Dim])), At);
      Offset = E.binary("add", Offset, E.binary("mul", Long(At), Strides[Dim]));
    }
    return E.get(X.element(Source, Offset));
  };
  E.when(Inside, [&] {
    Val Total = Tap(0, R.between(-1, 1));
    for (int Taps = R.between(1, 3); Taps; --Taps) {
      unsigned Along = R.between(0, K.Rank - 1);
      Total = sum(Total, Tap(Along, R.oneOf({-1, 1, 0, -2, INT32_MAX})));
    }
    write(Index, Total);
  });
}

void Generator::gridOfLoops() {
  K.Axes = R.between(1, std::min(K.Rank, 3u));
  if (K.Axes > 1)
    K.Blocks = {{32, 2, 1}, {32, 1, 1}, {64, 1, 1}, {5, 3, 1}};
  if (K.Axes > 2)
    K.Blocks.push_back({8, 2, 2});
  K.MostlyCovered = true;
  auto Body = [&](const Val &Index) {
    R.percent(70) ? copy(Index) : statements(Index, 1);
  };
  if (K.Axes == 1)
    coverWithStride(Body);
  else
    coverBox(Body, K.Axes, X.number(0));
}

void Generator::halfWarps() {
  K.Blocks = {{16, 16, 1}, {16, 4, 1}, {16, 2, 1},
              {16, 3, 1},  {16, 1, 1}, {17, 2, 1}};
  coverPlane([&](const Val &Index) {
    R.percent(70) ? copy(Index) : statements(Index, 1);
  });
}

void Generator::tiles() {
  coverTiles([&](const Val &Index) {
    if (R.percent(50))
      return write(Index, E.get(X.element(E.buffer(elementType()), Index)));
    R.percent(50) ? copy(Index) : statements(Index, 1);
  });
}

void Generator::declareExtents(unsigned Rank) {
  K.Rank = Rank;
  bool Static = R.percent(K.Shape.empty() ? 12 : 4);
  for (unsigned Dim = 0; Dim < K.Rank; ++Dim)
    Extents.push_back(
        Static && Dim + 1 < K.Rank
            ? X.number(K.FixedExtents[Dim] = R.oneOf({3, 7, 12, 100, 16383}))
            : X.input({Input::Extent, 0, Dim}));
  Count = R.percent(75) ? X.input({Input::Count}) : extentsFrom(0);
}

void Generator::anyKernel() {
  declareExtents(R.oneOf({1, 2, 2, 2, 3, 3, 4}));
  int Choice = R.between(0, 99);
  if (Choice < 80)
    cover([&](const Val &Index) {
      statements(Index, K.PerThread > 1 ? 1 : R.oneOf({1, 1, 1, 2, 3}));
    });
  else if (Choice < 85)
    sharedWindow();
  else
    reduction();
}

void Generator::shapedKernel() {
  using G = Generator;
  struct Shape {
    StringLiteral Name;
    unsigned Weight;
    /// It is one statement, or else the whole kernel.
    void (G::*Statement)(const Val &Index);
    void (G::*Whole)() = nullptr;
    decltype(Kernel::Leaning) Leaning = Kernel::Anything;
  };
  bool HasPTX = K.Target == Family::NVPTX, HasRows = K.Target != Family::AIR;
  const Shape All[] = {
      {"far-view", 2, &G::farView, nullptr, Kernel::Far},
      {"one-gap", 2, &G::copy, nullptr, Kernel::Gapped},
      {"huge-dividend", 2u * (X.Bits == 64), &G::hugeDividend, nullptr,
       Kernel::Huge},
      {"spelled-remainder", 2, &G::spelledRemainders},
      {"negative-dividend", 2, &G::negativeDividend},
      {"periodic", 2, &G::periodic},
      {"stepped-remainder", 2, &G::steppedRemainder},
      {"own-runs", 2, &G::ownRuns},
      {"own-fast-path", 2, &G::ownFastPath},
      {"division-in-call", 1, &G::divisionInCall},
      {"own-multiplier", 1, &G::ownMultiplier},
      {"window", 4, &G::windowLoops},
      {"idle-rounds", 3, &G::idleRounds},
      {"grid-of-loops", 3, nullptr, &G::gridOfLoops},
      {"float-scale", 2, &G::floatScale},
      {"host-floats", 2, &G::hostFloats},
      {"pow", 5u * (K.Target == Family::SPIRV), &G::power},
      {"assembly", 9u * HasPTX, &G::assembly},
      {"local-array", 2, nullptr, &G::localArray},
      {"atomics", 2, &G::atomics},
      {"half-warps", 1, nullptr, &G::halfWarps},
      {"tiles", 4, nullptr, &G::tiles},
      {"pieces", 2, &G::pieces},
      {"bit-fields", 1, &G::bitFields},
      {"block-row", 4u * HasRows, nullptr, &G::blockForRow},
      {"warp-row", 3u * HasRows, nullptr, &G::warpForRow},
      {"cartesian-row", 2u * HasRows, nullptr, &G::cartesianRow}};
  std::vector<const Shape *> Lots;
  for (const Shape &One : All)
    Lots.insert(Lots.end(), One.Weight, &One);
  const Shape &S = *R.elementOf(Lots);
  K.Shape = S.Name, K.Leaning = S.Leaning;
  declareExtents(S.Leaning == Kernel::Gapped ? R.oneOf({4, 4, 5, 6})
                                             : R.oneOf({2, 2, 3}));
  if (S.Whole)
    return (this->*S.Whole)();
  auto Body = [&](const Val &Index) {
    (this->*S.Statement)(Index);
    statements(Index, R.percent(10));
  };
  R.percent(65) ? coverFlat(Body) : cover(Body);
}

void Generator::generate() {
  R.percent(50) ? shapedKernel() : anyKernel();
  E.finish();
}

Kernel fuzz::generateKernel(Random &R, Family Target) {
  Kernel K{Target};
  Generator(R, K).generate();
  return K;
}
