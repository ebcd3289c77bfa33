// clang-format off
// Kernels that take a flat grid and a flat block apart, as KernelAbstractions' do.
// RUN: %cuda-ir %s -o %t.ll
// RUN: gpuidx-opt %t.ll --plan=%t.plan | FileCheck %s
// RUN: %launches %s %t.ll -gpuidx-min-threads=1
// RUN: %launches %s %t.ll --prefix=ENOUGH -gpuidx-min-threads=2
// RUN: %hip-ir %s -o %t.hip.ll
// RUN: %launches %s %t.hip.ll -gpuidx-min-threads=1

// Some blocks of a grid can be checked by themselves.
// RUN: gpuidx-run %t.ll --device=cpu --mode=planned -gpuidx-min-threads=1 --kernel=planes --grid=42 --block=32 \
// RUN:   --arg=buf:i32:4000 --arg=buf:i32:4000 --arg=i64:3 --arg=i64:2 --arg=i64:7 --arg=i64:23 --blocks=1,last \
// RUN:   | FileCheck %s --check-prefix=SOME
// SOME: planned: same
// SOME: ran planes__gpuidx_narrow_slab4_{{.*}}: grid 12,1,1

#include "device.h"

// The lanes differ in z alone, and share both divisions.
// CHECK-LABEL: define {{.*}} @planes__gpuidx_narrow_slab4_{{[0-9a-f]+}}(
// CHECK-COUNT-2: call {{.*}}mulhi
// CHECK-NOT: mulhi
// CHECK-COUNT-4: store i32
// LAUNCH: planes 48 32 buf:i32:4000 buf:i32:4000 i64:3 i64:2 i64:$n i64:23 n=1,5,7,8,9 => narrow_slab4
// LAUNCH: planes $n 32 buf:i32:4000 buf:i32:4000 i64:3 i64:2 i64:9 i64:23 n=6,7,23,24,25,47,49,54 => narrow_slab4
// LAUNCH: planes 48 32 buf:i32:4000 buf:i32:4000 i64:$n i64:1 i64:8 i64:23 n=1,48 => narrow_slab4
// LAUNCH: planes 5 32 buf:i32:4000 buf:i32:4000 i64:3 i64:2 i64:9 i64:23 => narrow_grain4
// Here a third of the threads would lack a lane.
// ENOUGH: planes 66 32 buf:i32:4000 buf:i32:4000 i64:3 i64:2 i64:11 i64:23 => narrow_grain4|narrow
// ENOUGH: planes 72 32 buf:i32:4000 buf:i32:4000 i64:3 i64:2 i64:12 i64:23 => narrow_slab4
KERNEL planes(int *out, const int *in, i64 nx, i64 ny, i64 depth, i64 width) {
  i64 b = blockIdx.x, x = b % nx * 8 + threadIdx.x % 8, y = b / nx % ny * 4 + threadIdx.x / 8, z = b / nx / ny;
  if (x < width && y < 7 && z < depth)
    out[(z * 7 + y) * width + x] += in[(x * 7 + y) * 13 + z] + gridDim.x;
}

// The block's id is not divided, or not by a launch value.
// CHECK-NOT: define {{.*}} @by_data__gpuidx_narrow_slab
// LAUNCH: by_data 8 32 buf:i32:256 buf:i32:1:random=1..5 => .*
KERNEL by_data(int *out, const unsigned *d) {
  out[blockIdx.x * 32 + threadIdx.x] = blockIdx.x / *d;
}

// With no global id, neighbours in the block are a vector, and the block shrinks.
// CHECK-LABEL: define {{.*}} @tiled__gpuidx_narrow_rows4_{{[0-9a-f]+}}(
// CHECK: load <4 x float>
// CHECK: store <4 x float>
// LAUNCH: tiled 6 64 buf:f32:999 buf:f32:32 i64:16 i64:2 i64:$n i64:11 n=20,32 => narrow_rows4
// LAUNCH: tiled 6 64 buf:f32:999 buf:f32:32 i64:16 i64:2 i64:30 i64:11 => narrow_slab4
// LAUNCH: tiled 6 60 buf:f32:999 buf:f32:32 i64:15 i64:2 i64:28 i64:11 => narrow_slab4
// LAUNCH: tiled 6 62 buf:f32:999 buf:f32:32 i64:16 i64:2 i64:32 i64:11 => narrow_slab4
// LAUNCH: tiled 6 64 buf:f32:999 buf:f32:32:misalign=4 i64:16 i64:2 i64:32 i64:11 => narrow_slab4
// A block keeps a whole warp.
// ENOUGH: tiled 6 64 buf:f32:999 buf:f32:32 i64:16 i64:2 i64:32 i64:11 => narrow_grain4|narrow
// ENOUGH: tiled 2 256 buf:f32:999 buf:f32:32 i64:64 i64:1 i64:32 i64:7 => narrow_rows4
KERNEL tiled(float *out, const float *row, i64 w, i64 nx, i64 width, i64 height) {
  i64 x = blockIdx.x % nx * w + threadIdx.x % w, y = blockIdx.x / nx * 4 + threadIdx.x / w;
  if (x < width && y < height)
    out[y * width + x] += row[x] + blockDim.x;
}

// A choice between an index and a default has a dense variant, with no test for i > 0.
// CHECK-LABEL: define {{.*}} @extruded__gpuidx_dense_vec4_{{[0-9a-f]+}}(
// CHECK-NOT: icmp {{sgt|slt}} i32 %{{.*}}, {{0|1|-1}}{{$}}
// CHECK: store <4 x float>
// LAUNCH: extruded 3 64 buf:f32:$n buf:f32:$n i64:64 i64:$n i32:1 n=1,4,130,192 => dense_vec4
// LAUNCH: extruded 3 64 buf:f32:192 buf:f32:4 i64:64 i64:190 i32:0 => narrow_rows4
// LAUNCH: extruded 3 64 buf:f32:192 buf:f32:192 i64:-64 i64:192 i32:1 => none
KERNEL extruded(float *out, const float *in, i64 size, i64 n, int keep) {
  i64 i = blockIdx.x * size + threadIdx.x + 1;
  if (i > 0 && i <= n)
    out[i - 1] = in[(keep ? i : 1) - 1];
}

// LLVM divides the id by 32 and by 128, and the middle index is their difference.
// LAUNCH: fixed 4 256 buf:i32:999 i64:31 i64:3 i64:7 => narrow.*
KERNEL fixed(int *out, i64 width, i64 height, i64 depth) {
  i64 t = threadIdx.x, row = t / 32, plane = t / 128;
  i64 x = t % 32, y = row - 4 * plane, z = 2 * blockIdx.x + plane;
  if (x < width && y < height && z < depth)
    out[(z * height + y) * width + x] += 1;
}
