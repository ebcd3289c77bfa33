// clang-format off
// A variant whose divisions are small keeps all the bits of an id that is not divided.
// RUN: %cl-ir %s -o %t.ll
// RUN: %launches %s %t.ll

// LAUNCH: rows $n 64 buf:i8:200000000000 buf:i8:200000000000 i64:8 i64:8 i64:1 blocks=0,last n=80000000,3000000000 => wide
kernel void rows(global char *out, global const char *in, ulong n, long outer,
                 long inner) {
  size_t x = get_global_id(0), y = get_global_id(1);
  out[x + y / n * outer + y % n * inner] = in[x + y % n * inner];
}
