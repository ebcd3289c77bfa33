// What the tests' kernels need of CUDA and HIP, without either's headers.
#ifndef GPUIDX_TEST_INPUTS_DEVICE_H
#define GPUIDX_TEST_INPUTS_DEVICE_H

#ifndef __HIP__
#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
#define __shared__ __attribute__((shared))
#include <__clang_cuda_builtin_vars.h>
#endif
#include "../../bench/kernels/gpu.h"

#define ID int(blockIdx.x * blockDim.x + threadIdx.x)

#ifdef __HIP__
constexpr int Warp = 64;
INLINE int laneId() {
  return __builtin_amdgcn_mbcnt_hi(-1, __builtin_amdgcn_mbcnt_lo(-1, 0));
}
INLINE int wordDown(int v, int by) {
  int self = laneId(), from = (self & 63) + by >= 64 ? self : self + by;
  return __builtin_amdgcn_ds_bpermute(from << 2, v);
}
INLINE int wordXor(int v, int mask) {
  return __builtin_amdgcn_ds_bpermute((laneId() ^ mask) << 2, v);
}
#else
constexpr int Warp = 32;
INLINE int laneId() { return __nvvm_read_ptx_sreg_laneid(); }
INLINE int wordDown(int v, int by) {
  return __nvvm_shfl_sync_down_i32(~0U, v, by, 31);
}
INLINE int wordXor(int v, int mask) {
  return __nvvm_shfl_sync_bfly_i32(~0U, v, mask, 31);
}
#endif

template <auto Move, class T> INLINE T shuffle(T v, int by) {
  int words[sizeof(T) / 4];
  __builtin_memcpy(words, &v, sizeof v);
  for (int &word : words)
    word = Move(word, by);
  __builtin_memcpy(&v, words, sizeof v);
  return v;
}

#endif
