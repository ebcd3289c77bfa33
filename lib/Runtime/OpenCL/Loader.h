//===- Loader.h - What the library calls of OpenCL --------------*- C++ -*-===//
//
// Declared here so that building needs no OpenCL.
//
//===----------------------------------------------------------------------===//

#ifndef GPUIDX_LIB_RUNTIME_OPENCL_LOADER_H
#define GPUIDX_LIB_RUNTIME_OPENCL_LOADER_H

#include "gpuidx/opencl.h"

namespace gpuidx::opencl {

/// 0 is success.
using Status = int32_t;
using DeviceId = void *;

enum : Status { OutOfHostMemory = -6, InvalidKernel = -48 };
/// An event's state.
constexpr int32_t Complete = 0;
/// Bits of DeviceType, and of QueueProperties.
enum : uint64_t { TypeCPU = 2, OutOfOrder = 1, Profiling = 2 };
enum : uint32_t {
  DeviceType = 0x1000,
  DeviceMaxComputeUnits = 0x1002,
  DeviceMaxWorkItemSizes = 0x1005,
  DeviceMaxClockFrequency = 0x100c,
  DeviceLocalMemSize = 0x1023,
  QueueDevice = 0x1091,
  QueueProperties = 0x1093,
  KernelNumArgs = 0x1191,
  KernelWorkGroupSize = 0x11b0,
  KernelCompileWorkGroupSize = 0x11b1,
  KernelLocalMemSize = 0x11b2,
  ProfilingCommandStart = 0x1282,
  ProfilingCommandEnd = 0x1283,
};

extern "C" {
_cl_kernel *clCreateKernel(_cl_program *, const char *, Status *);
Status clReleaseKernel(_cl_kernel *);
Status clSetKernelArg(_cl_kernel *, uint32_t, size_t, const void *);
Status clSetKernelArgSVMPointer(_cl_kernel *, uint32_t, const void *);
Status clSetKernelExecInfo(_cl_kernel *, uint32_t, size_t, const void *);
Status clEnqueueNDRangeKernel(_cl_command_queue *, _cl_kernel *, uint32_t,
                              const size_t *, const size_t *, const size_t *,
                              uint32_t, _cl_event *const *, _cl_event **);
Status clSetEventCallback(_cl_event *, int32_t,
                          void (*)(_cl_event *, int32_t, void *), void *);
Status clReleaseEvent(_cl_event *);

Status clGetCommandQueueInfo(_cl_command_queue *, uint32_t, size_t, void *,
                             size_t *);
Status clGetDeviceInfo(DeviceId, uint32_t, size_t, void *, size_t *);
Status clGetEventProfilingInfo(_cl_event *, uint32_t, size_t, void *, size_t *);
Status clGetKernelInfo(_cl_kernel *, uint32_t, size_t, void *, size_t *);
Status clGetKernelWorkGroupInfo(_cl_kernel *, DeviceId, uint32_t, size_t,
                                void *, size_t *);
}

/// The answer of one of the last five, or zeros if it gives none.
template <typename T, typename Function, typename... Arguments>
T ask(Function Get, Arguments... Question) {
  T Answer{};
  return Get(Question..., sizeof(T), static_cast<void *>(&Answer), nullptr)
             ? T{}
             : Answer;
}

} // namespace gpuidx::opencl

#endif
