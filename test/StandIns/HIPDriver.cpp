//===- HIPDriver.cpp - A stand-in for libamdhip64's module API ------------===//
//
// HIP's header gives the signatures, the constants and hipDeviceProp_t.
//
//===----------------------------------------------------------------------===//

#include "GPU.h"
#include <algorithm>
#include <atomic>
#include <cstdio>
#include <cstring>
#include <elf.h>
#include <hip/hip_runtime_api.h>
#include <hip/hiprtc.h>

using namespace standin;

extern "C" {
/// If a test sets this, it sees each launch, and refuses it with any status but
/// 0. Shape is the grid, the block and the bytes of shared memory.
// NOLINTNEXTLINE(readability-identifier-naming)
hipError_t (*standinOnLaunch)(const char *Name, hipFunction_t,
                              const unsigned *Shape, hipStream_t,
                              void **Arguments);
}

/// The harness calls hipInit and makes no stream. Front ends differ in both.
static const bool ForFrontEnd = !setting("STANDIN_FRONT_END").empty();
static bool IsInitialized = ForFrontEnd;

#define ENTER(Ready)                                                           \
  if (!enter(__func__))                                                        \
    return hipErrorUnknown;                                                    \
  if (!(Ready))                                                                \
  return hipErrorNotInitialized

int standin::megahertz() { return cardField("megahertz", 2100); }

const char *hipGetErrorName(hipError_t Status) {
  return Status == hipErrorIllegalAddress ? "hipErrorIllegalAddress"
         : Status == hipErrorInvalidImage ? "hipErrorInvalidImage"
         : Status == hipErrorNotFound     ? "hipErrorNotFound"
                                          : "hipErrorUnknown";
}

hipError_t hipRuntimeGetVersion(int *Version) {
  auto [Major, Minor] = driverRelease();
  *Version = 10000000 * Major + 100000 * Minor + 21153;
  return hipSuccess;
}

hipError_t hipInit(unsigned Flags) {
  ENTER(Flags == 0);
  IsInitialized = true;
  return hipSuccess;
}

hipError_t hipSetDevice(int Device) {
  ENTER(IsInitialized && Device == 0);
  return hipSuccess;
}

hipError_t hipGetDeviceProperties(hipDeviceProp_t *Device, int) {
  static_assert(offsetof(hipDeviceProp_t, l2CacheSize) == 340);
  ENTER(IsInitialized);
  *Device = {};
  std::snprintf(Device->name, sizeof(Device->name), "Stand-in");
  std::string Arch = setting("STANDIN_ARCH");
  std::snprintf(Device->gcnArchName, sizeof(Device->gcnArchName), "%s",
                Arch.empty() ? "gfx942:sramecc+:xnack-" : Arch.c_str());
  Device->l2CacheSize = L2Bytes;
  Device->multiProcessorCount = cardField("multiprocessors", 304);
  Device->maxThreadsPerMultiProcessor = cardField("threads", 2048);
  Device->warpSize = cardField("warp_size", 64);
  Device->clockRate = 1000 * megahertz();
  return hipSuccess;
}

/// ROCm 6's layout, which the header lacks.
extern "C" hipError_t hipGetDevicePropertiesR0600(char *Device, int Number) {
  hipDeviceProp_t Old;
  if (hipError_t Status = hipGetDeviceProperties(&Old, Number))
    return Status;
  std::memset(Device, 0, 1472);
  auto Put = [&](size_t At, const auto &Field) {
    std::memcpy(Device + At, &Field, sizeof(Field));
  };
  Put(0, Old.name);
  Put(308, Old.warpSize);
  Put(348, Old.clockRate);
  Put(388, Old.multiProcessorCount);
  Put(624, Old.maxThreadsPerMultiProcessor);
  Put(1160, Old.gcnArchName);
  return hipSuccess;
}

hipError_t hipDeviceSynchronize() {
  ENTER(IsInitialized);
  synchronize();
  return hasFaulted() ? hipErrorIllegalAddress : hipSuccess;
}

hipError_t hipMemGetInfo(size_t *Free, size_t *Total) {
  ENTER(IsInitialized);
  *Free = freeBytes();
  *Total = memoryBytes();
  return hipSuccess;
}

hipError_t hipMalloc(void **Address, size_t Bytes) {
  ENTER(IsInitialized);
  *Address = allocate(Bytes);
  return *Address ? hipSuccess : hipErrorOutOfMemory;
}

hipError_t hipFree(void *Address) {
  ENTER(IsInitialized);
  release(Address);
  return hipSuccess;
}

hipError_t hipMemcpyHtoD(hipDeviceptr_t To, void *From, size_t Bytes) {
  ENTER(IsInitialized);
  upload(To, From, Bytes);
  return hipSuccess;
}

hipError_t hipMemcpyDtoH(void *To, hipDeviceptr_t From, size_t Bytes) {
  ENTER(IsInitialized);
  download(To, From, Bytes);
  return hipSuccess;
}

hipError_t hipMemcpyDtoDAsync(hipDeviceptr_t To, hipDeviceptr_t From,
                              size_t Bytes, hipStream_t Stream) {
  ENTER(IsInitialized && !Stream);
  copy(To, From, Bytes);
  return hipSuccess;
}

hipError_t hipMemsetD8Async(hipDeviceptr_t To, unsigned char Value,
                            size_t Bytes, hipStream_t Stream) {
  ENTER(IsInitialized && !Stream);
  set(To, Value, Bytes);
  return hipSuccess;
}

hipError_t hipModuleLoadDataEx(hipModule_t *Module, const void *Image,
                               unsigned Count, hipJitOption *Options, void **) {
  ENTER(IsInitialized && Count == 2 &&
        Options[0] == hipJitOptionErrorLogBuffer &&
        Options[1] == hipJitOptionErrorLogBufferSizeBytes);
  *Module = as<hipModule_t>(load(Image, EM_AMDGPU));
  return *Module ? hipSuccess : hipErrorInvalidImage;
}

hipError_t hipModuleLoadData(hipModule_t *Module, const void *Image) {
  ENTER(IsInitialized);
  // An object that is not linked would have no kernel.
  if (static_cast<const Elf64_Ehdr *>(Image)->e_type != ET_DYN)
    return hipErrorInvalidImage;
  *Module = as<hipModule_t>(load(Image, EM_AMDGPU));
  return *Module ? hipSuccess : hipErrorInvalidImage;
}

hipError_t hipModuleUnload(hipModule_t Module) {
  ENTER(IsInitialized);
  unload(as<standin::Module *>(Module));
  return hipSuccess;
}

hipError_t hipModuleGetFunction(hipFunction_t *Function, hipModule_t Module,
                                const char *Name) {
  ENTER(IsInitialized);
  *Function = as<hipFunction_t>(function(as<standin::Module *>(Module), Name));
  return *Function ? hipSuccess : hipErrorNotFound;
}

hipError_t hipFuncGetAttribute(int *Value, hipFunction_attribute Which,
                               hipFunction_t) {
  ENTER(IsInitialized);
  *Value = Which == HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK ? maxThreads()
           : Which == HIP_FUNC_ATTRIBUTE_NUM_REGS            ? Registers
                                                             : -1;
  return *Value < 0 ? hipErrorInvalidValue : hipSuccess;
}

hipError_t hipModuleLaunchKernel(hipFunction_t Function, unsigned GridX,
                                 unsigned GridY, unsigned GridZ,
                                 unsigned BlockX, unsigned BlockY,
                                 unsigned BlockZ, unsigned SharedBytes,
                                 hipStream_t Stream, void **Arguments,
                                 void **Extra) {
  ENTER(IsInitialized && (!Stream || ForFrontEnd) && !Extra);
  if (uint64_t{BlockX} * BlockY * BlockZ > 1024)
    return hipErrorInvalidValue;
  const auto &F = *as<standin::Function *>(Function);
  const unsigned Shape[] = {GridX,  GridY,  GridZ,      BlockX,
                            BlockY, BlockZ, SharedBytes};
  if (standinOnLaunch)
    if (hipError_t Refusal =
            standinOnLaunch(F.Name.c_str(), Function, Shape, Stream, Arguments))
      return Refusal;
  launch(F, {GridX, GridY, GridZ}, {BlockX, BlockY, BlockZ}, Arguments);
  return hipSuccess;
}

extern "C" hipError_t hipModuleLaunchCooperativeKernel(
    hipFunction_t Function, unsigned GridX, unsigned GridY, unsigned GridZ,
    unsigned BlockX, unsigned BlockY, unsigned BlockZ, unsigned SharedBytes,
    hipStream_t Stream, void **Arguments) {
  return hipModuleLaunchKernel(Function, GridX, GridY, GridZ, BlockX, BlockY,
                               BlockZ, SharedBytes, Stream, Arguments, nullptr);
}

hipError_t hipEventCreateWithFlags(hipEvent_t *Event, unsigned Flags) {
  ENTER(IsInitialized && Flags == hipEventDefault);
  *Event = static_cast<hipEvent_t>(createEvent());
  return hipSuccess;
}

hipError_t hipEventDestroy(hipEvent_t Event) {
  ENTER(IsInitialized);
  destroyEvent(Event);
  return hipSuccess;
}

hipError_t hipEventRecord(hipEvent_t Event, hipStream_t Stream) {
  ENTER(IsInitialized && !Stream);
  record(Event);
  return hipSuccess;
}

hipError_t hipEventQuery(hipEvent_t Event) {
  ENTER(IsInitialized);
  return hasReached(Event) ? hipSuccess : hipErrorNotReady;
}

hipError_t hipEventElapsedTime(float *Milliseconds, hipEvent_t Start,
                               hipEvent_t Stop) {
  ENTER(IsInitialized);
  *Milliseconds = elapsedMilliseconds(Start, Stop);
  return hipSuccess;
}

// What only front ends call.

template <typename T> static hipError_t answer(T *Result, T Value) {
  *Result = Value;
  return hipSuccess;
}

static char Context;
/// One stream at a time is captured. Its launches run all the same.
static std::atomic<hipStream_t> Captured;

hipError_t hipGetDeviceCount(int *Count) { return answer(Count, 1); }
hipError_t hipGetDevice(int *Number) { return answer(Number, 0); }
hipError_t hipDeviceGet(hipDevice_t *Device, int) { return answer(Device, 0); }

hipError_t hipCtxGetCurrent(hipCtx_t *Result) {
  return answer(Result, as<hipCtx_t>(&Context));
}

hipError_t hipCtxCreate(hipCtx_t *Result, unsigned, hipDevice_t) {
  return answer(Result, as<hipCtx_t>(&Context));
}

hipError_t hipStreamCreateWithPriority(hipStream_t *Stream, unsigned, int) {
  static std::atomic<uintptr_t> Count;
  return answer(Stream, reinterpret_cast<hipStream_t>(++Count));
}

hipError_t hipStreamBeginCapture(hipStream_t Stream, hipStreamCaptureMode) {
  ENTER(Stream && !Captured);
  Captured = Stream;
  return hipSuccess;
}

hipError_t hipStreamEndCapture(hipStream_t Stream, hipGraph_t *Graph) {
  ENTER(Captured.exchange(nullptr) == Stream);
  return answer(Graph, hipGraph_t{});
}

hipError_t hipStreamIsCapturing(hipStream_t Stream,
                                hipStreamCaptureStatus *Status) {
  return answer(Status, Stream && Stream == Captured
                            ? hipStreamCaptureStatusActive
                            : hipStreamCaptureStatusNone);
}

hipError_t hipStreamGetCaptureInfo(hipStream_t Stream,
                                   hipStreamCaptureStatus *Status,
                                   unsigned long long *Id) {
  *Id = 1;
  return hipStreamIsCapturing(Stream, Status);
}

hipError_t hipMallocFromPoolAsync(void **Address, size_t Bytes, hipMemPool_t,
                                  hipStream_t) {
  return hipMalloc(Address, Bytes);
}

hipError_t hipFreeAsync(void *Address, hipStream_t) { return hipFree(Address); }

hipError_t hipMemPoolGetAttribute(hipMemPool_t, hipMemPoolAttr, void *Value) {
  return answer(static_cast<uint64_t *>(Value), uint64_t{0});
}

hipError_t hipHostMalloc(void **Address, size_t Bytes, unsigned) {
  return hipMalloc(Address, Bytes);
}

hipError_t hipHostGetDevicePointer(void **Address, void *Host, unsigned) {
  return answer(Address, Host);
}

hipError_t hipModuleOccupancyMaxPotentialBlockSize(int *Blocks, int *Threads,
                                                   hipFunction_t, size_t,
                                                   int Limit) {
  *Threads = Limit ? std::min(Limit, maxThreads()) : maxThreads();
  return answer(Blocks, cardField("threads", 2048) / *Threads *
                            cardField("multiprocessors", 304));
}

extern "C" hipError_t standinSucceed() { return hipSuccess; }
IGNORE(hipCtxSetCurrent)
IGNORE(hipDeviceSetMemPool)
IGNORE(hipGetLastError)
IGNORE(hipGraphDestroy)
IGNORE(hipMemPoolCreate)
IGNORE(hipMemPoolSetAttribute)
IGNORE(hipStreamDestroy)
IGNORE(hipStreamQuery)
IGNORE(hipStreamSynchronize)

// The run-time compiler, whose code for a program is its source.

hiprtcResult hiprtcCreateProgram(hiprtcProgram *Program, const char *Source,
                                 const char *, int, const char **,
                                 const char **) {
  *Program = as<hiprtcProgram>(new std::string(Source));
  return HIPRTC_SUCCESS;
}

hiprtcResult hiprtcCompileProgram(hiprtcProgram, int, const char **) {
  return enter(__func__) ? HIPRTC_SUCCESS : HIPRTC_ERROR_COMPILATION;
}

hiprtcResult hiprtcGetCodeSize(hiprtcProgram Program, size_t *Size) {
  *Size = as<std::string *>(Program)->size();
  return HIPRTC_SUCCESS;
}

hiprtcResult hiprtcGetCode(hiprtcProgram Program, char *Code) {
  as<std::string *>(Program)->copy(Code, std::string::npos);
  return HIPRTC_SUCCESS;
}

hiprtcResult hiprtcDestroyProgram(hiprtcProgram *Program) {
  delete as<std::string *>(*Program);
  return HIPRTC_SUCCESS;
}
