// Spellings from widely used libraries that hide the index arithmetic.
#include "common.h"

// Remainders written as subtractions, products of extents as divisors, and
// strides in bytes.
KERNEL subtracted(GLOBAL char *dst, GLOBAL const char *src, i64 n, i64 w, i64 h,
                  i64 d, i64 s0, i64 s1, i64 s2, i64 s3) {
  i64 t = globalId();
  if (t >= n)
    return;
  i64 v = t / (w * h * d), z = (t - v * w * h * d) / (w * h);
  i64 y = (t - v * w * h * d - z * w * h) / w,
      x = t - v * w * h * d - z * w * h - y * w;
  *(float *)(dst + 4 * t) =
      *(const float *)(src + x * s0 + y * s1 + z * s2 + v * s3);
}

// The author's own fast paths: 32 bits for small arrays, and a shift for an
// extent that is a power of two.
struct Layout {
  i64 extent[4], stride[4];
};
template <class U> INLINE i64 offsetOf(U flat, const Layout &l) {
  i64 at = 0;
  for (int k = 3; k > 0; --k) {
    U e = l.extent[k],
      rest = e & (e - 1) ? flat / e : flat >> __builtin_popcountll(e - 1);
    at += (flat - rest * e) * l.stride[k];
    flat = rest;
  }
  return at + flat * l.stride[0];
}
KERNEL own_fast_paths(GLOBAL float *out, GLOBAL const float *in, i64 n,
                      Layout l) {
  for (i64 t = globalId(); t < n; t += gridSize())
    out[t] = in[n > i64(1) << 31 ? offsetOf<u64>(t, l) : offsetOf<u32>(t, l)];
}

// The divisions are in a function that is not inlined.
static __device__ __attribute__((noinline)) i64 locate(i64 t, i64 w, i64 h,
                                                       i64 sx, i64 sy, i64 sz) {
  return t % w * sx + t / w % h * sy + t / w / h * sz;
}
KERNEL out_of_line(GLOBAL float *out, GLOBAL const float *in, i64 n, i64 w,
                   i64 h, i64 sx, i64 sy, i64 sz) {
  i64 t = globalId();
  if (t < n)
    out[t] = in[locate(t, w, h, sx, sy, sz)];
}

// Half precision, which the CUDA toolkit's headers convert with inline
// assembly.
INLINE float widen(unsigned short bits) {
#if defined(__HIP__) || defined(__OPENCL_CPP_VERSION__)
  return __builtin_bit_cast(_Float16, bits);
#else
  float v;
  asm("{ cvt.f32.f16 %0, %1; }" : "=f"(v) : "h"(bits));
  return v;
#endif
}
KERNEL widen_half(GLOBAL float *out, GLOBAL const unsigned short *in, i64 n,
                  i64 w, i64 pitch) {
  i64 t = globalId();
  if (t >= n)
    return;
  out[t] = widen(in[t / w * pitch + t % w]);
}
