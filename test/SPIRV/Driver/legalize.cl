// clang-format off
// What LLVM makes of these is more than the writers take as it is. The oracle is
// the OpenCL driver's own compiler, on this source.
//
// REQUIRES: opencl, pyopencl, spirv-val, llvm-spirv
// RUN: clang --target=spir64 -cl-std=CL3.0 -O2 -g -w -emit-llvm -c %s -o %t.bc
// RUN: gpuidx-opt %t.bc -o %t.once.spv
// RUN: spirv-val %t.once.spv
// RUN: gpuidx-opt --stock %t.once.spv -o %t.twice.spv --report | not grep left
// RUN: spirv-val %t.twice.spv
// RUN: spirv-dis %t.once.spv | FileCheck %s --implicit-check-not=OpExtension \
// RUN:   --implicit-check-not=Float64 --implicit-check-not=OpPtrEqual
// RUN: %if ocloc %{ ocloc compile -q -file %t.once.spv -spirv_input -device dg2 \
// RUN:   -out_dir %t.dg2 %}
// RUN: %python %S/Inputs/same_as_source.py %s %t.once.spv %t.twice.spv \
// RUN:   | FileCheck %s --check-prefix=SAME

// CHECK: OpMemoryModel Physical64 OpenCL
// SAME: 6 kernels agree
// clang-format on

#define KERNEL(name)                                                           \
  static void name##_body(global ulong *o, global const ulong *x);             \
  kernel void name(global ulong *out, global const ulong *in) {                \
    name##_body(out + 16 * get_global_id(0), in + 16 * get_global_id(0));      \
  }                                                                            \
  static void name##_body(global ulong *o, global const ulong *x)

KERNEL(odd_widths) {
  unsigned _BitInt(3) a = x[0], b = x[1];
  _BitInt(17) c = x[2] | 1, d = x[3] | 1;
  unsigned _BitInt(40) e = x[4], sum = 0;
  o[0] = (unsigned _BitInt(3))(a + b) < b;
  o[1] = c / d;
  o[2] = c % d;
  o[3] = c >> (x[5] & 15);
  o[4] = c < d ? c : d;
  for (uint i = x[6] & 7; i; --i)
    sum = sum * e + (unsigned _BitInt(40))i;
  o[5] = sum;
  o[6] = as_uint((float)c);
  o[7] = (unsigned _BitInt(128))x[0] * x[1] >> 64;
  o[8] = (_BitInt(128))(long)x[0] * (long)x[1] >> 64;
  switch (x[7] & 3) {
  case 0:
    o[9] = x[8];
    break;
  case 1:
  case 3:
    o[10] = x[9];
  }
  o[11] = ((x[0] & 1) != 0) < ((x[1] & 1) != 0);
  uint4 v = vload4(0, (global const uint *)x);
  o[12] = (v.x > 5) | (v.y > 5) | (v.z > 5) | (v.w > 5);
}

KERNEL(overflows) {
  ulong u;
  long s;
  uint w;
  int n;
  o[0] = __builtin_add_overflow(x[0], x[1], &u) + 2 * u;
  o[1] = __builtin_sub_overflow(x[0], x[1], &u) + 2 * u;
  o[2] = __builtin_mul_overflow(x[0], x[1], &u) + 2 * u;
  o[3] = __builtin_add_overflow((long)x[0], (long)x[1], &s) + 2ul * s;
  o[4] = __builtin_sub_overflow((long)x[0], (long)x[1], &s) + 2ul * s;
  o[5] = __builtin_mul_overflow((long)x[0], (long)x[1], &s) + 2ul * s;
  o[6] = __builtin_mul_overflow((uint)x[0], (uint)x[1], &w) + 2ul * w;
  o[7] = __builtin_mul_overflow((int)x[0], (int)x[1], &n) + 2ul * n;
  o[8] = x[2] > x[3] ? x[2] - x[3] : 0;
  o[9] = x[2] + x[3] < x[2] ? ~0ul : x[2] + x[3];
  o[10] = __builtin_elementwise_add_sat((int)x[2], (int)x[3]);
  o[11] = __builtin_elementwise_sub_sat((long)x[2], (long)x[3]);
  o[12] = ((long)x[4] > (long)x[5]) - ((long)x[4] < (long)x[5]);
  o[13] = (int)x[6] < 0 ? -(uint)x[6] : (uint)x[6];
}

KERNEL(bits) {
  o[0] = __builtin_rotateleft64(x[0], x[1]);
  o[1] = __builtin_rotateright32(x[0], x[1]);
  o[2] = x[0] << 7 | x[1] >> 57;
  o[3] = __builtin_bswap64(x[2]);
  o[4] = __builtin_bitreverse32(x[2]);
  o[5] = __builtin_popcountl(x[3]);
  o[6] = x[3] ? __builtin_clzl(x[3]) : 64;
  o[7] = x[3] ? __builtin_ctzl(x[3]) : 64;
  float f = as_float((uint)x[4]);
  o[8] = __builtin_isfpclass(f, 0x155) + 2 * __builtin_isfpclass(f, 0x2aa) +
         4 * __builtin_isnormal(f);
  __builtin_assume(get_local_id(0) < 64);
  o[9] = __builtin_expect(x[5] > 3, 1) ? x[6] / x[5] + x[6] % x[5] : 0;
  o[10] = convert_int_sat_rtp(f * 0.75f);
  o[11] = as_uint(convert_float_rtz((long)x[7]));
  o[12] = convert_uchar_sat((long)x[7]) + convert_char_sat((uint)x[8]);
  o[13] = convert_short_sat((long)x[7]) + convert_uint_sat(x[8]);
  o[15] = any((long)x[0]) + 2 * all((int2)(x[0], x[1])) +
          4 * convert_uint((int)x[2]) +
          as_uint(ldexp((float2)(3.f), (int)x[3] & 7).y);
  o[14] = f == f ? as_uint(__builtin_copysignf(__builtin_fabsf(f), -f)) : 0;
}

typedef struct {
  char tag;
  int numbers[3];
  long last;
} Record;
typedef struct __attribute__((packed)) {
  char tag;
  int number;
} Packed;
constant Record records[2] = {{1, {2, 3, 4}, 5}, {6, {7, 8, 9}, 10}};

__attribute__((noinline)) static long total(Record r, uint at) {
  r.numbers[0] += r.tag;
  return r.numbers[at % 3] + r.last;
}

KERNEL(pointers) {
  global const uchar *bytes = (global const uchar *)x;
  global const uint *words = (global const uint *)x + 1;
  global const void *either = x[0] & 1 ? (global const void *)(bytes + 4)
                                       : (global const void *)(words + 2);
  o[0] = *(global const ushort *)either;
  for (global const uint *p = words; p != words + (x[1] & 7); ++p)
    o[1] += *p + ((global const uchar *)p)[1];
  o[2] = total(records[x[2] & 1], x[3]);
  o[3] = ((global const Packed *)x)[x[4] & 7].number;
  o[4] = (global const uchar *)either - bytes;
  o[5] = (global const uchar *)either < bytes + 8;
  o[6] = records[1].numbers[x[5] & 1];
  global const ulong *maybe = x[6] & 1 ? x : 0;
  if (x[7] & 1)
    maybe = o[1] & 1 ? maybe : x + 3;
  o[7] = maybe ? *maybe : 3;
  vstore4(vload4(0, words), 0, (global uint *)(o + 8) + 1);
  vstore3(vload3(1, bytes + 1), 0, (global uchar *)(o + 12) + 1);
}

KERNEL(memory) {
  uint zeros[12] = {0}, table[5] = {3, 1, 4, 1, 5};
  uchar ones[9];
  __builtin_memset(ones, x[0], 9);
  zeros[x[0] % 12] = table[x[1] % 5]++;
  ones[x[1] % 9] = 1;
  __builtin_memmove(zeros + 1, zeros, 4 * (x[2] & 7));
  o[0] = zeros[x[3] % 12] + table[x[4] % 5] + ones[x[5] % 9];
  __builtin_memcpy(o + 1, x, 24);
  __builtin_memset(o + 4, 0x5a, x[6] & 15);
  __builtin_memset(o + 6, 0x11, 13);
  __builtin_memcpy(o + 8, (global const uchar *)x + 3, x[7] & 15);
  __builtin_memcpy(o + 10, x + 2, 3);
}

kernel void together(global ulong *out, global const ulong *in) {
  local uint tile[8][9], count;
  uint t = get_local_id(0);
  tile[t / 8][t % 8] = in[16 * get_global_id(0)];
  count = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_add(&count, tile[t % 8][t / 8]);
  atomic_max((global int *)out + 2, (int)tile[1][2]);
  atomic_add((global uint *)out + 4, tile[0][0]);
  __c11_atomic_fetch_xor((global atomic_uint *)out + 6, tile[0][t % 8],
                         __ATOMIC_RELAXED);
  barrier(CLK_LOCAL_MEM_FENCE);
  out[16 * get_global_id(0)] = count + tile[7][7];
}
