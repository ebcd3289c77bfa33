//===- CUDARuntime.cpp - A stand-in for libcudart, for Python front ends --===//
//
// The real runtime cannot start on libcuda's stand-in. This is what PyTorch and
// CuPy call of its public interface, over the driver's. It reads no fat binary,
// so a kernel that was built into a front end computes nothing.
//
//===----------------------------------------------------------------------===//

#include <cstring>
#include <cuda.h>
#include <cuda_runtime_api.h>

/// The two number their statuses alike.
static cudaError_t status(CUresult Status) {
  return static_cast<cudaError_t>(Status);
}

cudaError_t cudaSetDevice(int Device) {
  CUcontext Context = nullptr;
  cuInit(0);
  const CUresult Failure = cuDevicePrimaryCtxRetain(&Context, Device);
  return status(Failure ? Failure : cuCtxSetCurrent(Context));
}

/// Calls the driver with a context, as the runtime does.
template <typename... Formals, typename... Actuals>
static cudaError_t call(CUresult (*Function)(Formals...), Actuals... Values) {
  CUcontext Context = nullptr;
  cuCtxGetCurrent(&Context);
  const cudaError_t Failure = Context ? cudaSuccess : cudaSetDevice(0);
  return Failure ? Failure : status(Function(Values...));
}

template <typename T, typename V> static cudaError_t give(T *Result, V Value) {
  *Result = Value;
  return cudaSuccess;
}

const char *cudaGetErrorString(cudaError_t Status) {
  const char *Text = nullptr;
  cuGetErrorString(static_cast<CUresult>(Status), &Text);
  return Text;
}

const char *cudaGetErrorName(cudaError_t Status) {
  return Status ? "cudaErrorUnknown" : "cudaSuccess";
}

cudaError_t cudaDriverGetVersion(int *Version) {
  return status(cuDriverGetVersion(Version));
}

cudaError_t cudaRuntimeGetVersion(int *Version) {
  return give(Version, CUDART_VERSION);
}

cudaError_t
cudaGetDriverEntryPointByVersion(const char *Name, void **Result,
                                 unsigned Version, unsigned long long Flags,
                                 cudaDriverEntryPointQueryResult *Found) {
  if (Found)
    *Found = cudaDriverEntryPointSuccess;
  return status(cuGetProcAddress(Name, Result, int(Version), Flags, nullptr));
}

cudaError_t cudaGetDevice(int *Device) { return call(cuCtxGetDevice, Device); }

cudaError_t cudaGetDeviceCount(int *Count) {
  cuInit(0);
  return status(cuDeviceGetCount(Count));
}

cudaError_t cudaDeviceGetAttribute(int *Value, cudaDeviceAttr Which,
                                   int Device) {
  return call(cuDeviceGetAttribute, Value,
              static_cast<CUdevice_attribute>(Which), Device);
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp *P, int Device) {
  auto Get = [&](cudaDeviceAttr Which) {
    int Value = 0;
    cudaDeviceGetAttribute(&Value, Which, Device);
    return Value;
  };
  *P = {};
  P->major = Get(cudaDevAttrComputeCapabilityMajor);
  P->minor = Get(cudaDevAttrComputeCapabilityMinor);
  P->multiProcessorCount = Get(cudaDevAttrMultiProcessorCount);
  P->warpSize = Get(cudaDevAttrWarpSize);
  P->l2CacheSize = Get(cudaDevAttrL2CacheSize);
  P->maxThreadsPerBlock = Get(cudaDevAttrMaxThreadsPerBlock);
  P->maxThreadsPerMultiProcessor = Get(cudaDevAttrMaxThreadsPerMultiProcessor);
  P->maxBlocksPerMultiProcessor = Get(cudaDevAttrMaxBlocksPerMultiprocessor);
  P->regsPerMultiprocessor = Get(cudaDevAttrMaxRegistersPerMultiprocessor);
  P->sharedMemPerBlock = Get(cudaDevAttrMaxSharedMemoryPerBlock);
  P->sharedMemPerBlockOptin = Get(cudaDevAttrMaxSharedMemoryPerBlockOptin);
  P->sharedMemPerMultiprocessor =
      Get(cudaDevAttrMaxSharedMemoryPerMultiprocessor);
  P->maxGridSize[0] = Get(cudaDevAttrMaxGridDimX);
  P->maxGridSize[1] = Get(cudaDevAttrMaxGridDimY);
  P->maxGridSize[2] = Get(cudaDevAttrMaxGridDimZ);
  cuDeviceTotalMem(&P->totalGlobalMem, Device);
  return call(cuDeviceGetName, P->name, int(sizeof(P->name)), Device);
}

cudaError_t cudaDeviceGetStreamPriorityRange(int *Least, int *Greatest) {
  return give(Least, *Greatest = 0);
}

cudaError_t cudaDeviceSynchronize() { return call(cuCtxSynchronize); }

cudaError_t cudaMemGetInfo(size_t *Free, size_t *Total) {
  return call(cuMemGetInfo, Free, Total);
}

cudaError_t cudaMalloc(void **Address, size_t Bytes) {
  return call(cuMemAlloc, reinterpret_cast<CUdeviceptr *>(Address), Bytes);
}

cudaError_t cudaHostAlloc(void **Address, size_t Bytes, unsigned Flags) {
  return call(cuMemHostAlloc, Address, Bytes, Flags);
}

cudaError_t cudaFree(void *Address) {
  return Address ? call(cuMemFree, reinterpret_cast<CUdeviceptr>(Address))
                 : cudaSuccess;
}

cudaError_t cudaFreeHost(void *Address) { return cudaFree(Address); }

/// Front ends ask this of the host's memory, to learn whether it is pinned.
cudaError_t cudaPointerGetAttributes(cudaPointerAttributes *Attributes,
                                     const void *) {
  return give(Attributes, cudaPointerAttributes{});
}

// The device's memory is the host's, and all that was queued is done.

cudaError_t cudaMemcpy(void *To, const void *From, size_t Bytes,
                       cudaMemcpyKind) {
  std::memmove(To, From, Bytes);
  return cudaSuccess;
}

cudaError_t cudaMemcpyAsync(void *To, const void *From, size_t Bytes,
                            cudaMemcpyKind Kind, cudaStream_t) {
  return cudaMemcpy(To, From, Bytes, Kind);
}

cudaError_t cudaMemset(void *To, int Value, size_t Bytes) {
  std::memset(To, Value, Bytes);
  return cudaSuccess;
}

cudaError_t cudaMemsetAsync(void *To, int Value, size_t Bytes, cudaStream_t) {
  return cudaMemset(To, Value, Bytes);
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *Stream, unsigned Flags) {
  return call(cuStreamCreate, Stream, Flags);
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t *Stream, unsigned Flags,
                                         int) {
  return cudaStreamCreateWithFlags(Stream, Flags);
}

cudaError_t cudaStreamIsCapturing(cudaStream_t Stream,
                                  cudaStreamCaptureStatus *Status) {
  return call(cuStreamIsCapturing, Stream,
              reinterpret_cast<CUstreamCaptureStatus *>(Status));
}

cudaError_t cudaStreamGetCaptureInfo(cudaStream_t Stream,
                                     cudaStreamCaptureStatus *Status,
                                     unsigned long long *, cudaGraph_t *,
                                     const cudaGraphNode_t **,
                                     const cudaGraphEdgeData **, size_t *) {
  return cudaStreamIsCapturing(Stream, Status);
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *Event, unsigned Flags) {
  return call(cuEventCreate, Event, Flags);
}

cudaError_t cudaEventDestroy(cudaEvent_t Event) {
  return call(cuEventDestroy, Event);
}

cudaError_t cudaEventRecord(cudaEvent_t Event, cudaStream_t Stream) {
  return call(cuEventRecord, Event, Stream);
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t Event, cudaStream_t Stream,
                                     unsigned) {
  return cudaEventRecord(Event, Stream);
}

/// Everything takes long, and equally long. So an autotuner repeats little, and
/// keeps its first choice.
cudaError_t cudaEventElapsedTime(float *Milliseconds, cudaEvent_t,
                                 cudaEvent_t) {
  return give(Milliseconds, 1000);
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *Blocks,
                                                                   const void *,
                                                                   int, size_t,
                                                                   unsigned) {
  return give(Blocks, 1);
}

extern "C" cudaError_t standinRuntimeSucceed() { return cudaSuccess; }

#define IGNORE(Name)                                                           \
  cudaError_t ignored_##Name() __asm__(#Name)                                  \
      __attribute__((alias("standinRuntimeSucceed")));

IGNORE(__cudaGetKernel)
IGNORE(__cudaLaunchKernel)
IGNORE(__cudaPopCallConfiguration)
IGNORE(__cudaPushCallConfiguration)
IGNORE(__cudaRegisterFatBinary)
IGNORE(__cudaRegisterFatBinaryEnd)
IGNORE(__cudaRegisterFunction)
IGNORE(__cudaRegisterVar)
IGNORE(__cudaUnregisterFatBinary)
IGNORE(cudaEventQuery)
IGNORE(cudaEventSynchronize)
IGNORE(cudaGetLastError)
IGNORE(cudaLaunchKernel)
IGNORE(cudaPeekAtLastError)
IGNORE(cudaStreamDestroy)
IGNORE(cudaStreamQuery)
IGNORE(cudaStreamSynchronize)
IGNORE(cudaStreamWaitEvent)
IGNORE(cudaThreadExchangeStreamCaptureMode)
