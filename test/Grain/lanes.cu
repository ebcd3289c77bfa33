// clang-format off
// What each lane can keep for itself, and what a run of lanes can share.
// RUN: %cuda-ir %s -o %t.ll
// RUN: gpuidx-opt %t.ll --plan=%t.plan -gpuidx-min-threads=1 | FileCheck %s
// RUN: %launches %s %t.ll -gpuidx-min-threads=1
// RUN: %hip-ir %s -o %t.hip.ll
// RUN: %launches %s %t.hip.ll -gpuidx-min-threads=1

#include "device.h"

// CHECK-LABEL: define {{.*}} @local_array__gpuidx_narrow_vec4_
// CHECK-COUNT-4: alloca
// LAUNCH: local_array 2 64 buf:i32:99 buf:i32:99 i32:99 => narrow_vec4
KERNEL local_array(int *out, const int *in, int n) {
  if (ID >= n)
    return;
  int v = in[ID], own[4] = {v, v + 1, v * 3, 7};
  own[v & 3] += ID;
  out[ID] = own[v >> 2 & 3];
}

// The array outlives a round, so no lane may start again.
// LAUNCH: keeps_state 2 64 buf:i32:$n buf:i32:$n i32:$n n=300,301 => narrow|none
KERNEL keeps_state(int *out, const int *in, int n) {
  int counts[4] = {};
  for (int i = ID; i < n; i += gridDim.x * blockDim.x)
    out[i] = ++counts[in[i] & 3];
}

// CHECK-LABEL: define {{.*}} @counts__gpuidx_narrow_grain4_
// CHECK-COUNT-8: atomicrmw
// LAUNCH: counts 3 64 buf:i32:9 buf:i32:$n i32:$n n=1,130,192 => narrow_grain4
KERNEL counts(int *bins, const int *in, int n) {
  if (ID >= n)
    return;
  __atomic_fetch_add(bins + (in[ID] & 7), ID, 0);
  __atomic_fetch_add(bins + 8, 1, 0);
}

// LAUNCH: narrow_blocks 5,3 16,4 buf:i32:999 buf:i32:1999 i32:$n i32:11 i32:2 n=1,65,80 => narrow_half4
// LAUNCH: narrow_blocks 5,3 8,4 buf:i32:999 buf:i32:1999 i32:33 i32:11 i32:2 => narrow|none
KERNEL narrow_blocks(int *out, const int *in, int w, int h, int step) {
  int x = ID, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < w && y < h)
    out[y * w + x] = in[(y * w + x) * step];
}

// CHECK-LABEL: define {{.*}} @joined__gpuidx_narrow_rows4_
// CHECK: load <4 x i32>
// LAUNCH: joined 2 64 buf:i32:120 buf:i32:120 buf:i32:120 i32:119 i32:12 i32:$n n=0,4,8,12 => narrow_rows4
// LAUNCH: joined 2 64 buf:i32:120 buf:i32:120 buf:i32:120 i32:119 i32:12 i32:$n n=1,6,11 => narrow_grain4
KERNEL joined(int *out, const int *a, const int *b, int n, int w, int first) {
  int t = ID, y = t / w, x = t % w;
  if (t < n)
    out[t] = x < first ? a[y * first + x] : b[y * (w - first) + x - first];
}

// LAUNCH: masked 2 64 buf:i32:99 buf:i32:999 u32:99 u32:20 => narrow_rows4
// LAUNCH: masked 2 64 buf:i32:99 buf:i32:999 u32:99 u32:21 => narrow_grain4
KERNEL masked(int *out, const int *in, u32 n, u32 pitch) {
  if (u32 t = ID; t < n)
    out[t] = in[t / 16 * pitch + t % 16];
}

// The mask and the shift change within a run.
// LAUNCH: in_pairs 2 64 buf:i32:99 buf:i32:999 u32:99 u32:8 => narrow_grain4
KERNEL in_pairs(int *out, const int *in, u32 n, u32 pitch) {
  if (u32 t = ID; t < n)
    out[t] = in[t / 2 * pitch + t % 2];
}

// Lanes come to the store of 0 together, and one by one.
// LAUNCH: padded 2,3 64 buf:i32:384 buf:i32:384 i32:$n i32:1 n=1,70 => narrow_grain4
// LAUNCH: padded 2,3 64 buf:i32:384 buf:i32:384 i32:$n i32:1 n=0,64 => narrow_rows4
KERNEL padded(int *out, const int *in, int margin, int wanted) {
  int at = blockIdx.y * 128 + ID;
  if (blockIdx.y == wanted && in[1] != -1 && ID % 100 >= margin)
    out[at] = in[at - margin];
  else
    out[at] = 0;
}

// Two branches after a store share the block of one trap.
// LAUNCH: fails_late 2 64 buf:i32:99 buf:i32:99 buf:i32:99 buf:i32:1 i32:99 => narrow_vec4
// CHECK-LABEL: define {{.*}} @fails_late__gpuidx_narrow_vec4_
// CHECK-NOT: store i32 poison
KERNEL fails_late(int *out, const int *a, const int *b, int *error, int n) {
  int i = ID, code;
  if (i >= n)
    return;
  out[i] = 1;
  if ((code = a[i]) == -77)
    goto fail;
  out[i] = 3;
  if ((code = b[i]) == -78)
    goto fail;
  out[i] = 2;
  return;
fail:
  *error = code * i;
  __builtin_trap();
}
