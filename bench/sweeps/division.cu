// Tries on a real card what the proofs of division assume of its reciprocal,
// and the division that gpuidx emits in place, for every dividend below 2^31.
#include "sweep.h"
#include <random>
#include <vector>

/// Thread I takes the Ith float from 1.
JUDGE void judgeReciprocals(float *WorstUlp) {
  float X = __int_as_float(__float_as_int(1) + globalId());
  double Exact = 1.0 / X;
  double Error = fabs(__nvvm_rcp_approx_ftz_f(X) - Exact);
  recordWorst(WorstUlp, ldexp(Error, 23 - ilogb(Exact)));
}

__global__ void divide(uint2 *Out, int64_t Count, int64_t Divisor) {
  if (int64_t I = globalId(); I < Count)
    Out[I] = make_uint2(I / Divisor, I % Divisor);
}

JUDGE void judgeQuotients(unsigned long long *Wrong, const uint2 *Out,
                          int64_t Count, int64_t Divisor) {
  int64_t I = globalId();
  if (I < Count && (Out[I].y >= Divisor || Out[I].x * Divisor + Out[I].y != I))
    atomicAdd(Wrong, 1);
}

/// Small ones, those around each power of two, and some of every size.
static std::vector<int64_t> divisors() {
  std::vector<int64_t> All;
  std::mt19937 Random(1); // NOLINT(bugprone-random-generator-seed)
  for (int64_t D = 1; D < 31; ++D)
    All.push_back(D);
  for (int64_t Power = 32; Power <= 1LL << 32; Power *= 2)
    All.insert(All.end(), {Power - 1, Power, Power + 1,
                           Power - int64_t(Random() % (Power / 2)),
                           Power - int64_t(Random() % (Power / 2))});
  return All;
}

int main() {
  float *Worst = allocateZeros<float>(1);
  judgeReciprocals<<<(33 << 23) / BlockSize, BlockSize>>>(Worst);
  float Ulp = take(Worst);
  std::printf("the reciprocal of every float in [1, 2^33): %.3f ULP\n", Ulp);

  constexpr int64_t Count = INT32_MAX, Blocks = Count / BlockSize + 1;
  uint2 *Out = allocateZeros<uint2>(Count);
  auto *Counter = allocateZeros<unsigned long long>(1);
  std::vector<int64_t> Divisors = divisors();
  for (int64_t Divisor : Divisors) {
    divide<<<Blocks, BlockSize>>>(Out, Count, Divisor);
    judgeQuotients<<<Blocks, BlockSize>>>(Counter, Out, Count, Divisor);
  }
  unsigned long long Wrong = take(Counter);
  std::printf("every dividend below 2^31 - 1, by %zu divisors: %llu wrong\n",
              Divisors.size(), Wrong);
  return Ulp > 1 || Wrong;
}
