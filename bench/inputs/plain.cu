// Kernels with so little index arithmetic that a guard can cost more than it
// saves.
#include "common.h"

// A thread walks down a column of a strided matrix.
KERNEL column_sum(GLOBAL float *out, GLOBAL const float *in, i64 rows, i64 cols,
                  i64 rowStride, i64 colStride) {
  i64 col = globalId();
  if (col >= cols)
    return;
  float sum = 0;
  for (i64 row = 0; row < rows; ++row)
    sum += in[row * rowStride + col * colStride];
  out[col] = sum;
}

// A border of zeros around a matrix, on a 2-D grid.
KERNEL pad_2d(GLOBAL float *out, GLOBAL const float *in, i64 w, i64 h, i64 left,
              i64 top, i64 inW, i64 inH) {
  i64 x = globalId(), y = (i64)blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= w || y >= h)
    return;
  i64 u = x - left, v = y - top;
  out[y * w + x] =
      u >= 0 && u < inW && v >= 0 && v < inH ? in[v * inW + u] : 0.f;
}
