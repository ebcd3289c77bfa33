// Stands between a program and the OpenCL loader, to watch its calls and to do
// what PoCL does not.

#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier)
#include "driver.h"
#include <dlfcn.h>
#include <sched.h>
#include <stdatomic.h>
#include <string.h>

#define REAL(name) ((__typeof__(&(name)))dlsym(RTLD_NEXT, #name))

struct pretence pretend;
struct seen seen;

static int is_variant(cl_kernel kernel) {
  char name[256] = "";
  clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, sizeof name, name, NULL);
  return strstr(name, "__gpuidx_") != NULL;
}

cl_kernel clCreateKernel(cl_program program, const char *name, cl_int *error) {
  if (pretend.lacks_variants && strstr(name, "__gpuidx_"))
    name = "absent";
  cl_kernel kernel = REAL(clCreateKernel)(program, name, error);
  seen.live_kernels += kernel != NULL;
  return kernel;
}

cl_int clReleaseKernel(cl_kernel kernel) {
  --seen.live_kernels;
  return REAL(clReleaseKernel)(kernel);
}

cl_int clSetKernelArg(cl_kernel kernel, cl_uint index, size_t size,
                      const void *value) {
  if (pretend.refuses_extra && index == 4)
    return CL_OUT_OF_RESOURCES;
  return REAL(clSetKernelArg)(kernel, index, size, value);
}

cl_int clSetKernelExecInfo(cl_kernel kernel, cl_kernel_exec_info name,
                           size_t size, const void *value) {
  seen.variants_with_exec_info += is_variant(kernel);
  return REAL(clSetKernelExecInfo)(kernel, name, size, value);
}

cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device,
                                cl_kernel_work_group_info name, size_t size,
                                void *value, size_t *written) {
  cl_int error = REAL(clGetKernelWorkGroupInfo)(kernel, device, name, size,
                                                value, written);
  if (error || !is_variant(kernel))
    return error;
  if (pretend.small_variants && name == CL_KERNEL_WORK_GROUP_SIZE)
    *(size_t *)value = 1;
  if (pretend.hungry_variants && name == CL_KERNEL_LOCAL_MEM_SIZE)
    *(cl_ulong *)value = (cl_ulong)1 << 40;
  return error;
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel,
                              cl_uint dimensions, const size_t *offset,
                              const size_t *global, const size_t *local,
                              cl_uint count, const cl_event *earlier,
                              cl_event *event) {
  if (pretend.refuses_all)
    return CL_MEM_OBJECT_ALLOCATION_FAILURE;
  if (pretend.refuses_variants && is_variant(kernel)) {
    ++seen.refusals;
    return CL_OUT_OF_RESOURCES;
  }
  const int hides = pretend.allows_partial && local && global[0] % local[0];
  cl_int error =
      REAL(clEnqueueNDRangeKernel)(queue, kernel, dimensions, offset, global,
                                   hides ? NULL : local, count, earlier, event);
  if (error)
    return error;
  seen.was_variant = is_variant(kernel);
  seen.local = local ? local[0] : 0;
  ++seen.launches;
  return CL_SUCCESS;
}

// The host awaits each launch and its callback, so `seen` is the event's.
cl_int clGetEventProfilingInfo(cl_event event, cl_profiling_info name,
                               size_t size, void *value, size_t *written) {
  if (!pretend.nanoseconds[0])
    return REAL(clGetEventProfilingInfo)(event, name, size, value, written);
  *(cl_ulong *)value = name == CL_PROFILING_COMMAND_END
                           ? 1 + pretend.nanoseconds[seen.was_variant]
                           : 1;
  return CL_SUCCESS;
}

typedef void (*callback)(cl_event, cl_int, void *);
static _Atomic callback theirs;
static atomic_int awaited;

static void call_back(cl_event event, cl_int state, void *data) {
  theirs(event, state, data);
  --awaited;
}

cl_int clSetEventCallback(cl_event event, cl_int state, callback function,
                          void *data) {
  theirs = function;
  ++awaited;
  ++seen.samples;
  cl_int error = REAL(clSetEventCallback)(event, state, call_back, data);
  awaited -= error != CL_SUCCESS;
  return error;
}

void await_callbacks(void) {
  while (awaited)
    sched_yield();
}
