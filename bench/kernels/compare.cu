// Not a benchmark: the launcher checks results with this, built by stock clang.
#include "gpu.h"

// Starts as zeros. notFirst is the complement of the first differing index.
struct Findings {
  u64 different, notFirst, worstUlp;
};

INLINE u64 element(const void *buffer, u64 i, u64 size) {
  if (size == 1)
    return ((const unsigned char *)buffer)[i];
  if (size == 2)
    return ((const unsigned short *)buffer)[i];
  return size == 4 ? ((const u32 *)buffer)[i] : ((const u64 *)buffer)[i];
}

INLINE u64 ulpsApart(u64 a, u64 b, u64 size, u64 infinity) {
  u64 sign = 1ull << (8 * size - 1), x = a & ~sign, y = b & ~sign;
  if (x > infinity || y > infinity)
    return x > infinity && y > infinity ? 0 : ~0ull;
  return (a ^ b) & sign ? x + y : x > y ? x - y : y - x;
}

INLINE void raiseTo(u64 *maximum, u64 value) {
  __atomic_fetch_max(maximum, value, __ATOMIC_RELAXED);
}

// With ulp = 0 the bits must be equal. Otherwise the elements are floats, and
// `infinity` has the bits of their infinity.
KERNEL compare(Findings *findings, const void *expected, const void *actual,
               u64 count, u64 size, u64 infinity, u64 ulp) {
  Findings mine = {};
  for (u64 i = globalId(); i < count; i += gridSize()) {
    u64 a = element(expected, i, size), b = element(actual, i, size);
    u64 apart = ulp ? ulpsApart(a, b, size, infinity) : a != b;
    if (ulp && apart != ~0ull && apart > mine.worstUlp)
      mine.worstUlp = apart;
    if (apart > ulp && mine.different++ == 0)
      mine.notFirst = ~i;
  }
  if (mine.worstUlp)
    raiseTo(&findings->worstUlp, mine.worstUlp);
  if (mine.different) {
    __atomic_fetch_add(&findings->different, mine.different, __ATOMIC_RELAXED);
    raiseTo(&findings->notFirst, mine.notFirst);
  }
}
