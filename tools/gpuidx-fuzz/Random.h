//===- Random.h - Choices that a seed determines ----------------*- C++ -*-===//
//
// A seed gives the same choices in every run of one build. Another compiler may
// evaluate a call's arguments, and so draw numbers, in another order.
//
//===----------------------------------------------------------------------===//

#ifndef GPUIDX_TOOLS_FUZZ_RANDOM_H
#define GPUIDX_TOOLS_FUZZ_RANDOM_H

#include <cstdint>
#include <initializer_list>
#include <random>

namespace gpuidx::fuzz {

class Random {
public:
  explicit Random(uint64_t Seed) : Engine(Seed) {}

  uint64_t next() { return Engine(); }
  /// From Low to High, both included.
  int64_t between(int64_t Low, int64_t High) {
    return Low + next() % (High - Low + 1);
  }
  bool percent(unsigned Chance) { return next() % 100 < Chance; }

  template <typename T> T oneOf(std::initializer_list<T> Choices) {
    return Choices.begin()[next() % Choices.size()];
  }
  template <typename List> auto elementOf(const List &Choices) {
    return Choices[next() % Choices.size()];
  }

  /// Near 0 or a power of two at which arithmetic changes, of either sign.
  int64_t edge() {
    uint64_t Base = uint64_t(1) << oneOf({0, 0, 0, 8, 16, 19, 22, 23, 24, 24,
                                          29, 30, 31, 31, 31, 32, 32, 33, 63});
    uint64_t Value = Base + between(-2, 1);
    return percent(20) ? -Value : Value;
  }

private:
  std::mt19937_64 Engine;
};

} // namespace gpuidx::fuzz

#endif
