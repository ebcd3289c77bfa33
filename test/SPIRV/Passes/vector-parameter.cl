// clang-format off
// A guard may test a lane of a parameter.
// RUN: %cl-ir %s -o %t.ll
// RUN: gpuidx-opt %t.ll --emit=llvm --report -o /dev/null | FileCheck %s
// CHECK: indices are 32 bits wide when a launch has

// DEFINE: %{run} = gpuidx-run --device=cpu %t.ll --grid=2 --block=64 --arg=buf:i64:128
// RUN: %{run} --arg=i64:5,7,3,0
// RUN: %{run} --arg=i64:5,0x100000007,3,0
// RUN: %{run} --arg=i64:5,7,0x100000003,0

kernel void lanes(global long *out, ulong3 sizes) {
  size_t i = get_global_id(0), rest = i / sizes.z;
  out[i] = i % sizes.z + rest % sizes.y + rest / sizes.y / sizes.x;
}
