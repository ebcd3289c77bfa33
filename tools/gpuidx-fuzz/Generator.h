//===- Generator.h - The parts that random kernels are made of --*- C++ -*-===//

#ifndef GPUIDX_TOOLS_FUZZ_GENERATOR_H
#define GPUIDX_TOOLS_FUZZ_GENERATOR_H

#include "Expressions.h"

namespace gpuidx::fuzz {

class Generator {
public:
  Generator(Random &R, Kernel &K) : R(R), K(K), E(R, K), X(R, E) {}
  void generate();

private:
  using Each = llvm::function_ref<void(const Val &Index)>;
  using ScalarType = harness::ScalarType;

  // Kernels.cpp
  void write(const Val &Index, const Val &Value);
  void neighbours(const Val &Index);
  void scatter(const Val &Index);
  void statement(const Val &Index, std::vector<Val> &Pool);
  void statements(const Val &Index, int Number);
  void copy(const Val &Index);
  void farView(const Val &Index);
  void gridOfLoops();
  void halfWarps();
  void tiles();
  void declareExtents(unsigned Rank);
  void anyKernel();
  void shapedKernel();

  // Covering.cpp
  Val threadIndex(unsigned Dim);
  Val gridThreads(unsigned Dim = 0);
  Val extentsFrom(unsigned Dim, bool All = true);
  Val inRange(const Val &Index);
  void coverFlat(Each Body);
  void coverUnrolled(Each Body);
  void coverWithStride(Each Body);
  void coverInRounds(Each Body);
  void coverPlane(Each Body);
  void coverTiles(Each Body);
  void coverBox(Each Body, unsigned Axes, const Val &Outer);
  void cover(Each Body);
  void stride(const Val &Start, const Val &End, const Val &Step, Each Body);
  void count(const Val &Start, const Val &End, Each Body);

  // Reading.cpp
  ScalarType elementType();
  std::vector<Val> unravel(const Val &Index);
  Val stridedOffset(llvm::ArrayRef<Val> Coordinates, unsigned Unit);
  Val broadcastOffset(llvm::ArrayRef<Val> Coordinates);
  Val offsetOfAnyRank(const Val &Index);
  Val gather(const Val &Index, ScalarType Type);
  Val window(const Array &Source, const Val &Index, bool Bounded);
  Val innerLoop(const Val &Index, std::vector<Val> Pool);
  Val walk(const Val &Index);
  Val resample(const Val &Index);
  Val sum(const Val &A, const Val &B);
  Val floats(const Val &Index);
  Val pick(const Val &Row, const Val &Column);

  // Divisions.cpp
  Val divide(const Val &Dividend, const Val &Divisor, bool Remainder);
  void hugeDividend(const Val &Index);
  void spelledRemainders(const Val &Index);
  void negativeDividend(const Val &Index);
  void periodic(const Val &Index);
  void ownRuns(const Val &Index);
  void steppedRemainder(const Val &Index);
  void ownFastPath(const Val &Index);
  void ownMultiplier(const Val &Index);
  void divisionInCall(const Val &Index);

  // Windows.cpp
  void accumulate(const Array &Total, const Val &Term);
  void windowAxis(int Kind, const Val &Coordinate, const Val &Extent, Each Tap);
  void windowLoops(const Val &Index);
  void idleRounds(const Val &Index);

  // Lanes.cpp
  void floatScale(const Val &Index);
  void hostFloats(const Val &Index);
  void power(const Val &Index);
  void localArray();
  void atomics(const Val &Index);
  void pieces(const Val &Index);
  void bitFields(const Val &Index);

  // Assembly.cpp
  Val loadInPTX(const Array &Place, const Val &Index);
  Val computeInPTX(const Val &Value, const Val &Index);
  void storeInPTX(const Array &Place, const Val &Value, const Val &Index);
  void copyInPTX(const Val &Index, const Val &Offset);
  void assembly(const Val &Index);

  // Reductions.cpp
  void sharedWindow();
  struct Reduction {
    std::string Operation;
    ScalarType Type;
    Val Identity;
  };
  Val combine(const Reduction &How, const Val &A, const Val &B);
  Val reduceInTree(const Reduction &How, const Val &Own);
  Val reduceByShuffles(const Reduction &How, Val Own);
  void reduction();

  // Rows.cpp
  Val stepInPTX(const Val &Own, unsigned Distance);
  Val acrossWarp(const Reduction &How, Val Own);
  Val acrossWarps(const Reduction &How, const Val &Own);
  Val acrossTree(const Reduction &How, const Val &Own);
  void row(const Val &Row, const Val &Lane, const Val &Step, bool InWarp);
  void blockForRow();
  void warpForRow();
  Val fromOne(const Val &Id, unsigned Period);
  void cartesianRow();

  Random &R;
  Kernel &K;
  Emitter E;
  Expressions X;
  Val Count;
  std::vector<Val> Extents;
  /// Whether no two elements have one index, given Kernel::MaxThreads.
  bool Distinct = true;
  unsigned NumSources = 0;
};

} // namespace gpuidx::fuzz

#endif
