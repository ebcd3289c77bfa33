// clang-format off
// Each pass on OpenCL C, through clang and through the driver.
// RUN: %cl-ir %s -o %t.ll
// RUN: gpuidx-opt %t.ll --plan=%t.plan --emit=llvm --report -o %t.out.ll \
// RUN:   | FileCheck %s
// RUN: clang --target=spirv64 -cl-std=CL2.0 -O2 -S -emit-llvm %s -o %t.clang.ll \
// RUN:   -fpass-plugin=%plugin -Rpass=gpuidx 2>&1 | FileCheck %s --check-prefix=CLANG
// RUN: %launches %s %t.ll -gpuidx-min-threads=1

// CLANG-DAG: remark: added {{.*}} about ids, sizes and extents
// CLANG-DAG: remark: indices are 32 bits wide when
// CLANG-DAG: remark: one reciprocal serves
// CLANG-DAG: remark: 7 accesses take this one's address as a base
// CLANG-DAG: remark: expanded pow with a constant exponent

typedef struct {
  long d0, d1, s0, s1, s2;
} Shape;

// CHECK-LABEL: kernel permute
// CHECK-DAG: variant 'dense_vec4'
// CHECK-DAG: variant 'narrow_grain4'
// CHECK-DAG: variant 'huge'
// CHECK-DAG: one reciprocal serves
// LAUNCH: permute 4 256 buf:f32:1001 buf:f32:1001 i64:1001 i64:7,11,143,13,1 => narrow_grain4
// LAUNCH: permute 4 256 buf:f32:1001 buf:f32:1001:misalign=4 i64:1001 i64:7,11,1,7,77 => dense_vec4
// Ids past 32 bits.
// LAUNCH: permute 20000000 256 buf:f32:5120000000 buf:f32:5120000000 i64:5120000000 i64:80000,64000,64000,1,0 blocks=0,16777215-16777216,last => huge
kernel void permute(global float *out, global const float *in, long n, Shape s) {
  long i = get_global_id(0);
  if (i < n)
    out[i] = in[i % s.d0 * s.s0 + i / s.d0 % s.d1 * s.s1 + i / s.d0 / s.d1 * s.s2];
}

// CHECK-LABEL: kernel window
// CHECK: 7 accesses take this one's address as a base
// LAUNCH: window 2 64 buf:f32:128 buf:f32:128 u32:$n n=0,9 => .*
kernel void window(global float *out, global const float *in, uint shift) {
  local float tile[128];
  uint t = get_local_id(0);
  tile[t] = in[t], tile[t + 64] = in[t + 64];
  barrier(CLK_LOCAL_MEM_FENCE);
  float sum = 0;
  for (uint k = 0; k < 8; ++k)
    sum += tile[t + shift + k];
  out[get_global_id(0)] = sum;
}

// CHECK-LABEL: kernel powers
// CHECK-DAG: expanded pow with a constant exponent
// CHECK-DAG: expanded pow for launches whose exponent is 0, 1, 2, 3 or 4
// LAUNCH: powers 2 64 buf:f32:128 f32:$n n=0..4 => pow.*
// LAUNCH: powers 2 64 buf:f32:128 f32:$n n=-1,5 => narrow.*|none
// LAUNCH: powers 2 64 buf:f32:128 f32:$n.5 n=0..4 => narrow.*|none
kernel void powers(global float *a, float e) {
  size_t i = get_global_id(0);
  a[i] = pow(a[i], 2.5f) * pow(a[i], e);
}

// A CPU would run the copy's pow and the original's, to save one division.
// CHECK-LABEL: kernel heavy
// CHECK: no 32-bit copy: it would save too little
kernel void heavy(global float *a, global const float *b, long d) {
  long i = get_global_id(0);
  a[i] = pow(a[i], b[i % d]);
}

// CHECK-LABEL: kernel tiled
// CHECK: variant 'narrow' has
// CHECK: some drivers mishandle a barrier on each side of a guard
// LAUNCH: tiled 2 64 buf:f32:128 buf:f32:128 i64:16,8,8,1,0 => narrow
kernel void tiled(global float *out, global const float *in, Shape s) {
  local float tile[64];
  long i = get_global_id(0);
  tile[get_local_id(0)] = in[i % s.d0 * s.s0 + i / s.d0 % s.d1 * s.s1];
  barrier(CLK_LOCAL_MEM_FENCE);
  out[i] = tile[63 - get_local_id(0)];
}

// A math builtin is called in each lane.
// CHECK-LABEL: kernel sines
// CHECK: variant 'narrow_vec4'
// LAUNCH: sines 2 64 buf:f32:128 => narrow_vec4
kernel void sines(global float *a) {
  a[get_global_id(0)] = sin(a[get_global_id(0)]);
}

// CHECK-LABEL: kernel votes
// CHECK: the driver may give a copy other sub-groups
// LAUNCH: votes 2 64 buf:i32:128 i64:7 => none
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
kernel void votes(global int *a, long d) {
  a[get_global_id(0)] = sub_group_reduce_add((int)(get_global_id(0) / d));
}

// Its sub-groups have one size, so it may have variants, but a grain would mix them up.
// CHECK-LABEL: kernel fixed_votes
// CHECK-NOT: does the work of
// CHECK: variant 'narrow' has
// LAUNCH: fixed_votes 2 64 buf:i32:128 i64:7 => narrow
__attribute__((intel_reqd_sub_group_size(16))) kernel void
fixed_votes(global int *a, long d) {
  a[get_global_id(0)] = sub_group_reduce_add((int)(get_global_id(0) / d));
}

// One driver would fuse this sum, and another not.
// CHECK-LABEL: kernel contracted
// CHECK-NEXT: left: {{.*}}the vendor's compiler chooses what to fuse with this sum
// CHECK-NOT: done:
// CHECK-LABEL: kernel stated
// CHECK: variant 'narrow
kernel void contracted(global float *a, float x, long d) {
#pragma clang fp contract(fast)
  a[get_global_id(0)] += x * a[get_global_id(0) / d];
}

kernel void stated(global float *a, global float *b, float x, long d) {
  a[get_global_id(0)] += x * b[get_global_id(0) / d];
}
