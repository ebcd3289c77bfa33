// Measures the error of each expansion of pow on a real card: for every f32
// against the library's f64 pow, and for a sample of f64 against the host's
// long double. Also checks that a power that is a float is exact. With
// FLUSHING, the build must flush f32 subnormals to zero.
#include "exact_powers.h"
#include "sweep.h"
#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <random>
#include <utility>
#include <vector>

constexpr float Bound = 2;
constexpr int LargestAtLaunch = 8;

template <typename T> struct Buffers {
  size_t Count;
  T *In = allocateZeros<T>(Count), *Out = allocateZeros<T>(3 * Count);
};

template <typename T, int Twice>
__global__ void byConstant(T *Out, const T *In) {
  Out[globalId()] = std::pow(In[globalId()], T(Twice) / 2);
}

template <typename T, typename Exponent>
__global__ void byLaunchValue(T *Out, const T *In, Exponent Y) {
  Out[globalId()] = std::pow(In[globalId()], T(Y));
}

/// Raises In to Twice / 2 in each form that gpuidx expands, one after another
/// in Out, and returns how many there are.
template <int Twice, typename T>
static unsigned raiseAll(T *Out, const T *In, size_t Count) {
  unsigned Blocks = Count / BlockSize;
  byConstant<T, Twice><<<Blocks, BlockSize>>>(Out, In);
  if (std::abs(Twice) > 2 * LargestAtLaunch)
    return 1;
  byLaunchValue<<<Blocks, BlockSize>>>(Out + Count, In, T(Twice) / 2);
  if (Twice % 2)
    return 2;
  byLaunchValue<<<Blocks, BlockSize>>>(Out + 2 * Count, In, int64_t(Twice / 2));
  return 3;
}

/// In ULP of T. Overflow counts as the next power of two.
template <typename T, typename Wide>
__host__ __device__ float errorOf(Wide Got, Wide Want, Wide X, bool Flushing) {
  using Limits = std::numeric_limits<T>;
  if (std::isnan(Got) || std::isnan(Want))
    return std::isnan(Got) == std::isnan(Want) ? 0 : INFINITY;
  if (std::signbit(Got) != std::signbit(Want))
    return INFINITY;
  if (X == 0 || std::isinf(X))
    return Got == Want ? 0 : INFINITY;
  Wide Overflow = std::ldexp(Wide(1), Limits::max_exponent);
  Got = std::fmin(std::fabs(Got), Overflow);
  Want = std::fmin(std::fabs(Want), Overflow);
  if (Flushing && Got == 0)
    Got = std::fmin(Want, Wide(Limits::min()));
  int Binade = std::ilogb(std::fmax(Want, Wide(Limits::min())));
  Binade = Binade < Limits::max_exponent ? Binade : Binade - 1;
  return std::ldexp(std::fabs(Got - Want), Limits::digits - 1 - Binade);
}

#ifdef FLUSHING
constexpr bool Flushing = true;
#else
constexpr bool Flushing = false;
#endif

JUDGE void countFrom(float *In, uint32_t First) {
  In[globalId()] = __uint_as_float(First + globalId());
}

JUDGE void judgeFloats(float *Worst, const float *Out, const float *In,
                       double Y, unsigned Forms) {
  double X = In[globalId()], Want = pow(X, Y);
  for (unsigned Form = 0; Form < Forms; ++Form, Out += gridDim.x * blockDim.x)
    recordWorst(Worst,
                errorOf<float, double>(Out[globalId()], Want, X, Flushing));
}

template <int Twice> static float worstOf(const Buffers<float> &On) {
  auto [Count, In, Out] = On;
  float *Worst = allocateZeros<float>(1);
  for (uint64_t First = 0; First < 1ULL << 32; First += Count) {
    countFrom<<<Count / BlockSize, BlockSize>>>(In, First);
    unsigned Forms = raiseAll<Twice>(Out, In, Count);
    judgeFloats<<<Count / BlockSize, BlockSize>>>(Worst, Out, In, Twice / 2.0,
                                                  Forms);
  }
  return take(Worst);
}

/// Special values; any bits; and bases whose power is near 1, near overflow or
/// near the subnormals.
static std::vector<double> sampleBases(double Y, size_t Count) {
  std::vector<double> Bases{0.0, -0.0, 1, -1, INFINITY, -INFINITY, NAN};
  std::mt19937_64 Random(Y * 2 + 32);
  auto Between = [&](long double Low, long double High) {
    return std::exp2(std::uniform_real_distribution(Low, High)(Random) /
                     (Y ? Y : 1));
  };
  while (Bases.size() < Count) {
    uint64_t Bits = Random();
    std::memcpy(&Bases.emplace_back(), &Bits, sizeof Bits);
    for (long double Base :
         {Between(-8, 8), Between(1023, 1025), Between(-1076, -1020)})
      Bases.push_back(Base);
  }
  Bases.resize(Count);
  return Bases;
}

template <int Twice> static float worstOf(const Buffers<double> &On) {
  auto [Count, In, Out] = On;
  std::vector<double> Bases = sampleBases(Twice / 2.0, Count);
  check(cudaMemcpy(In, Bases.data(), Count * 8, cudaMemcpyHostToDevice));
  std::vector<double> Got(raiseAll<Twice>(Out, In, Count) * Count);
  check(cudaMemcpy(Got.data(), Out, Got.size() * 8, cudaMemcpyDeviceToHost));
  float Worst = 0;
  for (size_t I = 0; I < Count; ++I) {
    long double X = Bases[I], Want = std::pow(X, Twice / 2.0L);
    for (size_t At = I; At < Got.size(); At += Count)
      Worst = std::max(Worst,
                       errorOf<double, long double>(Got[At], Want, X, false));
  }
  return Worst;
}

/// Whether each form is exact for the bases whose power is a T: all of them,
/// except for the exponents 0 and 1, and in f64 also 1/2 and 2.
template <int Twice, typename T> static bool isExact(const Buffers<T> &On) {
  std::vector<T> Bases, Powers, Got;
  size_t Wrong = 0;
  auto CheckBatch = [&] {
    size_t Count = (Bases.size() / BlockSize + 1) * BlockSize;
    Bases.resize(Count);
    check(cudaMemcpy(On.In, Bases.data(), Count * sizeof(T),
                     cudaMemcpyHostToDevice));
    Got.resize(raiseAll<Twice>(On.Out, On.In, Count) * Count);
    check(cudaGetLastError());
    check(cudaMemcpy(Got.data(), On.Out, Got.size() * sizeof(T),
                     cudaMemcpyDeviceToHost));
    for (size_t I = 0; I < Powers.size(); ++I)
      for (size_t At = I; At < Got.size(); At += Count)
        if (Got[At] != Powers[I] && !Wrong++)
          std::printf("WRONG: pow(%a, %g) is %a, not %a\n", Bases[I],
                      Twice / 2.0, Got[At], Powers[I]);
    Bases.clear();
    Powers.clear();
  };
  uint64_t PerScale = Twice > 2 && Twice != 4 ? UINT64_MAX : 2048;
  ExactPowers<T>(Twice, PerScale).forEach([&](T Base, T Power) {
    if (Flushing && !(std::isnormal(Base) && std::isnormal(Power)))
      return;
    Bases.push_back(Base);
    Powers.push_back(Power);
    if (Bases.size() == On.Count - 1)
      CheckBatch();
  });
  CheckBatch();
  return !Wrong;
}

static bool reportExact(const char *Type, const std::vector<bool> &Exact) {
  size_t Good = std::count(Exact.begin(), Exact.end(), true);
  std::printf("powers that are an %s: exact for %zu of %zu exponents\n", Type,
              Good, Exact.size());
  return Good == Exact.size();
}

/// Errors has one entry for each exponent, from -16 in steps of a half.
static bool report(const char *What, const std::vector<float> &Errors) {
  auto Exponent = [&](const float &Error) {
    return (&Error - Errors.data()) / 2.0 - 16;
  };
  for (const float &Error : Errors)
    if (Error > Bound)
      std::printf("WRONG: %g ULP for the exponent %g\n", Error,
                  Exponent(Error));
  const float &Worst = *std::max_element(Errors.begin(), Errors.end());
  std::printf("%s, %zu exponents: at most %.3f ULP, for %g\n", What,
              Errors.size(), Worst, Exponent(Worst));
  return Worst <= Bound;
}

template <int... N> static bool sweep(std::integer_sequence<int, N...>) {
  Buffers<float> Floats{1 << 26};
  bool Good = report("every f32", {worstOf<N - 32>(Floats)...});
  Good &= reportExact("f32", {isExact<N - 32>(Floats)...});
  if constexpr (!Flushing) {
    Buffers<double> Doubles{1 << 16};
    Good &= report("65,536 f64", {worstOf<N - 32>(Doubles)...});
    Good &= reportExact("f64", {isExact<N - 32>(Doubles)...});
  }
  return Good;
}

int main() { return !sweep(std::make_integer_sequence<int, 65>()); }
