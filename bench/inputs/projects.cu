// One small kernel for each kind of code in real CUDA projects that is hard to
// improve. NAME_tuned is the hand-written twin of NAME.
#include "common.h"

INLINE int imin(int a, int b) { return a < b ? a : b; }
INLINE int imax(int a, int b) { return a > b ? a : b; }

// A neighbour wraps with %, though it is at most one period out.
KERNEL periodic_a(GLOBAL float *out, GLOBAL const float *in, int n, int w,
                  int h) {
  int t = id32();
  if (t >= n)
    return;
  int y = t / w, x = t % w;
  out[t] = (in[y * w + (x + 1) % w] - in[y * w + (x - 1 + w) % w]) +
           (in[(y + 1) % h * w + x] - in[(y - 1 + h) % h * w + x]);
}
KERNEL periodic_a_tuned(GLOBAL float *out, GLOBAL const float *in, u32 quads,
                        Divisor w, u32 h) {
  u32 t = id32();
  if (t >= quads)
    return;
  u32 y = quot(t, w), x = t - y * w.d;
  F4 c = load4(in + 4 * t), r;
  F4 below = load4(in + 4 * (y + 1 == h ? x : t + w.d)),
     above = load4(in + 4 * (y ? t - w.d : t + quads - w.d));
  float line[6] = {
      in[4 * (x ? t : t + w.d) - 1],         c.v[0], c.v[1], c.v[2], c.v[3],
      in[4 * (x + 1 == w.d ? t - x : t + 1)]};
  for (int k = 0; k < 4; ++k)
    r.v[k] = (line[k + 2] - line[k]) + (below.v[k] - above.v[k]);
  store4(out + 4 * t, r);
}

// Short loops whose bounds are clamped launch values.
KERNEL window_a(GLOBAL float *out, GLOBAL const float *in, int n, int w, int h,
                int side, int step, int margin, int inW, int inH) {
  int t = id32();
  if (t >= n)
    return;
  int x0 = t % w * step - margin, y0 = t / w % h * step - margin;
  const float *plane = in + t / w / h * inW * inH;
  float sum = 0;
  for (int y = imax(y0, 0); y < imin(y0 + side, inH); ++y)
    for (int x = imax(x0, 0); x < imin(x0 + side, inW); ++x)
      sum += plane[y * inW + x];
  out[t] = sum;
}
KERNEL window_a_tuned(GLOBAL float *out, GLOBAL const float *in, u32 n,
                      Divisor w, Divisor h, u32 step, u32 margin, u32 inW,
                      u32 inH) {
  u32 t = id32();
  if (t >= n)
    return;
  u32 r = quot(t, w), p = quot(r, h), x0 = (t - r * w.d) * step - margin,
      y0 = (r - p * h.d) * step - margin;
  float sum = 0;
  for (int j = 0; j < 3; ++j) { // the host picked the instance for side == 3
    const float *row = in + int((p * inH + y0 + j) * inW + x0);
    for (int i = 0; i < 3; ++i)
      if (y0 + j < inH && x0 + i < inW)
        sum += row[i];
  }
  out[t] = sum;
}

// A block owns a row, and its threads stride along it.
KERNEL rowloop_a(GLOBAL float *out, GLOBAL const float *in, i64 len,
                 i64 inPitch, i64 outPitch) {
  for (i64 x = threadIdx.x; x < len; x += blockDim.x)
    out[blockIdx.x * outPitch + x] = 3.f * in[blockIdx.x * inPitch + x];
}
KERNEL rowloop_a_tuned(GLOBAL float *out, GLOBAL const float *in, u32 len,
                       u32 inPitch, u32 outPitch) {
#pragma unroll 1
  for (u32 x = 4 * threadIdx.x; x < len; x += 4 * blockDim.x) {
    F4 q = load4(in + (blockIdx.x * inPitch + x));
    for (float &v : q.v)
      v *= 3.f;
    store4(out + (blockIdx.x * outPitch + x), q);
  }
}

// A grid-stride loop over y or z that runs once, because the grid covers the
// extent.
KERNEL onceloop_a(GLOBAL float *out, GLOBAL const float *in, i64 w, i64 h,
                  i64 planes, i64 group) {
  i64 x = id32();
  if (x >= w)
    return;
  for (i64 p = blockIdx.z; p < planes; p += gridDim.z)
    for (i64 y = blockIdx.y; y < h; y += gridDim.y)
      out[(p * h + y) * w + x] = in[(p / group * h + y) * w + x];
}
KERNEL onceloop_a_tuned(GLOBAL float *out, GLOBAL const float *in, u32 w, u32 h,
                        Divisor group) {
  if (u32 x = 4 * id32(); x < w)
    store4(out + ((blockIdx.z * h + blockIdx.y) * w + x),
           load4(in + ((quot(blockIdx.z, group) * h + blockIdx.y) * w + x)));
}

// A coordinate goes through a float division by a launch value.
KERNEL floatscale_a(GLOBAL float *out, GLOBAL const float *in, int n, int w,
                    int h, int inW, int inH, float zoomX, float zoomY) {
  int t = id32();
  if (t >= n)
    return;
  int x = int(t % w / zoomX), y = int(t / w % h / zoomY);
  out[t] = in[(t / w / h * inH + y) * inW + x];
}
KERNEL floatscale_a_tuned(GLOBAL float *out, GLOBAL const float *in, u32 n,
                          Divisor w, Divisor h, u32 inW, u32 inH, float invX,
                          float invY) {
  u32 t = id32(); // exact, since both zooms are powers of two
  if (t >= n)
    return;
  u32 r = quot(t, w), p = quot(r, h);
  out[t] = in[(p * inH + int((r - p * h.d) * invY)) * inW +
              int((t - r * w.d) * invX)];
}

// An atomic that is not the end of a reduction.
#ifndef __OPENCL_CPP_VERSION__ // which has no atomic sum of floats
#ifdef __HIP__
INLINE void addTo(float *p, float v) {
  __scoped_atomic_fetch_add(p, v, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE);
}
#else
INLINE void addTo(float *p, float v) { atomicAdd(p, v); }
#endif
KERNEL scatter_a(GLOBAL float *sums, GLOBAL const float *in, int n, int len,
                 int period) {
  int t = id32();
  if (t < n)
    addTo(sums + t / len % period * len + t % len, in[t]);
}
#endif

// A divisibility test of a loop-dependent value in the inner loop.
KERNEL stridetest_a(GLOBAL float *out, GLOBAL const float *in,
                    GLOBAL const float *taps, int n, int len, int count, int up,
                    int inLen) {
  int t = id32();
  if (t >= n)
    return;
  float sum = 0;
  for (int k = 0; k < count; ++k) {
    int back = t % len - k;
    if (back >= 0 && back % up == 0 && back / up < inLen)
      sum += taps[k] * in[t / len * inLen + back / up];
  }
  out[t] = sum;
}
KERNEL stridetest_a_tuned(GLOBAL float *out, GLOBAL const float *in,
                          GLOBAL const float *taps, u32 n, Divisor len,
                          int count, Divisor up, int inLen) {
  u32 t = id32();
  if (t >= n)
    return;
  u32 r = quot(t, len), at = t - r * len.d;
  int from = quot(at, up);
  float sum = 0;
#pragma unroll 1
  for (int k = at - from * up.d; k < count && from >= 0; k += up.d, --from)
    if (from < inLen)
      sum += taps[k] * in[r * inLen + from];
  out[t] = sum;
}

// The block is less than a warp wide in x.
KERNEL narrowblock_a(GLOBAL float *out, GLOBAL const float *in, int w, int h,
                     int inPitch, int step) {
  int x = id32(), y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < w && y < h)
    out[y * w + x] = in[y * step * inPitch + x * step];
}

// A dividend that is nearly always negative.
KERNEL signguess_a(GLOBAL float *out, GLOBAL const float *in,
                   GLOBAL const float *taps, int n, int w, int h, int side,
                   int gap, int margin) {
  int t = id32();
  if (t >= n)
    return;
  int x = t % w - margin, y = t / w % h - margin, p = t / w / h;
  int j0 = imax(0, (gap - 1 - y) / gap),
      j1 = imin(side, (h - y + gap - 1) / gap);
  int i0 = imax(0, (gap - 1 - x) / gap),
      i1 = imin(side, (w - x + gap - 1) / gap);
  float sum = 0;
  for (int j = j0; j < j1; ++j)
    for (int i = i0; i < i1; ++i)
      sum += in[(p * h + y + j * gap) * w + x + i * gap] *
             taps[(p * side + j) * side + i];
  out[t] = sum;
}

// Loops that differ between neighbouring threads, so a grain costs registers
// and saves little.
KERNEL grainloss_a(GLOBAL float *out, GLOBAL const float *in,
                   GLOBAL const float *taps, int n, int w, int h, int side,
                   int gap, int margin, int hop) {
  int t = id32();
  if (t >= n)
    return;
  int x = t % w * hop - margin, y = t / w % h * hop - margin, p = t / w / h;
  int j0 = imax(0, (gap - 1 - y) / gap),
      j1 = imin(side, (h - y + gap - 1) / gap);
  int i0 = imax(0, (gap - 1 - x) / gap),
      i1 = imin(side, (w - x + gap - 1) / gap);
  float sum = 0;
  for (int j = j0; j < j1; ++j)
    for (int i = i0; i < i1; ++i)
      sum += in[(p * h + y + j * gap) * w + x + i * gap] *
             taps[(p * side + j) * side + i];
  out[t] = sum;
}

// 64-bit loop bounds that come from a division whose dividend may be negative.
KERNEL wideloop_a(GLOBAL float *out, GLOBAL const float *in,
                  GLOBAL const float *taps, i64 n, i64 len, i64 inLen,
                  i64 count, i64 hop, i64 gap, i64 margin, i64 tracks) {
  i64 t = globalId();
  if (t >= n)
    return;
  i64 start = t % len * hop - margin, first = (gap - 1 - start) / gap,
      end = (inLen - start + gap - 1) / gap;
  float sum = 0;
  for (i64 c = 0; c < tracks; ++c)
    for (i64 k = first < 0 ? 0 : first; k < (end < count ? end : count); ++k)
      sum += in[(t / len * tracks + c) * inLen + start + k * gap] *
             taps[c * count + k];
  out[t] = sum;
}

KERNEL wideloop_a_tuned(GLOBAL float *out, GLOBAL const float *in,
                        GLOBAL const float *taps, u32 n, Divisor len, u32 inLen,
                        u32 hop, u32 margin, u32 tracks) {
  u32 t = id32(); // count == 3 and gap == 1
  if (t >= n)
    return;
  u32 r = quot(t, len), start = (t - r * len.d) * hop - margin;
  const float *p = in + int(r * tracks * inLen + start);
  float sum = 0;
  for (u32 c = 0; c < tracks; ++c, p += inLen, taps += 3)
    for (int k = 0; k < 3; ++k)
      if (start + k < inLen)
        sum += p[k] * taps[k];
  out[t] = sum;
}

// Nested loops that are close to a step in occupancy.
KERNEL registers_a(GLOBAL float *out, GLOBAL const float *in,
                   GLOBAL const float *gain, i64 n, i64 w, i64 h, i64 d, i64 c,
                   i64 pitch, i64 reach) {
  for (i64 t = id32(); t < n; t += gridDim.x * blockDim.x) {
    i64 x = t % w, y = t / w % h, z = t / (w * h) % d, k = t / (w * h * d) % c,
        v = t / (w * h * d * c);
    i64 base = v * pitch + k * w * h * d + y * w + x;
    float total = 0;
    for (i64 a = z < reach ? 0 : z - reach; a < (z + reach < d ? z + reach : d);
         ++a) {
      float energy = 0;
      for (i64 b = a < reach ? 0 : a - reach;
           b < (a + reach < d ? a + reach : d); ++b)
        energy += in[base + b * w * h];
      total += gain[a] * energy;
    }
    out[base + z * w * h] = total;
  }
}

// Stock takes over 64 registers and does not spill.
template <int Terms, bool Root>
INLINE void nested(float *__restrict__ out, const float *__restrict__ in,
                   const float *__restrict__ gain, i64 n, i64 w, i64 h, i64 d,
                   i64 c, i64 pitch, i64 span, float bias) {
  for (i64 t = id32(); t < n; t += gridDim.x * blockDim.x) {
    i64 x = t % w, y = t / w % h, k = t / (w * h * d) % c,
        v = t / (w * h * d * c) % pitch, reach = (span - 1) / 2;
    auto at = [&](i64 layer) { return v * pitch + layer * h * w + y * w + x; };
    auto lo = [&](i64 m) { return m - reach < 0 ? 0 : m - reach; };
    auto hi = [&](i64 m) { return m + reach + 1 < c ? m + reach + 1 : c; };
    float total = 0, own = 0;
    for (i64 a = lo(k); a < hi(k); ++a) {
      float energy = 0;
      for (i64 b = lo(a); b < hi(a); ++b)
        for (int r = 0; r < Terms; ++r)
          energy += (r & 1 ? gain : in)[at(b) + r / 2];
      float s =
          Root ? sqrtf(1.f / (bias + energy / span)) : 1.f / (bias + energy);
      if (Root && a == k)
        own = s;
      total += gain[at(a)] * in[at(a)] / s;
    }
    out[at(k)] = own - total * in[at(k)];
  }
}
KERNEL spill_a(GLOBAL float *__restrict__ out,
               GLOBAL const float *__restrict__ in,
               GLOBAL const float *__restrict__ gain, i64 n, i64 w, i64 h,
               i64 d, i64 c, i64 pitch, i64 span, float bias) {
  nested<2, false>(out, in, gain, n, w, h, d, c, pitch, span, bias);
}

// A dividend that may be negative, and is not in an ordinary launch.
KERNEL refused_a(GLOBAL float *out, GLOBAL const float *patch, i64 n,
                 i64 origin, i64 slab, i64 pitch, i64 w, i64 h) {
  i64 t = globalId();
  if (t >= n)
    return;
  i64 rel = t - origin, z = rel / slab, inSlab = rel - z * slab,
      y = inSlab / pitch, x = inSlab - y * pitch;
  out[t] = rel >= 0 && x < w && y < h ? patch[(z * h + y) * w + x] : 0.f;
}

// Divisions in a branch that a flag turns off.
#ifndef __OPENCL_CPP_VERSION__ // where a kernel takes no bool
KERNEL coldguard_a(GLOBAL float *out, GLOBAL const float *in, int w, int h,
                   int inW, int inH, int margin, i64 xStep, i64 yStep,
                   bool wrap) {
  int x = id32(), y = blockIdx.y;
  if (x >= w || y >= h)
    return;
  i64 u = x - margin, v = y - margin;
  if (wrap)
    out[y * w + x] = in[(v + inH) % inH * yStep + (u + inW) % inW * xStep];
  else if (u >= 0 && u < inW && v >= 0 && v < inH)
    out[y * w + x] = in[v * yStep + u * xStep];
  else
    out[y * w + x] = 0.f;
}
#endif

// Streaming loads, which the CUDA toolkit's headers write as volatile asm.
#if defined(__HIP__) || defined(__OPENCL_CPP_VERSION__)
INLINE float loadOnce(const float *p) { return __builtin_nontemporal_load(p); }
INLINE F4 load4Once(const float *p) {
  using Vector = float __attribute__((ext_vector_type(4)));
  Vector q = __builtin_nontemporal_load((const Vector *)p);
  return {{q.x, q.y, q.z, q.w}};
}
#else
INLINE float loadOnce(const float *p) {
  float v;
  asm volatile("ld.global.cs.f32 %0, [%1];" : "=f"(v) : "l"(p));
  return v;
}
INLINE F4 load4Once(const float *p) {
  F4 q;
  asm volatile("ld.global.cs.v4.f32 {%0,%1,%2,%3}, [%4];"
               : "=f"(q.v[0]), "=f"(q.v[1]), "=f"(q.v[2]), "=f"(q.v[3])
               : "l"(p));
  return q;
}
#endif
KERNEL cachehint_a(GLOBAL float *out, GLOBAL const float *in, int n, int w,
                   int pitch) {
  int t = id32();
  if (t < n)
    out[t] = 2.f * loadOnce(in + t / w * pitch + t % w);
}
KERNEL cachehint_a_tuned(GLOBAL float *out, GLOBAL const float *in, u32 quads,
                         Divisor w, u32 pitch) {
  u32 t = id32();
  if (t >= quads)
    return;
  u32 y = quot(t, w);
  F4 q = load4Once(in + (y * pitch + 4 * (t - y * w.d)));
  for (float &v : q.v)
    v *= 2.f;
  store4(out + 4 * t, q);
}

// libdevice's sinf and cosf keep a local array on their path for huge
// arguments.
KERNEL trig_a(GLOBAL float *out, GLOBAL const float *in, int n, int len,
              float rate) {
  int t = id32();
  if (t < n)
    out[t] = in[t] * cosf(rate * (t % len));
}

// A powf whose exponent differs between threads.
KERNEL powcall_a(GLOBAL float *out, GLOBAL const float *in, int n, int len,
                 float decay) {
  int t = id32();
  if (t < n)
    out[t] = in[t] * powf(decay, 0.5f * (t % len));
}
