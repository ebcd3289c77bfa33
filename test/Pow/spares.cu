// clang-format off
// Stock's code comes back whole, whatever LLVM has done to the functions meanwhile.
// REQUIRES: cuda-headers
// DEFINE: %{clang} = clang -x cuda --offload-arch=sm_90 --offload-device-only -Wno-unknown-cuda-version \
// DEFINE:   -O3 -fgpu-rdc -fpass-plugin=%plugin -S %s
// RUN: %{clang} -emit-llvm -o - | opt -passes=verify -S \
// RUN:   | FileCheck %s --implicit-check-not=@gpuidx_spare --implicit-check-not=unreachable
// RUN: %{clang} -o %t.ptx && ptxas -arch=sm_90 -c %t.ptx -o %t.cubin
// RUN: %{clang} -ffast-math -o %t.ptx && ptxas -arch=sm_90 -c %t.ptx -o %t.cubin

#define KERNEL extern "C" __global__ void

// Once its calls are direct, it loses a parameter and gets another convention.
// CHECK-LABEL: define {{.*}} @by_pointer(
// CHECK-COUNT-2: call fastcc {{.*}} @_ZL7changedfff(float {{[^,]*}}, float {{[^,]*}})
static __device__ __noinline__ float changed(float, float x, float y) { return powf(x, y); }
KERNEL by_pointer(float *x) {
  auto *pointer = changed;
  *x = pointer(x[0], x[1], x[2]) + changed(x[3], x[4], x[5]);
}

// Another file defines it.
// CHECK-LABEL: define {{.*}} @elsewhere(
// CHECK: call {{.*}} @_ZN4TreeIfE4sumsEffi(
template <class T> struct Tree {
  __device__ static T sums(T x, T y, int n) {
    return n < 2 ? powf(x, y) : sums(x, y, n - 1) * sums(y, x, n - 2) + x;
  }
};
extern template struct Tree<float>;
KERNEL elsewhere(float *x, int n) { *x = Tree<float>::sums(x[0], x[1], n); }

// It is inlined at its last call only.
// CHECK-LABEL: define {{.*}} @last_call(
// CHECK-NOT: @_ZL5large
static __device__ float large(float *x, float scale, bool all) {
  if (all)
#pragma unroll
    for (int k = 0; k < 900; ++k)
      x[2 * k] = x[2 * k + 1] + 1;
  return scale * x[3];
}
KERNEL first_call(float *x) { *x = large(x, x[1], false); }
KERNEL last_call(float *x, bool all) { *x = large(x, powf(x[0], x[1]), all) + x[2]; }

// The library's pow has no product of its own, so stock is not asked about it.
KERNEL doubles(double *x) { *x = pow(x[0], x[1]) * x[2] + x[3]; }
