//===- CUDA.cpp - A stand-in for libcuda ----------------------------------===//
//
// cuda.h turns each name into its versioned symbol, and gives the constants.
//
//===----------------------------------------------------------------------===//

#include "StandIn.h"
#include <cstdio>
#include <cstdlib>
#include <cuda.h>
#include <elf.h>

using namespace standin;

static bool IsInitialized, HasContext;

#define ENTER(Ready)                                                           \
  if (!enter(__func__))                                                        \
    return CUDA_ERROR_UNKNOWN;                                                 \
  if (!(Ready))                                                                \
  return CUDA_ERROR_NOT_INITIALIZED

static void *pointer(CUdeviceptr Address) {
  return reinterpret_cast<void *>(Address);
}

CUresult cuGetErrorName(CUresult Status, const char **Name) {
  *Name = Status == CUDA_ERROR_ILLEGAL_ADDRESS ? "CUDA_ERROR_ILLEGAL_ADDRESS"
          : Status == CUDA_ERROR_INVALID_IMAGE ? "CUDA_ERROR_INVALID_IMAGE"
          : Status == CUDA_ERROR_NOT_FOUND     ? "CUDA_ERROR_NOT_FOUND"
          : Status == CUDA_ERROR_UNSUPPORTED_PTX_VERSION
              ? "CUDA_ERROR_UNSUPPORTED_PTX_VERSION"
          : Status == CUDA_ERROR_UNKNOWN ? "CUDA_ERROR_UNKNOWN"
                                         : nullptr;
  return *Name ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuDriverGetVersion(int *Version) {
  auto [Major, Minor] = driverRelease();
  *Version = 1000 * Major + 10 * Minor;
  return CUDA_SUCCESS;
}

CUresult cuInit(unsigned Flags) {
  ENTER(Flags == 0);
  IsInitialized = true;
  return CUDA_SUCCESS;
}

CUresult cuDeviceGet(CUdevice *Device, int Ordinal) {
  ENTER(IsInitialized);
  *Device = Ordinal;
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetName(char *Name, int Size, CUdevice) {
  ENTER(IsInitialized);
  std::snprintf(Name, Size, "Stand-in");
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetAttribute(int *Value, CUdevice_attribute Which, CUdevice) {
  ENTER(IsInitialized);
  *Value = Which == CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE              ? L2Bytes
           : Which == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR ? 9
           : Which == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR ? 0
                                                                   : -1;
  return *Value < 0 ? CUDA_ERROR_INVALID_VALUE : CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *Context, CUdevice) {
  ENTER(IsInitialized);
  *Context = reinterpret_cast<CUcontext>(&HasContext);
  return CUDA_SUCCESS;
}

CUresult cuCtxSetCurrent(CUcontext Context) {
  ENTER(IsInitialized);
  HasContext = Context == reinterpret_cast<CUcontext>(&HasContext);
  return CUDA_SUCCESS;
}

CUresult cuCtxSynchronize() {
  ENTER(HasContext);
  synchronize();
  return hasFaulted() ? CUDA_ERROR_ILLEGAL_ADDRESS : CUDA_SUCCESS;
}

CUresult cuMemGetInfo(size_t *Free, size_t *Total) {
  ENTER(HasContext);
  *Free = freeBytes();
  *Total = MemoryBytes;
  return CUDA_SUCCESS;
}

CUresult cuMemAlloc(CUdeviceptr *Address, size_t Bytes) {
  ENTER(HasContext);
  *Address = reinterpret_cast<CUdeviceptr>(allocate(Bytes));
  return *Address ? CUDA_SUCCESS : CUDA_ERROR_OUT_OF_MEMORY;
}

CUresult cuMemFree(CUdeviceptr Address) {
  ENTER(HasContext);
  release(pointer(Address));
  return CUDA_SUCCESS;
}

CUresult cuMemcpyHtoD(CUdeviceptr To, const void *From, size_t Bytes) {
  ENTER(HasContext);
  upload(pointer(To), From, Bytes);
  return CUDA_SUCCESS;
}

CUresult cuMemcpyDtoH(void *To, CUdeviceptr From, size_t Bytes) {
  ENTER(HasContext);
  download(To, pointer(From), Bytes);
  return CUDA_SUCCESS;
}

CUresult cuMemcpyDtoDAsync(CUdeviceptr To, CUdeviceptr From, size_t Bytes,
                           CUstream Stream) {
  ENTER(HasContext && !Stream);
  copy(pointer(To), pointer(From), Bytes);
  return CUDA_SUCCESS;
}

CUresult cuMemsetD8Async(CUdeviceptr To, unsigned char Value, size_t Bytes,
                         CUstream Stream) {
  ENTER(HasContext && !Stream);
  set(pointer(To), Value, Bytes);
  return CUDA_SUCCESS;
}

CUresult cuModuleLoadDataEx(CUmodule *Module, const void *Image, unsigned Count,
                            CUjit_option *Options, void **Values) {
  ENTER(HasContext && Count == 2 && Options[0] == CU_JIT_ERROR_LOG_BUFFER &&
        Options[1] == CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES);
  if (const char *Status = std::getenv("STANDIN_REFUSE")) {
    std::snprintf(static_cast<char *>(Values[0]),
                  reinterpret_cast<size_t>(Values[1]),
                  "ptxas application ptx input, line 5; fatal : Refused\n"
                  "ptxas fatal : Ptx assembly aborted due to errors\n");
    return static_cast<CUresult>(std::strtol(Status, nullptr, 10));
  }
  *Module = static_cast<CUmodule>(load(Image, EM_CUDA));
  return *Module ? CUDA_SUCCESS : CUDA_ERROR_INVALID_IMAGE;
}

CUresult cuModuleUnload(CUmodule Module) {
  ENTER(HasContext);
  unload(Module);
  return CUDA_SUCCESS;
}

CUresult cuModuleGetFunction(CUfunction *Function, CUmodule Module,
                             const char *Name) {
  ENTER(HasContext);
  *Function = static_cast<CUfunction>(function(Module, Name));
  return *Function ? CUDA_SUCCESS : CUDA_ERROR_NOT_FOUND;
}

CUresult cuFuncGetAttribute(int *Value, CUfunction_attribute Which,
                            CUfunction) {
  ENTER(HasContext);
  *Value = Which == CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK ? MaxThreads
           : Which == CU_FUNC_ATTRIBUTE_NUM_REGS            ? Registers
                                                            : -1;
  return *Value < 0 ? CUDA_ERROR_INVALID_VALUE : CUDA_SUCCESS;
}

CUresult cuFuncSetAttribute(CUfunction, CUfunction_attribute Which, int Value) {
  ENTER(HasContext);
  return Which == CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES &&
                 Value <= 200 << 10
             ? CUDA_SUCCESS
             : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuLaunchKernel(CUfunction Function, unsigned GridX, unsigned GridY,
                        unsigned GridZ, unsigned BlockX, unsigned BlockY,
                        unsigned BlockZ, unsigned SharedBytes, CUstream Stream,
                        void **Arguments, void **Extra) {
  ENTER(HasContext && !Stream && !Extra);
  launch(Function, {GridX, GridY, GridZ}, {BlockX, BlockY, BlockZ}, Arguments);
  return CUDA_SUCCESS;
}

CUresult cuEventCreate(CUevent *Event, unsigned Flags) {
  ENTER(HasContext && Flags == CU_EVENT_DEFAULT);
  *Event = static_cast<CUevent>(createEvent());
  return CUDA_SUCCESS;
}

CUresult cuEventDestroy(CUevent Event) {
  ENTER(HasContext);
  destroyEvent(Event);
  return CUDA_SUCCESS;
}

CUresult cuEventRecord(CUevent Event, CUstream Stream) {
  ENTER(HasContext && !Stream);
  record(Event);
  return CUDA_SUCCESS;
}

// Since CUDA 12.8 the header names a later version, which older drivers lack.
#undef cuEventElapsedTime
extern "C" CUresult cuEventElapsedTime(float *Milliseconds, CUevent Start,
                                       CUevent Stop) {
  ENTER(HasContext);
  *Milliseconds = elapsedMilliseconds(Start, Stop);
  return CUDA_SUCCESS;
}
