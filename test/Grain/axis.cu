// clang-format off
// Julia's reductions count from 1, and find an element by the maxima of two Cartesian indices.
// RUN: %cuda-ir %s -o %t.ll
// RUN: gpuidx-opt %t.ll --plan=%t.plan --arch=sm_90 --emit=asm -o %t.ptx
// RUN: FileCheck %s < %t.ptx
// RUN: FileCheck %s --check-prefix=NEVER < %t.ptx
// RUN: %launches %s %t.ll -gpuidx-min-threads=1
// RUN: %hip-ir %s -o %t.hip.ll
// RUN: %launches %s %t.hip.ll -gpuidx-min-threads=1

#include "device.h"

INLINE float warpSum(float v) {
  for (int d = 1; d < Warp; d *= 2)
    v += shuffle<wordDown>(v, d);
  return v;
}
INLINE i64 larger(i64 a, i64 b) { return a < b ? b : a; }

// Reduces r0 by r1 elements for each of k0 by k1 results.
template <int Period, int Lead>
INLINE void reduce(float *out, const float *in, i64 r0, i64 r1, i64 k0, i64 pitch) {
  __shared__ float part[32];
  i64 x = blockIdx.x % k0 + 1, y = blockIdx.x / k0 + 1;
  float sum = 0;
  for (i64 i = threadIdx.x + 1; i <= r0 * r1; i += blockDim.x)
    sum += in[larger((i - 1) % r0 + 1, x) - 1 + (larger((i - 1) / r0 + 1, y) - 1) * pitch];
  unsigned rest = (threadIdx.x + 1) % Warp, lane = rest ? rest : Period, warp = (threadIdx.x + Lead) / Warp;
  sum = warpSum(sum);
  if (lane == 1)
    part[warp - (Lead == Warp)] = sum;
  __syncthreads();
  if (warp == 1)
    sum = warpSum(threadIdx.x < blockDim.x / Warp ? part[(lane - 1) % 32] : 0);
  if (threadIdx.x == 0)
    out[blockIdx.x] = sum;
}

// CHECK-LABEL: .entry columns__gpuidx_block4_
// CHECK-NOT: max.s32
// CHECK: ld.global.v4
// The first axis, and both.
// LAUNCH: columns 3 256 buf:f32:3 buf:f32:3000 i64:$n i64:1 i64:1 i64:1000 n=4,256,1000 => block4
// LAUNCH: columns 1 256 buf:f32:1 buf:f32:3000 i64:$n i64:3 i64:1 i64:1000 n=4,600,1000 => block4
// The second axis; one that is both kept and reduced; and rows that are no multiple of 4.
// LAUNCH: columns 4 256 buf:f32:4 buf:f32:3000 i64:1 i64:700 i64:4 i64:4 => narrow|none
// LAUNCH: columns 2 256 buf:f32:2 buf:f32:3000 i64:600 i64:3 i64:1 i64:1000 => narrow|none
// LAUNCH: columns 3 256 buf:f32:3 buf:f32:3000 i64:998 i64:1 i64:1 i64:1000 => narrow|none
KERNEL columns(float *out, const float *in, i64 r0, i64 r1, i64 k0, i64 pitch) {
  reduce<Warp, Warp>(out, in, r0, r1, k0, pitch);
}

// The last lane is not numbered after the others.
// LAUNCH: other_period 3 256 buf:f32:3 buf:f32:3000 i64:1000 i64:1 i64:1 i64:1000 => .*
KERNEL other_period(float *out, const float *in, i64 r0, i64 r1, i64 k0, i64 pitch) {
  reduce<7, Warp>(out, in, r0, r1, k0, pitch);
}

// These are not the hardware's warps.
// NEVER-NOT: .entry other_warps__gpuidx_block4
KERNEL other_warps(float *out, const float *in, i64 r0, i64 r1, i64 k0, i64 pitch) {
  reduce<Warp, 4>(out, in, r0, r1, k0, pitch);
}

// Each loop's counters start from both of the last one's: 2^40 ways lead back to the first.
#define STEP { i64 p = a + b, q = a - b; _Pragma("nounroll") do p += in[q & 255], q += in[p & 127]; while (q < n); a = p, b = q; }
#define TEN STEP STEP STEP STEP STEP STEP STEP STEP STEP STEP
KERNEL chain(i64 *out, const i64 *in, i64 n) {
  __shared__ i64 tile[256];
  i64 a = in[0], b = in[1];
  TEN TEN TEN TEN
  tile[threadIdx.x] = in[larger(a, threadIdx.x)];
  __syncthreads();
  out[ID] = tile[0] + b;
}
