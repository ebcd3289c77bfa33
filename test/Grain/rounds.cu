// clang-format off
// A grain leaves enough threads to fill the largest card. A grid-stride loop
// that has no more than that keeps its grid, if its rounds are independent.
// RUN: %cuda-ir %s -o %t.ll
// RUN: %launches %s %t.ll -gpuidx-min-threads=1024
// RUN: %hip-ir %s -o %t.hip.ll
// RUN: %launches %s %t.hip.ll -gpuidx-min-threads=1024

// DEFINE: %{choose} = gpuidx-plan %t.plan --block=1024 --arg=buf:f32:4325376 \
// DEFINE:   --arg=buf:f32:4325376 --arg=f32:2 --arg=i64:4325376
// RUN: gpuidx-opt %t.ll --arch=sm_90 --plan=%t.plan -o %t.out.ll
// RUN: %{choose} --kernel=flat --grid=1055 | FileCheck %s --check-prefix=NO-GRAIN
// RUN: %{choose} --kernel=flat --grid=1056 | FileCheck %s -DGRID=264
// RUN: %{choose} --kernel=axpy --grid=264 | FileCheck %s -DGRID=264
// RUN: %{choose} --kernel=axpy --grid=2112 | FileCheck %s -DGRID=528
// RUN: gpuidx-opt %t.hip.ll --plan=%t.plan -o %t.out.ll
// RUN: %{choose} --kernel=flat --grid=2431 | FileCheck %s --check-prefix=NO-GRAIN
// RUN: %{choose} --kernel=flat --grid=2432 | FileCheck %s -DGRID=608
// CHECK: grid [[GRID]]
// CHECK: grain 4
// NO-GRAIN: enough threads for a grain
// NO-GRAIN: grain 1

#include "device.h"

KERNEL flat(float *y, const float *x, float a, i64 n) {
  if (i64 i = globalId(); i < n)
    y[i] += a * x[i];
}

// LAUNCH: axpy 4 64 buf:f32:5000 buf:f32:5000 f32:1.1 i64:$n n=1024,1025,2047,4999 => narrow_vec4
// LAUNCH: axpy 4 64 buf:f32:5000 ref:buf0 f32:1.1 i64:5000 => narrow_vec4
// With fewer than four rounds, some threads would have nothing to do.
// LAUNCH: axpy 4 64 buf:f32:5000 buf:f32:5000 f32:1.1 i64:1023 => narrow|none
// Here each round reads what its thread's next one stores, or its last one did.
// LAUNCH: axpy 4 64 buf:f32:5256 ref:buf0:start=256 f32:1.1 i64:5000 => narrow|none
// LAUNCH: axpy 4 64 buf:f32:5256:start=256 ref:buf0:start=0 f32:1.1 i64:5000 => narrow|none
KERNEL axpy(float *y, const float *x, float a, i64 n) {
  for (i64 i = globalId(); i < n; i += gridSize())
    y[i] += a * x[i];
}

// LAUNCH: from_one 4 64 buf:f32:3000 buf:f32:3000 i64:30 i64:3000 => narrow_.*4
KERNEL from_one(float *out, const float *in, i64 w, i64 n) {
  for (i64 j = globalId() + 1; j <= n; j += gridSize())
    out[j - 1] = in[(j - 1) % w * (n / w) + (j - 1) / w];
}

// LAUNCH: two_limits 4 64 buf:f32:3000 i64:3000 i64:3000 => narrow_.*4
// LAUNCH: two_limits 4 64 buf:f32:3000 i64:3000 i64:2000 => narrow|none
KERNEL two_limits(float *x, i64 first, i64 later) {
  if (i64 i = globalId(); i < first)
    do
      x[i] += 1;
    while ((i += gridSize()) < later);
}

// LAUNCH: running 4 64 buf:f32:3256 i64:3000 => narrow|none
KERNEL running(float *x, i64 n) {
  for (i64 i = globalId(); i < n; i += gridSize())
    x[i + 256] += x[i];
}

// LAUNCH: own_total 4 64 buf:f32:256 buf:f32:3000 i64:3000 => narrow|none
KERNEL own_total(float *total, const float *x, i64 n) {
  for (i64 i = globalId(); i < n; i += gridSize())
    total[i % 256] += x[i];
}

// LAUNCH: by_thread 4 64 buf:i32:3000 i64:3000 => narrow|none
KERNEL by_thread(int *out, i64 n) {
  for (i64 i = globalId(); i < n; i += gridSize())
    out[i] = ID;
}

// LAUNCH: by_grid 4 64 buf:i32:3000 i64:3000 => narrow|none
KERNEL by_grid(int *out, i64 n) {
  for (i64 i = globalId(); i < n; i += gridSize())
    out[i] = int(gridDim.x);
}
