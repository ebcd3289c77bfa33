// clang-format off
// A grain drops the tree's fences, so none of them may reach beyond the block.
// RUN: %hip-ir %s -o - | gpuidx-opt - --plan=%t.plan --report -o /dev/null 2>&1 | FileCheck %s

#include "device.h"

INLINE int blockSum(int v) {
  __shared__ int s[256];
  u32 t = threadIdx.x;
  s[t] = v;
  __syncthreads();
  for (u32 k = 128; k > 0; k /= 2) {
    if (t < k)
      s[t] += s[t + k];
    __syncthreads();
  }
  return s[0];
}

// CHECK-LABEL: kernel in_block
// CHECK: variant 'warp256'
KERNEL in_block(int *out, const int *in) {
  int sum = blockSum(in[ID]);
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  if (threadIdx.x == 0)
    out[blockIdx.x] = sum;
}

// CHECK-LABEL: kernel on_device
// CHECK-NOT: variant 'warp
// CHECK: no grain:
KERNEL on_device(int *out, const int *in) {
  int sum = blockSum(in[ID]);
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "agent");
  if (threadIdx.x == 0)
    out[blockIdx.x] = sum;
}
