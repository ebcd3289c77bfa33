// Each way of launching a kernel, with the vendor's own headers. The argument
// names the one to try.
#ifdef __HIP__
#include <hip/hip_runtime_api.h>
#endif
#include "rows.h"
#include <pthread.h>
#include <stdio.h>
#include <string.h>

extern "C" __global__ ROWS(rows)

    static int *Pointer = Buffer;
static long Count = 100, Width = 7, Pitch = 9;
static void *Arguments[] = {&Pointer, &Pointer, &Count, &Width, &Pitch};
static const void *handle() { return reinterpret_cast<const void *>(rows); }

static void printError() { printf("error %d\n", GPU(GetLastError)()); }

static void chevrons() {
  GPU(Stream_t) Stream;
  (void)GPU(StreamCreate)(&Stream);
  LAUNCH(rows, 4, 32, 16, Stream);
  rows<<<4, 32>>>(Buffer, Buffer, 1L << 40, -(1L << 33), 1L << 34);
  rows<<<4, 32>>>(Buffer, Buffer, 0, 0, 0);
}

static void indirect() {
  auto *volatile Kernel = rows; // As Thrust and CUB launch.
  LAUNCH(Kernel, 1, 128);
  try {
    (void)GPU(LaunchKernel)(handle(), 2, 64, Arguments, 0, nullptr);
  } catch (...) {
    puts("threw");
  }
  GPU(Error_t) (*volatile Launch)(const void *, dim3, dim3, void **, size_t,
                                  GPU(Stream_t)) = GPU(LaunchKernel);
  (void)Launch(handle(), 4, 32, Arguments, 0, nullptr);
}

static void extended() {
#ifdef __HIP__
  (void)hipExtLaunchKernel(handle(), 4, 32, Arguments, 8, nullptr, nullptr,
                           nullptr, 0);
#else
  cudaLaunchAttribute Attributes[2] = {};
  Attributes[0].id = cudaLaunchAttributePriority;
  cudaLaunchConfig_t Config = {4, 32, 8, nullptr, Attributes, 2};
  cudaLaunchKernelEx(&Config, rows, Buffer, Buffer, 100, 7, 9);
  Attributes[1].id = cudaLaunchAttributeCooperative;
  Attributes[1].val.cooperative = 1;
  cudaLaunchKernelEx(&Config, rows, Buffer, Buffer, 100, 7, 9);
  Attributes[1].id = cudaLaunchAttributeClusterDimension;
  cudaLaunchKernelEx(&Config, rows, Buffer, Buffer, 100, 7, 9);
  cudaFuncSetAttribute(rows, cudaFuncAttributeRequiredClusterWidth, 2);
  LAUNCH(rows, 4, 32);
#endif
}

static void sharedMemory() {
  auto Limit = GPU(FuncAttributeMaxDynamicSharedMemorySize);
  LAUNCH(rows, 4, 32, 60000);
  printError();
  (void)GPU(FuncSetAttribute)(handle(), Limit, 60000);
  LAUNCH(rows, 4, 32, 60000);
  printError();
  (void)GPU(FuncSetAttribute)(handle(), Limit, 1 << 20);
  printError();
}

static void graphs() {
  GPU(Stream_t) Stream;
  GPU(Graph_t) Graph = nullptr;
  (void)GPU(StreamCreate)(&Stream);
  (void)GPU(StreamBeginCapture)(Stream, GPU(StreamCaptureModeGlobal));
  LAUNCH(rows, 4, 32, 0, Stream);
  (void)GPU(StreamEndCapture)(Stream, &Graph);
  LAUNCH(rows, 4, 32, 0, Stream);

  GPU(KernelNodeParams) Node = {};
  Node.func = const_cast<void *>(handle());
  Node.gridDim = 4;
  Node.blockDim = 32;
  Node.sharedMemBytes = 8;
  Node.kernelParams = Arguments;
  (void)GPU(GraphAddKernelNode)(nullptr, Graph, nullptr, 0, &Node);
  (void)GPU(LaunchCooperativeKernel)(handle(), 4, 32, Arguments, 0, nullptr);
}

static void errors() {
  LAUNCH(rows, 1, 2048);
  printError();
  LAUNCH(rows, 0, 32);
  LAUNCH(rows, 4, 32);
  printError();
  LAUNCH(rows, 4, 32, 0, reinterpret_cast<GPU(Stream_t)>(99));
  printError();
  LAUNCH(rows, 4, 32);
  printError();
}

static void threads() {
  pthread_t Threads[8];
  for (pthread_t &Thread : Threads)
    pthread_create(
        &Thread, nullptr,
        [](void *Unused) {
          for (int I = 0; I < 100; ++I)
            LAUNCH(rows, 4, 32);
          return Unused;
        },
        nullptr);
  for (pthread_t Thread : Threads)
    pthread_join(Thread, nullptr);
}

int main(int, char **Argv) {
  const struct {
    const char *Name;
    void (*Run)();
  } Ways[] = {{"chevrons", chevrons}, {"indirect", indirect},
              {"extended", extended}, {"shared", sharedMemory},
              {"graphs", graphs},     {"errors", errors},
              {"threads", threads}};
  for (const auto &Way : Ways)
    if (strcmp(Way.Name, Argv[1]) == 0)
      Way.Run();
}
