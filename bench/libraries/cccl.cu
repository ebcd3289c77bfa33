// Thrust, CUB and mdspan from the CUDA toolkit, as their users write them. The
// host functions only make the libraries instantiate their kernels; cases.toml
// launches those.
#include <cub/device/device_for.cuh>
#include <cuda/std/mdspan>
#include <thrust/copy.h>
#include <thrust/execution_policy.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/permutation_iterator.h>
#include <thrust/iterator/transform_iterator.h>

using i64 = long long;

// A transpose in Thrust's idiom: a gather through a computed index.
struct TransposedIndex {
  i64 rows, columns;
  __host__ __device__ i64 operator()(i64 i) const {
    return i % rows * columns + i / rows;
  }
};

void thrustTranspose(float *dst, const float *src, i64 rows, i64 columns) {
  auto indices = thrust::make_transform_iterator(
      thrust::counting_iterator<i64>(0), TransposedIndex{rows, columns});
  thrust::copy_n(thrust::device,
                 thrust::make_permutation_iterator(src, indices),
                 rows * columns, dst);
}

// CUB splits the index itself, with multipliers that its host code computes.
struct StridedRead {
  float *dst;
  const float *src;
  int strides[3];
  __device__ void operator()(int flat, int i, int j, int k) const {
    dst[flat] = src[i * strides[0] + j * strides[1] + k * strides[2]];
  }
};

void cubPermute(cuda::std::dextents<int, 3> extents, StridedRead read) {
  cub::DeviceFor::ForEachInExtents(extents, read);
}

using Extents = cuda::std::dextents<i64, 3>;

extern "C" __global__ void mdspan_copy(
    cuda::std::mdspan<float, Extents> dst,
    cuda::std::mdspan<const float, Extents, cuda::std::layout_stride> src) {
  i64 flat = i64(blockIdx.x) * blockDim.x + threadIdx.x;
  if (flat >= i64(dst.size()))
    return;
  i64 k = flat % dst.extent(2), rest = flat / dst.extent(2);
  i64 j = rest % dst.extent(1), i = rest / dst.extent(1);
  dst(i, j, k) = src(i, j, k);
}
