// Copies views of a rank-4 array with one generic kernel, checks each result
// and times it. Nothing here knows about gpuidx.
//
// Usage: transpose [EXTENT [REPEATS]]; the array has about EXTENT^4 elements.

#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cuda_runtime.h>
#include <vector>

struct View {
  int64_t Extents[4], Strides[4];
};

__host__ __device__ inline int64_t offsetOf(int64_t Index, const View &V) {
  int64_t Offset = 0;
  for (int Axis = 0; Axis < 3; ++Axis) {
    Offset += Index % V.Extents[Axis] * V.Strides[Axis];
    Index /= V.Extents[Axis];
  }
  return Offset + Index * V.Strides[3];
}

template <typename T>
__global__ void gather(T *To, const T *From, int64_t Count, View V) {
  int64_t Index = int64_t(blockIdx.x) * blockDim.x + threadIdx.x;
  if (Index < Count)
    To[Index] = From[offsetOf(Index, V)];
}

static void check(cudaError_t Status) {
  if (Status == cudaSuccess)
    return;
  std::fprintf(stderr, "transpose: %s\n", cudaGetErrorString(Status));
  std::exit(2);
}

/// Returns whether the result is right. Element I of From holds I.
static bool run(const char *Name, const View &V, uint32_t *To,
                const uint32_t *From, int64_t Count, int Repeats) {
  auto Launch = [&](int Times) {
    for (int I = 0; I < Times; ++I)
      gather<<<(Count + 255) / 256, 256>>>(To, From, Count, V);
    check(cudaGetLastError());
    check(cudaDeviceSynchronize());
  };
  check(cudaMemset(To, 0xff, Count * sizeof(*To)));
  Launch(1);
  auto Start = std::chrono::steady_clock::now();
  Launch(Repeats);
  std::chrono::duration<double, std::micro> Time =
      std::chrono::steady_clock::now() - Start;

  std::vector<uint32_t> Result(Count);
  check(cudaMemcpy(Result.data(), To, Count * sizeof(*To),
                   cudaMemcpyDeviceToHost));
  int64_t Wrong = 0;
  for (int64_t I = 0; I < Count; ++I)
    Wrong += Result[I] != offsetOf(I, V);
  std::printf("%-10s %10.1f us a launch  %s\n", Name, Time.count() / Repeats,
              Wrong ? "WRONG" : "correct");
  return Wrong == 0;
}

int main(int Argc, char **Argv) {
  const int64_t N = Argc > 1 ? std::atoi(Argv[1]) : 90;
  const int Repeats = Argc > 2 ? std::atoi(Argv[2]) : 200;
  if (N < 1 || N > 200 || Repeats < 1) {
    std::fputs("usage: transpose [EXTENT (1 to 200) [REPEATS]]\n", stderr);
    return 2;
  }
  const int64_t A = N + 6, B = N + 1, C = N, D = N + 2, Count = A * B * C * D;
  std::vector<uint32_t> Iota(Count);
  for (int64_t I = 0; I < Count; ++I)
    Iota[I] = I;
  uint32_t *To, *From;
  check(cudaMalloc(&To, Count * sizeof(*To)));
  check(cudaMalloc(&From, Count * sizeof(*From)));
  check(cudaMemcpy(From, Iota.data(), Count * sizeof(*From),
                   cudaMemcpyHostToDevice));

  const struct {
    const char *Name;
    View V;
  } Cases[] = {{"dense", {{A, B, C, D}, {1, A, A * B, A * B * C}}},
               {"transposed", {{A, C, B, D}, {1, A * B, A, A * B * C}}},
               {"broadcast", {{A, B, C, D}, {1, 0, A, 0}}}};
  bool AllCorrect = true;
  for (const auto &Case : Cases)
    AllCorrect &= run(Case.Name, Case.V, To, From, Count, Repeats);
  check(cudaFree(To));
  check(cudaFree(From));
  return AllCorrect ? 0 : 1;
}
