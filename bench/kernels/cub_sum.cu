// The peer of block_sum: CUB's reduction, built by nvcc as a shared library.
#include <cub/device/device_reduce.cuh>

// Takes block_sum's arguments as cuLaunchKernel does.
extern "C" int cub_sum(void **args) {
  int *total = *static_cast<int **>(args[0]);
  const int *src = *static_cast<const int **>(args[1]);
  int n = *static_cast<int *>(args[2]);

  // The first call, which is never timed, allocates the scratch space.
  static void *scratch;
  static size_t bytes = 1 << 20;
  if (!scratch)
    if (cudaError_t status = cudaMalloc(&scratch, bytes))
      return status;
  return cub::DeviceReduce::Sum(scratch, bytes, src, total, n);
}
