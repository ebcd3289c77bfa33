// clang-format off
// Spellings that hide a division, its remainder or its sign.
// RUN: %cuda-ir %s -o %t.ll
// RUN: gpuidx-opt %t.ll --plan=%t.plan -gpuidx-grain=1 \
// RUN:   | llvm-extract --rfunc='__gpuidx_narrow' -S \
// RUN:   | FileCheck %s --implicit-check-not='{{ [su](div|rem) }}' --implicit-check-not='{{call.*@llvm.abs}}' \
// RUN:       --implicit-check-not='{{call.*mulhi}}'
// RUN: %launches %s %t.ll -gpuidx-min-threads=1
// RUN: %hip-ir %s -o %t.hip.ll
// RUN: %launches %s %t.hip.ll -gpuidx-min-threads=1

#include "device.h"

// CHECK-LABEL: define {{.*}} @subtracted__
// CHECK-COUNT-2: call {{.*}}mulhi
// LAUNCH: subtracted 4 64 buf:i32:240 buf:i32:999 i64:240 i64:$n i64:5 i64:72 n=4,8 => narrow_rows4
// LAUNCH: subtracted 4 64 buf:i32:240 buf:i32:999 i64:240 i64:7 i64:5 i64:72 => narrow_grain4
KERNEL subtracted(int *out, const int *in, i64 n, i64 w, i64 h, i64 pitch) {
  i64 t = globalId();
  if (t >= n)
    return;
  i64 z = t / (w * h), y = (t - z * w * h) / w, x = t - z * w * h - y * w;
  out[t] = in[x + y * 12 + z * pitch];
}

// Only the split of the index divides.
// CHECK-LABEL: define {{.*}} @periodic__
// CHECK: call {{.*}}mulhi
// LAUNCH: periodic 2 64 buf:i32:120 buf:i32:120 i32:120 i32:$n n=1,2,5,120 => narrow_grain4
KERNEL periodic(int *out, const int *in, int n, int w) {
  if (int t = ID, x = t % w; t < n)
    out[t] = in[t - x + (x + 1) % w] - 3 * in[t - x + (x - 1 + w) % w];
}

// A shift may be several periods long.
// CHECK-LABEL: define {{.*}} @far_shift__
// CHECK-COUNT-2: call {{.*}}mulhi
// LAUNCH: far_shift 2 64 buf:i32:120 buf:i32:120 i32:120 i32:5 i32:$n n=0,4,5,6,33 => narrow_grain4
KERNEL far_shift(int *out, const int *in, int n, int w, int by) {
  if (int t = ID, x = t % w; t < n)
    out[t] = in[t - x + (x + by) % w];
}

// CHECK-LABEL: define {{.*}} @floored__
// CHECK: call {{.*}}mulhi
// LAUNCH: floored 2 64 buf:i64:99 i64:99 i64:$n n=1,2,3,7,99,100 => narrow_.*
KERNEL floored(i64 *out, i64 n, i64 d) {
  if (i64 i = globalId(), a = -1 - i; i < n)
    out[i] = a / d - (a % d != 0 && (a < 0) != (d < 0));
}

// CHECK-LABEL: define {{.*}} @tested_after__
// CHECK: call {{.*}}mulhi
// LAUNCH: tested_after 2 64 buf:i32:120 buf:i32:120 i64:120 i64:$n i64:8 i64:4 n=-8,0,40 => narrow_rows4
// LAUNCH: tested_after 2 64 buf:i32:120 buf:i32:120 i64:120 i64:$n i64:8 i64:5 n=-3,0,41 => narrow_grain4
KERNEL tested_after(int *out, const int *in, i64 n, i64 origin, i64 pitch, i64 w) {
  i64 t = globalId();
  if (t >= n)
    return;
  i64 rel = t - origin, y = rel / pitch, x = rel - y * pitch;
  out[t] = rel >= 0 && x < w ? in[y * w + x] : -1;
}

// Both signs matter here.
// CHECK-LABEL: define {{.*}} @any_sign__
// CHECK: call {{.*}}@llvm.abs
// CHECK: call {{.*}}mulhi
// LAUNCH: any_sign 2 64 buf:i64:120 i64:120 i64:$n i64:7 n=-3,0,50,500 => narrow_.*
KERNEL any_sign(i64 *out, i64 n, i64 origin, i64 d) {
  if (i64 t = globalId(); t < n)
    out[t] = (t - origin) / d;
}

// CHECK-LABEL: define {{.*}} @own_shift__
// CHECK: call {{.*}}mulhi
// LAUNCH: own_shift 2 64 buf:i64:120 i64:120 i64:$n n=1,2,3,8,12 => narrow_.*
KERNEL own_shift(i64 *out, i64 n, u64 d) {
  if (u64 t = globalId(); t < n)
    out[t] = d & (d - 1) ? t / d : t >> __builtin_popcountll(d - 1);
}

// The author takes every even number for a power of two.
// CHECK-LABEL: define {{.*}} @wrong_shift__
// CHECK: call {{.*}}mulhi
// LAUNCH: wrong_shift 2 64 buf:i64:120 i64:120 i64:$n n=3,8 => narrow_.*
// LAUNCH: wrong_shift 2 64 buf:i64:120 i64:120 i64:$n n=6,12 => none|huge
KERNEL wrong_shift(i64 *out, i64 n, u64 d) {
  if (u64 t = globalId(); t < n)
    out[t] = d & 1 ? t / d : t >> __builtin_ctzll(d);
}

// Each axis has one branch for its quotient and its remainder, which is a difference.
// CHECK-LABEL: define {{.*}} @own_split__
// CHECK-NOT: ctpop
// CHECK-COUNT-2: call {{.*}}mulhi
// CHECK-NOT: phi
// LAUNCH: own_split 2 64 buf:i32:120 buf:i32:120 i32:120 i32:$n i32:4 i32:1 i32:4 i32:16 n=4 => dense_vec4
// LAUNCH: own_split 2 64 buf:i32:120 buf:i32:9999 i32:120 i32:$n i32:5 i32:99 i32:7 i32:2 n=1,2,3,8,12 => narrow_grain4
// LAUNCH: own_split 2 64 buf:i32:120 buf:i32:9999 i32:120 i32:$n i32:2 i32:99 i32:7 i32:2 n=3,8 => narrow_grain4
// LAUNCH: own_split 2 64 buf:i32:120 buf:i32:9999 i32:120 i32:$n i32:2 i32:1 i32:7 i32:2 n=0,-2147483648 => none
INLINE u32 split(u32 &rest, u32 d, u32 factor) {
  u32 x = rest;
  if (d & (d - 1)) {
    rest = x / d;
    return x - rest * factor;
  }
  rest = x >> (__builtin_popcount(d - 1) & 31);
  return x & (d - 1);
}
KERNEL own_split(int *out, const int *in, u32 n, u32 w, u32 h, u32 sx, u32 sy, u32 sz) {
  if (u32 t = ID, z = t; t < n) {
    u32 x = split(z, w, w), y = split(z, h, h);
    out[t] = in[x * sx + y * sy + z * sz];
  }
}

// Its difference is no remainder.
// CHECK-LABEL: define {{.*}} @other_factor__
// CHECK: call {{.*}}mulhi
// CHECK: phi i32
// CHECK: call {{.*}}mulhi
// LAUNCH: other_factor 2 64 buf:i32:120 i32:120 i32:$n i32:5 n=3,4,5,8 => narrow.*
KERNEL other_factor(u32 *out, u32 n, u32 w, u32 factor) {
  if (u32 t = ID, y = t; t < n)
    out[t] = split(y, w, factor) * 1000 + y;
}

// CHECK-LABEL: define {{.*}} @own_width__
// CHECK: call {{.*}}mulhi
// LAUNCH: own_width 2 64 buf:i64:128 i64:$n i64:7 n=100,2147483647 => narrow_.*
// LAUNCH: own_width 2 64 buf:i64:128 i64:2147483649 i64:7 => none|huge
KERNEL own_width(i64 *out, i64 n, u64 d) {
  if (u64 t = globalId(); t < n)
    out[t] = n > 1LL << 31 ? t / d + 1 : u32(t) / u32(d);
}

// CHECK-LABEL: define {{.*}} @not_inlined__
// CHECK: call {{.*}}mulhi
// LAUNCH: not_inlined 2 64 buf:i32:120 buf:i32:999 i64:120 i64:8 i64:12 => narrow_rows4
__attribute__((noinline)) __device__ i64 locate(i64 t, i64 w, i64 pitch) { return t / w * pitch + t % w; }
KERNEL not_inlined(int *out, const int *in, i64 n, i64 w, i64 pitch) {
  if (i64 t = globalId(); t < n)
    out[t] = in[locate(t, w, pitch)];
}

// Its product would meet the kernel's sum.
// CHECK-LABEL: define {{.*}} @has_floats__
// CHECK: call {{.*}}mulhi
// CHECK: call {{.*}}weigh
// LAUNCH: has_floats 2 64 buf:f32:120 i64:120 i64:7 => narrow.*
__attribute__((noinline)) __device__ float weigh(i64 t, i64 w) { return t / w * 0.3f; }
KERNEL has_floats(float *out, i64 n, i64 w) {
  if (i64 t = globalId(); t < n)
    out[t] += weigh(t % w, w - 5);
}

// CHECK-LABEL: define {{.*}} @ring__
// CHECK: call {{.*}}mulhi
// CHECK-NOT: select i1 {{.*}}, i64
// LAUNCH: ring 2 64 buf:i32:120 buf:i32:120 i64:120 i64:10 i64:$n n=0,1,9,10 => narrow.*
// LAUNCH: ring 2 64 buf:i32:120 buf:i32:999 i64:120 i64:10 i64:11 => none|wide.*
KERNEL ring(int *out, const int *in, i64 n, i64 d, i64 s) {
  i64 i = globalId(), t = i % d;
  if (i >= n)
    return;
  int sum = 0;
  for (int k = 0; k < 6; ++k) {
    t += s;
    if (t >= d)
      t -= d;
    sum = 3 * sum + in[i / d * d + t];
  }
  out[i] = sum;
}
