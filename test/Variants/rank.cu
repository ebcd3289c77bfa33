// clang-format off
// A loop over a run-time rank is unrolled for each rank up to 6.
// RUN: %cuda-ir %s -o %t.ll
// RUN: gpuidx-opt %t.ll --plan=%t.plan -gpuidx-grain=1 | FileCheck %s
// RUN: %launches %s %t.ll -gpuidx-grain=1
// RUN: %hip-ir %s -o %t.hip.ll
// RUN: %launches %s %t.hip.ll -gpuidx-grain=1

#include "device.h"

template <int N> struct Layout { i64 rank, shape[N], stride[N]; };

template <int N> INLINE void gather(float *out, const float *in, i64 n, const Layout<N> &l) {
  i64 rest = globalId(), offset = 0;
  if (rest >= n)
    return;
  for (i64 d = 0; d < l.rank; ++d) {
    offset += rest % l.shape[d] * l.stride[d];
    rest /= l.shape[d];
  }
  out[globalId()] = in[offset];
}

// CHECK-LABEL: define {{.*}} @eight__gpuidx_rank3_narrow_{{[0-9a-f]+}}(
// CHECK-NOT: {{ ([su]div|[su]rem|phi) }}
// CHECK: {{^[}]}}
// LAUNCH: eight 2 64 buf:f32:99 buf:f32:999 i64:99 i64:$n,3,2,2,3,2,2,2,2,5,1,17,40,3,90,7,1 n=1..6 => rank$n_.*
// LAUNCH: eight 2 64 buf:f32:99 buf:f32:999 i64:99 i64:$n,3,2,2,3,2,2,2,2,5,1,17,40,3,90,7,1 n=0,7 => none
KERNEL eight(float *out, const float *in, i64 n, Layout<8> l) { gather(out, in, n, l); }

// No rank reads beyond the argument.
// CHECK: define {{.*}} @two__gpuidx_rank2_narrow_{{[0-9a-f]+}}(
// CHECK-NOT: define {{.*}} @two__gpuidx_rank3
// LAUNCH: two 2 64 buf:f32:99 buf:f32:999 i64:99 i64:2,9,11,11,1 => rank2_.*
KERNEL two(float *out, const float *in, i64 n, Layout<2> l) { gather(out, in, n, l); }
