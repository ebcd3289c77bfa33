//===- Time.h - The cost model: how long a launch takes ---------*- C++ -*-===//
//
// The compiler, the runtime and the benchmark all use this one model.
// docs/time.md has its formula and its error.
//
//===----------------------------------------------------------------------===//

#ifndef GPUIDX_PLAN_TIME_H
#define GPUIDX_PLAN_TIME_H

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace gpuidx::plan {

/// A GPU. No field is 0 or above MaxCardField.
struct Card {
  uint32_t Multiprocessors = 1;
  /// What one multiprocessor holds at once. Registers have 32 bits.
  uint32_t Threads = 1, Blocks = 1, Registers = 1;
  uint32_t WarpSize = 1;
  /// The threads for which a multiprocessor issues an instruction each clock.
  uint32_t Lanes = 1;
  uint32_t Megahertz = 1;
  /// Of its memory: what a long copy approaches, and a load's latency under it.
  uint32_t GigabytesPerSecond = 1, Nanoseconds = 1;
  /// Whether it is no GPU: each multiprocessor is a core, which runs a block's
  /// threads in a loop. Only the runtime is told so; no plan stores it.
  bool IsCPU = false;

  uint64_t residentThreads() const {
    return uint64_t{Multiprocessors} * Threads;
  }
};
constexpr uint32_t MaxCardField = 1 << 24;
inline constexpr std::array CardFields{
    &Card::Multiprocessors, &Card::Threads,
    &Card::Blocks,          &Card::Registers,
    &Card::WarpSize,        &Card::Lanes,
    &Card::Megahertz,       &Card::GigabytesPerSecond,
    &Card::Nanoseconds};

/// The cards of Cards.def.
namespace cards {
#define CARD(Name, Spelling, ...) inline constexpr Card Name{__VA_ARGS__};
#include "gpuidx/Plan/Cards.def"
} // namespace cards

std::optional<Card> findCard(std::string_view Spelling);

/// What one thread of a kernel does.
struct Work {
  /// 0 if nothing is known of the kernel.
  float Instructions = 0;
  /// Those that it moves to or from the card's memory.
  float Bytes = 0;
  /// How often it waits for memory. Loads that are in flight together count
  /// once.
  float Waits = 0;
  uint32_t Registers = 0;
};
/// The most of each of those in a plan.
constexpr float MaxWork = 1 << 20;

/// The warps that one multiprocessor holds at once, in blocks of the best size.
uint32_t residentWarps(const Card &C, uint32_t Registers);
/// The blocks that one multiprocessor holds at once; at least 1.
uint32_t residentBlocks(const Card &C, uint32_t Registers,
                        uint32_t BlockThreads);

/// Estimated seconds on the card, without the cost of launching.
double estimateTime(const Card &C, const Work &W, uint64_t Blocks,
                    uint32_t BlockThreads);

} // namespace gpuidx::plan

#endif
