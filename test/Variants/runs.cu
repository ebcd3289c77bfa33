// clang-format off
// A thread's neighbouring elements share their divisions.
// RUN: %cuda-ir %s -o %t.ll
// RUN: gpuidx-opt %t.ll --plan=%t.plan -gpuidx-grain=1 -o %t.out.ll
// RUN: FileCheck %s < %t.out.ll
// RUN: not grep 'define.*in_threes__gpuidx_runs' %t.out.ll
// RUN: %launches %s %t.ll -gpuidx-grain=1
// RUN: %hip-ir %s -o %t.hip.ll
// RUN: %launches %s %t.hip.ll -gpuidx-grain=1

#include "device.h"

template <int Run> INLINE void transpose(int *out, const int *in, i64 first, i64 w, i64 h) {
#pragma unroll
  for (i64 i = first; i < first + Run; ++i)
    out[i] = in[i % w * h + i / w % h + i / w / h * w * h];
}

// CHECK-LABEL: define {{.*}} @in_fours__gpuidx_runs_
// CHECK-COUNT-2: call {{.*}}mulhi
// CHECK-NOT: call {{.*}}mulhi
// CHECK: ret void
// LAUNCH: in_fours 2 64 buf:i32:512 buf:i32:999 i64:$n i64:3 n=4,8,100 => runs
// LAUNCH: in_fours 2 64 buf:i32:512 buf:i32:999 i64:$n i64:3 n=2,6,7 => narrow
KERNEL in_fours(int *out, const int *in, i64 w, i64 h) { transpose<4>(out, in, 4 * globalId(), w, h); }

// The last element is in the next run.
// LAUNCH: from_one 2 64 buf:i32:513 buf:i32:999 i64:$n i64:3 n=4,8,100 => runs
KERNEL from_one(int *out, const int *in, i64 w, i64 h) { transpose<4>(out, in, 4 * globalId() + 1, w, h); }

// LAUNCH: in_threes 2 64 buf:i32:512 buf:i32:999 i64:$n i64:3 n=4,12 => narrow
KERNEL in_threes(int *out, const int *in, i64 w, i64 h) { transpose<3>(out, in, 3 * globalId(), w, h); }
