#include "gpu.h"

KERNEL gather(GLOBAL float *dst, GLOBAL const float *src, i64 n, i64 width,
              i64 pitch) {
  i64 i = globalId();
  if (i < n)
    dst[i] = src[i / width * pitch + i % width];
}

KERNEL shifted(GLOBAL float *dst, GLOBAL const float *src, i64 n) {
  if (globalId() < n)
    dst[globalId()] = src[globalId() + 1];
}
