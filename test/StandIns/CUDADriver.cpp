//===- CUDADriver.cpp - A stand-in for libcuda ----------------------------===//
//
// It poses as one sm_90 device, for the harness and for front ends. cuda.h
// turns each name into its versioned symbol, and gives the constants.
//
//===----------------------------------------------------------------------===//

#include "GPU.h"
#include <algorithm>
#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <cuda.h>
#include <dlfcn.h>
#include <elf.h>
#include <vector>

using namespace standin;

extern "C" {
/// If a test sets this, it sees each launch first, and may refuse it.
// NOLINTNEXTLINE(readability-identifier-naming)
CUresult (*standinOnLaunch)(const char *Name, const CUlaunchConfig *,
                            void **Arguments);
/// The function of this thread's latest launch, also during standinOnLaunch.
CUfunction standinLaunched();
}

constexpr int FirstSharedLimit = 48 << 10, LastSharedLimit = 227 << 10;

static bool IsInitialized;
/// There is one context, and no handle but its own makes it current.
static const auto TheContext = as<CUcontext>(&IsInitialized);
static thread_local bool HasContext;

#define ENTER(Ready)                                                           \
  if (!enter(__func__))                                                        \
    return CUDA_ERROR_UNKNOWN;                                                 \
  if (!(Ready))                                                                \
  return CUDA_ERROR_NOT_INITIALIZED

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
  *Count = 1;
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
      {CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED, 1}};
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

CUresult cuDevicePrimaryCtxRetain(CUcontext *Context, CUdevice) {
  ENTER(IsInitialized);
  *Context = TheContext;
  return CUDA_SUCCESS;
}

CUresult cuCtxSetCurrent(CUcontext Context) {
  ENTER(IsInitialized);
  HasContext = Context == TheContext;
  return CUDA_SUCCESS;
}

static thread_local std::vector<bool> HadContext;

CUresult cuCtxPushCurrent(CUcontext Context) {
  HadContext.push_back(HasContext);
  return cuCtxSetCurrent(Context);
}

CUresult cuCtxPopCurrent(CUcontext *Context) {
  ENTER(HasContext);
  if (Context)
    *Context = TheContext;
  // Setting a context on an empty stack pushes it too.
  HasContext = !HadContext.empty() && HadContext.back();
  if (!HadContext.empty())
    HadContext.pop_back();
  return CUDA_SUCCESS;
}

// The header names a later version, as for cuEventElapsedTime below.
extern "C" CUresult cuCtxCreate_v2(CUcontext *Context, unsigned, CUdevice) {
  return cuCtxSetCurrent(*Context = TheContext);
}

CUresult cuCtxGetCurrent(CUcontext *Context) {
  *Context = HasContext ? TheContext : nullptr;
  return CUDA_SUCCESS;
}

CUresult cuCtxGetDevice(CUdevice *Device) {
  *Device = 0;
  return CUDA_SUCCESS;
}

CUresult cuCtxGetId(CUcontext, unsigned long long *Id) {
  *Id = 1;
  return CUDA_SUCCESS;
}

CUresult cuStreamCreate(CUstream *Stream, unsigned) {
  static char Streams[4096];
  static std::atomic<char *> Next = Streams;
  ENTER(HasContext && Next != std::end(Streams));
  *Stream = as<CUstream>(Next++);
  return CUDA_SUCCESS;
}

/// One stream at a time is captured. Its launches run all the same.
static std::atomic<CUstream> Captured;

CUresult cuStreamBeginCapture(CUstream Stream, CUstreamCaptureMode) {
  ENTER(HasContext && Stream && !Captured);
  Captured = Stream;
  return CUDA_SUCCESS;
}

CUresult cuStreamEndCapture(CUstream Stream, CUgraph *Graph) {
  ENTER(HasContext && Stream == Captured);
  Captured = nullptr;
  *Graph = nullptr;
  return CUDA_SUCCESS;
}

CUresult cuStreamIsCapturing(CUstream Stream, CUstreamCaptureStatus *Status) {
  *Status = Stream && Stream == Captured ? CU_STREAM_CAPTURE_STATUS_ACTIVE
                                         : CU_STREAM_CAPTURE_STATUS_NONE;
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
  ENTER(HasContext);
  synchronize();
  return hasFaulted() ? CUDA_ERROR_ILLEGAL_ADDRESS : CUDA_SUCCESS;
}

CUresult cuMemGetInfo(size_t *Free, size_t *Total) {
  ENTER(HasContext);
  *Free = freeBytes();
  *Total = memoryBytes();
  return CUDA_SUCCESS;
}

CUresult cuMemAlloc(CUdeviceptr *Address, size_t Bytes) {
  ENTER(HasContext);
  *Address = reinterpret_cast<CUdeviceptr>(allocate(Bytes));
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

CUresult cuMemcpyHtoDAsync(CUdeviceptr To, const void *From, size_t Bytes,
                           CUstream) {
  return cuMemcpyHtoD(To, From, Bytes);
}

CUresult cuMemcpyDtoHAsync(void *To, CUdeviceptr From, size_t Bytes, CUstream) {
  return cuMemcpyDtoH(To, From, Bytes);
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
  ENTER(HasContext);
  if (const char *Status = std::getenv("STANDIN_REFUSE")) {
    std::map<CUjit_option, void *> Given;
    for (unsigned I = 0; I < Count; ++I)
      Given[Options[I]] = Values[I];
    std::snprintf(
        static_cast<char *>(Given[CU_JIT_ERROR_LOG_BUFFER]),
        reinterpret_cast<size_t>(Given[CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES]),
        "ptxas application ptx input, line 5; fatal : Refused\n"
        "ptxas fatal : Ptx assembly aborted due to errors\n");
    return static_cast<CUresult>(std::strtol(Status, nullptr, 10));
  }
  *Module = as<CUmodule>(load(Image, EM_CUDA));
  return *Module ? CUDA_SUCCESS : CUDA_ERROR_INVALID_IMAGE;
}

CUresult cuModuleLoadData(CUmodule *Module, const void *Image) {
  return cuModuleLoadDataEx(Module, Image, 0, nullptr, nullptr);
}

CUresult cuModuleUnload(CUmodule Handle) {
  ENTER(HasContext);
  unload(as<Module *>(Handle));
  return CUDA_SUCCESS;
}

CUresult cuModuleGetFunction(CUfunction *Result, CUmodule Handle,
                             const char *Name) {
  ENTER(HasContext);
  Function *F = function(as<Module *>(Handle), Name);
  if (!F)
    return CUDA_ERROR_NOT_FOUND;
  bool IsVariant = F->Name.find("__gpuidx_") != std::string::npos;
  F->Attributes = {
      {CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK,
       IsVariant ? cardField("variant_threads", maxThreads()) : maxThreads()},
      {CU_FUNC_ATTRIBUTE_NUM_REGS, Registers},
      {CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, FirstSharedLimit}};
  *Result = as<CUfunction>(F);
  return CUDA_SUCCESS;
}

CUresult cuFuncGetModule(CUmodule *Result, CUfunction F) {
  *Result = as<CUmodule>(as<Function *>(F)->Parent);
  return CUDA_SUCCESS;
}

CUresult cuFuncGetAttribute(int *Value, CUfunction_attribute Which,
                            CUfunction F) {
  ENTER(HasContext);
  *Value = as<Function *>(F)->Attributes[Which];
  return CUDA_SUCCESS;
}

CUresult cuFuncSetAttribute(CUfunction F, CUfunction_attribute Which,
                            int Value) {
  ENTER(HasContext);
  if (Which == CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES &&
      Value > LastSharedLimit)
    return CUDA_ERROR_INVALID_VALUE;
  as<Function *>(F)->Attributes[Which] = Value;
  return CUDA_SUCCESS;
}

CUresult cuOccupancyMaxPotentialBlockSize(int *Blocks, int *Threads, CUfunction,
                                          CUoccupancyB2DSize, size_t,
                                          int Limit) {
  ENTER(HasContext);
  *Threads = Limit ? std::min(Limit, maxThreads()) : maxThreads();
  int Each =
      std::min(cardField("threads", 2048) / *Threads, cardField("blocks", 32));
  *Blocks = Each * cardField("multiprocessors", 132);
  return CUDA_SUCCESS;
}

// With one context, a library is a module and a kernel is a function.
CUresult cuLibraryLoadData(CUlibrary *Library, const void *Image,
                           CUjit_option *Options, void **Values, unsigned Count,
                           CUlibraryOption *, void **, unsigned) {
  return cuModuleLoadDataEx(reinterpret_cast<CUmodule *>(Library), Image, Count,
                            Options, Values);
}

CUresult cuLibraryGetKernel(CUkernel *Kernel, CUlibrary Library,
                            const char *Name) {
  return cuModuleGetFunction(reinterpret_cast<CUfunction *>(Kernel),
                             as<CUmodule>(Library), Name);
}

CUresult cuKernelGetFunction(CUfunction *Result, CUkernel Kernel) {
  *Result = as<CUfunction>(Kernel);
  return CUDA_SUCCESS;
}

CUresult cuKernelGetAttribute(int *Value, CUfunction_attribute Which,
                              CUkernel Kernel, CUdevice) {
  return cuFuncGetAttribute(Value, Which, as<CUfunction>(Kernel));
}

static thread_local CUfunction Launched;
CUfunction standinLaunched() { return Launched; }

static CUresult run(const CUlaunchConfig &C, CUfunction Handle,
                    void **Arguments) {
  Function &F = *as<Function *>(Handle);
  if (int(C.sharedMemBytes) >
      F.Attributes[CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES])
    return CUDA_ERROR_INVALID_VALUE;
  if (uint64_t{C.blockDimX} * C.blockDimY * C.blockDimZ > 1024)
    return CUDA_ERROR_INVALID_VALUE;
  Launched = Handle;
  if (standinOnLaunch)
    if (CUresult Refusal = standinOnLaunch(F.Name.c_str(), &C, Arguments))
      return Refusal;
  launch(F, {C.gridDimX, C.gridDimY, C.gridDimZ},
         {C.blockDimX, C.blockDimY, C.blockDimZ}, Arguments);
  return CUDA_SUCCESS;
}

CUresult cuLaunchKernelEx(const CUlaunchConfig *Config, CUfunction F,
                          void **Arguments, void **Extra) {
  ENTER(HasContext && !Extra);
  return run(*Config, F, Arguments);
}

CUresult cuLaunchKernel(CUfunction F, unsigned GridX, unsigned GridY,
                        unsigned GridZ, unsigned X, unsigned Y, unsigned Z,
                        unsigned SharedBytes, CUstream Stream, void **Arguments,
                        void **Extra) {
  ENTER(HasContext && !Extra);
  return run({GridX, GridY, GridZ, X, Y, Z, SharedBytes, Stream}, F, Arguments);
}

// To these two, the null stream is the thread's own.
extern "C" CUresult cuLaunchKernelEx_ptsz(const CUlaunchConfig *Config,
                                          CUfunction F, void **Arguments,
                                          void **Extra) {
  CUlaunchConfig Own = *Config;
  Own.hStream = Own.hStream ? Own.hStream : CU_STREAM_PER_THREAD;
  return cuLaunchKernelEx(&Own, F, Arguments, Extra);
}

extern "C" CUresult cuLaunchKernel_ptsz(CUfunction F, unsigned GridX,
                                        unsigned GridY, unsigned GridZ,
                                        unsigned X, unsigned Y, unsigned Z,
                                        unsigned SharedBytes, CUstream Stream,
                                        void **Arguments, void **Extra) {
  return cuLaunchKernel(F, GridX, GridY, GridZ, X, Y, Z, SharedBytes,
                        Stream ? Stream : CU_STREAM_PER_THREAD, Arguments,
                        Extra);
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

CUresult cuEventQuery(CUevent Event) {
  ENTER(HasContext);
  return hasReached(Event) ? CUDA_SUCCESS : CUDA_ERROR_NOT_READY;
}

// Since CUDA 12.8 the header names a later version, which older drivers lack.
#undef cuEventElapsedTime
extern "C" CUresult cuEventElapsedTime(float *Milliseconds, CUevent Start,
                                       CUevent Stop) {
  ENTER(HasContext);
  *Milliseconds = elapsedMilliseconds(Start, Stop);
  return CUDA_SUCCESS;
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
IGNORE(cuFuncSetCacheConfig)
IGNORE(cuGraphDestroy)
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

/// cuda-python asks for every function this way. The rest do nothing.
CUresult cuGetProcAddress(const char *Name, void **Result, int,
                          cuuint64_t Flags, CUdriverProcAddressQueryResult *) {
  static void *const Self = dlopen("libcuda.so.1", RTLD_LAZY);
  bool IsPerThread = Flags == CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM;
  for (const char *Suffix : {IsPerThread ? "_ptsz" : "_v2", "_v2", ""}) {
    *Result = dlsym(Self, (Name + std::string(Suffix)).c_str());
    if (*Result)
      return CUDA_SUCCESS;
  }
  *Result = reinterpret_cast<void *>(standinSucceed);
  return CUDA_SUCCESS;
}
