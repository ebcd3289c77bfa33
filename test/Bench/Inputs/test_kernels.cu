// Kernels for test_isatrace.py. Builds as CUDA (clang, nvcc) and as HIP without
// HIP's headers.
#ifdef __HIP__
#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
#define __shared__ __attribute__((shared))
#define __syncthreads() __builtin_amdgcn_s_barrier()
#define __umulhi(a, b) (u32)((u64)(a) * (b) >> 32)
#define __umul64hi(a, b) (u64)((unsigned __int128)(a) * (b) >> 64)
#define __shfl_xor_sync(m, v, l)                                               \
  __builtin_amdgcn_ds_bpermute((TID(x) ^ (l)) << 2, v)
#define __any_sync(m, p) (__builtin_amdgcn_ballot_w64(p) != 0)
#define atomicAdd(p, v)                                                        \
  __scoped_atomic_fetch_add(p, v, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE)
#define __clzll __builtin_clzll
#define __popcll __builtin_popcountll
#define sqrtf __builtin_sqrtf
#define floorf __builtin_floorf
#define powf __ocml_pow_f32
#define pow __ocml_pow_f64
extern "C" __device__ float powf(float, float);
extern "C" __device__ double pow(double, double);
#define TID(d) ((u32)__builtin_amdgcn_workitem_id_##d())
#define BID(d) ((u32)__builtin_amdgcn_workgroup_id_##d())
#define BDIM(d) ((u32)__builtin_amdgcn_workgroup_size_##d())
#define GDIM(d) (((u32 *)__builtin_amdgcn_implicitarg_ptr())[0])
#else
#define TID(d) threadIdx.d
#define BID(d) blockIdx.d
#define BDIM(d) blockDim.d
#define GDIM(d) gridDim.d
#endif
#define KERNEL extern "C" __global__ void
#define GID ((i64)BID(x) * BDIM(x) + TID(x))
typedef long long i64;
typedef unsigned long long u64;
typedef unsigned u32;
struct alignas(16) F4 {
  float x, y, z, w;
};
struct Shape {
  i64 size[4], stride[4];
  int rank;
};

template <class T> __device__ void divrem(T *o, T a, T b) {
  o[0] = a / b;
  o[1] = (a ^ 1) % b;
}
KERNEL minmax16(u32 *o, const unsigned short *a) {
  o[0] = a[0] < a[1] ? a[0] : a[1];
  o[1] = a[0] < a[1] ? a[1] : a[0];
}
KERNEL sdiv64(i64 *o, const i64 *a) { divrem(o, a[2 * GID], a[2 * GID + 1]); }
KERNEL udiv64(u64 *o, const u64 *a) { divrem(o, a[2 * GID], a[2 * GID + 1]); }
KERNEL sdiv32(int *o, const int *a) { divrem(o, a[2 * GID], a[2 * GID + 1]); }
KERNEL udiv32(u32 *o, const u32 *a) { divrem(o, a[2 * GID], a[2 * GID + 1]); }
KERNEL uniform_div(i64 *o, i64 a, i64 b) {
  divrem(o, a, b);
  divrem((u64 *)o + 2, (u64)a, (u64)b);
  o[4] = (u32)a / ((u32)b | 1);
}
KERNEL const_div(i64 *o, const i64 *a, i64 u) {
  i64 x = a[GID];
  o[0] = x / 7;
  o[1] = x % 1000;
  o[2] = (u64)x / 10;
  o[3] = x / 64;
  o[4] = (int)x / -3;
  o[5] = (u32)x % 7;
  o[6] = u / 7;
  o[7] = (u64)u % 12345;
  o[8] = (int)u / 24;
}
KERNEL narrow(i64 *o, const short *a, const unsigned char *b, short s,
              signed char c) {
  short x = a[GID];
  unsigned char y = b[GID];
  o[0] = x / s;
  o[1] = y % (unsigned char)(c | 1);
  o[2] = (signed char)(x >> 8) * c;
  o[3] = (unsigned short)x / 10;
  o[4] = (short)(x * y + s);
  ((short *)o)[20] = x + 1;
  ((char *)o)[48] = y ^ 5;
}
template <class T> __device__ void mix(T *o, T x, T y) {
  int s = y & 63;
  o[0] = (u64)x << s;
  o[1] = x >> s;
  o[2] = x < y ? x : y;
  o[3] = (u64)x * y;
  o[4] = (u64)x - y;
  o[5] = __clzll(x | 1);
  o[6] = __popcll(x);
  o[7] = (int)x > (int)y ? (int)x : (int)y;
  o[8] = (x >> 5) & 0x7ff;
  o[9] = (int)((u32)x << 9) >> 20;
  o[10] = (u32)x & ((1u << (s & 31)) - 1);
  o[11] = (x > 5 && y <= 9) || (u32)x == 3;
  o[12] = x < 0 ? 0 - (u64)x : x;
  o[13] = (u64)x * 8 + y;
  o[14] = (u64)(int)x * 4 + y;
  o[15] = (i64)(int)x * (int)y;
}
KERNEL bits(i64 *o, const i64 *a) { mix(o, a[2 * GID], a[2 * GID + 1]); }
KERNEL ubits(u64 *o, const u64 *a) { mix(o, a[2 * GID], a[2 * GID + 1]); }
KERNEL uniform_bits(i64 *o, i64 x, i64 y) { mix(o, x, y); }
KERNEL magic(u64 *o, const u64 *a, u32 m32, u32 s32, u64 m64, u32 s64) {
  u64 x = a[GID];
  o[0] = (__umulhi((u32)x, m32) + (u32)x) >> s32;
  o[1] = (__umul64hi(x, m64) + x) >> s64;
}
KERNEL gather3(float *o, const float *a, i64 n, i64 d0, i64 d1, i64 s0, i64 s1,
               i64 s2) {
  i64 i = GID;
  if (i < n)
    o[i] = a[i % d0 * s0 + i / d0 % d1 * s1 + i / d0 / d1 * s2];
}
KERNEL gather_nd(float *o, const float *a, int n, Shape s) {
  for (i64 i = GID; i < n; i += (i64)GDIM(x) * BDIM(x)) {
    i64 at = 0, t = i;
    for (int d = 0; d < s.rank; d++) {
      at += t % s.size[d] * s.stride[d];
      t /= s.size[d];
    }
    o[i] = a[at];
  }
}
KERNEL coords(u32 *o) {
  o[0] = TID(x);
  o[1] = TID(y);
  o[2] = TID(z);
  o[3] = BID(x);
  o[4] = BID(y);
  o[5] = BID(z);
  o[6] = BDIM(x);
  o[7] = BDIM(y);
  o[8] = BDIM(z);
  o[9] = GDIM(x);
}
KERNEL tile(float *o, const float *a, int w, int zero) {
  __shared__ float t[16][17];
  i64 at = (i64)(BID(y) * 16 + TID(y)) * w + BID(x) * 16 + TID(x);
  t[TID(y)][TID(x)] = a[at];
  t[TID(y)][16] = 3;
  __syncthreads();
  o[at] = t[TID(y)][TID(x) + zero] * t[TID(y) + zero][16];
}
KERNEL vec4(F4 *o, const F4 *a, float k) {
  F4 v = a[GID];
  o[GID] = F4{v.w * k, v.z + k, v.y - k, -v.x};
}
static __device__ __attribute__((noinline)) i64 callee(const i64 *t, i64 i) {
  return t[i % 40];
}
KERNEL stack(i64 *o, i64 k) {
  i64 t[40];
  for (int j = 0; j < 40; j++)
    t[j] = j * k;
  o[0] = callee(t, GID) + t[k % 40];
}
KERNEL warp(int *o, u64 *sum, const int *a) {
  int v = a[GID];
  for (int l = 16; l; l /= 2)
    v += __shfl_xor_sync(~0u, v, l);
  o[0] = v;
  o[1] = __any_sync(~0u, v > 0);
  o[2] = atomicAdd(o + 4 + GID, 5);
  atomicAdd(sum + GID, 7ull);
}
KERNEL leader(int *o, int v) {
  if (TID(x) == 0)
    atomicAdd(o, v);
}
KERNEL floats(double *o, const double *a, i64 n) {
  double x = a[2 * GID], y = a[2 * GID + 1];
  float f = x, g = y;
  o[0] = x / y;
  o[1] = f / g;
  o[2] = sqrtf(f);
  o[3] = floorf(g);
  o[4] = (i64)(x * y);
  o[5] = (int)g;
  o[6] = n;
  o[7] = (float)n;
  o[8] = f < g ? f : 2;
}
KERNEL pow32(float *o, const float *a) {
  o[0] = powf(a[2 * GID], a[2 * GID + 1]);
}
KERNEL pow64(double *o, const double *a) {
  o[0] = pow(a[2 * GID], a[2 * GID + 1]);
}
