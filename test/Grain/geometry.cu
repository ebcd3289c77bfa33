// clang-format off
// Which original threads a thread stands for, in launches of any shape.
// RUN: %cuda-ir %s -o %t.ll
// RUN: gpuidx-opt %t.ll --plan=%t.plan | FileCheck %s
// RUN: %launches %s %t.ll -gpuidx-min-threads=1
// RUN: %hip-ir %s -o %t.hip.ll
// RUN: %launches %s %t.hip.ll -gpuidx-min-threads=1

#include "device.h"

// A gather's lanes are a warp apart, so that each load touches what it did.
// CHECK-NOT: define {{.*}} @gather__gpuidx_narrow_vec
// CHECK-LABEL: define {{.*}} @gather__gpuidx_narrow_grain4_{{[0-9a-f]+}}(
// CHECK: {{add|or}} {{.*}}, 96
// LAUNCH: gather 5 64 buf:f32:$n buf:f32:128 buf:i32:$n i32:$n n=1,32,33,97,128,129,257,320 => narrow_grain4
KERNEL gather(float *out, const float *in, const int *at, int n) {
  if (ID < n)
    out[ID] = in[at[ID]];
}

// Within a row, an input is contiguous or one value.
// CHECK-LABEL: define {{.*}} @broadcast__gpuidx_narrow_rows4_{{[0-9a-f]+}}(
// CHECK: load <4 x float>
// CHECK: store <4 x float>
// LAUNCH: broadcast 2 64 buf:f32:120 buf:f32:999 i32:120 i32:12 i32:$n i32:16 n=0,1 => narrow_rows4
// LAUNCH: broadcast 2 64 buf:f32:119 buf:f32:999 i32:119 i32:12 i32:0 i32:1 => narrow_rows4
// LAUNCH: broadcast 2 64 buf:f32:120 buf:f32:999 i32:120 i32:12 i32:1 i32:12 => dense_vec4
// LAUNCH: broadcast 2 64 buf:f32:120 buf:f32:999 i32:120 i32:12 i32:1 i32:17 => narrow_grain4
// LAUNCH: broadcast 2 64 buf:f32:120 buf:f32:999 i32:120 i32:12 i32:2 i32:32 => narrow_grain4
// LAUNCH: broadcast 2 64 buf:f32:120 buf:f32:999 i32:120 i32:10 i32:1 i32:16 => narrow_grain4
KERNEL broadcast(float *out, const float *in, int n, int width, int s0, int s1) {
  if (ID < n)
    out[ID] = in[i64(ID % width) * s0 + i64(ID / width) * s1];
}

// LAUNCH: volume 3,2,2 8,3,2 buf:i32:600 i32:$n i32:5 i32:24 n=1,21..24 => narrow_vec4
// LAUNCH: volume 3,2,2 64,3,2 buf:i32:4000 i32:150 i32:5 i32:151 => narrow_grain4
// LAUNCH: volume 3,2,2 8,3,2 buf:i32:600 i32:23 i32:5 i32:23 => narrow|none
KERNEL volume(int *x, int width, int height, int pitch) {
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  int z = blockIdx.z * blockDim.z + threadIdx.z;
  if (ID < width && y < height)
    x[(z * height + y) * pitch + ID] += y + z + 1;
}

// Where the block's id matters by itself, a lane is the same thread of another
// block. The kernel still sees the grid that was asked for.
// LAUNCH: by_block $n 10 buf:i32:200 i32:16 n=1..9 => narrow_grain4
KERNEL by_block(int *x, int pitch) {
  x[blockIdx.x * pitch + threadIdx.x] += gridDim.x * 1000 + threadIdx.x;
}

// LAUNCH: reversed 3 64 buf:i32:$n buf:i32:$n i32:$n n=1,150 => narrow_grain4
KERNEL reversed(int *out, const int *in, int n) {
  if (ID < n)
    out[ID] = in[n - 1 - ID];
}

// A parameter has no address that the host could test.
struct Table { int first, values[8]; };
// LAUNCH: from_table 1 64 buf:i32:8 i32:0,0,2,3,4,5,6,7,8 i32:8 => narrow_grain4
KERNEL from_table(int *out, Table t, int n) {
  if (ID < n)
    out[ID] = t.values[ID];
}
