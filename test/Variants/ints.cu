// clang-format off
// Indices that are cut to an int and extended again, which InstCombine spells with shifts and masks.
// RUN: %cuda-ir %s -o %t.ll
// RUN: opt -O3 -S %t.ll | FileCheck %s --check-prefix=BEFORE
// RUN: gpuidx-opt %t.ll --plan=%t.plan -gpuidx-grain=1 | llvm-extract --rfunc='__gpuidx_narrow' -S \
// RUN:   | FileCheck %s --implicit-check-not=' ashr ' --implicit-check-not='mul {{.*}}i64'
// RUN: %launches %s %t.ll -gpuidx-min-threads=1
// RUN: %hip-ir %s -o %t.hip.ll
// RUN: %launches %s %t.hip.ll -gpuidx-min-threads=1

#include "device.h"

// BEFORE-LABEL: @product(
// BEFORE: [[HIGH:%.+]] = mul i64
// BEFORE: ashr exact i64 [[HIGH]], 32
// CHECK-LABEL: define {{.*}} @product__
// LAUNCH: product 2 64 buf:i32:120 buf:i32:120 i64:120 i64:7 i64:4 => dense_vec4
// LAUNCH: product 2 64 buf:i32:120 buf:i32:999 i64:120 i64:7 i64:$n n=0,12 => narrow_grain4
// LAUNCH: product 2 64 buf:i32:120 buf:i32:999 i64:120 i64:7 i64:$n n=4294967300,-4294967292 => none|huge
KERNEL product(int *out, const char *in, i64 n, i64 d, i64 stride) {
  if (i64 i = globalId(); i < n)
    out[i] = *(const int *)(in + int(i64(u32(i)) * stride)) + i / d;
}

// The size of an element has gone into the shift and into the mask.
// BEFORE-LABEL: @scaled(
// BEFORE-DAG: ashr exact i64 {{.*}}, 30
// BEFORE-DAG: and i64 {{.*}}, 17179869180
// CHECK-LABEL: define {{.*}} @scaled__
// LAUNCH: scaled 2 64 buf:i32:120 buf:i32:120 i64:120 i64:8 i64:8 => dense_vec4
// LAUNCH: scaled 2 64 buf:i32:120 buf:i32:999 i64:120 i64:7 i64:11 => narrow_grain4
// LAUNCH: scaled 2 64 buf:i32:120 buf:i32:999 i64:120 i64:7 i64:$n n=4294967307,-4294967285 => none|huge
KERNEL scaled(int *out, const char *in, i64 n, i64 w, i64 pitch) {
  if (i64 i = globalId(); i < n) {
    i64 at = i / w * pitch + i % w;
    out[i] = *(const int *)(in + 4 * i64(int(at))) + 3 * *(const int *)(in + 4 * i64(u32(at)));
  }
}

// All taps share one base, also the last, for which the kernel has only one more sum.
// BEFORE-LABEL: @interior(
// BEFORE-DAG: add {{.*}}i64 {{.*}}, {{-4294967296|4294967295}}
// BEFORE-DAG: and i64 {{.*}}, 2147483647
// CHECK-LABEL: define {{.*}} @interior__
// CHECK: [[BASE:%.+]] = getelementptr i8, ptr {{.*}}%1,
// CHECK-COUNT-4: getelementptr inbounds i8, ptr {{.*}}[[BASE]], i64
// LAUNCH: interior 2 64 buf:i32:120 buf:i32:999 i64:120 i64:$n i32:9 i64:80 i64:4 n=3,10,16 => narrow.*
// LAUNCH: interior 2 64 buf:i32:120 buf:i32:999:start=500 i64:120 i64:10 i32:9 i64:-80 i64:4 => wide.*
KERNEL interior(int *out, const char *in, u64 n, u64 w, int last, i64 sy, i64 sx) {
  u64 i = globalId();
  if (i >= n)
    return;
  int y = i / w, x = i % w;
  auto at = [&](int y, int x) { return *(const int *)(in + y * sy + x * sx); };
  if (y > 0 && x > 0 && y < last && x < last)
    out[i] = at(y - 1, x) + 2 * at(y + 1, x) + 3 * at(y, x - 1) + 4 * at(y, x + 1) + 5 * at(y, x);
}

// What is not 0 is at least 1, so only the farther tap can be negative.
// CHECK-LABEL: define {{.*}} @not_first__
// CHECK: select i1
// CHECK-NOT: select i1
// LAUNCH: not_first 2 64 buf:i32:120 buf:i32:120 i64:120 i64:$n n=2,3,10,120 => narrow.*
KERNEL not_first(int *out, const int *in, u64 n, u64 w) {
  u64 i = globalId();
  auto at = [&](int x) { return in[x < 0 ? x + int(w) : x]; };
  if (int x = i % w; i < n && x != 0)
    out[i] = at(x - 1) + 2 * at(x - 2);
}

// This one may be below 0.
// CHECK-LABEL: define {{.*}} @not_middle__
// CHECK: select i1
// LAUNCH: not_middle 2 64 buf:i32:120 buf:i32:120 i64:120 i64:10 => narrow.*
KERNEL not_middle(int *out, const int *in, u64 n, u64 w) {
  u64 i = globalId();
  if (int x = int(i % w) - 4; i < n && x != 0)
    out[i] = in[x < 1 ? x + int(w) : x];
}

// Neither the shift nor the mask is an extension.
// CHECK-LABEL: define {{.*}} @fixed_point__
// CHECK: mul {{.*}}i64
// CHECK: and i{{32|64}} {{.*}}, 2147483647
// CHECK: ashr i64
// LAUNCH: fixed_point 2 64 buf:i64:120 i64:120 i64:7 i64:$n n=1,3000000000,-3000000000,1099511627776 => narrow.*
KERNEL fixed_point(i64 *out, i64 n, i64 d, i64 step) {
  if (i64 i = globalId(); i < n) {
    i64 scaled = i / d * step;
    out[i] = (scaled & 0x7fffffff) + (scaled >> 32);
  }
}
