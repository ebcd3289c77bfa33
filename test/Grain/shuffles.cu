// clang-format off
// Reductions by shuffles, with a second stage through shared memory.
// RUN: %cuda-ir %s -o %t.ll
// RUN: %launches %s %t.ll -gpuidx-min-threads=1
// RUN: %hip-ir %s -o %t.hip.ll
// RUN: %launches %s %t.hip.ll -gpuidx-min-threads=1
// RUN: %cuda-ir %s -fgpu-flush-denormals-to-zero -o - \
// RUN:   | gpuidx-opt - --plan=%t.plan --report -o /dev/null 2>&1 | FileCheck %s --check-prefix=FTZ
// FTZ-LABEL: kernel floats
// FTZ: no {{grain|variants 'warp256'.*}}: its tree adds zeros, and denormals are flushed
// FTZ-LABEL: kernel doubles
// FTZ: variant 'warp256'

#include "device.h"

template <auto Move, class T, class Op> INLINE T inWarp(T v, Op op) {
  for (int by = Warp / 2; by > 0; by /= 2)
    v = op(v, shuffle<Move>(v, by));
  return v;
}

template <auto Move, class T, class Op> INLINE T inBlock(T v, T neutral, Op op) {
  __shared__ T s[32];
  int lane = threadIdx.x % Warp, warp = threadIdx.x / Warp;
  v = inWarp<Move>(v, op);
  if (lane == 0)
    s[warp] = v;
  __syncthreads();
  v = threadIdx.x < blockDim.x / Warp ? s[lane] : neutral;
  return warp == 0 ? inWarp<Move>(v, op) : v;
}
#define OP(Result) [](auto a, auto b) { return Result; }

// LAUNCH: ints 5 $n buf:i32:1 buf:i32:601 i32:601 n=128,256,1024 => reduce16
KERNEL ints(int *out, const int *in, int n) {
  int v = inBlock<wordDown>(ID < n ? in[ID] : 0, 0, OP(a + b));
  if (threadIdx.x == 0)
    __atomic_fetch_add(out, v, 0);
}

// The second stage adds +0.0, which changes the sign of a sum of -0.0.
// LAUNCH: floats 5 $n buf:f32:5 buf:f32:601 i32:601 n=128,256,512 => warp...
// LAUNCH: floats 2 256 buf:f32:2 buf:f32:512:fill=-0.0 i32:512 => warp256
KERNEL floats(float *out, const float *in, int n) {
  float v = inBlock<wordDown>(ID < n ? in[ID] : 0, 0.0f, OP(a + b));
  if (threadIdx.x == 0)
    out[blockIdx.x] = v;
}

// LAUNCH: doubles 3 256 buf:f64:3 buf:f64:601 i32:601 => warp256
KERNEL doubles(double *out, const double *in, int n) {
  double v = inBlock<wordXor>(ID < n ? in[ID] : 0, 0.0, OP(a + b));
  if (threadIdx.x == 0)
    out[blockIdx.x] = v;
}

// LAUNCH: longs 3 256 buf:i64:3 buf:i64:601:random=-99999999999..99999999999 i32:601 => warp256
KERNEL longs(i64 *out, const i64 *in, int n) {
  i64 least = -(1LL << 62);
  i64 v = inBlock<wordDown>(ID < n ? in[ID] : least, least, OP(a > b ? a : b));
  if (threadIdx.x == 0)
    out[blockIdx.x] = v;
}

// LLVM adds the two words of each shuffled value one after the other.
// LAUNCH: long_sum 3 256 buf:i64:1 buf:i64:601:random=-99999999999..99999999999 i32:601 => reduce16
KERNEL long_sum(u64 *out, const u64 *in, int n) {
  u64 v = inBlock<wordDown>(ID < n ? in[ID] : 0, 0ULL, OP(a + b));
  if (threadIdx.x == 0)
    __atomic_fetch_add(out, v, 0);
}

// No second stage: each warp has its own atomic.
// LAUNCH: each_warp 5 $n buf:i32:1 buf:i32:601 i32:601 n=128,256,1024 => reduce16
KERNEL each_warp(int *out, const int *in, int n) {
  int v = inWarp<wordDown>(ID < n ? in[ID] : 0, OP(a + b));
  if (threadIdx.x % Warp == 0)
    __atomic_fetch_add(out, v, 0);
}

// Each warp adds to a place of its own, so none may take over another's values.
// LAUNCH: warp_slots 5 256 buf:i32:8 buf:i32:1280 => block4
KERNEL warp_slots(int *out, const int *in) {
  int v = inWarp<wordDown>(in[ID], OP(a + b));
  if (laneId() == 0)
    __atomic_fetch_add(out + threadIdx.x / Warp, v, 0);
}

// A float sum for each warp keeps its order.
// LAUNCH: warp_floats 1 128 buf:f32:1:zero buf:f32:128:fill=1/2 => block4|narrow|none
KERNEL warp_floats(float *out, const float *in) {
  float v = inWarp<wordDown>(in[ID], OP(a + b));
  if (laneId() == 0)
    __atomic_fetch_add(out, v, 0);
}
