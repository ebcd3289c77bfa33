#include "device.h"

// Needs far more than 64 registers.
INLINE double eliminate(const double *p, i64 step) {
  double m[8][8], product = 1;
#pragma unroll
  for (int k = 0; k < 64; ++k)
    m[k / 8][k % 8] = p[k * step];
#pragma unroll
  for (int c = 0; c < 8; ++c) {
    product *= m[c][c];
#pragma unroll
    for (int r = c + 1; r < 8; ++r)
#pragma unroll
      for (int k = c + 1; k < 8; ++k)
        m[r][k] = m[r][k] * m[c][c] - m[r][c] * m[c][k];
  }
  return product;
}

// Keeps N values live.
template <int N> INLINE float gather(const float *p, i64 step) {
  float v[N], sum = 0;
#pragma unroll
  for (int k = 0; k < N; ++k)
    v[k] = p[k * step];
#pragma unroll
  for (int k = 0; k < N; ++k)
    sum += v[k] * v[N - 1 - k] + v[k * 7 % N];
  return sum;
}
