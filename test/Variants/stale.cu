// clang-format off
// A plan finds no variant in code that was not written with it.
// RUN: %cuda-ir -DDIVISOR=a %s -o %t.a.ll && gpuidx-opt %t.a.ll --plan=%t.a.plan -o %t.a.out.ll
// RUN: %cuda-ir -DDIVISOR=b %s -o %t.b.ll && gpuidx-opt %t.b.ll --plan=%t.b.plan -o %t.b.out.ll
// DEFINE: %{run} = gpuidx-run %t.b.ll --against=%t.b.out.ll --device=cpu --grid=1 --block=256 \
// DEFINE:   --arg=buf:i32:256 --arg=i64:256 --arg=i64:3 --arg=i64:5
// RUN: %{run} --plan=%t.b.plan | FileCheck %s --check-prefix=OWN
// RUN: %exits 2 %{run} --plan=%t.a.plan | FileCheck %s --check-prefix=STALE
// OWN: ran k__gpuidx_narrow_{{[0-9a-f]+}}:
// STALE: error: {{.*}}a.plan was not written with {{.*}}b.out.ll, which has no variant 'k__gpuidx_

#include "device.h"

KERNEL k(int *out, i64 n, i64 a, i64 b) {
  if (i64 i = globalId(); i < n)
    out[i] = int(i / DIVISOR);
}
