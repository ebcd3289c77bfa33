// clang-format off
// The narrow variant, at the last values that its guard accepts and the first
// that it refuses.
// RUN: %cuda-ir %s -o %t.ll
// RUN: gpuidx-opt %t.ll --plan=%t.plan -gpuidx-grain=1 \
// RUN:   | llvm-extract --rfunc=__gpuidx_narrow -S \
// RUN:   | FileCheck %s --implicit-check-not='{{ [su](div|rem) }}' --implicit-check-not=rcp
// RUN: %launches %s %t.ll -gpuidx-grain=1
// RUN: %hip-ir %s -o %t.hip.ll
// RUN: %launches %s %t.hip.ll -gpuidx-grain=1

#include "device.h"

// CHECK-LABEL: define {{.*}} @split__gpuidx_narrow_{{[0-9a-f]+}}(
// CHECK: mulhi
// LAUNCH: split 4 64 buf:i64:64 i64:256 i64:$n n=1,2,3,7,255,256,257,2147483647 => narrow
// LAUNCH: split 4 64 buf:i64:64 i64:256 i64:$n n=2147483648,4294967297 => huge
// LAUNCH: split 4 64 buf:i64:64 i64:256 i64:-1 => none
// LAUNCH: split 8388608 256 buf:i64:256 i64:2147483647 i64:7 blocks=last => narrow
// LAUNCH: split 8388609 256 buf:i64:256 i64:2147483649 i64:7 blocks=last => huge
// No thread divides by this zero, and the plan must not.
// LAUNCH: split 4 64 buf:i64:64 i64:0 i64:0 idle => narrow|none
KERNEL split(i64 *out, i64 n, i64 d) {
  i64 i = globalId();
  if (i < n && i >= n - blockDim.x)
    out[threadIdx.x] = i / d * 1000 + i % d;
}

// A kernel that is 32 bits wide already, with its sizes in a struct.
// CHECK-LABEL: define {{.*}} @fields__gpuidx_narrow_{{[0-9a-f]+}}(
// LAUNCH: fields 2 64 buf:i32:99 i8:1,i32:99,i16:$n,i32:3 n=1,5,32767 => narrow
struct Shape { char tag; int n; short width; int height; };
KERNEL fields(int *out, Shape s) {
  if (ID < s.n)
    out[ID] = ID / (s.width * s.height) + ID % s.width * 100;
}

// CHECK-LABEL: define {{.*}} @by_geometry__gpuidx_narrow_{{[0-9a-f]+}}(
// LAUNCH: by_geometry $n 33 buf:i64:300 n=1,2,7 => narrow
// LAUNCH: by_geometry 3 $n buf:i64:3072 n=1,1024 => narrow
KERNEL by_geometry(i64 *out) {
  i64 i = globalId();
  out[i] = i % gridDim.x + i * 3 / blockDim.x * 100;
}

// CHECK-LABEL: define {{.*}} @loops__gpuidx_narrow_{{[0-9a-f]+}}(
// LAUNCH: loops 2 16 buf:i64:$n i64:$n i64:5 i64:7 n=33,100 => narrow
// LAUNCH: loops 2 16 buf:i64:$n i64:$n i64:5 i64:7 n=1,32 => once_narrow
KERNEL loops(i64 *out, i64 n, i64 taps, i64 d) {
  for (i64 i = globalId(); i < n; i += gridSize()) {
    i64 sum = 0;
    for (i64 k = 0; k < taps; ++k)
      sum += (i + k) % d;
    out[i] = sum;
  }
}
