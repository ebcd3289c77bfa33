// clang-format off
// A reduction gets a grain only where a shuffle reaches the whole warp.
// DEFINE: %{report} = gpuidx-opt --plan=%t.plan --report -o %t.s --emit=asm
// RUN: %cuda-ir %s -o %t.ll
// RUN: %{report} %t.ll --arch=sm_70 | FileCheck %s --check-prefix=YES
// RUN: %{report} %t.ll --arch=sm_60 --ptx-version=5.0 | FileCheck %s --check-prefix=NO
// RUN: %hip-ir %s -o %t.ll
// RUN: %{report} %t.ll | FileCheck %s --check-prefix=YES
// DEFINE: %{other} = %hip-ir --no-offload-arch=gfx942 %s -o -
// RUN: %{other} --offload-arch=gfx700 | %{report} - | FileCheck %s --check-prefix=NO
// RUN: %{other} --offload-arch=gfx1100 | %{report} - | FileCheck %s --check-prefix=YES
// RUN: %{other} --offload-arch=gfx1100 -mwavefrontsize64 | %{report} - | FileCheck %s --check-prefix=NO
// YES: variant 'warp256'
// NO: no variant 'warp': its GPU may have no shuffle across a whole warp

#include "device.h"

KERNEL sum(float *out, const float *in) {
  __shared__ float s[256];
  u32 t = threadIdx.x;
  s[t] = in[ID];
  __syncthreads();
  for (u32 k = 128; k > 0; k /= 2) {
    if (t < k)
      s[t] += s[t + k];
    __syncthreads();
  }
  if (t == 0)
    out[blockIdx.x] = s[0];
}
