//===- NDRange.cpp - From an OpenCL launch to a plain grid ----------------===//
//
// A driver that may pick the local size can use partial groups, or much larger
// ones than ours. So a block of our own must be good in itself: large, long in
// x, where neighbours share memory, and one of enough to occupy the device.
//
//===----------------------------------------------------------------------===//

#include "gpuidx/Plan/NDRange.h"
#include <algorithm>

using namespace gpuidx;
using namespace gpuidx::plan;

using Sizes = std::array<uint64_t, 3>;

/// The threads of a block that we pick. A CPU pays for each block's start.
static constexpr uint64_t FewestThreads = 64, MostOnGPU = 256, MostOnCPU = 1024;
/// It has this many threads in x, unless the whole range has fewer there.
static constexpr uint64_t ShortestRow = 16;
/// A multiple of this fills all sub-groups and vectors.
static constexpr uint64_t Lanes = 32;
/// With so many blocks each, multiprocessors end at about the same time.
static constexpr uint64_t BlocksEach = 4;

/// The largest multiple of Step that divides N and is at most Most, or 0.
static uint64_t largestDivisor(uint64_t N, uint64_t Most, uint64_t Step) {
  uint64_t Divisor = N % Step ? 0 : std::min(N, Most) / Step * Step;
  while (Divisor && N % Divisor)
    Divisor -= Step;
  return Divisor;
}

static const char *pickBlock(const Kernel &K, const Sizes &Global,
                             const GroupLimits &Limits, Sizes &Block) {
  uint64_t All = 1;
  for (uint64_t Size : Global)
    if (__builtin_mul_overflow(All, Size, &All))
      return "the launch is too large";
  const uint64_t Units = K.On.Multiprocessors;
  const uint64_t Most = std::min<uint64_t>(
      {std::clamp(All / Units / BlocksEach, 2 * FewestThreads,
                  K.On.IsCPU ? MostOnCPU : MostOnGPU),
       Limits.Threads, K.Legal.Threads});
  uint64_t Threads = 1;
  for (unsigned D = 0; D < 3; ++D) {
    const uint64_t Room =
        std::min<uint64_t>({Most / Threads, Limits.Sizes[D], K.Legal.Block[D]});
    Block[D] = D ? 0 : largestDivisor(Global[D], Room, Lanes);
    if (Block[D] < FewestThreads)
      Block[D] = std::max<uint64_t>(largestDivisor(Global[D], Room, 1), 1);
    Threads *= Block[D];
  }
  if (All < Units * Most)
    return "it has too few threads for us to pick its local size";
  if (Threads < FewestThreads || Block[0] < std::min(Global[0], ShortestRow))
    return "no good local size divides its global size";
  return nullptr;
}

static bool allows(const GroupLimits &Limits, const Sizes &Block) {
  uint64_t Room = Limits.Threads;
  for (unsigned D = 0; D < 3; ++D) {
    if (!Block[D] || Block[D] > std::min<uint64_t>(Room, Limits.Sizes[D]) ||
        (Limits.Required[D] && Block[D] != Limits.Required[D]))
      return false;
    Room /= Block[D];
  }
  return true;
}

const char *plan::makePlain(const Kernel &K, const NDRange &Range,
                            const GroupLimits &Limits, Geometry &Plain) {
  constexpr const char *NotLegal = "the launch is empty or not legal";
  if (Range.Dimensions < 1 || Range.Dimensions > 3 || !Range.Global)
    return NotLegal;
  Sizes Global{1, 1, 1}, Block{1, 1, 1};
  std::copy_n(Range.Global, Range.Dimensions, Global.begin());
  if (Range.Local)
    std::copy_n(Range.Local, Range.Dimensions, Block.begin());
  if (std::count(Global.begin(), Global.end(), 0) ||
      (Range.Local && !allows(Limits, Block)))
    return NotLegal;

  bool IsPartial = false;
  for (unsigned D = 0; D < Range.Dimensions; ++D) {
    if (Range.Offset && Range.Offset[D])
      return "it has a global offset";
    IsPartial |= Global[D] % Block[D] != 0;
  }
  if (IsPartial || !Range.Local) {
    const bool IsFree = K.IgnoresBlocks && !Limits.Required[0];
    if (IsPartial && !(IsFree && Limits.AllowsPartial))
      return "its last work-group is partial";
    if (!IsFree)
      return "it depends on its local size, which is left to the driver";
    if (const char *Reason = pickBlock(K, Global, Limits, Block))
      return Reason;
  }
  for (unsigned D = 0; D < 3; ++D) {
    const uint64_t Blocks = Global[D] / Block[D];
    if (std::max(Blocks, Block[D]) > UINT32_MAX)
      return "the launch is too large";
    Plain.Grid[D] = Blocks;
    Plain.Block[D] = Block[D];
  }
  return nullptr;
}

bool plan::fits(const Geometry &Shape, uint32_t Dimensions,
                const GroupLimits &Limits) {
  for (unsigned D = Dimensions; D < 3; ++D)
    if (Shape.Grid[D] != 1 || Shape.Block[D] != 1)
      return false;
  return allows(Limits, {Shape.Block[0], Shape.Block[1], Shape.Block[2]});
}
