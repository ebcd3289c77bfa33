//===- libcuda.c - Enough of a CUDA driver for a front end to start -------===//
//
// It poses as one sm_90 device whose memory is the host's. No kernel runs: a
// launch is handed to standinOnLaunch, whose result is the driver's. Handles
// are opaque, so cuda.h is not needed.
//
//===----------------------------------------------------------------------===//

#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier)
#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

// NOLINTBEGIN(readability-identifier-naming)

enum { Success = 0, NotFound = 500, Version = 13000 };

typedef struct {
  char *Bytes;
  size_t Size;
} Module;

typedef struct {
  const char *Name;
  Module *Parent;
  int Attributes[32];
} Function;

/// The start of CUlaunchConfig.
typedef struct {
  unsigned Grid[3], Block[3], SharedBytes;
  void *Stream;
} Config;

int (*standinOnLaunch)(const char *Name, const Config *Shape, void **Arguments);

static int nothing(void) { return Success; }

#define IGNORE(Name)                                                           \
  int Name(void) { return Success; }
#define ANSWER(Name, Type, Value)                                              \
  int Name(Type Result[]) {                                                    \
    *Result = Value;                                                           \
    return Success;                                                            \
  }

static char Context;
static _Thread_local void *Current;

ANSWER(cuDriverGetVersion, int, Version)
ANSWER(cuDeviceGetCount, int, 1)
ANSWER(cuDeviceGet, int, 0)
ANSWER(cuCtxGetDevice, int, 0)
ANSWER(cuCtxGetCurrent, void *, Current)
ANSWER(cuDevicePrimaryCtxRetain, void *, &Context)
ANSWER(cuStreamCreate, void *, malloc(1))
IGNORE(cuCtxCreate_v2)
IGNORE(cuCtxGetLimit)
IGNORE(cuCtxSetLimit)
IGNORE(cuDeviceGetDefaultMemPool)
IGNORE(cuEventCreate)
IGNORE(cuEventDestroy)
IGNORE(cuEventElapsedTime)
IGNORE(cuEventRecord)
IGNORE(cuEventSynchronize)
IGNORE(cuExternalMemoryGetMappedBuffer)
IGNORE(cuExternalMemoryGetMappedMipmappedArray)
IGNORE(cuFuncSetCacheConfig)
IGNORE(cuImportExternalMemory)
IGNORE(cuImportExternalSemaphore)
IGNORE(cuInit)
IGNORE(cuMemAdvise)
IGNORE(cuMemFreeAsync)
IGNORE(cuMemFree_v2)
IGNORE(cuMemPoolSetAttribute)
IGNORE(cuMemcpyDtoD_v2)
IGNORE(cuMemsetD32_v2)
IGNORE(cuMemsetD8_v2)
IGNORE(cuMipmappedArrayGetLevel)
IGNORE(cuModuleUnload)
IGNORE(cuOccupancyMaxActiveBlocksPerMultiprocessor)
IGNORE(cuOccupancyMaxActiveClusters)
IGNORE(cuSignalExternalSemaphoresAsync)
IGNORE(cuStreamIsCapturing)
IGNORE(cuStreamSynchronize)
IGNORE(cuSurfObjectCreate)
IGNORE(cuTensorMapEncodeTiled)
IGNORE(cuWaitExternalSemaphoresAsync)

int cuCtxSetCurrent(void *New) {
  Current = New;
  return Success;
}

int cuCtxPushCurrent_v2(void *New) { return cuCtxSetCurrent(New); }

int cuGetErrorString(int Status, const char **Text) {
  *Text = Status ? "refused by the stand-in" : "no error";
  return Success;
}

int cuGetErrorName(int Status, const char **Text) {
  return cuGetErrorString(Status, Text);
}

int cuDeviceGetName(char *Name, int Size) {
  snprintf(Name, Size, "Stand-in");
  return Success;
}

int cuDeviceGetAttribute(int *Value, int Attribute) {
  // By CUdevice_attribute.
  static const int Known[256] = {
      [1] = 1024, [8] = 48 << 10,   [10] = 32,        [16] = 132, [39] = 2048,
      [75] = 9,   [81] = 228 << 10, [97] = 227 << 10, [106] = 32, [115] = 1};
  *Value = Known[Attribute];
  return Success;
}

int cuMemGetInfo_v2(size_t *Free, size_t *Total) {
  *Free = *Total = (size_t)8 << 30;
  return Success;
}

int cuMemAlloc_v2(void **Address, size_t Size) {
  *Address = mmap(NULL, Size, PROT_READ | PROT_WRITE,
                  MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  return Success;
}

int cuMemcpyHtoD_v2(void *To, const void *From, size_t Size) {
  if (To && From)
    memcpy(To, From, Size);
  return Success;
}

int cuMemcpyDtoH_v2(void *To, const void *From, size_t Size) {
  return cuMemcpyHtoD_v2(To, From, Size);
}

int cuPointerGetAttribute(void **Value, int Attribute, void *Address) {
  enum { DevicePointer = 3 };
  if (Attribute == DevicePointer)
    *Value = Address;
  return Success;
}

int cuModuleLoadData(Module **Result, const char *Image) {
  Module *M = *Result = malloc(sizeof(Module));
  // A cubin's strings come before its section headers, at e_shoff.
  if (memcmp(Image, "\177ELF", 4) == 0)
    memcpy(&M->Size, Image + 40, sizeof(M->Size));
  else
    M->Size = strlen(Image);
  M->Bytes = memcpy(malloc(M->Size), Image, M->Size);
  return Success;
}

int cuModuleGetFunction(Function **Result, Module *M, const char *Name) {
  if (!memmem(M->Bytes, M->Size, Name, strlen(Name)))
    return NotFound;
  Function *F = *Result = malloc(sizeof(Function));
  *F = (Function){strdup(Name), M, {[0] = 1024, [8] = 48 << 10}};
  return Success;
}

int cuFuncGetModule(Module **Result, const Function *F) {
  *Result = F->Parent;
  return Success;
}

int cuKernelGetFunction(Function **Result, Function *Kernel) {
  *Result = Kernel;
  return Success;
}

int cuFuncGetAttribute(int *Value, int Attribute, const Function *F) {
  *Value = F->Attributes[Attribute];
  return Success;
}

int cuFuncSetAttribute(Function *F, int Attribute, int Value) {
  F->Attributes[Attribute] = Value;
  return Success;
}

int cuLaunchKernelEx(const Config *Shape, const Function *F, void **Arguments) {
  enum { InvalidValue = 1, MaxDynamicSharedBytes = 8 };
  if (Shape->SharedBytes > (unsigned)F->Attributes[MaxDynamicSharedBytes])
    return InvalidValue;
  return standinOnLaunch ? standinOnLaunch(F->Name, Shape, Arguments) : Success;
}

int cuLaunchKernel(const Function *F, unsigned GridX, unsigned GridY,
                   unsigned GridZ, unsigned X, unsigned Y, unsigned Z,
                   unsigned SharedBytes, void *Stream, void **Arguments) {
  Config Shape = {{GridX, GridY, GridZ}, {X, Y, Z}, SharedBytes, Stream};
  return cuLaunchKernelEx(&Shape, F, Arguments);
}

/// To the entry points that end in _ptsz, stream 0 is CU_STREAM_PER_THREAD.
static void *perThread(void *Stream) { return Stream ? Stream : (void *)2; }

int cuLaunchKernelEx_ptsz(const Config *Shape, const Function *F,
                          void **Arguments) {
  Config Own = *Shape;
  Own.Stream = perThread(Shape->Stream);
  return cuLaunchKernelEx(&Own, F, Arguments);
}

int cuLaunchKernel_ptsz(const Function *F, unsigned GridX, unsigned GridY,
                        unsigned GridZ, unsigned X, unsigned Y, unsigned Z,
                        unsigned SharedBytes, void *Stream, void **Arguments) {
  return cuLaunchKernel(F, GridX, GridY, GridZ, X, Y, Z, SharedBytes,
                        perThread(Stream), Arguments);
}

#define SAME(Name, As) extern __typeof(As)(Name) __attribute__((alias(#As)));
SAME(cuLibraryLoadData, cuModuleLoadData)
SAME(cuModuleLoadDataEx, cuModuleLoadData)
SAME(cuLibraryGetKernel, cuModuleGetFunction)
SAME(cuKernelGetAttribute, cuFuncGetAttribute)
SAME(cuMemAllocManaged, cuMemAlloc_v2)
SAME(cuMemAllocAsync, cuMemAlloc_v2)
SAME(cuMemcpyHtoDAsync_v2, cuMemcpyHtoD_v2)
SAME(cuMemcpyDtoHAsync_v2, cuMemcpyDtoH_v2)

/// cuda-python asks for every function this way. The rest do nothing.
int cuGetProcAddress_v2(const char *Name, void **Result, int ForVersion,
                        uint64_t Flags) {
  enum { PerThreadStream = 2 };
  const char *Suffixes[] = {Flags == PerThreadStream ? "_ptsz" : "_v2", "_v2",
                            ""};
  void *Self = dlopen("libcuda.so.1", RTLD_LAZY);
  *Result = NULL;
  for (int I = 0; I < 3 && !*Result; ++I) {
    char Symbol[128];
    snprintf(Symbol, sizeof(Symbol), "%s%s", Name, Suffixes[I]);
    *Result = dlsym(Self, Symbol);
  }
  if (!*Result)
    *Result = (void *)nothing;
  return Success;
}

// NOLINTEND(readability-identifier-naming)
