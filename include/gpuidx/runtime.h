//===- runtime.h - Launch kernels through a plan ------------------*- C -*-===//
//
// The interface of libgpuidx_rt. It needs neither LLVM nor a GPU runtime. A
// loaded plan never changes, so any number of threads may use it at once.
//
//===----------------------------------------------------------------------===//

#ifndef GPUIDX_RUNTIME_H
#define GPUIDX_RUNTIME_H

#include <stddef.h>
#include <stdint.h>

#define GPUIDX_RT_API __attribute__((visibility("default")))

#ifdef __cplusplus
extern "C" {
#endif

typedef struct gpuidx_plan gpuidx_plan;
/** One kernel of a plan. It, and every name, lasts as long as the plan. */
typedef struct gpuidx_kernel gpuidx_kernel;

typedef enum gpuidx_plan_status {
  GPUIDX_PLAN_OK = 0,
  GPUIDX_PLAN_NOT_A_PLAN = 1,
  GPUIDX_PLAN_TRUNCATED = 2,
  GPUIDX_PLAN_CORRUPT = 3,
  GPUIDX_PLAN_TOO_NEW = 4,
  GPUIDX_PLAN_UNREADABLE = 5,
  GPUIDX_PLAN_OUT_OF_MEMORY = 6
} gpuidx_plan_status;

/** Loads a plan from bytes that the caller may then free. On failure *plan is
 * NULL and `reason` gets a message, cut to `reason_size`, which may be 0.
 * GPUIDX_DISABLE and GPUIDX_LOG are read from the environment here. */
GPUIDX_RT_API gpuidx_plan_status gpuidx_plan_load(const void *bytes,
                                                  size_t size,
                                                  gpuidx_plan **plan,
                                                  char *reason,
                                                  size_t reason_size);
GPUIDX_RT_API gpuidx_plan_status gpuidx_plan_load_file(const char *path,
                                                       gpuidx_plan **plan,
                                                       char *reason,
                                                       size_t reason_size);

/** The GPU to choose for. Start from zeros and set `size` to the structure's:
 * later releases may add fields. A field of 0 stays as the plan assumes. A
 * wrong figure can cost speed, but never changes a result. */
typedef struct gpuidx_device {
  uint32_t size;
  /** On AMD, compute units. */
  uint32_t multiprocessors;
  /** What one multiprocessor holds at once. Registers have 32 bits. */
  uint32_t threads, blocks, registers;
  uint32_t megahertz;
  /** The memory's peak, as on a data sheet. If it is 0, the plan's figure is
   * scaled by the number of multiprocessors. */
  uint32_t gigabytes_per_second;
  /** Not 0 for an OpenCL device of type CPU. `multiprocessors` are its cores.
   */
  uint32_t is_cpu;
} gpuidx_device;

/** Makes a plan that has the same kernels and variants, but chooses for
 * `device` in place of the largest card of the architecture. NULL describes
 * nothing. The two plans are freed separately, in any order. It fails only for
 * want of memory, and then *result is NULL. */
GPUIDX_RT_API gpuidx_plan_status gpuidx_plan_for_device(
    const gpuidx_plan *plan, const gpuidx_device *device, gpuidx_plan **result);

/** Accepts NULL. */
GPUIDX_RT_API void gpuidx_plan_free(gpuidx_plan *plan);

GPUIDX_RT_API size_t gpuidx_plan_kernel_count(const gpuidx_plan *plan);
/** NULL past the last kernel. */
GPUIDX_RT_API const gpuidx_kernel *gpuidx_plan_kernel(const gpuidx_plan *plan,
                                                      size_t index);
/** NULL if there is none of that name. Look a kernel up once and keep it. */
GPUIDX_RT_API const gpuidx_kernel *gpuidx_plan_find(const gpuidx_plan *plan,
                                                    const char *name);

GPUIDX_RT_API const char *gpuidx_kernel_name(const gpuidx_kernel *kernel);
GPUIDX_RT_API size_t gpuidx_kernel_arg_count(const gpuidx_kernel *kernel);
/** The bytes behind an entry of the argument array. It is 0 past the last
 * entry, and for a Metal buffer that the plan never reads. */
GPUIDX_RT_API size_t gpuidx_kernel_arg_size(const gpuidx_kernel *kernel,
                                            size_t index);
GPUIDX_RT_API size_t gpuidx_kernel_variant_count(const gpuidx_kernel *kernel);
/** NULL past the last variant. */
GPUIDX_RT_API const char *
gpuidx_kernel_variant_name(const gpuidx_kernel *kernel, size_t index);
/** On Metal, the buffer slot to bind `extra` to; otherwise -1. */
GPUIDX_RT_API int32_t gpuidx_kernel_extra_slot(const gpuidx_kernel *kernel);

enum {
  GPUIDX_ORIGINAL = -1,
  GPUIDX_MAX_EXTRA_SIZE = 512,
  /** A kernel of this many arguments or more always runs as the original. */
  GPUIDX_MAX_ARGS = 256
};

/** What to launch. `args` may point into this structure and at the caller's
 * arguments, so use it in place and while those last. */
typedef struct gpuidx_launch {
  const char *name;
  /** The variant's index, or GPUIDX_ORIGINAL. */
  int32_t variant;
  /** Original threads whose work one thread does. */
  uint32_t grain;
  uint32_t grid[3];
  uint32_t block[3];
  void **args;
  uint32_t arg_count;
  /** If not 0, the last entry of `args` is `extra`, and has this many bytes. */
  uint32_t extra_size;
  uint64_t extra[GPUIDX_MAX_EXTRA_SIZE / 8];
  void *private_args[GPUIDX_MAX_ARGS];
} gpuidx_launch;

/** Fills `launch` with the best way to run the kernel on `grid` whole blocks.
 * `args` is as for cuLaunchKernel: a pointer to the value of each argument. It
 * cannot fail: when no variant applies, or `args` is NULL, the result is the
 * launch as given. It allocates nothing unless GPUIDX_LOG is set. */
GPUIDX_RT_API void gpuidx_choose(const gpuidx_kernel *kernel,
                                 const uint32_t grid[3],
                                 const uint32_t block[3], void **args,
                                 gpuidx_launch *launch);

/** The same for a launch that counts threads, as Metal's dispatchThreads and
 * hipExtModuleLaunchKernel do. Only one of whole blocks can get a variant. If
 * it gets none, `grid` is rounded up; launch the original by its threads. */
GPUIDX_RT_API void gpuidx_choose_threads(const gpuidx_kernel *kernel,
                                         const uint32_t threads[3],
                                         const uint32_t block[3], void **args,
                                         gpuidx_launch *launch);

/** Writes what gpuidx_choose picks and why, as one line of text. Like snprintf,
 * it cuts the text to `size` and returns the whole length. */
GPUIDX_RT_API size_t gpuidx_explain(const gpuidx_kernel *kernel,
                                    const uint32_t grid[3],
                                    const uint32_t block[3], void **args,
                                    char *text, size_t size);

#ifdef __cplusplus
}
#endif

#endif
