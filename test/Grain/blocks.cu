// clang-format off
// Rows that a block or a warp reduces: a thread takes four neighbours.
// RUN: %cuda-ir %s -o %t.ll
// RUN: gpuidx-opt %t.ll --plan=%t.plan --arch=sm_90 --emit=asm | FileCheck %s
// RUN: gpuidx-opt %t.ll --plan=%t.plan --report -o /dev/null | FileCheck %s --check-prefix=WHY
// RUN: %launches %s %t.ll -gpuidx-min-threads=1
// RUN: %launches %s %t.ll --prefix=ENOUGH -gpuidx-min-threads=768
// RUN: %hip-ir %s -o %t.hip.ll
// RUN: %launches %s %t.hip.ll -gpuidx-min-threads=1

#include "device.h"

template <auto Move> INLINE float warpSum(float v) {
  for (int d = Warp / 2; d; d /= 2)
    v += shuffle<Move>(v, d);
  return v;
}
INLINE float blockSum(float *part, float v) {
  v = warpSum<wordXor>(v);
  __syncthreads();
  if (laneId() == 0)
    part[threadIdx.x / Warp] = v;
  __syncthreads();
  return warpSum<wordXor>(laneId() < blockDim.x / Warp ? part[laneId()] : 0.f);
}
#define ALONG(x) for (int x = threadIdx.x; x < len; x += blockDim.x)

// CHECK-LABEL: .entry centred__gpuidx_block4_
// CHECK: ld.global.v4
// CHECK: shfl.sync.bfly.b32 {{.*}}, 4, 6175, -1;
// CHECK: st.global.v4
// LAUNCH: centred 3 256 buf:f32:3000 buf:f32:3000 i32:$n n=4,252,256,1000 => block4
// LAUNCH: centred 3 $n buf:f32:3000 buf:f32:3000 i32:1000 n=512,1024 => block4
// LAUNCH: centred 3 256 buf:f32:3000 buf:f32:3000 i32:$n n=1,998 => narrow|none
// LAUNCH: centred 3 256 buf:f32:3000 buf:f32:3000:misalign=4 i32:1000 => narrow|none
// LAUNCH: centred 3 64 buf:f32:3000 buf:f32:3000 i32:1000 => narrow|none
// ENOUGH: centred 3 256 buf:f32:3000 buf:f32:3000 i32:1000 => block4
// ENOUGH: centred 2 256 buf:f32:3000 buf:f32:3000 i32:1000 => narrow|none
KERNEL centred(float *out, const float *in, int len) {
  __shared__ float part[32];
  const float *row = in + blockIdx.x * len;
  float sum = 0, squares = 0;
  ALONG(x) sum += row[x];
  float mean = blockSum(part, sum) / len;
  ALONG(x) squares += (row[x] - mean) * (row[x] - mean);
  float spread = blockSum(part, squares);
  ALONG(x) out[blockIdx.x * len + x] = (row[x] - mean) * spread;
}

// The row waits in shared memory.
// CHECK-LABEL: .entry cached__gpuidx_block4_
// CHECK: st.shared.v4
// LAUNCH: cached 3 256 buf:f32:3000 buf:f32:3000 i32:1000 shared=4128 => block4
extern __shared__ float dynamic[];
KERNEL cached(float *out, const float *in, int len) {
  float sum = 0;
  ALONG(x) sum += dynamic[32 + x] = in[blockIdx.x * len + x];
  sum = blockSum(dynamic, sum);
  ALONG(x) out[blockIdx.x * len + x] = dynamic[32 + x] / sum;
}

// There it could not be read as vectors.
// WHY-LABEL: kernel off_by_one
// WHY: 'block4': its accesses are not contiguous
KERNEL off_by_one(float *out, const float *in, int len) {
  float sum = 0;
  ALONG(x) sum += dynamic[33 + x] = in[blockIdx.x * len + x];
  sum = blockSum(dynamic, sum);
  ALONG(x) out[blockIdx.x * len + x] = dynamic[33 + x] / sum;
}

// LAUNCH: warp_rows 3 256 buf:f32:$n buf:f32:9999 i32:$n i32:200 n=1,5,11 => block4
KERNEL warp_rows(float *out, const float *in, int rows, int len) {
  int row = u32(ID) / Warp;
  if (row >= rows)
    return;
  float sum = 0;
  for (int x = laneId(); x < len; x += Warp)
    sum += in[row * len + x];
  sum = warpSum<wordDown>(sum);
  if (laneId() == 0)
    out[row] = sum;
}

// LAUNCH: no_tree 3 256 buf:i32:3000 buf:i32:3000 i32:1000 => block4
KERNEL no_tree(int *out, const int *in, int len) {
  ALONG(x) out[blockIdx.x * len + x] = 3 * in[blockIdx.x * len + x];
}

// WHY-LABEL: kernel two_barriers
// WHY: 'block4': its threads may not reach a barrier or a shuffle together
KERNEL two_barriers(float *out, const float *in, int len) {
  if (threadIdx.x / Warp == 0) {
    ALONG(x) dynamic[x] = in[x];
    __syncthreads();
  } else {
    __syncthreads();
    ALONG(x) out[x] = dynamic[x];
  }
}

// The shuffles are reached together, and after a branch that one lane may take.
// WHY-LABEL: kernel may_leave
// WHY: 'block4': its threads may not reach a barrier or a shuffle together
// LAUNCH: may_leave 4 256 buf:f32:1100 buf:f32:8192 i32:2048 i32:1 i32:-1 => narrow|none
KERNEL may_leave(float *out, const float *in, int len, int flag, int which) {
  float sum = 0;
  ALONG(x) sum += in[blockIdx.x * len + x];
  if (flag) {
    out[1024 + blockIdx.x] = 1;
    if (threadIdx.x == which)
      return;
  }
  out[ID] = warpSum<wordXor>(sum);
}

// WHY-LABEL: kernel any_distance
// WHY: 'block4': its threads cooperate, but not in a reduction that is known
KERNEL any_distance(float *out, const float *in, int by) { out[ID] = shuffle<wordXor>(in[ID], by); }
