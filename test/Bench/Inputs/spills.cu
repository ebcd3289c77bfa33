// Kernels with more live values than their bounds allow registers.
#include "../../../bench/kernels/gpu.h"

#ifdef __HIP__
#define FEW_REGISTERS __attribute__((amdgpu_num_vgpr(32)))
#else
#define FEW_REGISTERS __attribute__((launch_bounds(1024, 2)))
#endif

INLINE float crowd(const volatile float *in) {
  float v[64], sum = 0;
#pragma unroll
  for (int k = 0; k < 64; ++k)
    v[k] = in[k];
#pragma unroll
  for (int k = 0; k < 64; ++k)
    sum = sum * v[63 - k] + v[k];
  return sum;
}
static __device__ __attribute__((noinline)) float callee(const float *in) {
  return crowd(in);
}

KERNEL FEW_REGISTERS cold_path(float *out, const float *in, int rare) {
  out[globalId()] = rare ? crowd(in + globalId()) : 1;
}

KERNEL FEW_REGISTERS cold_call(float *out, const float *in, int rare) {
  out[globalId()] = rare ? callee(in + globalId()) : 1;
}

// An array on the stack is stored to local memory, and is no spill.
KERNEL local_array(float *out, const float *in, int at) {
  volatile float v[64];
  v[at] = in[globalId()];
  out[globalId()] = v[at];
}
