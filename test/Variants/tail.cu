// clang-format off
// A tail reads its fields at an offset that ptxas cannot know, so that other threads do not fetch them.
// REQUIRES: llvm-22
// RUN: %cuda-ir %s -o %t.old.ll
// RUN: sed s/+ptx70/+ptx77/ %t.old.ll > %t.ll
// RUN: gpuidx-opt %t.ll --plan=%t.plan | FileCheck %s
// RUN: gpuidx-opt %t.old.ll --plan=%t.plan | FileCheck %s --check-prefix=OTHER
// RUN: gpuidx-opt %t.ll --plan=%t.plan --emit=asm | FileCheck %s --check-prefix=PTX --implicit-check-not=.local
// RUN: gpuidx-opt %t.old.ll --plan=%t.plan --emit=asm | FileCheck %s --check-prefix=PTX --implicit-check-not=.local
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
// CHECK: ret void
KERNEL few(int *out, const int *in, int n, int s) {
  if (int t = ID; t < n)
    out[t] = in[t * s];
}

// LLVM makes one load of the two arms' fields. A back end that then copies the
// parameter must not take the loads to be invariant.
// CHECK-LABEL: define {{.*}} @arms__gpuidx_narrow_slab4_{{[0-9a-f]+}}(
// CHECK-NOT: invariant.load
// CHECK: ret void
// PTX-LABEL: .entry arms__gpuidx_narrow_slab4_
// PTX-COUNT-5: st.global
// LAUNCH: arms 42 256 buf:i32:9999 buf:i32:9999:random=0..9 buf:i32:99:random=0..9 i32:3 i32:2 i32:90 i32:15 i32:7 i32:3 i32:0 => narrow_slab4
KERNEL arms(int *out, const int *a, int *b, int nx, int ny, int w, int h, int d, int p, int q) {
  int k = blockIdx.x, x = k % nx * 32 + threadIdx.x % 32, y = k / nx % ny * 8 + threadIdx.x / 32, z = k / nx / ny;
  if (x < w && y < h && z < d) {
    int i = (z * h + y) * w + x, j;
    if (a[i] < 5)
      j = a[x + p + 1];
    else
      j = b[x - q];
    out[i] = a[j];
  }
}
