// clang-format off
// Floats that are launch values: as scales of coordinates, and in divisions.
// RUN: %cuda-ir %s -o %t.ll
// RUN: gpuidx-opt %t.ll --plan=%t.plan -gpuidx-grain=1 | FileCheck %s
// RUN: %launches %s %t.ll -gpuidx-grain=1
// RUN: %hip-ir %s -o %t.hip.ll
// RUN: %launches %s %t.hip.ll -gpuidx-grain=1

#include "device.h"

// CHECK-LABEL: define {{.*}} @zoomed__gpuidx_scale_narrow_
// CHECK-NOT: fdiv
// CHECK: ret void
// LAUNCH: zoomed 2 64 buf:i32:128 buf:i32:999 i32:20 f32:$n n=1,2,8,16777216 => scale_narrow
// LAUNCH: zoomed 2 64 buf:i32:128 buf:i32:999 i32:20 f32:$n n=3,6,33554432 => narrow
// LAUNCH: zoomed 2 64 buf:i32:128 buf:i32:999 i32:20 f32:0.5 => narrow
// LAUNCH: zoomed 2 64 buf:i32:128 buf:i32:999 i32:40 f32:-64 => narrow
KERNEL zoomed(int *out, const int *in, int w, float zoom) {
  out[ID] = in[ID / w * 32 + int(ID % w / zoom)];
}

// Past 2^24 the conversion rounds.
// LAUNCH: shrunk 65536 256 buf:i32:256 i32:7 f32:0.25 blocks=last => scale_narrow
// LAUNCH: shrunk 65537 256 buf:i32:256 i32:7 f32:1 blocks=last => narrow
KERNEL shrunk(int *out, int d, float factor) {
  out[threadIdx.x] = int(__builtin_floorf(ID * factor)) + ID / d;
}

// CHECK-LABEL: define {{.*}} @averaged__gpuidx_narrow_
// CHECK: br i1 {{.*}}, !prof
// CHECK: fdiv
// LAUNCH: averaged 1 64 buf:f32:64 i32:$n f32:0.7 n=1,3,7,16777217 => narrow
// LAUNCH: averaged 1 64 buf:f32:64 i32:3 f32:1e$n n=-45,-38,-19,-18,18,19,38 => narrow
// LAUNCH: averaged 1 64 buf:f32:64 i32:3 f32:0 => narrow
// LAUNCH: averaged 1 64 buf:f32:64 i32:3 f32:-0 => narrow
KERNEL averaged(float *out, int count, float gain) {
  out[ID] *= count / gain * (ID / count + 1);
}

// LAUNCH: normalized 1 64 buf:f64:64 i32:$n n=1,2,3,1000 => narrow
KERNEL normalized(double *out, int count) {
  out[ID] *= 1 / __builtin_sqrt(count) * (ID / count + 1);
}

// The host has no fused sum.
// CHECK-LABEL: define {{.*}} @fused__gpuidx_narrow_
// CHECK-NOT: br i1
// CHECK: ret void
// LAUNCH: fused 1 64 buf:f32:64 i32:3 f32:0.7 => narrow
KERNEL fused(float *out, int count, float gain) {
  out[ID] *= (count * gain + 1) / gain * (ID / count + 1);
}
