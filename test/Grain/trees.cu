// clang-format off
// Reductions through shared memory, as they are commonly written. Floats must
// come out with the same bits.
// RUN: %cuda-ir %s -g -o %t.ll
// RUN: %launches %s %t.ll -gpuidx-min-threads=1
// RUN: %hip-ir %s -o %t.hip.ll
// RUN: %launches %s %t.hip.ll -gpuidx-min-threads=1

#include "device.h"

extern __shared__ double dynamic[];

template <class T, class Op> INLINE void halve(T *s, T v, u32 size, Op op) {
  u32 t = threadIdx.x;
  s[t] = v;
  __syncthreads();
  for (u32 k = size / 2; k > 0; k >>= 1) {
    if (t < k)
      s[t] = op(s[t], s[t + k]);
    __syncthreads();
  }
}
#define OP(Result) [](auto a, auto b) { return Result; }

// LAUNCH: sum 3 256 buf:f32:3 buf:f32:$n i32:$n n=1,255..257,700,768 => warp256
// LAUNCH: sum 9 $n buf:f32:9 buf:f32:1111 i32:1111 n=128,512 => warp...
// LAUNCH: sum 2 256 buf:f32:2 buf:f32:1 i32:0 => warp256
// LAUNCH: sum 2 256 buf:f32:2 buf:f32:512:fill=-0.0 i32:$n n=511,512 => warp256
// LAUNCH: sum 9 $n buf:f32:9 buf:f32:1111 i32:1111 n=64,192,255 => narrow|none
KERNEL sum(float *out, const float *in, int n) {
  __shared__ float s[512];
  halve(s, ID < n ? in[ID] : 0, blockDim.x, OP(a + b));
  if (threadIdx.x == 0)
    out[blockIdx.x] = s[0];
}

// LAUNCH: product 3 256 buf:f64:3 buf:f64:700 i64:700 shared=2048 => warp256
KERNEL product(double *out, const double *in, i64 n) {
  halve(dynamic, globalId() < n ? in[globalId()] : 1, blockDim.x, OP(a * b));
  if (threadIdx.x == 0)
    out[blockIdx.x] = dynamic[0];
}

// LAUNCH: modulo 3 256 buf:f32:3 buf:f32:$n i32:$n n=1,700..703 => warp256
// LAUNCH: modulo 3 256 buf:f32:3 buf:f32:700:misalign=4 i32:700 => narrow|none
KERNEL modulo(float *out, const float *in, int n) {
  __shared__ float s[256];
  u32 t = threadIdx.x;
  s[t] = ID < n ? in[ID] : 0;
  __syncthreads();
  for (u32 k = 1; k < blockDim.x; k *= 2) {
    if (t % (2 * k) == 0)
      s[t] += s[t + k];
    __syncthreads();
  }
  if (t == 0)
    out[blockIdx.x] = s[0];
}

// LAUNCH: packed 3 256 buf:f32:3 buf:f32:701 i32:701 => warp256
KERNEL packed(float *out, const float *in, int n) {
  __shared__ float s[256];
  if (ID < n)
    s[threadIdx.x] = in[ID];
  else
    s[threadIdx.x] = 0;
  for (u32 k = 1; k < blockDim.x; k *= 2) {
    __syncthreads();
    u32 at = 2 * k * threadIdx.x;
    if (at < blockDim.x)
      s[at] += s[at + k];
  }
  if (threadIdx.x == 0)
    out[blockIdx.x] = s[0];
}

// The inputs are mapped, the tree is unrolled and the result is scaled.
// LAUNCH: dot 3 256 buf:f32:3 buf:f32:701 buf:f32:701 i32:701 => warp256
// LAUNCH: dot 3 512 buf:f32:3 buf:f32:701 buf:f32:701 i32:701 => narrow|none
KERNEL dot(float *out, const float *a, const float *b, int n) {
  __shared__ float s[512];
  halve(s, ID < n ? a[ID] * b[ID] : 0, 256, OP(a + b));
  if (threadIdx.x == 0)
    out[blockIdx.x] = s[0] / n;
}

// LAUNCH: two_loads 3 256 buf:i32:3 buf:i32:1301 i32:1301 => warp256
KERNEL two_loads(int *out, const int *in, u32 n) {
  __shared__ int s[256];
  u32 i = blockIdx.x * blockDim.x * 2 + threadIdx.x;
  int v = i < n ? in[i] : 0;
  if (i + blockDim.x < n)
    v += in[i + blockDim.x];
  halve(s, v, blockDim.x, OP(a + b));
  if (threadIdx.x == 0)
    out[blockIdx.x] = s[0];
}

// LAUNCH: float_max 3 256 buf:f32:3 buf:f32:701:random=-9..9 i32:701 => warp256
KERNEL float_max(float *out, const float *in, int n) {
  __shared__ float s[256];
  halve(s, ID < n ? in[ID] : -__builtin_inff(), 256, OP(__builtin_fmaxf(a, b)));
  if (threadIdx.x == 0)
    out[blockIdx.x] = s[0];
}

// Comparing and choosing is not commutative, where there are NaNs or zeros.
// LAUNCH: chosen_min 3 256 buf:f32:3 buf:f32:701:random=-9..9 i32:701 => warp256
// LAUNCH: chosen_min 9 256 buf:f32:9 buf:f32:2304:fill=0/-0.0/nan/1/-0.0/0/0 i32:2304 => warp256
KERNEL chosen_min(float *out, const float *in, int n) {
  __shared__ float s[256];
  halve(s, ID < n ? in[ID] : __builtin_inff(), 256, OP(a < b ? a : b));
  if (threadIdx.x == 0)
    out[blockIdx.x] = s[0];
}

// Of two elements, `?:` chooses an address.
#define PICK(Value, Result)                                                    \
  u32 t = threadIdx.x;                                                         \
  s[t] = Value;                                                                \
  __syncthreads();                                                             \
  for (u32 k = 128; k > 0; k /= 2) {                                           \
    if (t < k)                                                                 \
      s[t] = Result;                                                           \
    __syncthreads();                                                           \
  }                                                                            \
  if (t == 0)                                                                  \
    out[blockIdx.x] = s[0];

// LAUNCH: picked_max 3 256 buf:i32:3 buf:i32:701:random=-9999..9999 i32:701 => warp256
KERNEL picked_max(int *out, const int *in, int n) {
  __shared__ int s[512];
  PICK(ID < n ? in[ID] : -99999, s[t] > s[t + k] ? s[t] : s[t + k])
}

// LAUNCH: picked_min 9 256 buf:f32:9 buf:f32:2304:fill=0/-0.0/nan/1/-0.0/0/0 i32:2304 => warp256
KERNEL picked_min(float *out, const float *in, int n) {
  __shared__ float s[512];
  PICK(ID < n ? in[ID] : __builtin_inff(), s[t + k] < s[t] ? s[t + k] : s[t])
}

// LAUNCH: picked_other 3 256 buf:i32:3 buf:i32:701:random=-9999..9999 i32:701 => narrow|none
KERNEL picked_other(int *out, const int *in, int n) {
  __shared__ int s[512];
  s[threadIdx.x + 256] = 7;
  PICK(ID < n ? in[ID] : -99999, s[t] > s[t + k] ? s[t] : s[t + 256])
}

// LAUNCH: stored_max 3 256 buf:i32:3 buf:i32:701:random=-9999..9999 i32:701 => warp256
KERNEL stored_max(int *out, const int *in, int n) {
  __shared__ int s[256];
  u32 t = threadIdx.x;
  s[t] = ID < n ? in[ID] : -99999;
  __syncthreads();
  for (u32 k = blockDim.x / 2; k > 0; k /= 2) {
    if (t < k && s[t + k] > s[t])
      s[t] = s[t + k];
    __syncthreads();
  }
  if (t == 0)
    out[blockIdx.x] = s[0];
}

// One row of a matrix for each blockIdx.y.
// LAUNCH: rows 3,4 128 buf:i64:12 buf:i64:1300 i32:301 i32:302 => warp128
KERNEL rows(i64 *out, const i64 *in, int n, int pitch) {
  __shared__ i64 s[128];
  halve(s, ID < n ? in[blockIdx.y * pitch + ID] : 0, 128, OP(a ^ b));
  if (threadIdx.x == 0)
    out[blockIdx.y * gridDim.x + blockIdx.x] = s[0];
}

// Whole blocks may leave early.
// LAUNCH: block_rows 7 128 buf:i32:5 buf:i32:640:random=0..9999 i32:5 i32:128 => warp128
KERNEL block_rows(int *out, const int *in, u32 rows, u32 n) {
  __shared__ int s[128];
  if (blockIdx.x >= rows)
    return;
  u32 t = threadIdx.x;
  halve(s, t < n ? in[blockIdx.x * n + t] : 99999, 128, OP(a < b ? a : b));
  if (t == 0)
    out[blockIdx.x] = s[0];
}

// The code before the tree and the code after it share their way out.
// LAUNCH: one_error_path 3 256 buf:f32:3 buf:f32:701:random=0..9 buf:f32:1 i32:701 => warp256
KERNEL one_error_path(float *out, const float *in, float *error, int n) {
  __shared__ float s[256];
  float v = ID < n ? in[ID] : 0;
  if (v < 0)
    goto fail;
  v = v * v / 3;
  if (v > 100)
    goto fail;
  halve(s, v, blockDim.x, OP(a + b));
  if (threadIdx.x != 0)
    return;
  if ((v = s[0]) > 1e30f)
    goto fail;
  out[blockIdx.x] = v;
  return;
fail:
  *error = v;
  __builtin_trap();
}
