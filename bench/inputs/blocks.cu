// Launched as 264 blocks of 1024, two for each multiprocessor of an H100. A
// grain must not leave half of them idle.
#include "common.h"

KERNEL strided_axpy(GLOBAL float *y, GLOBAL const float *x, float a, i64 n) {
  for (i64 i = globalId(); i < n; i += gridSize())
    y[i] += a * x[i];
}
