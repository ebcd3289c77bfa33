// clang-format off
// An exponent that has a cheap form gets a variant without the library's pow.
// RUN: %cuda-ir %s -o %t.ll
// RUN: gpuidx-opt %t.ll --plan=%t.plan -gpuidx-grain=1 --no-device-libs | FileCheck %s
// RUN: %launches %s %t.ll -gpuidx-grain=1

#include "device.h"

extern "C" __device__ __attribute__((const)) float __nv_powf(float, float);

// CHECK-LABEL: define {{.*}} @power(
// CHECK: @__nv_powf
// CHECK-LABEL: define {{.*}} @power__gpuidx_pow_narrow_{{[0-9a-f]+}}(
// CHECK-NOT: @__nv_powf
// CHECK: {{^[}]}}
// LAUNCH: power 1 64 buf:f32:64 f32:$n n=-2,-1,0,2..4,8 => pow_narrow
// LAUNCH: power 1 64 buf:f32:64 f32:$n.5 n=0..2 => pow_narrow
// LAUNCH: power 1 64 buf:f32:64 f32:$n n=9,-9,40 => narrow|none
// LAUNCH: power 1 64 buf:f32:64 f32:2.0000002 => narrow|none
KERNEL power(float *x, float p) { x[ID] = __nv_powf(x[ID], p); }
