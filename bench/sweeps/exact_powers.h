// Lists the bases whose power is a float, using exact arithmetic only. For the
// host; test/Pow shares it with the sweep.
//
// Write the exponent as n / q in lowest terms, so q is 1 or 2. The power of a
// positive x is rational only if x = r^q, and is a float only if r = m * 2^e
// with an odd m for which m^q and m^n fit the mantissa. For n < 0, m is 1.
#ifndef GPUIDX_BENCH_EXACT_POWERS_H
#define GPUIDX_BENCH_EXACT_POWERS_H

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>

template <typename T> class ExactPowers {
  using Limits = std::numeric_limits<T>;

public:
  /// For the exponent Twice / 2. Takes at most PerScale values of m for each e,
  /// evenly spread, and more for e = 0.
  ExactPowers(int Twice, uint64_t PerScale)
      : Q(Twice % 2 ? 2 : 1), N(Twice * Q / 2), PerScale(PerScale) {
    for (uint64_t Bit = 1ULL << Limits::digits; N >= 0 && Bit > 1; Bit /= 2)
      if (fits(Largest + Bit))
        Largest += Bit;
  }

  bool isComplete() const { return Largest / 2 < PerScale; }

  /// Calls Visit(Base, Power). Neither is zero or infinite.
  template <typename Visitor> void forEach(Visitor Visit) const {
    constexpr int Least = Limits::min_exponent - Limits::digits;
    for (int E = Least; E < Limits::max_exponent; ++E) {
      if (std::min(Q * E, N * E) < Least ||
          std::max(Q * E, N * E) >= Limits::max_exponent)
        continue;
      T BaseScale = std::ldexp(T(1), Q * E),
        PowerScale = std::ldexp(T(1), N * E);
      uint64_t Most = E ? PerScale : std::max<uint64_t>(PerScale, 1 << 17);
      uint64_t Step = Largest / 2 / Most + 1;
      for (uint64_t M = 1 + 2 * ((E - Least) % Step); M <= Largest;
           M += 2 * Step) {
        T Base = raise(M, Q) * BaseScale, Power = raise(M, N) * PowerScale;
        if (std::isinf(Base) || std::isinf(Power))
          break;
        Visit(Base, Power);
        if (Q == 1)
          Visit(-Base, N % 2 ? -Power : Power);
      }
    }
  }

private:
  /// Exact if the result fits the mantissa, and otherwise too large for it.
  static T raise(uint64_t M, int Times) {
    T Product = 1;
    for (int I = 0; I < Times; ++I)
      Product *= T(M);
    return Product;
  }

  bool fits(uint64_t M) const {
    return raise(M, std::max(Q, N)) < std::ldexp(T(1), Limits::digits);
  }

  int Q, N;
  uint64_t PerScale, Largest = 1;
};

#endif
