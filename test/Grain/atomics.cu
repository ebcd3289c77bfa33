// clang-format off
// Where blocks end in one atomic of the tree's operation, they merge.
// RUN: %cuda-ir %s -o %t.ll
// RUN: gpuidx-opt %t.ll --plan=%t.plan --emit=asm | FileCheck %s
// RUN: %launches %s %t.ll -gpuidx-min-threads=1
// RUN: %launches %s %t.ll -gpuidx-min-threads=1 -gpuidx-reassociate --prefix=FREE
// RUN: %hip-ir %s -o %t.hip.ll
// RUN: %launches %s %t.hip.ll -gpuidx-min-threads=1

#include "device.h"

#define REDUCE(T, Value, Result)                                               \
  __shared__ T s[1024];                                                        \
  u32 t = threadIdx.x;                                                         \
  s[t] = Value;                                                                \
  __syncthreads();                                                             \
  for (u32 k = blockDim.x / 2; k > 0; k /= 2) {                                \
    if (t < k) {                                                               \
      T a = s[t], b = s[t + k];                                                \
      s[t] = Result;                                                           \
    }                                                                          \
    __syncthreads();                                                           \
  }                                                                            \
  if (t == 0)

// CHECK-LABEL: .entry sum__gpuidx_reduce16_{{[0-9a-f]+}}(
// CHECK-NOT: {{bar.sync|shared}}
// CHECK-COUNT-4: ld.global.v4.{{.}}32
// CHECK-NOT: {{bar.sync|shared}}
// CHECK-COUNT-5: shfl.sync.bfly
// CHECK: atom.{{.*}}add
// LAUNCH: sum 5 256 buf:i32:1 buf:i32:1 i32:0 idle => reduce16
// LAUNCH: sum 5 256 buf:i32:1 buf:i32:$n:random=1..99 i32:$n n=1,511..528,1280 => reduce16
// The grid covers only a part of the array.
// LAUNCH: sum 19 $n buf:i32:1 buf:i32:20000 i32:20000 n=128,256,512,1024 => reduce16
// LAUNCH: sum 1 1024 buf:i32:1 buf:i32:2000 i32:2000 => narrow|none
// LAUNCH: sum 5 $n buf:i32:1 buf:i32:999 i32:999 n=64,192 => narrow|none
// LAUNCH: sum 5 256 buf:i32:1 buf:i32:999:misalign=4 i32:999 => narrow|none
KERNEL sum(int *out, const int *in, int n) {
  REDUCE(int, ID < n ? in[ID] : 0, a + b) __atomic_fetch_add(out, s[0], 0);
}

// Threads beyond the array count, and lanes beyond the grid do not.
// LAUNCH: count 3 128 buf:i32:1 buf:u8:$n i32:$n n=1,301,384 => reduce16
KERNEL count(int *out, const unsigned char *in, int n) {
  REDUCE(int, ID < n ? in[ID] > 9 : 7, a + b) __atomic_fetch_add(out, s[0], 0);
}

// LAUNCH: least 3 128 buf:i64:1 buf:i64:301:random=-99999..99999 i64:301 => reduce16
KERNEL least(i64 *out, const i64 *in, i64 n) {
  REDUCE(i64, globalId() < n ? in[globalId()] : 1LL << 62, a < b ? a : b)
  __atomic_fetch_min(out, s[0], 0);
}

// LAUNCH: all_bits 3,2 128 buf:i32:2:fill=-1 buf:i32:768:fill=7/15/23 => reduce16
KERNEL all_bits(int *out, const int *in) {
  REDUCE(int, in[blockIdx.y * 384 + ID], a & b)
  __atomic_fetch_and(out + blockIdx.y, s[0], 0);
}

// With another operation in the atomic, a block's borders matter.
// LAUNCH: largest_sum 5 128 buf:i32:1 buf:i32:640 => warp128
KERNEL largest_sum(int *out, const int *in) {
  REDUCE(int, in[ID], a + b) __atomic_fetch_max(out, s[0], 0);
}

// The address is a constant for each block size, but not the same one.
// LAUNCH: by_size 3 256 buf:i32:9 buf:i32:1536 => reduce16|warp256
// LAUNCH: by_size 3 $n buf:i32:9 buf:i32:1536 n=128,512 => warp$n
KERNEL by_size(int *out, const int *in) {
  __shared__ int s[1024];
  u32 t = threadIdx.x, k = 1;
  s[t] = in[ID];
  for (; k < blockDim.x; k *= 2) {
    __syncthreads();
    if ((t & (2 * k - 1)) == 0)
      s[t] += s[t + k];
  }
  if (t == 0)
    __atomic_fetch_add(out + k / 128, s[0], 0);
}

// Floats merge only if they may be reordered. These sums are exact.
// LAUNCH: floats 5 128 buf:f32:1:zero buf:f32:601:fill=1/2/4 i32:601 => warp128
// FREE: floats 5 128 buf:f32:1:zero buf:f32:601:fill=1/2/4 i32:601 => reduce16
KERNEL floats(float *out, const float *in, int n) {
  REDUCE(float, ID < n ? in[ID] : 0, a + b) __atomic_fetch_add(out, s[0], 0);
}
