//===- Rows.cpp - A block or a warp for each row --------------------------===//
//
// The threads loop along their row, combine what they have none, one or two
// times, and all use the results.
//
//===----------------------------------------------------------------------===//

#include "Generator.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;
using namespace gpuidx;
using namespace gpuidx::fuzz;
using harness::Family;
using harness::ScalarType;

static constexpr unsigned LargestBlock = 512;

/// CUB's.
Val Generator::stepInPTX(const Val &Own, unsigned Distance) {
  K.Independent = false;
  return E.assembly(
      "float",
      "{ .reg .f32 r0; .reg .pred p; shfl.sync.down.b32 r0|p, $1, $2, $3, $5; "
      "@p add.f32 r0, r0, $4; mov.f32 $0, r0;}",
      "=f,f,r,r,f,r",
      {Own, constant(32, Distance), constant(32, 31), Own, constant(32, -1)});
}

/// The result is for all lanes, but they do not always agree on it.
Val Generator::acrossWarp(const Reduction &How, Val Own) {
  auto Kind = R.oneOf({Emitter::Xor, Emitter::Down});
  bool InPTX = K.Target == Family::NVPTX && Kind == Emitter::Down &&
               How.Operation == "fadd" && R.percent(50);
  bool Rising = R.percent(30);
  unsigned Steps = Log2_32(E.warpSize()) - R.oneOf({0, 0, 0, 1, 3});
  for (unsigned Step = 0; Step < Steps; ++Step) {
    unsigned Distance = R.percent(4) ? R.between(0, E.warpSize() - 1)
                                     : 1 << (Rising ? Step : Steps - 1 - Step);
    Own = InPTX ? stepInPTX(Own, Distance)
                : combine(How, Own, E.shuffle(Kind, Own, Distance));
  }
  if (R.percent(Kind == Emitter::Down ? 70 : 10))
    Own = E.shuffle(Emitter::From, Own, R.oneOf({0, 0, 0, 1, 6, 31}));
  return Own;
}

Val Generator::acrossWarps(const Reduction &How, const Val &Own) {
  Val Thread = E.id(Emitter::ThreadId), Zero = constant(32, 0),
      Width = constant(32, E.warpSize());
  Val Lane = R.percent(75) ? E.binary("urem", Thread, Width) : E.laneId();
  Val Warp = E.binary("udiv", Thread, Width),
      Warps = E.binary("udiv", E.id(Emitter::BlockSize), Width);
  Array Parts = E.shared(How.Type, LargestBlock / E.warpSize());
  Val Part = acrossWarp(How, Own);
  E.when(E.compare("eq", Lane, Zero),
         [&] { E.set(X.element(Parts, Warp), Part); });
  E.barrier();
  Array Total = E.variable(How.Identity);
  auto ByLanes = [&] {
    E.when(E.compare("ult", Lane, Warps),
           [&] { E.set(Total, E.get(X.element(Parts, Lane))); });
    return acrossWarp(How, E.get(Total));
  };
  int Choice = R.between(0, 99);
  if (Choice < 45)
    return ByLanes();
  if (Choice < 65) {
    count(X.number(0), X.fromId(Warps), [&](const Val &Other) {
      E.set(Total, combine(How, E.get(Total), E.get(X.element(Parts, Other))));
    });
    return E.get(Total);
  }
  Array Result = E.shared(How.Type, 1);
  E.when(R.percent(50) ? E.compare("eq", Warp, Zero)
                       : E.compare("ult", Thread, Width),
         [&] {
           Val All = ByLanes();
           E.when(E.compare("eq", Thread, Zero), [&] { E.set(Result, All); });
         });
  E.barrier();
  return E.get(Result);
}

Val Generator::acrossTree(const Reduction &How, const Val &Own) {
  Array Tree = E.shared(How.Type, LargestBlock);
  Val Thread = E.id(Emitter::ThreadId), One = constant(32, 1);
  Array Place = X.element(Tree, Thread);
  E.set(Place, Own);
  E.barrier();
  Array Gap = E.variable(E.binary("lshr",
                                  K.FixedBlock ? constant(32, K.FixedBlock)
                                               : E.id(Emitter::BlockSize),
                                  One));
  E.loop([&] { return E.compare("ne", E.get(Gap), constant(32, 0)); },
         [&] {
           Val Now = E.get(Gap);
           E.when(E.compare("ult", Thread, Now), [&] {
             Val Right = E.get(X.element(Tree, E.binary("add", Thread, Now)));
             E.set(Place, combine(How, E.get(Place), Right));
           });
           E.barrier();
           E.set(Gap, E.binary("lshr", Now, One));
         });
  return E.get(Tree);
}

void Generator::row(const Val &Row, const Val &Lane, const Val &Step,
                    bool InWarp) {
  ScalarType Float = *ScalarType::named("f32");
  const Val &Length = Extents[0];
  Val Pitch =
      R.percent(60) ? Length : X.input({Input::Stride, 0, 1, NumSources++});
  Array In = X.element(E.buffer(Float), X.mul(Row, Pitch));
  // In 64 bits, so that rows cannot overlap.
  Val Start = E.binary("mul nsw", E.resize(Row, 64, false),
                       E.resize(Length, 64, X.Signed));
  Array Out = E.at(E.buffer(Float), Start, "");
  Val Result{"float", "1.5"};
  bool Backwards = false;
  auto Element = [&](const Val &Column) {
    Val Value = E.get(X.element(
        In, Backwards ? X.sub(X.sub(Length, X.number(1)), Column) : Column));
    if (R.percent(25))
      Value =
          E.binary("fmul", Value, E.get(X.element(E.buffer(Float), Column)));
    return E.binary(R.oneOf({"fsub", "fmul", "fmul contract"}), Value, Result);
  };
  int Passes = R.oneOf({0, 1, 1, 1, 2});
  if (!Passes && !K.HasGridStride && R.percent(40))
    E.returnUnless(X.less(Lane, Length));
  // Each thread reads what another wrote.
  if (!InWarp && R.percent(12)) {
    Array Mirror = E.at(E.buffer(Float), Start, "");
    stride(Lane, Length, Step, [&](const Val &Column) {
      E.set(X.element(Mirror, Column), Element(Column));
    });
    E.barrier();
    In = Mirror, Backwards = true;
  }
  for (int Pass = 0; Pass < Passes; ++Pass) {
    Reduction How{R.oneOf({"fadd", "fadd", "fadd contract", "fmax"}),
                  Float,
                  {"float", "0.0"}};
    Array Own = E.variable(How.Identity);
    stride(Lane, Length, Step, [&](const Val &Column) {
      Val Value = Element(Column);
      if (R.percent(15))
        E.set(X.element(Out, Column), Value);
      E.set(Own, combine(How, E.get(Own), Value));
    });
    // The row before may still be reading shared memory.
    if (!InWarp && (K.HasGridStride || R.percent(20)))
      E.barrier();
    Result = InWarp ? acrossWarp(How, E.get(Own))
             : R.percent(K.Target == Family::SPIRV ? 25 : 70)
                 ? acrossWarps(How, E.get(Own))
                 : acrossTree(How, E.get(Own));
  }
  bool Saves = Passes && R.percent(40);
  if (Saves)
    E.when(E.compare("eq", Lane, X.number(R.oneOf({0, 0, 0, 1, 31}))),
           [&] { E.set(X.element(E.buffer(Float), Row), Result); });
  if (!Saves || R.percent(50))
    stride(Lane, Length, Step, [&](const Val &Column) {
      E.set(X.element(Out, Column), Element(Column));
    });
}

void Generator::blockForRow() {
  K.Covering = Kernel::BlockForRow;
  K.MaxThreads = INT32_MAX;
  unsigned Warp = E.warpSize();
  K.Blocks = {{4 * Warp, 1, 1}, {4 * Warp, 1, 1}, {4 * Warp, 1, 1},
              {8 * Warp, 1, 1}, {2 * Warp, 1, 1}, {3 * Warp, 1, 1}};
  if (R.percent(20))
    K.Blocks = {{K.FixedBlock = 4 * Warp, 1, 1}};
  Val Block = X.fromId(E.id(Emitter::BlockId)),
      Thread = X.fromId(E.id(Emitter::ThreadId));
  Val Size = K.FixedBlock ? X.number(K.FixedBlock)
                          : X.fromId(E.id(Emitter::BlockSize));
  auto Body = [&](const Val &Row) { row(Row, Thread, Size, false); };
  K.HasGridStride = R.percent(15);
  if (K.HasGridStride)
    return stride(Block, extentsFrom(1), X.fromId(E.id(Emitter::GridSize)),
                  Body);
  if (R.percent(30))
    E.returnUnless(X.less(Block, extentsFrom(1)));
  Body(Block);
}

void Generator::warpForRow() {
  K.Covering = Kernel::WarpForRow;
  K.MaxThreads = INT32_MAX;
  unsigned Warp = E.warpSize();
  bool Flat = R.percent(60);
  for (unsigned Warps : {4, 4, 4, 8, 2, 3})
    K.Blocks.push_back(Flat ? harness::Dim3{Warps * Warp, 1, 1}
                            : harness::Dim3{Warp, Warps, 1});
  auto Id = [&](Emitter::Id Which, unsigned Dim = 0) {
    return X.fromId(E.id(Which, Dim));
  };
  Val Width = X.number(Warp), Thread = Id(Emitter::ThreadId),
      Block = Id(Emitter::BlockId);
  Val Warps = Flat ? divide(Id(Emitter::BlockSize), Width, false)
                   : Id(Emitter::BlockSize, 1);
  Val First =
      Flat && R.percent(50)
          ? divide(X.add(X.mul(Block, Id(Emitter::BlockSize)), Thread), Width,
                   false)
          : X.add(X.mul(Block, Warps), Flat ? divide(Thread, Width, false)
                                            : Id(Emitter::ThreadId, 1));
  Val Lane = R.percent(20) ? X.fromId(E.laneId())
             : Flat        ? divide(Thread, Width, true)
                           : Thread;
  Val Rows = extentsFrom(1);
  auto Body = [&](const Val &Row) {
    auto Run = [&](const Val & = {}) { row(Row, Lane, Width, true); };
    int Choice = R.between(0, 99);
    if (Choice < 65)
      Run();
    else if (Choice < 88)
      E.either(E.compare("ne", E.binary("urem", Row, X.number(3)), X.number(1)),
               Run, [&] {
                 if (R.percent(40))
                   Run();
               });
    else
      stride(X.number(0), E.binary("and", Row, X.number(3)), X.number(1), Run);
  };
  K.HasGridStride = R.percent(25);
  if (K.HasGridStride)
    return stride(First, Rows, X.mul(Id(Emitter::GridSize), Warps), Body);
  E.returnUnless(X.less(First, Rows));
  Body(First);
}

/// The place of Id + 1 in periods that count from 1, or a near miss.
Val Generator::fromOne(const Val &Id, unsigned Period) {
  Val Rest = E.binary("and", E.binary("add", Id, constant(32, 1)),
                      constant(32, Period - 1));
  return E.select(E.compare("eq", Rest, constant(32, 0)),
                  constant(32, R.percent(90) ? Period : Period / 2), Rest);
}

/// Julia's: all counts from 1, and an element's coordinates are the maxima of
/// the thread's and the block's.
void Generator::cartesianRow() {
  K.Covering = Kernel::BlockForRow;
  K.MaxThreads = INT32_MAX;
  unsigned Warp = E.warpSize();
  K.Blocks = {{4 * Warp, 1, 1}, {4 * Warp, 1, 1}, {8 * Warp, 1, 1}};
  ScalarType Float = *ScalarType::named("f32");
  Val One = X.number(1), Thread = E.id(Emitter::ThreadId),
      Block = X.fromId(E.id(Emitter::BlockId));
  // The second axis is kept, or reduced too, or in a near miss both.
  Val Reduced = X.listed({1, 1, 2, 2}), Kept = X.listed({3, 2, 1, 2});
  auto [Across, Along] = X.divRem(X.divRem(Block, Kept).second,
                                  X.listed({1, 1, 1, 1, 1, 1, 1, 2}));
  Array In = E.buffer(Float), Own = E.variable({"float", "0.0"});
  Val Pitch =
      R.percent(60) ? Extents[0] : X.input({Input::Stride, 0, 1, NumSources++});
  auto Larger = [&](const Val &A, const Val &B) {
    return X.sub(
        E.call(A.Type, "llvm.smax." + A.Type, {X.add(A, One), X.add(B, One)}),
        One);
  };
  Val First = X.add(X.fromId(Thread), One),
      End = X.add(X.mul(Extents[0], Reduced), One);
  stride(First, End, X.fromId(E.id(Emitter::BlockSize)),
         [&, Across = Across, Along = Along](const Val &Now) {
           auto [Row, Column] = X.divRem(X.sub(Now, One), Extents[0]);
           Val Start = X.mul(Larger(Row, Across), Pitch);
           Val Value =
               E.get(X.element(In, X.add(Start, Larger(Column, Along))));
           E.set(Own, E.binary("fadd", E.get(Own), Value));
         });
  Reduction How{"fadd", Float, {"float", "0.0"}};
  Val Part = acrossWarp(How, E.get(Own)), Lane = fromOne(Thread, Warp);
  Val Number = E.binary(
      "udiv", E.binary("add", Thread, constant(32, R.percent(90) ? Warp : 1)),
      constant(32, Warp));
  E.when(E.compare("eq", Lane, constant(32, 1)), [&] {
    Val Place = E.binary(
        "add", E.binary("mul", E.resize(Block, 64, false), constant(64, 16)),
        E.resize(Number, 64, false));
    E.set(E.at(E.buffer(Float), Place, ""), Part);
  });
  E.when(E.compare("eq",
                   E.binary("lshr", E.binary("add", Thread, constant(32, Warp)),
                            constant(32, Log2_32(Warp))),
                   constant(32, 1)),
         [&] {
           Val Again = acrossWarp(How, Part);
           E.when(E.compare("eq", Thread, constant(32, 0)),
                  [&] { E.set(X.element(E.buffer(Float), Block), Again); });
         });
}
