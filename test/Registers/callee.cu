// clang-format off
// A kernel gets no bound that its callees would have to keep.
// REQUIRES: cuda-headers
// DEFINE: %{clang} = clang -x cuda --offload-arch=sm_90 --offload-device-only -nogpuinc -nogpulib \
// DEFINE:   --cuda-feature=+ptx78 -Wno-unknown-cuda-version -I%S/../Inputs -O3 -S %s
// DEFINE: %{plans} = -fpass-plugin=%plugin -fplugin=%plugin -Xclang=-mllvm -Xclang=-gpuidx-launch

// In another file.
// RUN: %{clang} -fgpu-rdc -DCALLER %{plans} -o %t.caller.ptx
// RUN: FileCheck %s --check-prefix=PTX --implicit-check-not=.maxn < %t.caller.ptx
// RUN: %{clang} -fgpu-rdc -DCALLEE -o %t.callee.ptx
// RUN: ptxas -arch=sm_90 -c %t.caller.ptx -o %t.caller.cubin
// RUN: ptxas -arch=sm_90 -c %t.callee.ptx -o %t.callee.cubin
// RUN: nvlink -arch=sm_90 %t.caller.cubin %t.callee.cubin -o %t.cubin
// PTX: .entry caller(
// PTX: .entry caller__gpuidx_narrow

// In the same file, from the plugin and from the driver.
// RUN: %{clang} -DCALLER -DCALLEE %{plans} -o %t.ptx
// RUN: ptxas -arch=sm_90 -v %t.ptx -o %t.cubin 2>&1 | %{no-spills}
// RUN: %{clang} -DCALLER -DCALLEE -emit-llvm -Xclang -disable-llvm-passes -o %t.ll
// RUN: gpuidx-opt %t.ll --plan=%t.plan -o %t.ptx
// RUN: ptxas -arch=sm_90 -v %t.ptx -o %t.cubin 2>&1 | %{no-spills}

#include "Inputs/heavy.h"

__device__ double heavy(const double *p, i64 step);

#ifdef CALLEE
__device__ __attribute__((noinline)) double heavy(const double *p, i64 step) { return eliminate(p, step); }
#endif

#ifdef CALLER
KERNEL caller(double *out, const double *in, i64 n, i64 d0, i64 d1, i64 s0, i64 s1, i64 s2) {
  i64 i = globalId();
  if (i < n)
    out[i] = heavy(in + i % d0 * s0 + i / d0 % d1 * s1 + i / d0 / d1 * s2, n);
}
#endif
