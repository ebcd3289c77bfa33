// clang-format off
// Where no pow is expanded, holding it leaves no trace in the machine code.
// REQUIRES: cuda-headers
// DEFINE: %{clang} = clang -x cuda --offload-arch=sm_90 --offload-device-only -Wno-unknown-cuda-version -O3 -S %s
// DEFINE: %{unnumbered} = sed -E 's/(BB|%%[a-z]+|param_|callseq )[0-9_]+/\1/g' | sort
// RUN: %{clang} -o - | %{unnumbered} > %t.stock
// RUN: %{clang} -fpass-plugin=%plugin -o - | %{unnumbered} | diff %t.stock -

// A kernel beside it, with the same helpers, still gets its expansion.
// RUN: %{clang} -DBOTH -fpass-plugin=%plugin -g -fgpu-rdc -emit-llvm -o - \
// RUN:   | opt -passes=verify -S | FileCheck %s --implicit-check-not=spare
// RUN: %{clang} -DBOTH -fpass-plugin=%plugin -o - | FileCheck %s --check-prefix=PTX
// CHECK: define {{.*}} @varies(
// CHECK: call {{.*}} @_ZL5apartff(
// CHECK: define internal {{.*}} @_ZL5apartff(
// PTX-LABEL: .entry cubes(
// PTX-NOT: ex2.approx

static __device__ float raise(float x, float y) { return powf(x, y); }
static __device__ __noinline__ float apart(float x, float y) { return raise(x, y); }

extern "C" __global__ void varies(float *out, const float *x) {
  float total = apart(x[8], x[9]);
  for (int k = 0; k < 3; ++k)
    total += x[k] * raise(x[k + 4], x[threadIdx.x]);
  *out = total;
}

#ifdef BOTH
extern "C" __global__ void cubes(float *x) { *x = raise(*x, 3); }
#endif
