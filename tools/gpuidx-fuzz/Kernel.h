//===- Kernel.h - A random kernel, and how to launch it ---------*- C++ -*-===//

#ifndef GPUIDX_TOOLS_FUZZ_KERNEL_H
#define GPUIDX_TOOLS_FUZZ_KERNEL_H

#include "Random.h"
#include "gpuidx/Harness/Signature.h"
#include <map>

namespace gpuidx::fuzz {

constexpr unsigned MaxRank = 6;
/// Of shapes that are passed as arrays.
constexpr unsigned ArrayRank = 4;

/// A number that the host passes, and what it means to the kernel.
struct Input {
  enum Role {
    Count,        ///< Elements in all.
    Extent,       ///< Of dimension Dim; 0 is the fastest.
    SourceExtent, ///< The same in a source, or 1 where that is broadcast.
    Keep,         ///< Whether a source is not broadcast in Dim.
    Stride,       ///< Of a source, in Units.
    Rank,
    Rounds, ///< Times that the grid must pass over the elements.
    Small,  ///< A trip count, a shift or a divisor.
    Free,
    Listed, ///< One of Usual. Lists of one length mostly agree on which.
    Real    ///< The same, as the bits of a float.
  } What;
  unsigned Bits;
  unsigned Dim = 0;
  /// Inputs of one source agree on its layout.
  unsigned Source = 0;
  unsigned Unit = 1;
  std::vector<int64_t> Usual;
};

/// A member of an argument: a buffer if Input is negative.
struct Member {
  int Input = -1;
  harness::ScalarType Element;
  /// Indices are small, and totals have a single element.
  enum { Data, Indices, Total } Holds = Data;
  /// If not 0, it points at so much shared memory.
  unsigned SharedBytes = 0;
};

struct Kernel {
  static constexpr llvm::StringLiteral Name = "kernel";

  harness::Family Target;
  std::string IR;
  /// What it is built round, if anything.
  llvm::StringRef Shape;
  std::vector<Input> Inputs;
  struct Argument {
    std::vector<Member> Members;
    bool IsStruct = false;
  };
  std::vector<Argument> Arguments;

  unsigned Rank = 1;
  /// Those that the code has as constants; otherwise 0.
  std::array<int64_t, MaxRank> FixedExtents{};
  enum {
    Flat, ///< The grid has a thread for each PerThread elements.
    Rows, ///< Each run of the first extent has blocks of its own.
    BlockForRow,
    WarpForRow,
    Tiles ///< A flat grid of flat blocks, which the kernel takes apart.
  } Covering = Flat;
  /// The extents of a tile, on each of the Axes.
  harness::Dim3 Tile{1, 1, 1};
  /// Of a flat grid. The last covers the extents that are left.
  unsigned Axes = 1;
  /// Whether the grid may be smaller than that, and whether it seldom is.
  bool HasGridStride = false, MostlyCovered = false;
  /// What most of its launches have.
  enum {
    Anything,
    Far,    ///< Negative strides, or offsets past 32 bits.
    Gapped, ///< Sources that are dense but for one gap.
    Huge    ///< More than 2^31 elements.
  } Leaning = Anything;
  /// If empty, any block that is long in x alone.
  std::vector<harness::Dim3> Blocks;
  unsigned PerThread = 1;
  unsigned FixedBlock = 0;
  /// With more threads, two would get the same 32-bit index and race.
  uint64_t MaxThreads = UINT64_MAX;
  /// Whether a variant's chosen blocks cannot be compared with the original's.
  bool WholeLaunchesOnly = false;
  /// Whether its ids start at an offset that a plan is not told.
  bool HasGlobalOffset = false;
  /// Whether no thread depends on another, so that one can be traced alone.
  bool Independent = true;

  // Only for SPIR-V.
  /// Whether it asks for an id or a size that depends on its blocks.
  bool ReadsBlocks = false;
  /// Whether it has a sub-group's id, or a group's shuffle or reduction.
  bool HasGroupFunctions = false;
  bool HasPow = false;
};

Kernel generateKernel(Random &R, harness::Family Target);

/// A launch, as a function of a few numbers that can be varied one by one.
struct Sample {
  uint64_t Seed;
  std::array<int64_t, MaxRank> Extents;
  /// Values that replace what an input's role would give it.
  std::map<unsigned, int64_t> Overrides;
  /// Whether a launch of few threads gets buffers that any device can hold.
  bool Small = false;
};

Sample drawSample(Random &R, const Kernel &K);
harness::Launch realize(const Kernel &K, const Sample &S);
/// The override that would leave an input as it is.
int64_t valueOf(const Kernel &K, const Sample &S, unsigned Input);

} // namespace gpuidx::fuzz

#endif
