// clang-format off
// A counter is widened as clang would, since the driver no longer sees that it cannot wrap. A sum
// gets no closed form, for which SPIR-V has no integer.
// RUN: %cl-ir %s -o %t.ll
// RUN: gpuidx-opt %t.ll --stock --emit=llvm | FileCheck %s --implicit-check-not=i65

// CHECK-LABEL: define {{.*}} @row(
// CHECK: phi i64
kernel void row(global float *out, global const float *in, int first, int end) {
  float sum = 0;
  for (int k = first; k < end; ++k)
    sum += in[k];
  out[get_global_id(0)] = sum;
}

kernel void triangle(global long *out, long n) {
  long sum = 0;
  for (long k = 0; k < n; ++k)
    sum += k;
  out[get_global_id(0)] = sum;
}

kernel void triangle_and_fill(global long *out, long n) {
  long sum = 0;
  for (long k = 0; k < n; ++k)
    sum += k, out[k + 1] = 0;
  out[0] = sum;
}
