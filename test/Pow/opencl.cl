// OpenCL's scalar and vector forms, through the library's own wrappers.
// REQUIRES: rocm-device-libs
// RUN: clang -target amdgcn-amd-amdhsa -mcpu=gfx942 -O2 -S -emit-llvm %s \
// RUN:   -fpass-plugin=%plugin -Rpass=gpuidx-pow -o %t.ll 2>&1 | FileCheck %s

// CHECK-COUNT-3: remark: expanded pow with a constant exponent
// CHECK: remark: expanded pow for launches
kernel void powers(global float *a, global float2 *b, int n) {
  b[0] = pow(b[0], 3.5f);
  a[0] = pown(a[0], 7);
  a[1] = pown(a[1], n);
}
