//===- Reductions.cpp - Kernels with a shared tile, or one result a block -===//

#include "Generator.h"

using namespace llvm;
using namespace gpuidx;
using namespace gpuidx::fuzz;
using harness::ScalarType;

void Generator::sharedWindow() {
  constexpr unsigned Halo = 64;
  K.FixedBlock = R.oneOf({32, 64, 96});
  K.MaxThreads = INT32_MAX;
  ScalarType Type = elementType();
  Array Tile = E.shared(Type, K.FixedBlock + Halo);
  Val Thread = X.fromId(E.id(Emitter::ThreadId)), Index = threadIndex(0);
  Val First = X.sub(Index, Thread);
  Array Counter = E.variable(Thread);
  E.loop([&] { return X.less(E.get(Counter), X.number(K.FixedBlock + Halo)); },
         [&] {
           Val Now = E.get(Counter);
           Val Value = gather(X.add(First, Now), Type);
           E.set(X.element(Tile, Now), Value);
           E.set(Counter, X.add(Now, X.fromId(E.id(Emitter::BlockSize))));
         });
  E.barrier();
  E.returnUnless(inRange(Index));
  write(Index, window(Tile, Thread, true));
}

Val Generator::combine(const Reduction &How, const Val &A, const Val &B) {
  if (How.Operation == "min" || How.Operation == "max")
    return E.call(A.Type, "llvm.s" + How.Operation + "." + A.Type, {A, B});
  if (How.Operation == "fmax")
    return E.call(A.Type, "llvm.maxnum.f32", {A, B});
  return E.binary(How.Operation, A, B);
}

Val Generator::reduceInTree(const Reduction &How, const Val &Own) {
  Array Tree = E.shared(How.Type, K.FixedBlock);
  Val Thread = E.id(Emitter::ThreadId), One = constant(32, 1);
  Val Size =
      R.percent(50) ? constant(32, K.FixedBlock) : E.id(Emitter::BlockSize);
  E.set(X.element(Tree, Thread), Own);
  enum { Halving, ByRemainder, ByProduct };
  int Shape = R.oneOf({Halving, Halving, ByRemainder, ByProduct});
  Array Gap = E.variable(Shape == Halving ? E.binary("lshr", Size, One) : One);
  E.loop(
      [&] {
        return Shape == Halving ? E.compare("ne", E.get(Gap), constant(32, 0))
                                : E.compare("ult", E.get(Gap), Size);
      },
      [&] {
        E.barrier();
        Val Now = E.get(Gap), Twice = E.binary("shl", Now, One);
        Val Left = Shape == ByProduct ? E.binary("mul", Twice, Thread) : Thread;
        Val Active =
            Shape == ByRemainder
                ? E.compare("eq", E.binary("urem", Thread, Twice),
                            constant(32, 0))
                : E.compare("ult", Left, Shape == Halving ? Now : Size);
        E.when(Active, [&] {
          Array Place = X.element(Tree, Left);
          Val Right = E.get(X.element(Tree, E.binary("add", Left, Now)));
          E.set(Place, combine(How, E.get(Place), Right));
        });
        E.set(Gap, Shape == Halving ? E.binary("lshr", Now, One) : Twice);
      });
  E.returnUnless(E.compare("eq", Thread, constant(32, 0)));
  return E.get(Tree);
}

Val Generator::reduceByShuffles(const Reduction &How, Val Own) {
  auto InWarp = [&](Val V) {
    for (unsigned Distance = E.warpSize() / 2; Distance; Distance /= 2)
      V = combine(How, V, E.shuffle(Emitter::Down, V, Distance));
    return V;
  };
  Val Thread = E.id(Emitter::ThreadId), Zero = constant(32, 0);
  Own = InWarp(Own);
  if (unsigned Warps = K.FixedBlock / E.warpSize(); Warps > 1) {
    Array Partial = E.shared(How.Type, Warps);
    Val Width = constant(32, E.warpSize());
    E.when(E.compare("eq", E.binary("urem", Thread, Width), Zero), [&] {
      E.set(X.element(Partial, E.binary("udiv", Thread, Width)), Own);
    });
    E.barrier();
    Array Value = E.variable(How.Identity);
    E.when(E.compare("ult", Thread, constant(32, Warps)),
           [&] { E.set(Value, E.get(X.element(Partial, Thread))); });
    Own = InWarp(E.get(Value));
  }
  E.returnUnless(E.compare("eq", Thread, Zero));
  return Own;
}

void Generator::reduction() {
  K.FixedBlock = R.oneOf({64, 128, 128, 128, 256, 256, 256, 512});
  ScalarType Int = *ScalarType::named("i32");
  Reduction How = R.oneOf<Reduction>(
      {{"add", Int, constant(32, 0)},
       {"add", Int, constant(32, 0)},
       {"xor", Int, constant(32, 0)},
       {"min", Int, constant(32, INT32_MAX)},
       {"max", Int, constant(32, INT32_MIN)},
       // Not the identity: a grain must not take it for one.
       {"add", Int, constant(32, 1)},
       {"fadd", *ScalarType::named("f32"), {"float", "0.0"}},
       {"fadd contract", *ScalarType::named("f32"), {"float", "0.0"}}});
  Array Own = E.variable(How.Identity);
  if (R.percent(15)) {
    K.WholeLaunchesOnly = true;
    coverWithStride([&](const Val &Index) {
      Val Value = gather(Index, How.Type);
      E.set(Own, combine(How, E.get(Own), Value));
    });
  } else if (K.Rank > 1 && R.percent(35)) {
    // Along the first axis: each row has enough blocks of its own.
    K.Covering = Kernel::Rows;
    Val Size = X.number(K.FixedBlock);
    Val PerRow =
        X.divRem(X.add(Extents[0], X.number(K.FixedBlock - 1)), Size).first;
    auto [Row, Part] = X.divRem(X.fromId(E.id(Emitter::BlockId)), PerRow);
    Val Column = X.add(X.mul(Part, Size), X.fromId(E.id(Emitter::ThreadId)));
    Val Index = X.add(X.mul(Row, Extents[0]), Column);
    E.when(X.less(Column, Extents[0]),
           [&] { E.set(Own, E.get(X.element(E.buffer(How.Type), Index))); });
  } else {
    Val Index = threadIndex(0);
    E.when(inRange(Index), [&] {
      auto Load = [&] {
        return R.percent(75) ? E.get(X.element(E.buffer(How.Type), Index))
                             : gather(Index, How.Type);
      };
      Val Leaf = Load();
      if (How.Type.isFloat() && R.percent(50))
        Leaf = E.binary("fmul contract", Leaf, Load());
      E.set(Own, Leaf);
    });
  }
  bool IsSPIRV = K.Target == harness::Family::SPIRV;
  if (IsSPIRV && !How.Type.isFloat() && How.Operation != "xor" &&
      R.percent(15)) {
    bool OfBlock = R.percent(50);
    Val Part = E.reduceInGroup(OfBlock, How.Operation, E.get(Own));
    E.returnUnless(E.compare(
        "eq", OfBlock ? E.id(Emitter::ThreadId) : E.laneId(), constant(32, 0)));
    return E.atomic(How.Operation, E.buffer(Int, Member::Total), Part);
  }
  Val Total = R.percent(IsSPIRV ? 92 : 65) ? reduceInTree(How, E.get(Own))
                                           : reduceByShuffles(How, E.get(Own));
  if (!How.Type.isFloat() && R.percent(50))
    return E.atomic(How.Operation, E.buffer(Int, Member::Total), Total);
  Val Block = E.id(Emitter::BlockId);
  E.set(X.element(E.buffer(How.Type), Block), Total);
}
