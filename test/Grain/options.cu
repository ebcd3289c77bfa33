// clang-format off
// The options, and the launches that are too small for a grain.
// RUN: %cuda-ir %s -o %t.ll
// RUN: %launches %s %t.ll --prefix=DEFAULT
// RUN: %launches %s %t.ll --prefix=FEW -gpuidx-min-threads=256
// RUN: %launches %s %t.ll --prefix=OFF -gpuidx-min-threads=1 -gpuidx-grain=1
// RUN: %launches %s %t.ll --prefix=TWO -gpuidx-min-threads=1 -gpuidx-grain=3
// RUN: %launches %s %t.ll --prefix=CAP -gpuidx-min-threads=1 -gpuidx-grain=64
// RUN: %same %t.ll --kernel=twice --grid=5 --block=64 --arg=buf:i32:301 --arg=i32:301 \
// RUN:   --try-grains -gpuidx-min-threads=1 | FileCheck %s
// CHECK: grain 2
// CHECK: grain 4
// CHECK: grain 8
// CHECK: grain 16

#include "device.h"

// DEFAULT: twice 3455 256 buf:i32:999 i32:999 => narrow|none
// DEFAULT: twice 3456 256 buf:i32:999 i32:999 => narrow_vec4
// The ids of the lanes beyond the grid must fit 31 bits too.
// DEFAULT: twice 8388352 256 buf:i32:2147418112 i32:2147418112 blocks=last => narrow_vec4
// DEFAULT: twice 8388353 256 buf:i32:2147418368 i32:2147418368 blocks=last => narrow|none
// OFF: twice 5 64 buf:i32:301 i32:301 => narrow|none
// TWO: twice 5 64 buf:i32:301 i32:301 => narrow_vec2
// CAP: twice 5 64 buf:i32:301 i32:301 => narrow_vec16
KERNEL twice(int *x, int n) {
  if (ID < n)
    x[ID] *= 2;
}

// FEW: rows 4,2 128 buf:i32:8 buf:i32:1024 i32:129 i32:512 => warp128
// The axis is no longer than a block:
// FEW: rows 4,2 128 buf:i32:8 buf:i32:1024 i32:128 i32:512 => narrow|none
// Too few threads would remain:
// FEW: rows 7 128 buf:i32:8 buf:i32:1024 i32:800 i32:512 => narrow|none
// OFF: rows 4,2 128 buf:i32:8 buf:i32:1024 i32:129 i32:512 => narrow|none
KERNEL rows(int *out, const int *in, int n, int pitch) {
  __shared__ int s[128];
  u32 t = threadIdx.x;
  s[t] = ID < n ? in[blockIdx.y * pitch + ID] : 0;
  for (u32 k = 64; k > 0; k /= 2) {
    __syncthreads();
    if (t < k)
      s[t] += s[t + k];
  }
  if (t == 0)
    out[blockIdx.y * gridDim.x + blockIdx.x] = s[0];
}
