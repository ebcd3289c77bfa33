// Rows that are reduced by CUB's collectives, from the CUDA toolkit.
#include <cub/block/block_reduce.cuh>
#include <cub/warp/warp_reduce.cuh>

// RMS norm, with a block for each row.
extern "C" __global__ void cub_block_norm(float *out, const float *in,
                                          const float *gain, int cols) {
  using Reduce = cub::BlockReduce<float, 256>;
  __shared__ Reduce::TempStorage storage;
  __shared__ float scale;
  long long start = static_cast<long long>(blockIdx.x) * cols;
  float sum = 0;
  for (int c = threadIdx.x; c < cols; c += blockDim.x)
    sum += in[start + c] * in[start + c];
  sum = Reduce(storage).Sum(sum);
  if (threadIdx.x == 0)
    scale = rsqrtf(sum / cols + 1e-6f);
  __syncthreads();
  for (int c = threadIdx.x; c < cols; c += blockDim.x)
    out[start + c] = in[start + c] * scale * gain[c];
}

// The sum of each row, with a warp for each.
extern "C" __global__ void cub_warp_sums(float *out, const float *in, int rows,
                                         int cols) {
  using Reduce = cub::WarpReduce<float>;
  __shared__ Reduce::TempStorage storage[8];
  int warp = threadIdx.x / 32, row = blockIdx.x * 8 + warp;
  if (row >= rows)
    return;
  float sum = 0;
  for (int c = threadIdx.x % 32; c < cols; c += 32)
    sum += in[static_cast<long long>(row) * cols + c];
  sum = Reduce(storage[warp]).Sum(sum);
  if (threadIdx.x % 32 == 0)
    out[row] = sum;
}
