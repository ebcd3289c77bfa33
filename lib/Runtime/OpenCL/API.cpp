//===- API.cpp - The C interface of libgpuidx_opencl ----------------------===//

#include "Kernel.h"
#include "gpuidx/Plan/Format.h"
#include <cstdio>

using namespace gpuidx;
using namespace gpuidx::opencl;

struct gpuidx_cl_kernel_object : Kernel {
  using Kernel::Kernel;
};

/// One without variants, if Bytes have none for this kernel.
static plan::Kernel planFor(_cl_kernel *Original, const char *Name,
                            const void *Bytes, size_t Size) {
  if (!Bytes)
    return {Name};
  auto Warn = [&](const char *Reason) {
    std::fprintf(stderr, "gpuidx: warning: %s runs without its plan: %s\n",
                 Name, Reason);
  };
  plan::DecodeError Error;
  std::optional<plan::Plan> Whole =
      plan::decode({static_cast<const char *>(Bytes), Size}, Error);
  if (!Whole) {
    Warn(Error.Message.c_str());
    return {Name};
  }
  for (plan::Kernel &K : Whole->Kernels) {
    if (K.Name != Name || K.Variants.empty())
      continue;
    if (K.Parameters.size() ==
        ask<uint32_t>(clGetKernelInfo, Original, KernelNumArgs))
      return std::move(K);
    Warn("the plan is for a kernel with other parameters");
  }
  return {Name};
}

gpuidx_cl_kernel gpuidx_clCreateKernel(_cl_program *Program, const char *Name,
                                       const void *Plan, size_t PlanSize,
                                       int32_t *Error) try {
  OwnedKernel Original(clCreateKernel(Program, Name, Error));
  if (!Original)
    return nullptr;
  plan::Kernel K = planFor(Original.get(), Name, Plan, PlanSize);
  return new gpuidx_cl_kernel_object(Program, std::move(Original),
                                     std::move(K));
} catch (const std::bad_alloc &) {
  if (Error)
    *Error = OutOfHostMemory;
  return nullptr;
}

int32_t gpuidx_clReleaseKernel(gpuidx_cl_kernel K) {
  if (!K)
    return InvalidKernel;
  delete K;
  return 0;
}

int32_t gpuidx_clSetKernelArg(gpuidx_cl_kernel K, uint32_t Index, size_t Size,
                              const void *Value) {
  return K ? K->set({Setting::Argument, Index, Size, Value}) : InvalidKernel;
}

int32_t gpuidx_clSetKernelArgSVMPointer(gpuidx_cl_kernel K, uint32_t Index,
                                        const void *Pointer) {
  return K ? K->set({Setting::SVMPointer, Index, 0, Pointer}) : InvalidKernel;
}

int32_t gpuidx_clSetKernelExecInfo(gpuidx_cl_kernel K, uint32_t Name,
                                   size_t Size, const void *Value) {
  return K ? K->set({Setting::ExecInfo, Name, Size, Value}) : InvalidKernel;
}

int32_t gpuidx_clEnqueueNDRangeKernel(
    _cl_command_queue *Queue, gpuidx_cl_kernel K, uint32_t Dimensions,
    const size_t *Offset, const size_t *Global, const size_t *Local,
    uint32_t WaitCount, _cl_event *const *WaitList, _cl_event **Event) {
  if (!K)
    return InvalidKernel;
  return K->enqueue(
      {Queue, {Dimensions, Offset, Global, Local}, WaitCount, WaitList, Event});
}

_cl_kernel *gpuidx_cl_original(gpuidx_cl_kernel K) {
  return K ? K->original() : nullptr;
}
