// clang-format off
// Branches and loops that differ between the lanes of a thread.
// RUN: %cuda-ir %s -g -o %t.ll
// RUN: %launches %s %t.ll -gpuidx-min-threads=1
// RUN: %hip-ir %s -o %t.hip.ll
// RUN: %launches %s %t.hip.ll -gpuidx-min-threads=1

#include "device.h"

// A round that is run twice would show, since the update is in place.
// LAUNCH: stride 3 4 buf:i32:$n i32:$n n=1..5,11..14,23..29,100 => (once_)?narrow_vec4
// LAUNCH: stride 3 64 buf:i32:$n:misalign=4 i32:$n n=1,191..193,225,1000 => (once_)?narrow_grain4
// A step that is no multiple of the grain misaligns the second round.
// LAUNCH: stride 3 5 buf:i32:100 i32:100 => narrow|none
KERNEL stride(int *x, int n) {
  for (int i = ID; i < n; i += gridDim.x * blockDim.x)
    x[i] += i + 1;
}

// A second counter, and a test at the top of the loop.
// LAUNCH: rounds 3 4 buf:i32:$n i64:$n i32:4 n=1,13,25..28,60 => narrow_vec4
KERNEL rounds(int *x, i64 n, int most) {
  for (int round = 0; round < most; ++round) {
    i64 i = globalId() + round * gridSize();
    if (i >= n)
      return;
    x[i] += round + 1;
  }
}

// The loop overwrites what was loaded before it, so no lane can start again.
// LAUNCH: load_first 2 64 buf:i32:300 i32:300 => narrow|none
KERNEL load_first(int *x, int n) {
  int first = x[ID];
  for (int i = ID; i < n; i += gridDim.x * blockDim.x)
    x[i] += first;
}

// The second bounds check comes after a store.
// LAUNCH: two_bounds 2 64 buf:i32:101 buf:i32:$n i32:101 i32:$n n=1,50,101 => narrow_grain4
KERNEL two_bounds(int *a, int *b, int n, int m) {
  if (ID >= n)
    return;
  a[ID] += 1;
  if (ID < m)
    b[ID] += 2;
}

// The first lane's index is out of range where the second one's is not.
// LAUNCH: edges 2 64 buf:i32:$n buf:i32:$n i32:$n n=1,2,33,127,128 => narrow_grain4
KERNEL edges(int *out, const int *in, u32 n) {
  u32 i = ID;
  if (i >= n)
    return;
  const int *left = in + (i - 1);
  out[i] = in[i] + (i > 0 ? *left : 0) + (i + 1 < n ? in[i + 1] : 0);
}

// LAUNCH: window 2 64 buf:i32:128 i32:$n i32:101 n=-3,0..4,100 => narrow_vec4
KERNEL window(int *x, int from, int to) {
  if (ID >= from && ID < to)
    x[ID] += 1;
}

// LAUNCH: window_unsigned 2 64 buf:i32:50 i32:$n i32:50 n=0,1,100 => .*grain4|.*vec4
KERNEL window_unsigned(int *x, u32 from, u32 n) {
  u32 i = ID - from;
  if (i < n)
    x[i] += 1;
}

// A division that only some lanes may do, a switch and a loop on data.
// LAUNCH: on_data 2 64 buf:i32:$n buf:i32:$n:random=0..9 i32:$n n=125..128 => narrow_vec4
KERNEL on_data(int *out, const int *in, int n) {
  if (ID >= n)
    return;
  int v = in[ID], r = v ? 1000 / v : -1;
  switch (v) {
  case 1:
  case 4:
    r = r % (v + 2);
    break;
  case 2:
#pragma nounroll
    while (r > 1)
      r = r % 2 ? r - 1 : r / 2;
  }
  out[ID] = r;
}

// LAUNCH: flag 2 64 buf:i32:1:zero buf:i32:101 i32:101 => narrow_grain4
KERNEL flag(int *found, const int *in, int n) {
  if (ID < n && in[ID] > 100)
    *found = 1;
}

// A loop that all lanes share, with a value for each.
// LAUNCH: columns 2 64 buf:f32:100 buf:f32:600 i32:100 i32:$n n=1,2,6 => narrow_vec4
// LAUNCH: columns 2 64 buf:f32:99 buf:f32:600 i32:99 i32:6 => narrow_grain4
KERNEL columns(float *out, const float *in, int n, int rows) {
  if (ID >= n)
    return;
  float sum = 0;
#pragma nounroll
  for (int r = 0; r < rows; ++r)
    sum += in[r * n + ID];
  out[ID] = sum;
}

// LAUNCH: checked 2 64 buf:i32:101 buf:i32:101 i32:101 => narrow_vec4
KERNEL checked(int *out, const int *in, int n) {
  if (ID >= n)
    return;
  if (in[ID] < 0)
    __builtin_trap();
  out[ID] += in[ID];
}

// LLVM computes x - 100000 in every thread. It overflows in the first, which does not use it.
// LAUNCH: speculated 4 64 buf:i64:256:misalign=$n buf:i32:1:fill=-2147383649 i32:256 i64:77 n=0,8 => .*(vec2|grain4)
KERNEL speculated(i64 *out, const int *in, int n, i64 other) {
  int i = ID;
  if (i >= n)
    return;
  int x = i + in[0];
  out[i] = x >= -2147483647 - 1 + 100000 ? i64(x - 100000) : other;
}
