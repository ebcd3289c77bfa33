// clang-format off
// Every version divides as the others do: by a merged root or a shared
// reciprocal in all of them, or in none.
// DEFINE: %{plan} = gpuidx-opt %t.ll --plan=%t.plan -gpuidx-min-threads=1
// RUN: %hip-ir %s -o %t.ll
// RUN: %{plan} | FileCheck %s
// RUN: %launches %s %t.ll -gpuidx-min-threads=1
// RUN: %{plan} -o %t.s

// RUN: %hip-ir -ffast-math -DFAST %s -o %t.ll
// RUN: %{plan} | FileCheck %s --check-prefix=FAST
// RUN: %cuda-ir -ffast-math -DFAST %s -o %t.ll
// RUN: %{plan} | FileCheck %s --check-prefix=FAST

// RUN: %hip-ir -fno-hip-fp32-correctly-rounded-divide-sqrt -DFAST %s -o %t.ll
// RUN: %{plan} -o %t.s && sed -n '/^rough__gpuidx_narrow_vec4/,/^.Lfunc_end/p' %t.s | FileCheck %s --check-prefix=ROUGH --implicit-check-not=v_div_fixup
// ROUGH: v_rcp_f32

// NVPTX merges no precise root.
// RUN: %cuda-ir %s -o %t.ll
// RUN: %{plan} | not grep arithmetic.fence

#include "device.h"

#ifndef FAST
// The guard removes the second use, which kept stock from merging.
// CHECK-LABEL: define {{.*}} @used_twice__gpuidx_narrow_{{[0-9a-f]+}}(
// CHECK: fdiv double 1.000000e+00
// LAUNCH: used_twice 4 64 buf:f64:256 buf:f64:256 buf:f64:256 i64:$n n=300,7 => .*
KERNEL used_twice(double *out, double *roots, const double *x, i64 w) {
  double root = __builtin_sqrt(x[globalId() / w]);
  out[globalId()] = 1 / root;
  if (w < 1)
    roots[globalId()] = root;
}

// CHECK-LABEL: define {{.*}} @used_once__gpuidx_narrow_{{[0-9a-f]+}}(
// CHECK: %[[OWN:.*]] = call double asm "", "=v,0"
// CHECK: %[[ROOT:.*]] = {{.*}}contract {{.*}}@llvm.sqrt.f64(double %[[OWN]])
// CHECK: fdiv contract double 1.000000e+00, %[[ROOT]]
// LAUNCH: used_once 4 64 buf:f64:256 buf:f64:256 i64:7 => narrow.*
KERNEL used_once(double *out, const double *x, i64 w) {
  out[globalId()] = 1 / __builtin_sqrt(x[globalId() / w]);
}

// CHECK-LABEL: define {{.*}} @half_used_twice__gpuidx_narrow_{{[0-9a-f]+}}(
// CHECK: fdiv half 0xH3C00
KERNEL half_used_twice(_Float16 *out, _Float16 *roots, i64 w) {
  _Float16 root = __builtin_elementwise_sqrt(roots[globalId() / w]);
  roots[globalId()] = root;
  out[globalId()] = 1 / root;
}
#else
KERNEL rough(float *__restrict out, const float *x, const float *y, float a, i64 n) {
  if (i64 i = globalId(); i < n)
    out[i] = x[i] / y[i] * a;
}

// The lanes of a row come to have one divisor.
// FAST-LABEL: define {{.*}} @by_row__gpuidx_narrow_rows2
// FAST-NOT: fdiv {{.*}}{{arcp|fast}}
// FAST: {{^}}}
KERNEL by_row(double *out, const double *x, const double *s, i64 w, i64 n) {
  if (i64 i = globalId(); i < n)
    out[i] = x[i] / s[i / w];
}
#endif
