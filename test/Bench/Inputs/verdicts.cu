// Kernels, and other versions of them that are right or wrong in known ways.
#include "../../../bench/kernels/gpu.h"

#define SCALE(Name) KERNEL Name(float *out, const float *in, i64 n)
INLINE void scaleOne(float *out, const float *in, i64 i) { out[i] = 3 * in[i]; }

SCALE(scale) {
  for (i64 i = globalId(); i < n; i += gridSize())
    scaleOne(out, in, i);
}
SCALE(backwards) {
  for (i64 i = globalId(); i < n; i += gridSize())
    scaleOne(out, in, n - 1 - i);
}
// Each thread takes a run of elements.
INLINE void inRuns(float *out, const float *in, i64 n, int shift) {
  i64 run = n / gridSize();
  for (i64 i = globalId() * run; i < (globalId() + 1) * run; ++i)
    scaleOne(out, in + shift, i);
}
SCALE(runs) { inRuns(out, in, n, 0); }
SCALE(runs_shifted) { inRuns(out, in, n, 1); }
// The first thread of each block does all of its work.
SCALE(leaders) {
  i64 run = n / gridDim.x;
  if (threadIdx.x == 0)
    for (i64 i = 0; i < run; ++i)
      scaleOne(out, in, blockIdx.x * run + i);
}
// No stride leads to the thread that has an element.
SCALE(scrambled) {
  for (i64 i = globalId(); i < n; i += gridSize())
    scaleOne(out, in, (2 * i * i + 12345 * i) & (n - 1));
}
// Four elements a thread, a warp apart.
SCALE(warp_apart) {
  for (int k = 0; k < 4; ++k)
    scaleOne(out, in, globalId() / 32 * 128 + k * 32 + globalId() % 32);
}
// Tiles of 8 by 8 on a flat grid, and the same with four tiles a block.
INLINE void tile(float *out, const float *in, u32 b) {
  u32 t = threadIdx.x;
  scaleOne(out, in, (b / 16 * 8 + t / 8) * 128 + b % 16 * 8 + t % 8);
}
SCALE(tiles) { tile(out, in, blockIdx.x); }
SCALE(tiles_merged) {
  for (int k = 0; k < 4; ++k)
    tile(out, in, 4 * blockIdx.x + k);
}
SCALE(idle) {}
// An element goes through the neighbour's place in shared memory.
SCALE(staged) {
  __shared__ float pad[64];
  for (i64 i = globalId(); i < n; i += gridSize()) {
    pad[threadIdx.x ^ 1] = in[i ^ 1];
    __syncthreads();
    out[i] = 3 * pad[threadIdx.x];
    __syncthreads();
  }
}

// The tracer does not model the hardware's sine.
INLINE float sine(float x) {
#ifdef __HIP__
  return __builtin_amdgcn_sinf(x);
#else
  return __sinf(x);
#endif
}
INLINE void sineAndCopy(float *out, const float *in, int shift) {
  out[2 * globalId()] = sine(in[globalId()]);
  out[2 * globalId() + 1] = in[globalId() + shift];
}
SCALE(sines) { sineAndCopy(out, in, 0); }
SCALE(sines_shifted) { sineAndCopy(out, in, 1); }

// Two products and a sum, with the first product fused or the second.
#define PRODUCTS(Name, T, First, Second)                                       \
  KERNEL Name(T *out, const T *in, i64 n) {                                    \
    for (i64 i = globalId(); i < n; i += gridSize())                           \
      out[i] = __builtin_elementwise_fma(in[i + First], in[i + First],         \
                                         in[i + Second] * in[i + Second]);     \
  }
PRODUCTS(fuse_half, _Float16, 0, 1)
PRODUCTS(fuse_half_other, _Float16, 1, 0)
