// What the sweeps share. Each is a whole CUDA program, built with the plugin.
#ifndef GPUIDX_BENCH_SWEEP_H
#define GPUIDX_BENCH_SWEEP_H

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cuda_runtime.h>

/// A kernel that judges results, and so must not be rewritten itself.
#define JUDGE __global__ __attribute__((annotate("gpuidx-skip")))

constexpr unsigned BlockSize = 256;

inline void check(cudaError_t Status) {
  if (Status == cudaSuccess)
    return;
  std::fprintf(stderr, "error: %s\n", cudaGetErrorString(Status));
  std::exit(2);
}

template <typename T> T *allocateZeros(size_t Count) {
  T *Address;
  check(cudaMalloc(&Address, Count * sizeof(T)));
  check(cudaMemset(Address, 0, Count * sizeof(T)));
  return Address;
}

/// Waits for the launches so far, reads *Address, and clears it.
template <typename T> T take(T *Address) {
  T Value;
  check(cudaGetLastError());
  check(cudaMemcpy(&Value, Address, sizeof(T), cudaMemcpyDeviceToHost));
  check(cudaMemset(Address, 0, sizeof(T)));
  return Value;
}

__device__ inline int64_t globalId() {
  return int64_t(blockIdx.x) * blockDim.x + threadIdx.x;
}

/// Floats that are not negative order as their bits do.
__device__ inline void recordWorst(float *Worst, float Error) {
  if (Error > *Worst)
    atomicMax(reinterpret_cast<int *>(Worst), __float_as_int(Error));
}

#endif
