// clang-format off
// Every version fuses the product that stock fuses, and leaves no other choice.
// RUN: %cuda-ir %s -o %t.ll
// RUN: gpuidx-opt %t.ll --plan=%t.plan -gpuidx-min-threads=1 | FileCheck %s
// RUN: gpuidx-opt %t.ll --plan=%t.plan -o %t.ptx
// RUN: FileCheck %s --check-prefix=PTX --implicit-check-not='{{mul(.ftz)?.f(32|64)}}' < %t.ptx
// RUN: %launches %s %t.ll -gpuidx-min-threads=1
// RUN: %hip-ir %s -o %t.hip.ll
// RUN: %launches %s %t.hip.ll -gpuidx-min-threads=1
// RUN: %launches %s %t.hip.ll -gpuidx-min-threads=1 --fma
// RUN: gpuidx-opt %t.hip.ll --fma --plan=%t.plan -o %t.s
// PTX-NOT: {{(add|sub)(.ftz)?.f(32|64)}}
// PTX: .entry dot(
// PTX: .entry two_products__gpuidx_
// PTX-NOT: {{(add|sub)(.ftz)?.f(32|64)}}
// PTX: .entry dot__gpuidx_

// Without leave to fuse, nothing is.
// RUN: %cuda-ir -ffp-contract=off %s -o %t.off.ll
// RUN: gpuidx-opt %t.off.ll --plan=%t.plan | FileCheck %s --check-prefix=OFF
// OFF-NOT: {{llvm.fma|nvvm.(mul|add).rn}}

// With fast math the versions still agree with each other.
// RUN: %cuda-ir -ffast-math %s -o %t.fast.ll
// RUN: gpuidx-opt %t.fast.ll --plan=%t.plan -gpuidx-min-threads=1 -o %t.planned.ll
// RUN: %same %t.planned.ll --against=%t.planned.ll --plan=%t.plan --kernel=chain --grid=4 --block=64 \
// RUN:   --arg=buf:f64:256 --arg=buf:f64:256 --arg=f64:1.1 --arg=f64:0.7 --arg=i64:256 | FileCheck %s --check-prefix=FAST
// FAST: ran chain__gpuidx_narrow_vec2

#include "device.h"

// The lanes share a * b, which would make x[i] * y[i] the one to fuse.
// CHECK-LABEL: define {{.*}} @two_products__gpuidx_narrow_vec4
// CHECK-COUNT-4: call float @llvm.fma.f32(float %[[A:[0-9a-z]+]], float %
// LAUNCH: two_products 4 64 buf:f32:256 buf:f32:256 buf:f32:256 f32:1.1 f32:0.7 i64:$n n=253,256 => narrow_vec4
KERNEL two_products(float *out, const float *x, const float *y, float a, float b, i64 n) {
  if (i64 i = globalId(); i < n)
    out[i] = a * b + x[i] * y[i];
}

// LAUNCH: row_products 4 64 buf:f32:256 buf:f32:256 buf:f32:256 buf:f32:9 buf:f32:9 i64:32 i64:256 => narrow_rows4
// LAUNCH: row_products 4 64 buf:f32:256 buf:f32:256 buf:f32:256 buf:f32:9 buf:f32:9 i64:33 i64:256 => narrow_grain4
KERNEL row_products(float *out, const float *x, const float *y, const float *s, const float *t, i64 w, i64 n) {
  if (i64 i = globalId(); i < n)
    out[i] = s[i / w] * t[i / w] + x[i] * y[i];
}

// In stock's code the 64-bit division parts the product from its sums.
// LAUNCH: parted 4 64 buf:f32:256 buf:f32:256 buf:f32:256 i64:7 i64:256 => narrow.*
KERNEL parted(float *out, float *twice, const float *x, i64 w, i64 n) {
  if (i64 i = globalId(); i < n) {
    float product = x[i] * 1.1F;
    twice[i] = product;
    out[i] = x[i / w] - product;
  }
}

// LAUNCH: chain 4 64 buf:f64:256 buf:f64:256 f64:1.1 f64:0.7 i64:256 => narrow_vec2
KERNEL chain(double *out, const double *x, double a, double b, i64 n) {
  if (i64 i = globalId(); i < n)
    out[i] = a * b + x[i] * x[i] + x[i] / b;
}

// What is kept from fusing is the same in every thread.
// LAUNCH: uniform 4 64 buf:f32:256 buf:f32:256 f32:1.1 i32:3 i64:7 => narrow.*
KERNEL uniform(float *out, const float *x, float a, int m, i64 w) {
  out[globalId()] = x[globalId() / w] - float(m) + a / float(m);
}

#ifdef __HIP__
// No class of registers holds three halves.
using Three = _Float16 __attribute__((ext_vector_type(3)));
KERNEL three(Three *out, const Three *x, i64 w) {
  out[globalId()] = x[globalId() / w] + x[0] / x[1];
}
#endif

// A leaf is rounded on its way through shared memory, which the grain removes.
// LAUNCH: dot 3 256 buf:f32:3 buf:f32:768 buf:f32:768 => warp256
KERNEL dot(float *out, const float *x, const float *y) {
  __shared__ float tree[256];
  unsigned t = threadIdx.x;
  tree[t] = x[ID] * y[ID];
  for (unsigned gap = 128; gap; gap /= 2) {
    __syncthreads();
    if (t < gap)
      tree[t] += tree[t + gap];
  }
  if (t == 0)
    out[blockIdx.x] = tree[0];
}
