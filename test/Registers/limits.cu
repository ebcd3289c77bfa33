// clang-format off
// No version spills under a limit that stock keeps without spilling.
// REQUIRES: cuda-toolkit
// DEFINE: %{ptxas} = ptxas -arch=sm_80 -v %t.ptx -o %t.cubin
// DEFINE: %{blind} = gpuidx-opt %t.ll --plan=%t.plan --report -o %t.out.ll
// DEFINE: %{driver} = gpuidx-opt %t.ll --plan=%t.plan --report -o %t.ptx

// Launch bounds, with the margin and with ptxas.
// RUN: %cuda-ir -DBOUNDED %s -o %t.ll
// RUN: %{blind} | FileCheck %s --check-prefix=MARGIN --implicit-check-not=done:
// RUN: llc -O3 -mcpu=sm_80 %t.out.ll -o %t.ptx && %{ptxas} 2>&1 | %{no-spills}
// RUN: %{driver} | FileCheck %s --check-prefix=TAKEN-BACK
// RUN: %{ptxas} 2>&1 | %{no-spills}
// RUN: FileCheck %s --check-prefix=KEPT < %t.ptx
// MARGIN: indices left alone: it could spill under its limit
// TAKEN-BACK: no variant 'narrow_grain4': it would spill registers
// KEPT: .entry bounded__gpuidx_narrow

// -maxrregcount holds in a guarded kernel.
// RUN: %cuda-ir %s -o %t.ll
// RUN: %{driver} | FileCheck %s --check-prefix=GUARDED
// RUN: %{ptxas} -maxrregcount=32 2>&1 | FileCheck %s --check-prefix=CAPPED
// RUN: %{driver} -gpuidx-max-registers=32
// RUN: %{ptxas} -maxrregcount=32 2>&1 | %{no-spills}
// GUARDED: indices are 32 bits wide when
// CAPPED-NOT: Used {{(3[3-9]|[4-9][0-9]|[0-9][0-9][0-9])}} registers

// Under a lower one, even the guard spills more than stock.
// RUN: %{driver} -gpuidx-max-registers=24 | FileCheck %s --check-prefix=NO-GUARD --implicit-check-not="wide when"
// NO-GUARD: indices left alone: it would spill registers

#include "Inputs/heavy.h"

#ifdef BOUNDED
extern "C" __global__ void __attribute__((launch_bounds(1024, 2)))
bounded(double *o, const double *a, const double *b, const double *c, i64 n) {
  if (i64 i = globalId(); i < n)
    o[i] = a[i] / b[i] + __builtin_sqrt(c[i]);
}
#else
KERNEL gathers(float *out, const float *in, i64 n, i64 d0, i64 d1, i64 s0, i64 s1, i64 s2) {
  if (i64 i = globalId(); i < n)
    out[i] = gather<24>(in + i % d0 * s0 + i / d0 % d1 * s1 + i / d0 / d1 * s2, n);
}
#endif
