// clang-format off
// A tail reads its fields at an offset that ptxas cannot know, so that other threads do not fetch them.
// RUN: %cuda-ir %s -o %t.ll
// RUN: gpuidx-opt %t.ll --plan=%t.plan | FileCheck %s
// RUN: %launches %s %t.ll -gpuidx-min-threads=1
// RUN: %hip-ir %s -o %t.hip.ll
// RUN: gpuidx-opt %t.hip.ll --plan=%t.plan | FileCheck %s --check-prefix=OTHER
// OTHER-NOT: and i32 %lane,

#include "device.h"

// CHECK-LABEL: define {{.*}} @many__gpuidx_narrow_grain4_{{[0-9a-f]+}}(
// CHECK: and i32 %lane, %planned
// LAUNCH: many 4 64 buf:i32:240 buf:i32:9999 i32:$n i32:3 i32:5 i32:7 i32:200 i32:40 i32:2 i32:900 n=1,33,200,240 => narrow_grain4
KERNEL many(int *out, const int *in, int n, int a, int b, int c, int s0, int s1, int s2, int s3) {
  if (int t = ID; t < n)
    out[t] = in[t % a * s0 + t / a % b * s1 + t / a / b % c * s2 + t / a / b / c * s3];
}

// CHECK-LABEL: define {{.*}} @few__gpuidx_narrow_grain4_{{[0-9a-f]+}}(
// CHECK-NOT: and i32 %lane, %planned
KERNEL few(int *out, const int *in, int n, int s) {
  if (int t = ID; t < n)
    out[t] = in[t * s];
}
