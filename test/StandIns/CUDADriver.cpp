//===- CUDADriver.cpp - A stand-in for libcuda ----------------------------===//
//
// It poses as sm_90 devices, for the harness and for front ends. cuda.h turns
// each name into its versioned symbol, and gives the constants. CUDAKernels.cpp
// has the modules and launches, and GPU.h most settings.
//
//   STANDIN_DEVICES=N       there are that many, and not one
//
//===----------------------------------------------------------------------===//

#include "CUDADriver.h"
#include "Graphs.h"
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <dlfcn.h>
#include <vector>

using namespace standin;

static bool IsInitialized;
constexpr int MaxDevices = 4;
/// The first are the devices' primary ones. The others are used again.
static CUctx_st Contexts[MaxDevices + 8];
thread_local CUcontext standin::Current;

static bool isForFrontEnd() { return !setting("STANDIN_FRONT_END").empty(); }

static int deviceCount() {
  const std::string Text = setting("STANDIN_DEVICES");
  return Text.empty() ? 1 : std::min(std::stoi(Text), MaxDevices);
}

static CUcontext start(CUctx_st &Context, CUdevice Device) {
  static std::atomic<unsigned long long> Ids;
  unsigned long long None = 0;
  if (!Context.Id && Context.Id.compare_exchange_strong(None, ++Ids))
    Context.Device = Device;
  return &Context;
}

CUcontext standin::primaryContext(CUdevice Device) {
  return start(Contexts[Device], Device);
}

static void *pointer(CUdeviceptr Address) {
  return reinterpret_cast<void *>(Address);
}

int standin::megahertz() { return cardField("megahertz", 1980); }

CUresult cuGetErrorName(CUresult Status, const char **Name) {
  *Name = Status == CUDA_ERROR_ILLEGAL_ADDRESS ? "CUDA_ERROR_ILLEGAL_ADDRESS"
          : Status == CUDA_ERROR_INVALID_IMAGE ? "CUDA_ERROR_INVALID_IMAGE"
          : Status == CUDA_ERROR_NOT_FOUND     ? "CUDA_ERROR_NOT_FOUND"
          : Status == CUDA_ERROR_UNSUPPORTED_PTX_VERSION
              ? "CUDA_ERROR_UNSUPPORTED_PTX_VERSION"
          : Status == CUDA_ERROR_INVALID_VALUE ? "CUDA_ERROR_INVALID_VALUE"
          : Status == CUDA_ERROR_UNKNOWN       ? "CUDA_ERROR_UNKNOWN"
                                               : nullptr;
  return *Name ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuGetErrorString(CUresult Status, const char **Text) {
  *Text = Status ? "refused by the stand-in" : "no error";
  return CUDA_SUCCESS;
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

CUresult cuDeviceGetCount(int *Count) {
  ENTER(IsInitialized);
  *Count = deviceCount();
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

CUresult cuDeviceTotalMem(size_t *Bytes, CUdevice) {
  ENTER(IsInitialized);
  *Bytes = memoryBytes();
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetAttribute(int *Value, CUdevice_attribute Which, CUdevice) {
  ENTER(IsInitialized);
  static const std::map<CUdevice_attribute, int> Known = {
      {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, 9},
      {CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH, cardField("bus", 0)},
      {CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE, L2Bytes},
      {CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X, INT32_MAX},
      {CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y, 65535},
      {CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z, 65535},
      {CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK, FirstSharedLimit},
      {CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, LastSharedLimit},
      {CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR, 228 << 10},
      {CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK, 1024},
      {CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED, 1},
      {CU_DEVICE_ATTRIBUTE_UNIFIED_ADDRESSING, 1}};
  static const std::map<CUdevice_attribute, int> Card = {
      {CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT,
       cardField("multiprocessors", 132)},
      {CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR,
       cardField("threads", 2048)},
      {CU_DEVICE_ATTRIBUTE_MAX_BLOCKS_PER_MULTIPROCESSOR,
       cardField("blocks", 32)},
      {CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_MULTIPROCESSOR,
       cardField("registers", 65536)},
      {CU_DEVICE_ATTRIBUTE_WARP_SIZE, cardField("warp_size", 32)},
      {CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE, 2619000},
      {CU_DEVICE_ATTRIBUTE_CLOCK_RATE, 1000 * megahertz()}};
  if (Card.count(Which)) {
    *Value = Card.at(Which);
    return *Value ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
  }
  *Value = Known.count(Which) ? Known.at(Which) : 0;
  return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *Context, CUdevice Device) {
  ENTER(IsInitialized && Device < MaxDevices);
  *Context = primaryContext(Device);
  return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxGetState(CUdevice Device, unsigned *Flags,
                                    int *IsActive) {
  ENTER(IsInitialized && Device < MaxDevices);
  *Flags = 0;
  *IsActive = Contexts[Device].Id != 0;
  return CUDA_SUCCESS;
}

/// It keeps its handle.
CUresult cuDevicePrimaryCtxReset(CUdevice Device) {
  ENTER(IsInitialized && Device < MaxDevices);
  unloadModulesOf(&Contexts[Device]);
  Contexts[Device].Id = 0;
  primaryContext(Device);
  return CUDA_SUCCESS;
}

CUresult cuCtxSetCurrent(CUcontext Context) {
  ENTER(IsInitialized);
  auto Is = [&](const CUctx_st &C) { return &C == Context && C.Id; };
  Current = std::any_of(std::begin(Contexts), std::end(Contexts), Is) ? Context
                                                                      : nullptr;
  return CUDA_SUCCESS;
}

static thread_local std::vector<CUcontext> Beneath;

CUresult cuCtxPushCurrent(CUcontext Context) {
  Beneath.push_back(Current);
  return cuCtxSetCurrent(Context);
}

CUresult cuCtxPopCurrent(CUcontext *Context) {
  ENTER(Current);
  if (Context)
    *Context = Current;
  // Setting a context on an empty stack pushes it too.
  Current = Beneath.empty() ? nullptr : Beneath.back();
  if (!Beneath.empty())
    Beneath.pop_back();
  return CUDA_SUCCESS;
}

// The header names a later version, as for cuEventElapsedTime below.
extern "C" CUresult cuCtxCreate_v2(CUcontext *Context, unsigned,
                                   CUdevice Device) {
  CUctx_st *Free = std::find_if(Contexts + MaxDevices, std::end(Contexts),
                                [](const CUctx_st &C) { return !C.Id; });
  if (Free == std::end(Contexts))
    return CUDA_ERROR_OUT_OF_MEMORY;
  return cuCtxSetCurrent(*Context = start(*Free, Device));
}

CUresult cuCtxDestroy(CUcontext Context) {
  ENTER(IsInitialized && Context && Context->Id);
  unloadModulesOf(Context);
  Context->Id = 0;
  return Current == Context ? cuCtxPopCurrent(nullptr) : CUDA_SUCCESS;
}

CUresult cuCtxGetCurrent(CUcontext *Context) {
  *Context = Current;
  return CUDA_SUCCESS;
}

CUresult cuCtxGetDevice(CUdevice *Device) {
  *Device = Current ? Current->Device : 0;
  return CUDA_SUCCESS;
}

CUresult cuCtxGetId(CUcontext Context, unsigned long long *Id) {
  if (!Context && !Current)
    return CUDA_ERROR_INVALID_CONTEXT;
  *Id = (Context ? Context : Current)->Id;
  return *Id ? CUDA_SUCCESS : CUDA_ERROR_CONTEXT_IS_DESTROYED;
}

CUresult cuStreamCreate(CUstream *Stream, unsigned) {
  static char Streams[4096];
  static std::atomic<char *> Next = Streams;
  ENTER(Current && Next != std::end(Streams));
  *Stream = as<CUstream>(Next++);
  return CUDA_SUCCESS;
}

/// One stream at a time is captured. Its launches run all the same.
static std::atomic<CUstream> Captured;
static void *Capture;

void *standin::captureOf(CUstream Stream) {
  return Stream && Stream == Captured ? Capture : nullptr;
}

CUresult cuStreamBeginCapture(CUstream Stream, CUstreamCaptureMode) {
  ENTER(Current && Stream && !Captured);
  Capture = newGraph();
  Captured = Stream;
  return CUDA_SUCCESS;
}

CUresult cuStreamEndCapture(CUstream Stream, CUgraph *Graph) {
  ENTER(Current && Stream == Captured);
  Captured = nullptr;
  *Graph = as<CUgraph>(Capture);
  return CUDA_SUCCESS;
}

extern "C" CUresult cuStreamBeginCapture_v2_ptsz(CUstream Stream,
                                                 CUstreamCaptureMode Mode) {
  return cuStreamBeginCapture(perThread(Stream), Mode);
}

extern "C" CUresult cuStreamEndCapture_ptsz(CUstream Stream, CUgraph *Graph) {
  return cuStreamEndCapture(perThread(Stream), Graph);
}

CUresult cuStreamIsCapturing(CUstream Stream, CUstreamCaptureStatus *Status) {
  *Status = Stream && Stream == Captured ? CU_STREAM_CAPTURE_STATUS_ACTIVE
                                         : CU_STREAM_CAPTURE_STATUS_NONE;
  return CUDA_SUCCESS;
}

CUresult cuThreadExchangeStreamCaptureMode(CUstreamCaptureMode *Mode) {
  static thread_local CUstreamCaptureMode Own;
  std::swap(*Mode, Own);
  return CUDA_SUCCESS;
}

// The header names a later version.
#undef cuStreamGetCaptureInfo
extern "C" CUresult cuStreamGetCaptureInfo(CUstream Stream,
                                           CUstreamCaptureStatus *Status,
                                           cuuint64_t *Id) {
  *Id = 1;
  return cuStreamIsCapturing(Stream, Status);
}

CUresult cuCtxSynchronize() {
  ENTER(Current);
  synchronize();
  return hasFaulted() ? CUDA_ERROR_ILLEGAL_ADDRESS : CUDA_SUCCESS;
}

CUresult cuMemGetInfo(size_t *Free, size_t *Total) {
  ENTER(Current);
  *Free = freeBytes();
  *Total = memoryBytes();
  return CUDA_SUCCESS;
}

CUresult cuMemAlloc(CUdeviceptr *Address, size_t Bytes) {
  ENTER(Current);
  *Address = reinterpret_cast<CUdeviceptr>(allocate(Bytes));
  noteAllocation(pointer(*Address), Bytes);
  return *Address ? CUDA_SUCCESS : CUDA_ERROR_OUT_OF_MEMORY;
}

CUresult cuMemAllocManaged(CUdeviceptr *Address, size_t Bytes, unsigned) {
  return cuMemAlloc(Address, Bytes);
}

CUresult cuMemAllocAsync(CUdeviceptr *Address, size_t Bytes, CUstream) {
  return cuMemAlloc(Address, Bytes);
}

CUresult cuMemAllocFromPoolAsync(CUdeviceptr *Address, size_t Bytes,
                                 CUmemoryPool, CUstream) {
  return cuMemAlloc(Address, Bytes);
}

CUresult cuMemHostAlloc(void **Address, size_t Bytes, unsigned) {
  return cuMemAlloc(reinterpret_cast<CUdeviceptr *>(Address), Bytes);
}

CUresult cuMemHostGetDevicePointer(CUdeviceptr *Address, void *Host, unsigned) {
  *Address = reinterpret_cast<CUdeviceptr>(Host);
  return CUDA_SUCCESS;
}

CUresult cuMemPoolGetAttribute(CUmemoryPool, CUmemPool_attribute, void *Value) {
  *static_cast<cuuint64_t *>(Value) = 0;
  return CUDA_SUCCESS;
}

CUresult cuPointerGetAttribute(void *Value, CUpointer_attribute Which,
                               CUdeviceptr Address) {
  if (Which == CU_POINTER_ATTRIBUTE_DEVICE_POINTER)
    *static_cast<CUdeviceptr *>(Value) = Address;
  return CUDA_SUCCESS;
}

CUresult cuMemFree(CUdeviceptr Address) {
  ENTER(Current);
  noteAllocation(pointer(Address), 0);
  release(pointer(Address));
  return CUDA_SUCCESS;
}

CUresult cuMemcpyHtoD(CUdeviceptr To, const void *From, size_t Bytes) {
  ENTER(Current);
  upload(pointer(To), From, Bytes);
  return CUDA_SUCCESS;
}

CUresult cuMemcpyDtoH(void *To, CUdeviceptr From, size_t Bytes) {
  ENTER(Current);
  download(To, pointer(From), Bytes);
  return CUDA_SUCCESS;
}

CUresult cuMemcpyHtoDAsync(CUdeviceptr To, const void *From, size_t Bytes,
                           CUstream) {
  return cuMemcpyHtoD(To, From, Bytes);
}

CUresult cuMemcpyDtoHAsync(void *To, CUdeviceptr From, size_t Bytes, CUstream) {
  return cuMemcpyDtoH(To, From, Bytes);
}

CUresult cuMemcpyDtoDAsync(CUdeviceptr To, CUdeviceptr From, size_t Bytes,
                           CUstream Stream) {
  ENTER(Current && !Stream);
  copy(pointer(To), pointer(From), Bytes);
  return CUDA_SUCCESS;
}

CUresult cuMemsetD8Async(CUdeviceptr To, unsigned char Value, size_t Bytes,
                         CUstream Stream) {
  ENTER(Current && !Stream);
  set(pointer(To), Value, Bytes);
  return CUDA_SUCCESS;
}

CUresult cuOccupancyMaxPotentialBlockSize(int *Blocks, int *Threads, CUfunction,
                                          CUoccupancyB2DSize, size_t,
                                          int Limit) {
  ENTER(Current);
  *Threads = Limit ? std::min(Limit, maxThreads()) : maxThreads();
  int Each =
      std::min(cardField("threads", 2048) / *Threads, cardField("blocks", 32));
  *Blocks = Each * cardField("multiprocessors", 132);
  return CUDA_SUCCESS;
}

CUresult cuEventCreate(CUevent *Event, unsigned Flags) {
  ENTER(Current && (Flags == CU_EVENT_DEFAULT || isForFrontEnd()));
  *Event = static_cast<CUevent>(createEvent());
  return CUDA_SUCCESS;
}

CUresult cuEventDestroy(CUevent Event) {
  ENTER(Current);
  destroyEvent(Event);
  return CUDA_SUCCESS;
}

CUresult cuEventRecord(CUevent Event, CUstream Stream) {
  ENTER(Current && (!Stream || isForFrontEnd()));
  record(Event);
  return CUDA_SUCCESS;
}

CUresult cuEventQuery(CUevent Event) {
  ENTER(Current);
  return hasReached(Event) ? CUDA_SUCCESS : CUDA_ERROR_NOT_READY;
}

// Since CUDA 12.8 the header names a later version, which older drivers lack.
#undef cuEventElapsedTime
extern "C" CUresult cuEventElapsedTime(float *Milliseconds, CUevent Start,
                                       CUevent Stop) {
  ENTER(Current);
  *Milliseconds = elapsedMilliseconds(Start, Stop);
  return CUDA_SUCCESS;
}

/// The real runtime needs these undocumented tables, and so cannot start.
CUresult cuGetExportTable(const void **, const CUuuid *) {
  return CUDA_ERROR_NOT_SUPPORTED;
}

extern "C" CUresult standinSucceed() { return CUDA_SUCCESS; }

// Front ends link these, or insist on finding them, but need nothing of them.
IGNORE(cuCtxGetLimit)
IGNORE(cuCtxSetLimit)
IGNORE(cuDeviceGetDefaultMemPool)
IGNORE(cuDevicePrimaryCtxRelease_v2)
IGNORE(cuDeviceSetMemPool)
IGNORE(cuEventDestroy)
IGNORE(cuEventSynchronize)
IGNORE(cuExternalMemoryGetMappedBuffer)
IGNORE(cuExternalMemoryGetMappedMipmappedArray)
IGNORE(cuImportExternalMemory)
IGNORE(cuImportExternalSemaphore)
IGNORE(cuMemAdvise)
IGNORE(cuMemFreeAsync)
IGNORE(cuMemPoolCreate)
IGNORE(cuMemPoolSetAttribute)
IGNORE(cuMemPoolTrimTo)
IGNORE(cuMemcpyDtoD_v2)
IGNORE(cuMemsetD32_v2)
IGNORE(cuMemsetD8_v2)
IGNORE(cuMipmappedArrayGetLevel)
IGNORE(cuOccupancyMaxActiveBlocksPerMultiprocessor)
IGNORE(cuOccupancyMaxActiveClusters)
IGNORE(cuSignalExternalSemaphoresAsync)
IGNORE(cuStreamDestroy_v2)
IGNORE(cuStreamQuery)
IGNORE(cuStreamSynchronize)
IGNORE(cuSurfObjectCreate)
IGNORE(cuTensorMapEncodeTiled)
IGNORE(cuWaitExternalSemaphoresAsync)

/// cuda-python asks for every function this way. The rest do nothing, and so
/// does the cuLaunchKernel of a release that is yet to come.
static CUresult findFunction(const std::string &Name, void **Result,
                             int Version, cuuint64_t Flags) {
  static void *const Self = dlopen("libcuda.so.1", RTLD_LAZY);
  const bool IsPerThread =
      Flags == CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM;
  const char *Later =
      Name == "cuGetProcAddress" && Version < 12000 ? "" : "_v2";
  *Result = nullptr;
  if (Name != "cuLaunchKernel" || Version < 90000)
    for (const char *Suffix : {IsPerThread ? "_ptsz" : Later, Later, ""})
      if (!*Result)
        *Result = dlsym(Self, (Name + Suffix).c_str());
  if (!*Result)
    *Result = reinterpret_cast<void *>(standinSucceed);
  return CUDA_SUCCESS;
}

CUresult cuGetProcAddress(const char *Name, void **Result, int Version,
                          cuuint64_t Flags,
                          CUdriverProcAddressQueryResult *Found) {
  if (Found)
    *Found = CU_GET_PROC_ADDRESS_SUCCESS;
  return findFunction(Name, Result, Version, Flags);
}

#undef cuGetProcAddress
extern "C" CUresult cuGetProcAddress(const char *Name, void **Result,
                                     int Version, cuuint64_t Flags) {
  return findFunction(Name, Result, Version, Flags);
}
