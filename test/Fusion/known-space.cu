// clang-format off
// The back end knows the space of x. It removes the branch, and so fuses both sums.
// RUN: %cuda-ir %s -o - | gpuidx-opt - --plan=%t.plan | FileCheck %s
// CHECK-LABEL: define {{.*}} @kernel__gpuidx_narrow_{{[0-9a-f]+}}(
// CHECK-COUNT-2: call float @llvm.fma.f32
// CHECK: {{^}}}

#include "device.h"

KERNEL kernel(float *__restrict out, float *__restrict pairs, const float *x, const float *y, float a, i64 w) {
  i64 i = globalId(), row = i / w;
  float product = x[i] * y[i];
  pairs[2 * i] = product + a;
  if (__nvvm_isspacep_global(x))
    pairs[2 * i + 1] = 1;
  out[i] = product - y[row];
}
