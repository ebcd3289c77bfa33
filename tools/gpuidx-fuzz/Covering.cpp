//===- Covering.cpp - How a kernel finds its elements ---------------------===//

#include "Generator.h"

using namespace llvm;
using namespace gpuidx;
using namespace gpuidx::fuzz;
using harness::Family;

Val Generator::threadIndex(unsigned Dim) {
  bool Wide = X.Bits == 64 && R.percent(65);
  Distinct &= Wide;
  if (K.Target == Family::AIR && Dim == 0 && R.percent(35))
    return X.fromId(E.airPosition());
  if (K.Target == Family::SPIRV && R.percent(65)) {
    Val Id = E.globalId(Dim);
    if (R.percent(25))
      Id = E.binary(R.oneOf({"sub", "sub nuw"}), Id, E.globalOffset(Dim));
    return Wide ? Id : E.resize(E.resize(Id, 32, false), X.Bits, R.percent(50));
  }
  auto Read = [&](Emitter::Id Which) {
    return Wide ? X.fromId(E.id(Which, Dim)) : E.id(Which, Dim);
  };
  Val Block = Read(Emitter::BlockId);
  Val Size = K.FixedBlock && R.percent(50)
                 ? constant(Block.bits(), K.FixedBlock)
                 : Read(Emitter::BlockSize);
  Val First = R.percent(60) ? E.binary("mul", Block, Size) : X.mul(Block, Size);
  Val Thread = Read(Emitter::ThreadId);
  Val Index =
      R.percent(60) ? E.binary("add", First, Thread) : X.add(First, Thread);
  Index = E.resize(Index, X.Bits, R.percent(50));
  if (K.Target == Family::SPIRV && R.percent(20))
    return X.add(Index, E.resize(E.globalOffset(Dim), X.Bits, false));
  if (K.Target != Family::AMDGPU || !R.percent(3))
    return Index;
  K.HasGlobalOffset = true;
  return X.add(Index, E.resize(E.globalOffset(Dim), X.Bits, false));
}

Val Generator::gridThreads(unsigned Dim) {
  if (K.Target == Family::SPIRV && R.percent(65))
    return E.resize(E.globalSize(Dim), X.Bits, false);
  Val Blocks = E.id(Emitter::GridSize, Dim),
      Size = E.id(Emitter::BlockSize, Dim);
  if (R.percent(70)) {
    Blocks = X.fromId(Blocks);
    return X.mul(Blocks, X.fromId(Size));
  }
  Distinct = false;
  return E.resize(E.binary("mul", Blocks, Size), X.Bits, R.percent(50));
}

/// The extent of Dim, or with All, the product of those from there on.
Val Generator::extentsFrom(unsigned Dim, bool All) {
  Val Product = Extents[Dim];
  while (All && ++Dim < K.Rank)
    Product = X.mul(Product, Extents[Dim]);
  return Product;
}

Val Generator::inRange(const Val &Index) {
  if (R.percent(70))
    return X.less(Index, Count);
  return E.compare(X.Signed ? "sle" : "ule", X.add(Index, X.number(1)), Count);
}

void Generator::coverFlat(Each Body) {
  Val Index = threadIndex(0);
  if (!Distinct)
    K.MaxThreads = R.percent(40) ? UINT32_MAX : UINT64_MAX;
  Distinct |= K.MaxThreads == UINT32_MAX;
  if (R.percent(90))
    E.returnUnless(inRange(Index));
  Body(Index);
}

/// Triton's way: a fixed block, and several elements a thread.
void Generator::coverUnrolled(Each Body) {
  K.FixedBlock = R.oneOf({32, 64, 128});
  K.PerThread = 2;
  Distinct = false;
  bool Adjacent = R.percent(50);
  Val First = E.binary("mul", E.id(Emitter::BlockId),
                       constant(32, K.FixedBlock * K.PerThread));
  Val Own = E.binary("mul", E.id(Emitter::ThreadId),
                     constant(32, Adjacent ? K.PerThread : 1));
  for (unsigned I = 0; I < K.PerThread; ++I) {
    Val Offset = E.binary("or disjoint", Own,
                          constant(32, Adjacent ? I : I * K.FixedBlock));
    Val Index =
        E.resize(E.binary("or disjoint", First, Offset), X.Bits, X.Signed);
    E.when(inRange(Index), [&] { Body(Index); });
  }
}

void Generator::coverWithStride(Each Body) {
  K.HasGridStride = true;
  bool FromOne = R.percent(30);
  Val Start = threadIndex(0), Stride = gridThreads();
  Array Counter = E.variable(FromOne ? X.add(Start, X.number(1)) : Start);
  E.loop(
      [&] {
        return FromOne
                   ? E.compare(X.Signed ? "sle" : "ule", E.get(Counter), Count)
                   : X.less(E.get(Counter), Count);
      },
      [&] {
        Val Now = E.get(Counter);
        Body(FromOne ? X.sub(Now, X.number(1)) : Now);
        E.set(Counter, X.add(Now, Stride));
      });
}

/// GPUArrays' way: the host says how often to go round.
void Generator::coverInRounds(Each Body) {
  K.HasGridStride = true;
  Val Rounds = X.input({Input::Rounds});
  Val Start = threadIndex(0), Stride = gridThreads();
  Array Round = E.variable(X.number(0));
  E.loop([&] { return X.less(E.get(Round), Rounds); },
         [&] {
           Val Now = E.get(Round);
           Val Index = X.add(Start, X.mul(Now, Stride));
           E.returnUnless(inRange(Index));
           Body(Index);
           E.set(Round, X.add(Now, X.number(1)));
         });
}

void Generator::coverPlane(Each Body) {
  K.Axes = 2;
  if (K.Blocks.empty())
    K.Blocks = {{32, 2, 1}, {8, 8, 1}, {5, 3, 1}, {16, 4, 1}};
  Val Column = threadIndex(0), Row = threadIndex(1), Rows = extentsFrom(1);
  E.returnUnless(X.less(Column, Extents[0]));
  E.returnUnless(X.less(Row, Rows));
  // With odd extents the index may wrap.
  Distinct = false;
  Body(X.add(Column, X.mul(Row, Extents[0])));
}

/// KernelAbstractions' way: both ids are divided into coordinates.
void Generator::coverTiles(Each Body) {
  K.Covering = Kernel::Tiles;
  K.Axes = R.between(1, std::min(K.Rank, 3u));
  K.Tile[0] = K.Axes == 1 ? R.oneOf({32, 64, 20}) : R.oneOf({4, 8, 8, 16, 3});
  for (unsigned Dim = 1; Dim < K.Axes; ++Dim)
    K.Tile[Dim] = R.oneOf({1, 2, 2, 4, 3});
  K.Blocks = {{uint32_t(harness::volume(K.Tile)), 1, 1}};
  // A tile's extents may be replaced, and then tiles overlap.
  Distinct = false;
  bool Static = R.percent(50), FromOne = R.percent(50);
  Val Block = X.fromId(E.id(Emitter::BlockId)),
      Thread = X.fromId(E.id(Emitter::ThreadId));
  Val One = X.number(1), Index = X.number(0), Pitch = One;
  for (unsigned Dim = 0; Dim < K.Axes; ++Dim) {
    bool Last = Dim + 1 == K.Axes;
    Val Extent = extentsFrom(Dim, Last),
        Size = Static ? X.number(K.Tile[Dim]) : X.listed({K.Tile[Dim]});
    Val Which = Block, Within = Thread;
    if (!Last) {
      Val Count = X.divRem(X.add(Extent, X.sub(Size, One)), Size).first;
      std::tie(Block, Which) = X.divRem(Block, Count);
      std::tie(Thread, Within) = X.divRem(Thread, Size);
    }
    Val Coordinate = X.add(X.mul(Which, Size), Within);
    if (FromOne)
      E.returnUnless(X.less(X.number(0), X.add(Coordinate, One)));
    E.returnUnless(X.less(Coordinate, Extent));
    Index = X.add(Index, X.mul(Coordinate, Pitch));
    Pitch = X.mul(Pitch, Extent);
  }
  Body(Index);
}

/// A loop or a test for each axis of the grid.
void Generator::coverBox(Each Body, unsigned Axes, const Val &Outer) {
  if (!Axes)
    return Body(Outer);
  unsigned Dim = Axes - 1;
  Val Start = threadIndex(Dim), Extent = extentsFrom(Dim, Dim + 1 == K.Axes);
  Distinct = false;
  auto Inner = [&](const Val &Own) {
    coverBox(Body, Dim, X.add(X.mul(Outer, Extent), Own));
  };
  if (R.percent(35))
    return E.when(X.less(Start, Extent), [&] { Inner(Start); });
  K.HasGridStride = true;
  stride(Start, Extent, gridThreads(Dim), Inner);
}

void Generator::cover(Each Body) {
  int Choice = R.between(0, 99);
  if (Choice < 52)
    coverFlat(Body);
  else if (Choice < 76)
    coverWithStride(Body);
  else if (Choice < 85)
    coverInRounds(Body);
  else if (Choice < 92 || K.Rank == 1)
    coverUnrolled(Body);
  else
    coverPlane(Body);
}

void Generator::stride(const Val &Start, const Val &End, const Val &Step,
                       Each Body) {
  Array Counter = E.variable(Start);
  E.loop([&] { return X.less(E.get(Counter), End); },
         [&] {
           Val Now = E.get(Counter);
           Body(Now);
           E.set(Counter, X.add(Now, Step));
         });
}

/// Steps by one, with any of the tests that mean the same.
void Generator::count(const Val &Start, const Val &End, Each Body) {
  Val One = X.number(1);
  if (R.percent(60))
    return stride(Start, End, One, Body);
  auto Loop = [&](const char *Test, const Val &Limit) {
    Array Counter = E.variable(Start);
    E.loop([&] { return E.compare(Test, E.get(Counter), Limit); },
           [&] {
             Val Now = E.get(Counter);
             Body(Now);
             E.set(Counter, X.add(Now, One));
           });
  };
  auto Run = [&] {
    if (R.percent(50))
      Loop("ne", End);
    else
      Loop(X.Signed ? "sle" : "ule", X.sub(End, One));
  };
  if (R.percent(60))
    E.when(X.less(Start, End), Run);
  else
    Run();
}
