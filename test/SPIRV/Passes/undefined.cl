// clang-format off
// An unrolled window loads its taps under tests, and then selects among sums of them. PoCL 7 loses
// the selects if a tap that was not loaded is undefined.
// RUN: %cl-ir %s -o %t.ll
// RUN: gpuidx-opt %t.ll --emit=llvm --plan=%t.plan | llvm-extract -S --rfunc=window3 \
// RUN:   | FileCheck %s --implicit-check-not='[ poison' --implicit-check-not='[ undef'
// CHECK: phi float {{.*}}[ 0.0

// DEFINE: %{run} = gpuidx-run %t.ll --card=max1550 --mode=planned --grid=16 --block=256 --arg=buf:f32:4096 \
// DEFINE:   --arg=buf:f32:4096 --arg=buf:f32:9 --arg=i32:4096 --arg=i32:64 --arg=i32:64 --arg=i32:3 --arg=i32:1 --arg=i32:1
// RUN: %{run} --device=cpu | grep window3
// RUN: %if opencl && llvm-spirv %{ %{run} --device=opencl --no-timing | grep window3 %}

#define MAX(A, B) ((A) > (B) ? (A) : (B))
#define MIN(A, B) ((A) < (B) ? (A) : (B))
kernel void convolve(global float *out, global const float *in, global const float *taps, int n,
                     int w, int h, int side, int gap, int margin) {
  int t = get_global_id(0);
  if (t >= n)
    return;
  int x = t % w - margin, y = t / w % h - margin, p = t / w / h;
  int j0 = MAX(0, (gap - 1 - y) / gap), j1 = MIN(side, (h - y + gap - 1) / gap);
  int i0 = MAX(0, (gap - 1 - x) / gap), i1 = MIN(side, (w - x + gap - 1) / gap);
  float sum = 0;
  for (int j = j0; j < j1; ++j)
    for (int i = i0; i < i1; ++i)
      sum += in[(p * h + y + j * gap) * w + x + i * gap] * taps[(p * side + j) * side + i];
  out[t] = sum;
}
