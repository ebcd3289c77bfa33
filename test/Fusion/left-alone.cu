// clang-format off
// A kernel is left alone if stock's choice cannot be told, or is not needed.
// RUN: %cuda-ir %s -o %t.ll
// RUN: gpuidx-opt %t.ll --plan=%t.plan -o %t.ptx --report | FileCheck %s

// What has nothing to gain in place is stock's to the letter.
// RUN: %cuda-ir -DPLAIN %s -o %t.plain.ll
// RUN: gpuidx-opt %t.plain.ll -o %t.ours.ll && gpuidx-opt --stock %t.plain.ll -o %t.stock.ll
// RUN: diff %t.ours.ll %t.stock.ll

#include "device.h"

#ifdef __HIP__
// RUN: %hip-ir %s -o - | gpuidx-opt - --plan=%t.plan -o %t.s --report | FileCheck %s --check-prefix=HIP
// HIP-LABEL: kernel dot
// HIP-NEXT: left: left alone, to keep its float bits: the back end may make one dot product
KERNEL dot(float *out, const _Float16 *x, const _Float16 *y, i64 w) {
  i64 i = globalId() / w;
  out[globalId()] = __builtin_fmaf(x[i], y[i], __builtin_fmaf(x[i + 1], y[i + 1], 1));
}

// HIP-LABEL: kernel one_product
// HIP-NOT: left alone
// HIP: done: variant
KERNEL one_product(float *out, const _Float16 *x, const _Float16 *y, i64 w) {
  out[globalId()] = __builtin_fmaf(x[globalId() / w], y[0], 1);
}

// The back end sees one vector of sums.
// HIP-LABEL: kernel neighbours
// HIP-NOT: left alone
// HIP: done: variant
KERNEL neighbours(float *__restrict out, const float *x, float a, float b, i64 w) {
  i64 i = globalId() / w * 2;
  out[globalId() * 2] = a * x[i] + b * x[i + 8];
  out[globalId() * 2 + 1] = a * x[i + 1] + b * x[i + 9];
}

// One instruction fuses and narrows.
// HIP-LABEL: kernel narrowed
// HIP-NOT: left alone
// HIP: done: variant
KERNEL narrowed(_Float16 *out, const float *x, float a, float b, i64 w) {
  out[globalId()] = a * x[globalId() / w] + b * x[globalId()];
}
#elif defined(PLAIN)
KERNEL axpy(float *y, const float *x, float a) { y[ID] += a * x[ID]; }
#else
// Unrolled, all rounds but the first of each trip fuse.
// CHECK-LABEL: kernel decay
// CHECK-NEXT: left: left alone, to keep its float bits
// CHECK-NOT: done:
KERNEL decay(float *out, const float *x, float rate, i64 w, int n) {
  float level = 0;
  for (int k = 0; k < n; ++k)
    level = (level + x[k]) * rate;
  out[globalId() / w] = level;
}

// CHECK-LABEL: kernel decay_rolled
// CHECK-NOT: left alone
// CHECK: done: variant
KERNEL decay_rolled(float *out, const float *x, float rate, i64 w, int n) {
  float level = 0;
#pragma unroll 1
  for (int k = 0; k < n; ++k)
    level = (level + x[k]) * rate;
  out[globalId() / w] = level;
}

// The back end hoists this sum, and fuses it before it selects instructions.
// CHECK-LABEL: kernel ramp
// CHECK-NOT: left alone
// CHECK: done: variant
KERNEL ramp(float *out, int n, float start, float step) {
  if (ID < n)
    out[ID] = start + step * float(ID);
}

// ptxas fuses the multiply that ends an approximate division.
// CHECK-LABEL: kernel approximate
// CHECK-NEXT: left: left alone, to keep its float bits: the vendor's assembler
KERNEL approximate(float *out, const float *x, float d, i64 w) {
  out[globalId()] = __nvvm_div_approx_f(x[globalId() / w], d) + 1;
}

// CHECK-LABEL: kernel exact
// CHECK-NOT: left alone
// CHECK: done: variant
KERNEL exact(float *out, const float *x, float d, i64 w) {
  out[globalId()] = x[globalId() / w] / d + 1;
}

// ptxas takes a product with a parameter past a branch, and no other.
// CHECK-LABEL: kernel moved
// CHECK-NEXT: left: left alone, to keep its float bits: the vendor's assembler
KERNEL moved(float *out, float *other, const float *x, float a, i64 w) {
  float product = x[ID] * a;
  other[ID] = x[1] - product;
  out[ID] = x[globalId() / w] - product;
}

// CHECK-LABEL: kernel not_moved
// CHECK-NOT: left alone
// CHECK: done: variant
KERNEL not_moved(float *out, float *other, const float *x, i64 w) {
  float product = x[ID] * x[0];
  other[ID] = x[1] - product;
  out[ID] = x[globalId() / w] - product;
}

// CHECK-LABEL: kernel high_half
// CHECK-NEXT: left: left alone, to keep its float bits: the vendor's assembler
KERNEL high_half(short *out, const short *x, short a, i64 w) {
  short product, high;
  int pair;
  asm("{mul.f16 %0,%1,%2;\n}" : "=h"(product) : "h"(x[globalId() / w]), "h"(x[0]));
  asm("{mov.b32 %0, {%1,%2};}\n" : "=r"(pair) : "h"(a), "h"(product));
  asm("{.reg .f16 low,high;\n mov.b32 {low,high}, %1;\n mov.b16 %0, high;}\n" : "=h"(high) : "r"(pair));
  asm("{sub.f16 %0,%1,%2;\n}" : "=h"(out[globalId()]) : "h"(high), "h"(a));
}

// Which lane of one product was fused does not show.
// CHECK-LABEL: kernel lanes
// CHECK-NEXT: left: left alone, to keep its float bits: the back end
using Pair = float __attribute__((ext_vector_type(2)));
KERNEL lanes(float *out, float *first, const Pair *x, i64 w) {
  Pair product = x[globalId()] * x[globalId() / w];
  out[globalId()] = product.x + product.y;
  first[globalId()] = product.x;
}

// This is how CUDA's headers spell half precision.
// CHECK-LABEL: kernel assembly
// CHECK-NEXT: left: left alone, to keep its float bits: the vendor's assembler
KERNEL assembly(short *out, const short *x, short a, i64 w) {
  short product, sum;
  asm("{mul.f16 %0,%1,%2;\n}" : "=h"(product) : "h"(x[globalId() / w]), "h"(a));
  asm("{add.f16 %0,%1,%2;\n}" : "=h"(sum) : "h"(product), "h"(a));
  out[globalId()] = sum;
}

// CHECK-LABEL: kernel lone_sum
// CHECK-NOT: left alone
// CHECK: done: variant
// RUN: FileCheck %s --check-prefix=PTX < %t.ptx
// PTX-LABEL: .entry lone_sum(
// PTX: add.rn.f16
KERNEL lone_sum(short *out, const short *x, short a, i64 w) {
  short sum;
  asm("{add.f16 %0,%1,%2;\n}" : "=h"(sum) : "h"(x[globalId() / w]), "h"(a));
  out[globalId()] = sum;
}
#endif
