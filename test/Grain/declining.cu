// clang-format off
// Kernels that get no grain, and the reason that the report gives.
// RUN: %cuda-ir %s -o %t.ll
// RUN: gpuidx-opt %t.ll --plan=%t.plan --report -o /dev/null 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not='{{(vec|rows|grain|warp|reduce)[0-9]+.}} does the work of'

#include "device.h"

// CHECK-LABEL: kernel is_volatile
// CHECK: no grain: it has a volatile or atomic access
KERNEL is_volatile(volatile int *x) { x[ID] = 1; }

// CHECK-LABEL: kernel tickets
// CHECK: no grain: it has a volatile or atomic access
KERNEL tickets(int *next, int *x) { x[ID] = __atomic_fetch_add(next, 1, 0); }

// CHECK-LABEL: kernel lane
// CHECK: no grain: it calls a function that may depend on the thread
KERNEL lane(int *x) { x[ID] = laneId(); }

// CHECK-LABEL: kernel id_in_callee
// CHECK: no grain: it calls a function that may depend on the thread
__attribute__((noinline)) __device__ int plusId(int v) { return v + threadIdx.x; }
KERNEL id_in_callee(int *x) { x[ID] = plusId(x[ID]); }

// The thread's later lanes would end with it.
// CHECK-LABEL: kernel exits
// CHECK: no grain: a thread may exit inside a call
[[noreturn]] __attribute__((noinline)) __device__ void leave() {
  asm volatile("exit;");
  __builtin_unreachable();
}
KERNEL exits(int *x) {
  if (x[ID] < 9)
    leave();
  x[ID] = 0;
}

// The lanes of a thread would share one slot.
// CHECK-LABEL: kernel scratch
// CHECK: no grain: it uses shared memory
extern __shared__ char dynamic[];
KERNEL scratch(int *x, int from) {
  int *own = (int *)((u64(dynamic) + 15) & ~15ULL) + 2 * threadIdx.x;
  own[0] = x[ID], own[1] = 7;
  x[ID] = own[from];
}

// CHECK-LABEL: kernel scratch_argument
// CHECK: no grain: it may change an argument that is passed by value
struct Twelve { int at[12]; };
KERNEL scratch_argument(int *x, int from, Twelve p) {
  int *own = (int *)((u64(p.at) + 15) & ~15ULL);
  own[x[ID] & 3] = ID;
  x[ID] = own[from];
}

// CHECK-LABEL: kernel two_ways_in
// CHECK: no grain: its control flow is irreducible
KERNEL two_ways_in(u32 *out, const u32 *in, const u32 *again) {
  u32 x = in[ID];
  if (x > 9)
    goto fix;
check:
  out[ID] = x;
  if (!*again)
    return;
fix:
  x = x / 3 + in[ID + 4];
  goto check;
}

// CHECK-LABEL: kernel wide
// CHECK: no grain: {{its elements are as wide|it would need too many}}
using Eight = float __attribute__((ext_vector_type(8)));
KERNEL wide(Eight *x) { x[ID] += 1; }

#define TREE(Value, Step, Barrier)                                             \
  __shared__ int s[256];                                                       \
  u32 t = threadIdx.x;                                                         \
  s[t] = Value;                                                                \
  __syncthreads();                                                             \
  for (u32 k = 128; k > 0; k /= 2) {                                           \
    if (t < k)                                                                 \
      Step;                                                                    \
    Barrier;                                                                   \
  }

// CHECK-LABEL: kernel strided_axis
// CHECK: no grain: the reduced axis is not contiguous
KERNEL strided_axis(int *out, const int *in) {
  TREE(in[ID * 3], s[t] += s[t + k], __syncthreads())
  if (t == 0)
    out[blockIdx.x] = s[0];
}

// CHECK-LABEL: kernel writes_first
// CHECK: no variant '{{[a-z0-9]+}}': its threads write to memory before they combine their values
KERNEL writes_first(int *out, int *in) {
  TREE(in[ID]++, s[t] += s[t + k], __syncthreads())
  if (t == 0)
    out[blockIdx.x] = s[0];
}

// CHECK-LABEL: kernel leaves_early
// CHECK: no variant '{{[a-z0-9]+}}': some threads leave before the others combine their values
KERNEL leaves_early(int *out, const int *in, int n) {
  if (ID >= n)
    return;
  TREE(in[ID], s[t] += s[t + k], __syncthreads())
  if (t == 0)
    out[blockIdx.x] = s[0];
}

// CHECK-LABEL: kernel subtracts
// CHECK: no variant '{{[a-z0-9]+}}': its threads cooperate, but not in a reduction that is known
KERNEL subtracts(int *out, const int *in) {
  TREE(in[ID], s[t] -= s[t + k], __syncthreads())
  if (t == 0)
    out[blockIdx.x] = s[0];
}

// CHECK-LABEL: kernel races
// CHECK: no variant '{{[a-z0-9]+}}': its threads cooperate, but not in a reduction that is known
KERNEL races(int *out, const int *in) {
  TREE(in[ID], s[t] += s[t + k], if (k > 32) __syncthreads())
  if (t == 0)
    out[blockIdx.x] = s[0];
}

// CHECK-LABEL: kernel misses_one
// CHECK: no variant '{{[a-z0-9]+}}': its threads cooperate, but not in a reduction that is known
KERNEL misses_one(int *out, const int *in) {
  TREE(in[ID], if (t + k != 255) s[t] += s[t + k], __syncthreads())
  if (t == 0)
    out[blockIdx.x] = s[0];
}

// CHECK-LABEL: kernel all_use_it
// CHECK: no variant '{{[a-z0-9]+}}': its threads cooperate, but not in a reduction that is known
KERNEL all_use_it(int *out, const int *in) {
  TREE(in[ID], s[t] += s[t + k], __syncthreads())
  out[ID] = s[0];
}

// Only the warps beyond n may leave.
// CHECK-LABEL: kernel tail_leaves
// CHECK: no variant '{{[a-z0-9]+}}': some threads leave before the others combine their values
KERNEL tail_leaves(int *out, const int *in, int n, int inside, int beyond) {
  int v = 0, leaves = beyond;
  if (ID < n)
    v = in[ID], leaves = inside;
  if (leaves)
    return;
  for (int d = Warp / 2; d; d /= 2)
    v += wordDown(v, d);
  if (threadIdx.x % Warp == 0)
    __atomic_fetch_add(out, v, 0);
}

// Only the warps within n may leave.
// CHECK-LABEL: kernel head_leaves
// CHECK: no grain: some threads leave before the others combine their values
KERNEL head_leaves(int *out, const int *in, int n, int stop) {
  int v = 1;
  if (ID < n) {
    v = in[ID];
    if (in[0] == stop)
      return;
  }
  for (int d = Warp / 2; d; d /= 2)
    v += wordDown(v, d);
  if (threadIdx.x % Warp == 0)
    __atomic_fetch_add(out, v, 0);
}
