// Kernels of the shapes that public reports describe, written from scratch.
// NAME is the kernel as people write it, and NAME_hand is the report's kind of
// fix.
#include "common.h"

template <class T, int N> struct Vec {
  T v[N];
};

// A tree over a block of 256 threads; every thread gets the result.
template <class Op> INLINE float blockAll(float *pad, float mine, Op op) {
  pad[threadIdx.x] = mine;
  for (u32 half = 128; half; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half)
      pad[threadIdx.x] = op(pad[threadIdx.x], pad[threadIdx.x + half]);
  }
  __syncthreads();
  return pad[0];
}
struct Add {
  __device__ float operator()(float a, float b) const { return a + b; }
};

// A 3-D view with an offset and signed strides. It may be reversed, or reach
// past 2^31.
KERNEL view(GLOBAL float *out, GLOBAL const float *in, i64 n, i64 start,
            Vec<i64, 3> shape, Vec<i64, 3> strides) {
  i64 i = globalId();
  if (i >= n)
    return;
  i64 rest = i, at = start;
  for (int d = 2; d > 0; --d)
    at += rest % shape.v[d] * strides.v[d], rest /= shape.v[d];
  out[i] = 2 * in[at + rest * strides.v[0]];
}
template <class I>
INLINE void viewHand(float *out, const float *in, u32 n, I start, Divisor d1,
                     Divisor d2, Vec<I, 3> s) {
  u32 i = id32(), rest = i;
  if (i >= n)
    return;
  I c2 = split(rest, d2), c1 = split(rest, d1);
  out[i] = 2 * in[start + c2 * s.v[2] + c1 * s.v[1] + (I)rest * s.v[0]];
}
KERNEL view_hand(GLOBAL float *out, GLOBAL const float *in, u32 n, int start,
                 Divisor d1, Divisor d2, Vec<int, 3> s) {
  viewHand(out, in, n, start, d1, d2, s);
}

// RMS norm, a block for each row, one element at a time.
KERNEL rmsnorm(GLOBAL float *out, GLOBAL const float *in,
               GLOBAL const float *gain, i64 pitch, int cols) {
  __shared__ float pad[256];
  float sum = 0;
  for (int c = threadIdx.x; c < cols; c += blockDim.x) {
    float v = in[blockIdx.x * pitch + c];
    sum += v * v;
  }
  float scale = rsqrtf(blockAll(pad, sum, Add()) / cols + 1e-6f);
  for (int c = threadIdx.x; c < cols; c += blockDim.x)
    out[(i64)blockIdx.x * cols + c] =
        in[blockIdx.x * pitch + c] * scale * gain[c];
}

// The tanh form of GELU with pow(x, 3). The fix multiplies, and so gets
// vectors.
INLINE float activate(float x, float cube) {
  return 0.5f * x * (1 + tanhf(0.7978846f * (x + 0.044715f * cube)));
}
KERNEL gelu(GLOBAL float *out, GLOBAL const float *in, i64 n) {
  if (i64 i = globalId(); i < n)
    out[i] = activate(in[i], powf(in[i], 3.0f));
}
KERNEL gelu_hand(GLOBAL F4 *out, GLOBAL const F4 *in, u32 quads) {
  if (u32 i = id32(); i < quads) {
    F4 q = in[i];
    for (float &v : q.v)
      v = activate(v, v * v * v);
    out[i] = q;
  }
}

// A binary operation on views whose rank is an argument, in a grid-stride loop.
struct Walk {
  i64 shape[6], a[6], b[6];
  int rank;
};
KERNEL anyrank(GLOBAL float *out, GLOBAL const float *a, GLOBAL const float *b,
               i64 n, Walk walk) {
  for (i64 i = globalId(); i < n; i += gridSize()) {
    i64 rest = i, atA = 0, atB = 0;
    for (int d = walk.rank - 1; d >= 0; --d) {
      i64 c = rest % walk.shape[d];
      rest /= walk.shape[d], atA += c * walk.a[d], atB += c * walk.b[d];
    }
    out[i] = a[atA] * b[atB];
  }
}
KERNEL anyrank_hand(GLOBAL float *out, GLOBAL const float *a,
                    GLOBAL const float *b, i64 n, Walk walk) {
  for (i64 i = globalId(); i < n; i += gridSize()) {
    u32 rest = i;
    i64 atA = 0, atB = 0;
    for (int d = walk.rank - 1; d > 0; --d) {
      u32 c = rest % (u32)walk.shape[d];
      rest /= (u32)walk.shape[d], atA += c * walk.a[d], atB += c * walk.b[d];
    }
    out[i] = a[atA + rest * walk.a[0]] * b[atB + rest * walk.b[0]];
  }
}

// flip(repeat(flatten(transpose))) as one index, with floor division of
// negative values.
INLINE i64 floorDiv(i64 a, i64 b) {
  return a / b - (a % b != 0 && (a < 0) != (b < 0));
}
INLINE i64 floorMod(i64 a, i64 b) {
  i64 r = a % b;
  return r != 0 && (r < 0) != (b < 0) ? r + b : r;
}
KERNEL flip(GLOBAL float *out, GLOBAL const float *in, i64 n, i64 times,
            i64 rows, i64 cols) {
  i64 i = globalId();
  if (i >= n)
    return;
  i64 flat = floorMod(floorDiv(-1 - i, times), rows * cols);
  out[i] = in[floorMod(flat, rows) * cols + floorDiv(flat, rows)];
}
KERNEL flip_hand(GLOBAL float *out, GLOBAL const float *in, u32 n,
                 Divisor times, Divisor rows, u32 cols) {
  u32 i = id32();
  if (i >= n)
    return;
  u32 flat = quot(n - 1 - i, times), row = split(flat, rows);
  out[i] = in[row * cols + flat];
}

// Diffusion with a loop over z. The twin only makes every index 32 bits wide.
template <class I>
INLINE float diffuse(const float *t, const float *ci, I at, I nx, I plane) {
  return t[at] + ci[at] * (t[at - 1] + t[at + 1] + t[at - nx] + t[at + nx] +
                           t[at - plane] + t[at + plane] - 6 * t[at]);
}
template <class I>
INLINE void sweep(float *out, const float *t, const float *ci, I nx, I ny,
                  I nz) {
  I x = (I)blockIdx.x * blockDim.x + threadIdx.x,
    y = (I)blockIdx.y * blockDim.y + threadIdx.y;
  if (x < 1 || x >= nx - 1 || y < 1 || y >= ny - 1)
    return;
  for (I z = 1; z < nz - 1; ++z) {
    I at = x + nx * (y + ny * z);
    out[at] = diffuse(t, ci, at, nx, nx * ny);
  }
}
KERNEL march(GLOBAL float *out, GLOBAL const float *t, GLOBAL const float *ci,
             i64 nx, i64 ny, i64 nz) {
  sweep(out, t, ci, nx, ny, nz);
}
KERNEL march_hand(GLOBAL float *out, GLOBAL const float *t,
                  GLOBAL const float *ci, int nx, int ny, int nz) {
  sweep(out, t, ci, nx, ny, nz);
}

// A partial reduction. The grid is divided among the outputs; each thread loops
// first.
#ifndef __OPENCL_CPP_VERSION__ // where only a kernel has local arrays
template <class I>
INLINE void fold(float *out, const float *in, I length, I outputs) {
  __shared__ float pad[256];
  I parts = gridDim.x / outputs, part = blockIdx.x / outputs,
    which = blockIdx.x % outputs;
  float sum = 0;
  for (I j = part * blockDim.x + threadIdx.x; j < length;
       j += parts * blockDim.x)
    sum += in[which * length + j];
  sum = blockAll(pad, sum, Add());
  if (threadIdx.x == 0)
    out[part * outputs + which] = sum;
}
KERNEL partial(GLOBAL float *out, GLOBAL const float *in, i64 length,
               i64 outputs) {
  fold(out, in, length, outputs);
}
KERNEL partial_hand(GLOBAL float *out, GLOBAL const float *in, int length,
                    int outputs) {
  fold(out, in, length, outputs);
}
#endif
