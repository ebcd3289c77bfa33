// Reductions as people write them: threads loop over a row, combine their
// values once or several times, and all use the result.
#include "common.h"

#ifdef __HIP__
INLINE float shuffleXor(float v, int d) {
  int lane = __builtin_amdgcn_mbcnt_hi(~0u, __builtin_amdgcn_mbcnt_lo(~0u, 0));
  return __builtin_bit_cast(
      float, __builtin_amdgcn_ds_bpermute((lane ^ d) << 2,
                                          __builtin_bit_cast(int, v)));
}
#else
INLINE float shuffleXor(float v, int d) { return __shfl_xor_sync(~0u, v, d); }
#endif
INLINE float warpSum(float v) {
  for (int d = 16; d; d /= 2)
    v += shuffleXor(v, d);
  return v;
}

// A row scaled by its sum.
KERNEL rownorm_a(float *out, const float *in, int len, i64 pitch) {
  __shared__ float part[32];
  const float *row = in + blockIdx.x * pitch;
  float sum = 0;
  for (int x = threadIdx.x; x < len; x += blockDim.x)
    sum += row[x];
  sum = warpSum(sum);
  if (threadIdx.x % 32 == 0)
    part[threadIdx.x / 32] = sum;
  __syncthreads();
  sum = warpSum(threadIdx.x % 32 < blockDim.x / 32 ? part[threadIdx.x % 32]
                                                   : 0.f);
  for (int x = threadIdx.x; x < len; x += blockDim.x)
    out[(i64)blockIdx.x * len + x] = row[x] * sum;
}

// Every thread of the block gets the result. The next call may reuse part.
template <class Op>
INLINE float acrossBlock(float *part, float v, float none, Op op) {
  auto acrossWarp = [&](float w) {
    for (int d = 16; d; d /= 2)
      w = op(w, shuffleXor(w, d));
    return w;
  };
  v = acrossWarp(v);
  __syncthreads();
  if (threadIdx.x % 32 == 0)
    part[threadIdx.x / 32] = v;
  __syncthreads();
  return acrossWarp(threadIdx.x % 32 < blockDim.x / 32 ? part[threadIdx.x % 32]
                                                       : none);
}
INLINE float blockSum(float *part, float v) {
  return acrossBlock(part, v, 0.f, [](float a, float b) { return a + b; });
}

// Three passes, the last two of which go through the output.
KERNEL softmax(float *out, const float *in, i64 cols) {
  __shared__ float part[32];
  const float *row = in + blockIdx.x * cols;
  float *to = out + blockIdx.x * cols, top = -3e38f, sum = 0;
  for (i64 c = threadIdx.x; c < cols; c += blockDim.x)
    top = __builtin_fmaxf(top, row[c]);
  top = acrossBlock(part, top, -3e38f,
                    [](float a, float b) { return __builtin_fmaxf(a, b); });
  for (i64 c = threadIdx.x; c < cols; c += blockDim.x) {
    to[c] = expf(row[c] - top);
    sum += to[c];
  }
  float scale = 1 / blockSum(part, sum);
  for (i64 c = threadIdx.x; c < cols; c += blockDim.x)
    to[c] *= scale;
}

// The mean, the variance about it, and both saved for the backward pass.
KERNEL layernorm(float *out, float *stats, const float *in, const float *gain,
                 const float *bias, int cols) {
  __shared__ float part[32];
  const float *row = in + (i64)blockIdx.x * cols;
  float sum = 0, squares = 0;
  for (int c = threadIdx.x; c < cols; c += blockDim.x)
    sum += row[c];
  float mean = blockSum(part, sum) / cols;
  for (int c = threadIdx.x; c < cols; c += blockDim.x)
    squares += (row[c] - mean) * (row[c] - mean);
  float scale = rsqrtf(blockSum(part, squares) / cols + 1e-5f);
  if (threadIdx.x == 0)
    stats[2 * blockIdx.x] = mean, stats[2 * blockIdx.x + 1] = scale;
  for (int c = threadIdx.x; c < cols; c += blockDim.x)
    out[(i64)blockIdx.x * cols + c] =
        (row[c] - mean) * scale * gain[c] + bias[c];
}
