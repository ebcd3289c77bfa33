//===- opencl.h - Launch OpenCL kernels through a plan ------------*- C -*-===//
//
// The interface of libgpuidx_opencl. docs/opencl.md is its manual. A function
// does what OpenCL's of that name does, and returns the same errors. Any thread
// may call any of them.
//
//===----------------------------------------------------------------------===//

#ifndef GPUIDX_OPENCL_H
#define GPUIDX_OPENCL_H

#include <stddef.h>
#include <stdint.h>

#define GPUIDX_CL_API __attribute__((visibility("default")))

#ifdef __cplusplus
extern "C" {
#endif

/* CL/cl.h has pointers to these as cl_command_queue and so on. */
/* NOLINTBEGIN(bugprone-reserved-identifier) */
struct _cl_command_queue;
struct _cl_event;
struct _cl_kernel;
struct _cl_program;
/* NOLINTEND(bugprone-reserved-identifier) */

/** Takes the place of a cl_kernel. It holds the original and its variants. */
typedef struct gpuidx_cl_kernel_object *gpuidx_cl_kernel;

/** `plan` is the contents of the plan that was written with the program's code,
 * and may be freed after the call. If it is NULL or lacks the kernel, every
 * launch runs the original. So it is, with a warning, if it cannot be read. */
GPUIDX_CL_API gpuidx_cl_kernel
gpuidx_clCreateKernel(struct _cl_program *program, const char *name,
                      const void *plan, size_t plan_size, int32_t *error);
GPUIDX_CL_API int32_t gpuidx_clReleaseKernel(gpuidx_cl_kernel kernel);

GPUIDX_CL_API int32_t gpuidx_clSetKernelArg(gpuidx_cl_kernel kernel,
                                            uint32_t index, size_t size,
                                            const void *value);
GPUIDX_CL_API int32_t gpuidx_clSetKernelArgSVMPointer(gpuidx_cl_kernel kernel,
                                                      uint32_t index,
                                                      const void *pointer);
GPUIDX_CL_API int32_t gpuidx_clSetKernelExecInfo(gpuidx_cl_kernel kernel,
                                                 uint32_t name, size_t size,
                                                 const void *value);

/** Enqueues one command: a variant, or the original just as it is given. */
GPUIDX_CL_API int32_t gpuidx_clEnqueueNDRangeKernel(
    struct _cl_command_queue *queue, gpuidx_cl_kernel kernel, uint32_t work_dim,
    const size_t *global_offset, const size_t *global_size,
    const size_t *local_size, uint32_t wait_count,
    struct _cl_event *const *wait_list, struct _cl_event **event);

/** For queries, such as clGetKernelWorkGroupInfo. It lasts as long as `kernel`.
 * Set nothing on it, since the variants would not follow. */
GPUIDX_CL_API struct _cl_kernel *gpuidx_cl_original(gpuidx_cl_kernel kernel);

#ifdef __cplusplus
}
#endif

#endif
