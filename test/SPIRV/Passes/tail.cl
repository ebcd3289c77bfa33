// Whole blocks and single threads both enter the loop of this grain's tail,
// which PoCL 7 would run in step. In the launch, threads 48 to 63 enter it.

// RUN: %cl-ir %s -o %t.ll
// RUN: gpuidx-opt %t.ll --emit=llvm -o %t.out --plan=%t.plan -gpuidx-grain=4
// RUN: llvm-extract -S --rfunc='^spread__.*narrow_grain4' %t.out -o - \
// RUN:   | FileCheck %s
// CHECK: icmp eq i64 %{{.*}}, -1
// CHECK-NEXT: label %never

// The kernel itself has no such loop.
// RUN: llvm-extract -S --func=spread %t.out -o - | not grep never

// DEFINE: %{run} = gpuidx-run %t.ll -gpuidx-min-threads=1 -gpuidx-grain=4 \
// DEFINE:   --grid=4 --block=64 --arg=buf:i32:240 --arg=i64:80 --arg=i64:80
// RUN: %{run} --device=cpu | grep 'grain 4'
// RUN: %if opencl && llvm-spirv %{ %{run} --device=opencl --no-timing %}

kernel void spread(global int *out, long n, long s) {
  long i = get_group_id(0) * 64 + get_local_id(0);
  if (i + 1 > 0 && i < 3 * n)
    out[i % 3 * s + i / 3] = i;
}
