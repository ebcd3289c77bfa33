// clang-format off
// A loop that divides stays rolled once it is narrow. One that only uses a
// quotient from before it is unrolled as it was.
// RUN: %cuda-ir %s -o %t.ll
// RUN: gpuidx-opt %t.ll --plan=%t.plan -gpuidx-grain=1 | FileCheck %s
// RUN: %launches %s %t.ll -gpuidx-grain=1

#include "device.h"

// CHECK-LABEL: define {{.*}} @divides__gpuidx_narrow_{{[0-9a-f]+}}(
// CHECK:       load float
// CHECK-NOT:   load float
// CHECK:       {{^}}}
// LAUNCH: divides 2 64 buf:f32:999 buf:f32:9999 i64:999 i64:7 i64:9 => narrow
KERNEL divides(float *out, const float *in, i64 n, i64 width, i64 pitch) {
  for (i64 i = globalId(); i < n; i += (i64)gridDim.x * blockDim.x)
    out[i] = in[i / width * pitch + i % width];
}

// CHECK-LABEL:   define {{.*}} @columns__gpuidx_narrow_{{[0-9a-f]+}}(
// CHECK-COUNT-4: load float
// CHECK:         {{^}}}
// LAUNCH: columns 2 64 buf:f32:128 buf:f32:9999 i64:7 i64:$n n=2..9 => narrow
KERNEL columns(float *out, const float *in, i64 width, i64 rows) {
  i64 i = globalId();
  float sum = 0;
  for (i64 row = 0; row < rows; ++row)
    sum += in[(i / width * rows + row) * width + i % width];
  out[i] = sum;
}
