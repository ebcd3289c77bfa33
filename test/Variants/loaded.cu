// clang-format off
// A dividend that comes from memory has no bound, and is still not divided.
// RUN: %cuda-ir %s -o %t.ll
// RUN: gpuidx-opt %t.ll --plan=%t.plan -gpuidx-grain=1 | FileCheck %s
// RUN: %launches %s %t.ll -gpuidx-grain=1
// RUN: %hip-ir %s -o %t.hip.ll
// RUN: %launches %s %t.hip.ll -gpuidx-grain=1

#include "device.h"

template <class T> INLINE void divide(T *out, const T *in, T d) {
  T x = in[ID];
  out[2 * ID] = x / d, out[2 * ID + 1] = x % d;
}

// CHECK-LABEL: define {{.*}} @of_u32__gpuidx_narrow_{{[0-9a-f]+}}(
// CHECK-NOT: {{ [su](div|rem) }}
// CHECK: {{^[}]}}
// LAUNCH: of_u32 1 9 buf:u32:18 buf:u32:9:fill=0/1/6/7/2147483646/2147483647/2147483648/4294967294/4294967295 u32:$n n=1,2,3,7,65535..65537,1073741824,1073741825,2147483647 => narrow
// LAUNCH: of_u32 1 3 buf:u32:6 buf:u32:3:fill=0/2147483648/4294967295 u32:$n n=2147483648,4294967295 => none
KERNEL of_u32(u32 *out, const u32 *in, u32 d) { divide(out, in, d); }

// CHECK-LABEL: define {{.*}} @of_i32__gpuidx_narrow_{{[0-9a-f]+}}(
// CHECK-NOT: {{ [su](div|rem) }}
// CHECK: {{^[}]}}
// LAUNCH: of_i32 1 8 buf:i32:16 buf:i32:8:fill=-2147483648/-2147483647/-7/-1/0/6/7/2147483647 i32:$n n=1,2,3,7,1073741825,2147483647 => narrow
// LAUNCH: of_i32 1 3 buf:i32:6 buf:i32:3:fill=-7/0/2147483647 i32:$n n=-2147483648,-1 => none
KERNEL of_i32(int *out, const int *in, int d) { divide(out, in, d); }

// Each thread tests its own dividend, so every divisor is accepted.
// CHECK-LABEL: define {{.*}} @of_i64__gpuidx_narrow_{{[0-9a-f]+}}(
// CHECK-DAG: mulhi
// CHECK-DAG: sdiv i64
// LAUNCH: of_i64 1 8 buf:i64:16 buf:i64:8:fill=-9223372036854775807/-1/0/7/2147483647/2147483648/4294967296/9223372036854775807 i64:$n n=-7,-1,1,7,2147483647,2147483648,4294967303 => narrow
KERNEL of_i64(i64 *out, const i64 *in, i64 d) { divide(out, in, d); }

// LAUNCH: of_u64 1 5 buf:u64:10 buf:u64:5:fill=0/7/2147483647/2147483648/18446744073709551615 u64:$n n=1,7,2147483647,2147483648,18446744073709551615 => narrow
KERNEL of_u64(u64 *out, const u64 *in, u64 d) { divide(out, in, d); }

// The host works out a multiplier for a zero that no thread divides by.
// LAUNCH: unused 1 8 buf:u32:8:fill=1/2 u32:0 => narrow|none
KERNEL unused(u32 *x, u32 d) { x[ID] = x[ID] > 5 ? x[ID] / d : 9; }
