// One file of a program. PART names its function; all share two templates.
#include "rows.h"

template <int>
__global__ ROWS(merged)

    template <int>
    __device__ int Calls;
template <int N>
__global__ void counting(int *To, const int *From, long Count, long Width,
                         long Pitch) {
  Calls<N> = 1;
  copyRows(To, From, Count, Width, Pitch);
}

// Weak on the host alone: the planner itself declines a weak device function.
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
#define WEAK
#else
#define WEAK __attribute__((weak))
#endif
extern "C" WEAK __global__ ROWS(replaceable)

    extern "C" void PART(unsigned SharedBytes) {
  LAUNCH(merged<0>, 4, 32, SharedBytes);
  LAUNCH(counting<0>, 4, 32);
  LAUNCH(replaceable, 4, 32);
}

#ifdef RAISES_LIMIT
extern "C" void raiseLimit() {
  GPU(FuncSetAttribute)(reinterpret_cast<const void *>(merged<0>), 8, 60000);
}
#endif
