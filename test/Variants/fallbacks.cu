// clang-format off
// A launch that fails one condition keeps what does not rest on it.
// RUN: %cuda-ir %s -o %t.ll
// RUN: gpuidx-opt %t.ll --plan=%t.plan | FileCheck %s
// RUN: %launches %s %t.ll -gpuidx-min-threads=1
// RUN: %launches %s %t.ll --prefix=NVPTX
// RUN: %hip-ir %s -o %t.hip.ll
// RUN: %launches %s %t.hip.ll -gpuidx-min-threads=1

#include "device.h"

// CHECK-LABEL: define {{.*}} @view__gpuidx_huge_
// CHECK-NOT: {{ [su](div|rem) }}
// CHECK: mulhi.ull
// CHECK-LABEL: define {{.*}} @view__gpuidx_wide_rows4_
// CHECK: mulhi.ui
// CHECK: load <4 x i32>
// LAUNCH: view 2 64 buf:i32:120 buf:i32:120 i64:120 i64:0 i64:8 i64:8 i64:1 => dense_vec4
// LAUNCH: view 2 64 buf:i32:120 buf:i32:120 i64:120 i64:112 i64:8 i64:-8 i64:1 => wide_rows4
// LAUNCH: view 2 64 buf:i32:120 buf:i32:120 i64:120 i64:7 i64:8 i64:8 i64:-1 => wide_grain4
// LAUNCH: view 2 64 buf:i32:120 buf:i32:4294967500 i64:120 i64:4294967296 i64:8 i64:12 i64:1 blocks=last => wide_rows4
// LAUNCH: view 8388609 256 buf:i32:2147483904 buf:i32:999 i64:2147483904 i64:0 i64:$n i64:0 i64:1 blocks=last n=1,3,512,999 => huge
KERNEL view(int *out, const int *in, i64 n, i64 start, i64 w, i64 sy, i64 sx) {
  if (i64 i = globalId(); i < n)
    out[i] = in[start + i / w * sy + i % w * sx];
}

// A negative dividend goes to the division. On AMDGPU that test costs too much.
// NVPTX: shifted 1 64 buf:i64:64 i64:$n i64:7 n=-9223372036854775807,-4294967330,4294967296,9223372036854775000 => huge
// NVPTX: shifted 1 64 buf:i64:64 i64:9223372036854775000 i64:$n n=1,2,4294967297,9223372036854775807 => huge
// NVPTX: shifted 1 64 buf:i64:64 i64:4294967296 i64:-7 => none
KERNEL shifted(i64 *out, i64 origin, i64 d) {
  i64 x = origin + globalId();
  out[ID] = x / d ^ x % d;
}

// CHECK-LABEL: define {{.*}} @roll__gpuidx_signed_narrow_
// CHECK-NOT: {{ [su](div|rem) }}
// CHECK: mulhi.ui
// LAUNCH: roll 2 64 buf:i32:120 buf:i32:120 i32:120 i32:$n n=0,7,500 => narrow.*
// LAUNCH: roll 2 64 buf:i32:120 buf:i32:120 i32:120 i32:$n n=-1,-120,-500,-2147483647 => signed_narrow.*
// LAUNCH: roll 2 64 buf:i32:120 buf:i32:120 i32:120 i32:-2147483648 => none
KERNEL roll(int *out, const int *in, int n, int by) {
  if (int t = ID; t < n)
    out[t] = in[((t + by) % n + n) % n];
}

// CHECK-LABEL: define {{.*}} @slice__gpuidx_merged_rows4_
// CHECK: lanes.apart:
// CHECK: mulhi.ui
// CHECK-NOT: mulhi.ui
// CHECK: load <4 x i32>
// LAUNCH: slice 4 64 buf:i32:240 buf:i32:999 i64:240 i64:4,3,5,4,4,12,$n n=64,100 => merged_rows4
// LAUNCH: slice 4 64 buf:i32:240 buf:i32:999 i64:240 i64:4,3,5,4,8,24,120 => merged_rows4
// LAUNCH: slice 4 64 buf:i32:240 buf:i32:999 i64:240 i64:4,3,5,4,8,28,144 => narrow_rows4
struct Layout { i64 extent[4], stride[3]; };
KERNEL slice(int *out, const int *in, i64 n, Layout l) {
  i64 i = globalId(), y = i / l.extent[0], z = y / l.extent[1];
  if (i < n)
    out[i] = in[i % l.extent[0] + y % l.extent[1] * l.stride[0] + z % l.extent[2] * l.stride[1] +
                z / l.extent[2] * l.stride[2]];
}

// What is added is the divisor, so no launch has it negative.
// CHECK-NOT: @previous__gpuidx_signed
KERNEL previous(int *out, const int *in, int n) { out[ID] = in[(ID - 1 + n) % n]; }

// An offset that is cut to an int may be negative too.
// CHECK-LABEL: define {{.*}} @cut__gpuidx_wide_rows4_
// CHECK: load <4 x i32>
// LAUNCH: cut 2 64 buf:i32:120 buf:i32:120 i64:120 i64:0 i64:8 i64:8 i64:1 => dense_vec4
// LAUNCH: cut 2 64 buf:i32:120 buf:i32:120 i64:120 i64:112 i64:8 i64:-8 i64:1 => wide_rows4
// LAUNCH: cut 2 64 buf:i32:120 buf:i32:120 i64:120 i64:119 i64:8 i64:-8 i64:-1 => wide_grain4
// LAUNCH: cut 2 64 buf:i32:120 buf:i32:120 i64:120 i64:0 i64:8 i64:$n i64:1 n=4294967304,-4294967288 => none|huge
KERNEL cut(int *out, const int *in, i64 n, i64 start, i64 w, i64 sy, i64 sx) {
  if (i64 i = globalId(); i < n)
    out[i] = in[int(start + i / w * sy + i % w * sx)];
}

// The last step takes the counter past 2^31, and with 2^31 elements past 2^32.
// LAUNCH: stepped 6000000 256 buf:i32:1536000000 buf:i32:3072000000 i64:1535999999 i64:1000 i64:2000 i64:2 blocks=0,last => wide.*
// LAUNCH: stepped 8388608 256 buf:i32:2147483904 buf:i32:999 i64:2147483649 i64:999 i64:0 i64:1 blocks=0,last => none|huge
KERNEL stepped(int *out, const int *in, i64 n, i64 w, i64 sy, i64 sx) {
  for (i64 i = globalId(); i < n; i += i64(gridDim.x) * blockDim.x)
    out[i] = in[i / w * sy + i % w * sx];
}
