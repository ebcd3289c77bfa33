// clang-format off
// Where an array's strides match the extents, its index is linear.
// RUN: %cuda-ir %s -o %t.ll
// RUN: gpuidx-opt %t.ll --plan=%t.plan -gpuidx-grain=1 | FileCheck %s
// RUN: %launches %s %t.ll -gpuidx-grain=1
// RUN: %hip-ir %s -o %t.hip.ll
// RUN: %launches %s %t.hip.ll -gpuidx-grain=1

// Every run gives the same plan and the same code.
// RUN: gpuidx-opt %t.ll --plan=%t.1.plan -o %t.1.ll
// RUN: env MALLOC_PERTURB_=85 MALLOC_TOP_PAD_=12345 gpuidx-opt %t.ll --plan=%t.2.plan -o %t.2.ll
// RUN: cmp %t.1.plan %t.2.plan
// RUN: cmp %t.1.ll %t.2.ll

#include "device.h"

struct Three { i64 v[3]; };

// CHECK-LABEL: define {{.*}} @copy__gpuidx_narrow_{{[0-9a-f]+}}(
// CHECK: mulhi
// CHECK-LABEL: define {{.*}} @copy__gpuidx_dense_{{[0-9a-f]+}}(
// CHECK-NOT: {{mulhi| [su](div|rem) }}
// CHECK: {{^[}]}}
// LAUNCH: copy 2 64 buf:f32:999 buf:f32:999 i64:105 i64:3,5,7 i64:1,3,15 i64:1,3,15 => dense
// Each array is judged by itself. They are numbered in order of use, so `in` is 0:
// LAUNCH: copy 2 64 buf:f32:999 buf:f32:999 i64:105 i64:3,5,7 i64:1,3,15 i64:1,3,$n n=14,16 => dense1
// LAUNCH: copy 2 64 buf:f32:999 buf:f32:999 i64:105 i64:3,5,7 i64:1,3,16 i64:1,3,15 => dense0
// LAUNCH: copy 2 64 buf:f32:999 buf:f32:999 i64:105 i64:3,5,7 i64:1,4,20 i64:35,7,1 => narrow
// The stride of an axis of extent 1 does not matter:
// LAUNCH: copy 2 64 buf:f32:999 buf:f32:999 i64:21 i64:3,1,7 i64:1,0,3 i64:1,99,3 => dense
// LAUNCH: copy 2 64 buf:f32:999 buf:f32:999 i64:15 i64:3,5,1 i64:1,3,0 i64:1,3,99 => dense
// LAUNCH: copy 2 64 buf:f32:999 buf:f32:999 i64:35 i64:1,5,7 i64:0,1,5 i64:99,1,5 => dense
// LAUNCH: copy 2 64 buf:f32:999 buf:f32:999 i64:42 i64:3,2,7 i64:1,3,6 i64:1,99,3 => dense1
// An empty array:
// LAUNCH: copy 1 64 buf:f32:1 buf:f32:1 i64:0 i64:0,0,0 i64:1,0,0 i64:1,0,0 idle => .*
KERNEL copy(float *out, const float *in, i64 n, Three shape, Three to, Three from) {
  i64 rest = globalId(), a = 0, b = 0;
  if (rest >= n)
    return;
  for (int d = 0; d < 3; ++d) {
    i64 at = d < 2 ? rest % shape.v[d] : rest;
    rest /= shape.v[d];
    a += at * to.v[d], b += at * from.v[d];
  }
  out[a] = in[b];
}
