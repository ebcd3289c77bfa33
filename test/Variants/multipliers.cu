// clang-format off
// Divisions that their author wrote with multipliers.
// RUN: %cuda-ir %s -o %t.ll
// RUN: gpuidx-opt %t.ll --plan=%t.plan | FileCheck %s
// RUN: %launches %s %t.ll -gpuidx-min-threads=1
// RUN: %hip-ir %s -o %t.hip.ll
// RUN: %launches %s %t.hip.ll -gpuidx-min-threads=1

#include "device.h"

struct Divisor { u32 multiplier, shift, d; };

// CHECK-LABEL: define {{.*}} @added__gpuidx_magic_narrow_rows4_
// CHECK: load <4 x i32>
// LAUNCH: added 2 64 buf:i32:120 buf:i32:999 u32:120 u32:1431655766,4,12 u32:16 => magic_narrow_rows4
// LAUNCH: added 2 64 buf:i32:120 buf:i32:999 u32:120 u32:613566757,3,7 u32:16 => magic_narrow_grain4
// LAUNCH: added 2 64 buf:i32:120 buf:i32:999 u32:120 u32:1,0,1 u32:3 => magic_narrow_grain4
// The multiplier is one too small, far too large, and for another divisor.
// LAUNCH: added 2 64 buf:i32:120 buf:i32:999 u32:120 u32:$n,3,7 u32:16 n=613566756,613566760,1431655766 => none|narrow.*
KERNEL added(int *out, const int *in, u32 n, Divisor w, u32 pitch) {
  u32 t = ID, y = (u32(u64(t) * w.multiplier >> 32) + t) >> w.shift;
  if (t < n)
    out[t] = in[y * pitch + t - y * w.d];
}

// LAUNCH: special 2 64 buf:i32:120 buf:i32:999 u32:120 u32:2863311531,3,12 u32:16 => magic_narrow_rows4
// LAUNCH: special 2 64 buf:i32:120 buf:i32:999 u32:120 u32:0,0,1 u32:4 => none|narrow.*
KERNEL special(int *out, const int *in, u32 n, Divisor w, u32 pitch) {
  u32 t = ID, y = w.d == 1 ? t : u32(u64(t) * w.multiplier >> 32) >> w.shift;
  if (t < n)
    out[t] = in[y * pitch + t - y * w.d];
}

// As Julia's reshaped arrays divide.
// LAUNCH: is_signed 2 64 buf:i32:120 buf:i32:999 i64:120 i64:33,1117984489315730401,0,1 i64:40 => magic_narrow_grain4
// LAUNCH: is_signed 2 64 buf:i32:120 buf:i32:999 i64:120 i64:100,-6640827866535438581,1,6 i64:104 => magic_narrow_rows4
// LAUNCH: is_signed 2 64 buf:i32:120 buf:i32:999 i64:120 i64:33,$n,0,1 i64:40 n=1117984489315730400,1217984489315730401 => none|narrow.*
struct Inverse { i64 d, multiplier, times, shift; };
KERNEL is_signed(int *out, const int *in, i64 n, Inverse w, i64 pitch) {
  i64 t = globalId(), sum = i64(__int128(t) * w.multiplier >> 64) + t * w.times;
  i64 y = (sum >> w.shift) + (u64(sum) >> 63);
  if (t < n)
    out[t] = in[y * pitch + t - y * w.d];
}
