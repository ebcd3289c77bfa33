// clang-format off
// A sub-group may have any size, so a reduction's grain goes through local memory.
// RUN: %cl-ir %s -o %t.ll
// RUN: gpuidx-opt %t.ll --plan=%t.plan --emit=llvm --report -o %t.out.ll > %t.report
// RUN: FileCheck %s < %t.out.ll
// RUN: FileCheck %s --check-prefix=REPORT < %t.report
// RUN: %launches %s %t.ll -gpuidx-min-threads=1

#define TREE(Array, Combine)                                                   \
  for (uint step = get_local_size(0) / 2; step > 0; step /= 2) {               \
    barrier(CLK_LOCAL_MEM_FENCE);                                              \
    if (t < step)                                                              \
      Array[t] = Combine(Array[t], Array[t + step]);                           \
  }
#define SUM(A, B) ((A) + (B))

// CHECK-LABEL: define {{.*}} @total__gpuidx_reduce16_{{[0-9a-f]+}}(
// CHECK: call {{.*}} @_Z7barrierj(i32 1)
// CHECK-NOT: barrier
// CHECK: atomicrmw add {{.*}} syncscope("device") monotonic
// CHECK-NOT: barrier
// CHECK: {{^[}]}}
// LAUNCH: total 37 256 buf:i32:1 buf:i32:$n i64:$n n=257,511..513,9000,9472 => reduce16
// LAUNCH: total 5 $n buf:i32:1 buf:i32:2000 i64:2000 n=128,512,1024 => reduce16
// LAUNCH: total 5 64 buf:i32:1 buf:i32:300 i64:300 => narrow|none
kernel void total(global int *out, global const int *in, long n) {
  local int partial[1024];
  size_t t = get_local_id(0);
  long i = get_global_id(0);
  partial[t] = i < n ? in[i] : 0;
  TREE(partial, SUM)
  if (t == 0)
    atomic_add(out, partial[0]);
}

// The tree is in a parameter, floats keep their order, and whole groups leave early. Those that
// share a group in the variant must all still come to its barrier.
// CHECK-LABEL: define {{.*}} @each__gpuidx_warp256_{{[0-9a-f]+}}(
// CHECK: call {{.*}} @_Z7barrierj(i32 1)
// CHECK-NOT: barrier
// CHECK: {{^[}]}}
// LAUNCH: each 11 256 buf:f32:11 buf:f32:2816 u32:1024 u32:$n n=1,7..9,11 => warp256
// LAUNCH: each 11 128 buf:f32:11 buf:f32:1408 u32:512 u32:$n n=3,11 => warp128
kernel void each(global float *out, global const float *in,
                 local float *partial, uint groups) {
  size_t t = get_local_id(0);
  if (get_group_id(0) >= groups)
    return;
  partial[t] = in[get_global_id(0)];
  TREE(partial, SUM)
  if (t == 0)
    out[get_group_id(0)] = partial[0];
}

// The builtin's name alone says whether a maximum is signed.
// CHECK-LABEL: define {{.*}} @largest__gpuidx_reduce16_{{[0-9a-f]+}}(
// CHECK: atomicrmw umax
// LAUNCH: largest 9 256 buf:u32:1 buf:u32:2304:random=0..4294967295 => reduce16
#define LARGER(A, B) ((A) > (B) ? (A) : (B))
kernel void largest(global atomic_uint *out, global const uint *in) {
  local uint partial[1024];
  size_t t = get_local_id(0);
  partial[t] = in[get_global_id(0)];
  TREE(partial, LARGER)
  if (t == 0)
    atomic_fetch_max_explicit(out, partial[0], memory_order_relaxed,
                              memory_scope_device);
}

// An atomic that orders other accesses stays as it is.
// REPORT-LABEL: kernel ordered
// REPORT-NOT: does the work of
kernel void ordered(global atomic_int *out, global const int *in) {
  local int partial[1024];
  size_t t = get_local_id(0);
  partial[t] = in[get_global_id(0)];
  TREE(partial, SUM)
  if (t == 0)
    atomic_fetch_add_explicit(out, partial[0], memory_order_release,
                              memory_scope_device);
}
