// Sums whose bits depend on what is fused, for the tracer.
#include "../../../bench/kernels/gpu.h"

KERNEL two_products(float *out, const float *x, const float *y, float a,
                    float b, i64 n) {
  if (i64 i = globalId(); i < n)
    out[i] = a * b + x[i] * y[i];
}

KERNEL row_products(float *out, const float *x, const float *y, const float *s,
                    const float *t, i64 w, i64 n) {
  if (i64 i = globalId(); i < n)
    out[i] = s[i / w] * t[i / w] + x[i] * y[i];
}

KERNEL halves(_Float16 *out, const _Float16 *x, const _Float16 *y, i64 w,
              i64 n) {
  if (i64 i = globalId(); i < n) {
    _Float16 product = x[i] * x[i];
    if (w > 1)
      product -= y[i / w];
    out[i] = product;
  }
}

// The exponent varies, so this is the library's pow in every version.
KERNEL library_pow(float *out, const float *x, const float *y, i64 w, i64 n) {
  if (i64 i = globalId(); i < n)
    out[i] = powf(x[i], 7 * y[i / w]);
}

// Stock keeps this loop, which is short enough to unroll while pow is held.
KERNEL pow_in_loop(float *out, const float *x, const float *y, i64 w, i64 n) {
  if (i64 i = globalId(); i < n) {
    float total = 1.1F * x[i];
    for (int k = 0; k < 3; ++k)
      total += y[k] * powf(x[i / (k + 1)], y[i / w]);
    out[i] = total;
  }
}

static __device__ float raise(float x, float y) { return powf(x, y); }
static __device__ float apply(float (*f)(float, float), float x, float y) {
  return f(x, y);
}

KERNEL pow_by_pointer(float *out, const float *x, const float *y, i64 w,
                      i64 n) {
  if (i64 i = globalId(); i < n) {
    float total = 1.1F * x[i];
    for (int k = 0; k < 3; ++k)
      total += y[k] * apply(raise, x[i / (k + 1)], y[i / w]);
    out[i] = total;
  }
}

// On gfx942 the vectorized rounds and the last one fuse different products.
KERNEL vector_rounds(float *__restrict out, const float *x, const float *y,
                     i64 w, i64 n) {
  i64 i = globalId();
  out += i * 8, x += i / w * 32, y += i % w * 32;
  for (int k = 0; k < n; ++k)
    out[k] = y[k] * y[k] + y[k] * y[k] - x[k] * y[k];
}

// The second lane's product is rounded, along with the others' y * 1.
KERNEL filled_lanes(_Float16 *__restrict out, const _Float16 *x,
                    const _Float16 *y, i64 w, i64 n) {
  i64 i = globalId();
  const _Float16 a = x[1000];
  out += i * 8, x += i / w * 32, y += i % w * 32;
  _Float16 first = y[0] - x[16] * x[0] + x[0] * a;
  _Float16 second = x[1] * x[17] - y[1] + x[1] * a;
  _Float16 third = y[2] - x[2] * x[18] + x[2] * a;
  _Float16 fourth = y[3] - x[3] * x[19] + x[3] * a;
  out[0] = first, out[1] = second, out[2] = third, out[3] = fourth;
}

// The vectorizer's shuffle of two products becomes a product itself.
KERNEL crossed_lanes(float *__restrict out, const float *x, const float *y,
                     i64 w, i64 n) {
  i64 i = globalId();
  const float a = x[1000], b = y[1001];
  out += i * 8, x += i / w * 32;
  float first = a * x[0] - b * 3, second = b * 3 - a * x[1];
  out[0] = first, out[1] = second;
}

// The last round's two sums become a vector, and are then made again apart.
KERNEL split_lanes(float *__restrict out, const float *x, const float *y, i64 w,
                   i64 n) {
  i64 i = globalId();
  const float a = x[1000];
  out += i * 8, x += i / w * 32, y += i % w * 32;
  for (int k = 0; k < int(n); ++k)
    out[k] = y[27] + ((y[8 + k] * a - a) + (x[k] + x[k] * x[16 + (k ^ 1)]));
}

// Fused, these sums are packed in pairs of which one half is negated.
KERNEL mixed_signs(_Float16 *__restrict out, const _Float16 *__restrict x,
                   const _Float16 *__restrict y, i64 w, i64 n) {
  i64 i = globalId();
  const _Float16 b = y[1001], c = x[i / w];
  out = static_cast<_Float16 *>(__builtin_assume_aligned(out + i * 8, 16));
  y = static_cast<_Float16 *>(__builtin_assume_aligned(y + i % w * 32, 16));
#pragma unroll
  for (int k = 0; k < 8; ++k)
    out[k] = k >= 4 && k < 7 ? c - b * y[k] : b * y[k] - c;
}
