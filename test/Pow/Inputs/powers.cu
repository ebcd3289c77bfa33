// Compiles as CUDA and as HIP.
#include "gpu.h"

#define POWER(Name, T, Expression, ...)                                        \
  KERNEL Name(T *a, ##__VA_ARGS__) {                                           \
    T x = a[threadIdx.x];                                                      \
    a[threadIdx.x] = Expression;                                               \
  }

static __device__ float helper(float x, int n) { return powf(x, n + 0.5f); }

POWER(cube, float, powf(x, 3.0f))
POWER(through_helper, float, helper(x, 3))
POWER(inverse_double, double, pow(x, -2.5))
POWER(launch, float, powf(x, y), float y)
POWER(launch_integer, float, powf(x, (float)n), i64 n)
POWER(launch_double, double, pow(x, y), double y)
POWER(other_constant, float, powf(x, 2.2f) + powf(x, 0.3f))
POWER(other_double, double, pow(x, 2.2))
POWER(varying, float, powf(x, a[threadIdx.x + 64]))

KERNEL in_loop(float *a, int n) {
  float y = a[threadIdx.x], sum = 0;
  for (int i = 0; i < n; ++i)
    sum += powf(a[64 * i + threadIdx.x], y);
  a[threadIdx.x] = sum;
}

__attribute__((annotate("gpuidx-skip"))) __global__ void opted_out(float *a) {
  a[threadIdx.x] = helper(a[threadIdx.x], 3);
}
