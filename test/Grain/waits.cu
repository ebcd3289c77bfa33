// clang-format off
// No access crosses griddepcontrol.wait, in any version's machine code, though
// the kernel's pointers promise that nothing writes its input.
// REQUIRES: nvdisasm, llvm-22
// RUN: %cuda-ir --no-offload-arch=sm_80 --offload-arch=sm_90 --cuda-feature=+ptx80 %s -o %t.ll
// RUN: gpuidx-opt %t.ll --arch=sm_90 --plan=%t.plan -o %t.cubin
// RUN: nvdisasm -c %t.cubin | %python %S/Inputs/waits.py | FileCheck %s
// RUN: %launches %s %t.ll -gpuidx-min-threads=1

#include "device.h"

// CHECK-DAG: plain__gpuidx_narrow_rows4_{{.*}}: behind the wait
// CHECK-DAG: hinted__gpuidx_narrow_rows4_{{.*}}: behind the wait
// CHECK-DAG: invariant__gpuidx_narrow_rows4_{{.*}}: behind the wait
// LAUNCH: plain 2 64 buf:f32:99 buf:f32:999 i64:99 i64:8 i64:12 => narrow_rows4
// LAUNCH: hinted 2 64 buf:f32:99 buf:f32:999 i64:99 i64:7 i64:12 => narrow_grain4
#define WAITS(Name, Load)                                                                   \
  KERNEL Name(float *__restrict__ out, const float *__restrict__ in, i64 n, i64 w, i64 s) { \
    asm volatile("griddepcontrol.launch_dependents;");                                      \
    i64 i = globalId();                                                                     \
    if (i >= n)                                                                             \
      return;                                                                               \
    const float *p = in + i / w * s + i % w;                                                \
    asm volatile("griddepcontrol.wait;" ::: "memory");                                      \
    float v;                                                                                \
    Load;                                                                                   \
    out[i] = 2 * v;                                                                         \
  }
WAITS(plain, v = *p)
WAITS(hinted, asm volatile("ld.global.nc.f32 %0, [%1];" : "=f"(v) : "l"(p)))
WAITS(invariant, v = __nvvm_ldg_f(p))
