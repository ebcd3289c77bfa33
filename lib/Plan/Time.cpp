//===- Time.cpp - The cost model: how long a launch takes -----------------===//
//
// A launch evaluates this a few times, so it must stay near 20 ns. It calls
// nothing in libm, which C programs need not link, and so is the same on every
// host.
//
//===----------------------------------------------------------------------===//

#include "gpuidx/Plan/Time.h"
#include <algorithm>

using namespace gpuidx;
using namespace gpuidx::plan;

/// A multiprocessor's registers are in this many files, each with its warps.
static constexpr uint32_t RegisterFiles = 4;
/// A thread's registers are allotted in multiples of this.
static constexpr uint32_t RegisterStep = 8;
/// The clocks from one instruction of a warp to its next, when it runs alone.
static constexpr double ClocksPerInstruction = 4;
/// For so long a block holds its place without running, to start and to end.
static constexpr double TurnoverNanoseconds = 200;
/// A multiprocessor is handed a block at most once in this many clocks.
static constexpr double ClocksPerBlock = 160;
/// A core runs so many instructions a clock, of a block's threads in vectors.
/// Each thread costs it one more clock.
static constexpr double InstructionsPerCoreClock = 16;

template <typename T> static T divideUp(T A, T B) {
  return A / B + (A % B != 0);
}

std::optional<Card> plan::findCard(std::string_view Wanted) {
#define CARD(Name, Spelling, ...)                                              \
  if (Wanted == (Spelling))                                                    \
    return cards::Name;
#include "gpuidx/Plan/Cards.def"
  return std::nullopt;
}

uint32_t plan::residentWarps(const Card &C, uint32_t Registers) {
  uint32_t Allotted =
      divideUp(std::max(Registers, 1U), RegisterStep) * RegisterStep;
  uint32_t InAFile = C.Registers / RegisterFiles / C.WarpSize / Allotted;
  return std::min(InAFile * RegisterFiles, C.Threads / C.WarpSize);
}

uint32_t plan::residentBlocks(const Card &C, uint32_t Registers,
                              uint32_t BlockThreads) {
  return std::clamp(residentWarps(C, Registers) /
                        divideUp(BlockThreads, C.WarpSize),
                    1U, C.Blocks);
}

double plan::estimateTime(const Card &C, const Work &W, uint64_t Blocks,
                          uint32_t BlockThreads) {
  if (Blocks == 0)
    return 0;
  // Times are in nanoseconds. The busiest multiprocessor ends last.
  const double Clock = 1e3 / C.Megahertz;
  const auto Busiest = divideUp<uint64_t>(Blocks, C.Multiprocessors);
  if (C.IsCPU)
    return 1e-9 * Clock * double(Busiest) * BlockThreads *
           (1 + W.Instructions / InstructionsPerCoreClock);
  const auto Waves =
      divideUp<uint64_t>(Busiest, residentBlocks(C, W.Registers, BlockThreads));
  const double Slots = divideUp(BlockThreads, C.WarpSize) * double(C.WarpSize);
  const double Wave = TurnoverNanoseconds + double(W.Waits) * C.Nanoseconds +
                      W.Instructions * ClocksPerInstruction * Clock;

  const double Issue =
      double(Busiest) * Slots * W.Instructions / C.Lanes * Clock;
  const double Starts = double(Busiest - 1) * ClocksPerBlock * Clock + Wave;
  const double Latency = double(Waves) * Wave;
  const double Bandwidth =
      double(Blocks) * BlockThreads * W.Bytes / C.GigabytesPerSecond;
  const double Memory =
      __builtin_sqrt(Latency * Latency + Bandwidth * Bandwidth);
  return 1e-9 * std::max({Issue, Starts, Memory});
}
