// clang-format off
// Windows, grid-stride loops that run once, and rounds that do nothing.
// RUN: %cuda-ir %s -o %t.ll
// RUN: gpuidx-opt %t.ll --plan=%t.plan -gpuidx-grain=1 | FileCheck %s
// RUN: gpuidx-opt %t.ll --plan=%t.plan -gpuidx-grain=1 --report -o /dev/null | FileCheck %s --check-prefix=WHY
// RUN: %launches %s %t.ll -gpuidx-grain=1
// RUN: %hip-ir %s -o %t.hip.ll
// RUN: %launches %s %t.hip.ll -gpuidx-grain=1

#include "device.h"

INLINE int least(int a, int b) { return a < b ? a : b; }
INLINE int most(int a, int b) { return a > b ? a : b; }

// All loads come before the first sum.
// CHECK-LABEL: define {{.*}} @clamped__gpuidx_window3_narrow_
// CHECK-NOT: fadd
// CHECK: load float
// CHECK-NOT: fadd
// CHECK: load float
// CHECK-NOT: fadd
// CHECK: load float
// CHECK-NOT: load float
// CHECK: ret void
// LAUNCH: clamped 1 64 buf:f32:50 buf:f32:50 i32:50 i32:$n i32:1 n=0..3 => window3_narrow
// LAUNCH: clamped 1 64 buf:f32:50 buf:f32:50 i32:50 i32:$n i32:2 n=4,5 => window5_narrow
// LAUNCH: clamped 1 64 buf:f32:50 buf:f32:50 i32:50 i32:6 i32:2 => narrow|none
// LAUNCH: clamped 1 64 buf:f32:50 buf:f32:50 i32:3 i32:9 i32:2 => window3_narrow
KERNEL clamped(float *out, const float *in, int n, int side, int margin) {
  int t = ID;
  if (t >= n)
    return;
  float sum = 0;
  for (int x = most(t - margin, 0); x < least(t - margin + side, n); ++x)
    sum += in[x];
  out[t] = sum;
}

// LAUNCH: dilated 1 64 buf:i32:60 buf:i32:60 i64:60 i64:10 i64:$n i64:1 n=1..3 => window3_narrow
// LAUNCH: dilated 1 64 buf:i32:60 buf:i32:60 i64:60 i64:10 i64:3 i64:2 => narrow
KERNEL dilated(int *out, const int *in, i64 n, i64 w, i64 side, i64 gap) {
  i64 t = globalId(), x = t % w - 1, first = (gap - 1 - x) / gap, end = (w - x + gap - 1) / gap;
  if (t >= n)
    return;
  int sum = 0;
  for (i64 k = first < 0 ? 0 : first; k < (end < side ? end : side); ++k)
    sum = 3 * sum + in[t - 1 + k * gap];
  out[t] = sum;
}

// LAUNCH: tested 1 64 buf:i32:540 buf:i32:60 i32:10 i32:6 i32:2 i32:2 => window2_narrow
// LAUNCH: tested 1 64 buf:i32:540 buf:i32:60 i32:10 i32:6 i32:3 i32:3 => window3_narrow
// LAUNCH: tested 1 64 buf:i32:540 buf:i32:60 i32:10 i32:6 i32:3 i32:2 => narrow
KERNEL tested(int *out, const int *in, int w, int h, int rows, int columns) {
  int t = ID, x = t % w, y = t / w;
  if (t >= w * h)
    return;
  for (int j = 0; j < rows; ++j)
    for (int i = 0; i < columns; ++i)
      out[(j * columns + i) * w * h + t] = y + j < h && x + i < w ? in[t + j * w + i] : -1;
}

// A loop over a whole row is no window.
// WHY-LABEL: kernel whole_row
// WHY-NOT: window
// WHY-LABEL: kernel covered
KERNEL whole_row(int *out, const int *in, i64 n, i64 w) {
  int sum = 0;
  for (i64 k = 0; k < w; ++k)
    sum += in[globalId() / n * w + k];
  out[ID] = sum;
}

// CHECK-LABEL: define {{.*}} @covered__gpuidx_once_narrow_
// CHECK-NOT: phi
// CHECK: ret void
// LAUNCH: covered 1,4,6 32 buf:i32:999 buf:i32:999 i64:20 i64:$n i64:6 i64:2 n=1,3,4 => once_narrow
// LAUNCH: covered 1,4,6 32 buf:i32:999 buf:i32:999 i64:20 i64:5 i64:6 i64:2 => narrow
// LAUNCH: covered 1,4,6 32 buf:i32:999 buf:i32:999 i64:20 i64:4 i64:7 i64:2 => narrow
KERNEL covered(int *out, const int *in, i64 w, i64 h, i64 planes, i64 group) {
  i64 x = globalId();
  if (x >= w)
    return;
  for (i64 p = blockIdx.z; p < planes; p += gridDim.z)
    for (i64 y = blockIdx.y; y < h; y += gridDim.y)
      out[(p * h + y) * w + x] = in[(p / group * h + y) * w + x];
}

// CHECK-LABEL: define {{.*}} @upsampled__gpuidx_skip_narrow_
// CHECK: %running = phi
// CHECK-NOT: mulhi
// CHECK: ret void
// LAUNCH: upsampled 1 64 buf:i32:64 buf:i32:99 i32:7 i32:$n n=1..4,7,8,100 => skip_narrow
// LAUNCH: upsampled 1 64 buf:i32:64 buf:i32:99 i32:$n i32:3 n=1,4,30 => skip_narrow
// LAUNCH: upsampled 1 64 buf:i32:64 buf:i32:99 i32:7 i32:1073741823 => skip_narrow
// LAUNCH: upsampled 1 64 buf:i32:64 buf:i32:99 i32:7 i32:1073741824 => narrow
// LAUNCH: upsampled 1 64 buf:i32:64 buf:i32:99 i32:7 i32:-100 => none
KERNEL upsampled(int *out, const int *in, int count, int up) {
  int sum = 0;
  for (int k = 0; k < count; ++k)
    if (int back = ID - k; back >= 0 && back % up == 0)
      sum = 3 * sum + in[back / up] + k;
  out[ID] = sum;
}

// LAUNCH: rising 1 64 buf:i32:64 buf:i32:99 i32:7 i32:$n i32:5 n=1..4,9 => skip_narrow
// LAUNCH: rising 1 64 buf:i32:64 buf:i32:99 i32:7 i32:$n i32:-20 n=1..4,9 => signed_narrow
KERNEL rising(int *out, const int *in, int count, int up, int shift) {
  int sum = 0, from = ID + shift;
  for (int k = 0; k < count; ++k)
    if ((from + k) % up == 0)
      sum = 3 * sum + in[(from + k) / up + 20];
  out[ID] = sum;
}

// The other rounds count too.
// WHY-LABEL: kernel never_idle
// WHY: no variant{{.*}} 'skip'
// LAUNCH: never_idle 1 64 buf:i32:64 buf:i32:99 i32:7 i32:3 => narrow
KERNEL never_idle(int *out, const int *in, int count, int up) {
  int sum = 0;
  for (int k = 0; k < count; ++k) {
    sum *= 3;
    if ((ID + k) % up == 0)
      sum += in[(ID + k) / up];
  }
  out[ID] = sum;
}

// The threads that meet in a round must stay the same.
// WHY-LABEL: kernel meets
// WHY: no variant{{.*}} 'skip'
// LAUNCH: meets 1 64 buf:i64:64 i32:7 i32:3 => narrow|none
KERNEL meets(u64 *out, int count, int up) {
  u64 sum = 0;
  for (int k = 0; k < count; ++k)
    if ((ID + k) % up == 0)
#ifdef __HIP__
      sum = 3 * sum + __builtin_amdgcn_ballot_w64(true);
#else
      sum = 3 * sum + __nvvm_activemask();
#endif
  out[ID] = sum;
}

// LAUNCH: wide_counter 1 64 buf:i32:64 i64:5 i64:3 => .*
KERNEL wide_counter(int *out, i64 count, i64 up) {
  int sum = 0;
  i64 x = globalId();
  for (__int128 k = 0; k < __int128(count) * count; ++k, ++x)
    if (x % up == 0)
      sum = 3 * sum + int(x / up);
  out[ID] = sum + int(((__int128(x) << 70) + count) / up);
}

// The remainder is of an inner loop's counter.
// LAUNCH: inner_counter 1 64 buf:i32:64 i32:4 i32:3 i32:5 => narrow|none
KERNEL inner_counter(int *out, int n, int m, int d) {
  for (int i = 0, sum = 0; i < n; ++i) {
    int r, j = 0;
    do
      sum += r = (ID + i + j) % d;
    while (++j < m);
    if (r == 0)
      out[ID] += sum;
  }
}
