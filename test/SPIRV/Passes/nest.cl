// clang-format off
// The required size folds the outer loop's first test. PoCL 7 may then run the inner loop in step.
// RUN: %cl-ir %s -o %t.ll
// RUN: gpuidx-opt %t.ll --emit=llvm -o %t.out
// RUN: llvm-extract -S --func=fixed %t.out -o - | grep 'icmp eq i64 .*, -1'
// RUN: llvm-extract -S --func=any_size %t.out -o - | not grep 'icmp eq i64 .*, -1'

// DEFINE: %{run} = gpuidx-run %t.ll --kernel=fixed --grid=7 --block=96 --arg=buf:i64:672 --arg=buf:i64:480 --arg=i32:3
// RUN: %{run} --device=cpu
// RUN: %if opencl && llvm-spirv %{ %{run} --device=opencl --no-timing %}

#define BODY                                                \
  local long tile[160];                                     \
  size_t t = get_local_id(0);                               \
  for (size_t i = t; i < 160; i += get_local_size(0)) {     \
    long sum = 0;                                           \
    for (int k = 0; k < rounds; ++k)                        \
      sum += in[i + 160 * k];                               \
    tile[i] = sum;                                          \
  }                                                         \
  barrier(CLK_LOCAL_MEM_FENCE);                             \
  out[get_global_id(0)] = tile[t] + tile[t + 64];

__attribute__((reqd_work_group_size(96, 1, 1)))
kernel void fixed(global long *out, global const long *in, int rounds) { BODY }

kernel void any_size(global long *out, global const long *in, int rounds) { BODY }
