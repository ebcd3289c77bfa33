// Flat copies, which have no index arithmetic to lose: only a grain helps.
#include "gpu.h"

#define COPY(Name, T)                                                          \
  KERNEL Name(GLOBAL T *dst, GLOBAL const T *src, i64 n) {                     \
    i64 i = globalId();                                                        \
    if (i < n)                                                                 \
      dst[i] = src[i];                                                         \
  }
COPY(copy_u8, unsigned char)
COPY(copy_u16, unsigned short)
COPY(copy_u32, u32)
