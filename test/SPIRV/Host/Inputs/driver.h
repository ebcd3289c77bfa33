// What driver.c does differently from the real driver, and what it has seen.

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>

struct pretence {
  int lacks_variants, refuses_variants, refuses_extra, refuses_all;
  int small_variants, hungry_variants;
  // Only for a kernel that ignores its work-groups.
  int allows_partial;
  // If not 0, the time of a launch: of the original, and of any variant.
  cl_ulong nanoseconds[2];
};
extern struct pretence pretend;

struct seen {
  // Of the last launch that was accepted. A null local size is 0.
  int was_variant;
  size_t local;
  unsigned launches, refusals, variants_with_exec_info;
  int live_kernels, samples;
};
extern struct seen seen;

// Returns when every event's callback has ended.
void await_callbacks(void);
