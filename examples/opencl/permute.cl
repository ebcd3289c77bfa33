// Copies a strided rank-3 array into a dense one, with 64-bit indices.
kernel void permute(global float *dst, global const float *src, long n, long d0,
                    long d1, long s0, long s1, long s2) {
  long i = get_global_id(0);
  if (i < n)
    dst[i] = src[i % d0 * s0 + i / d0 % d1 * s1 + i / d0 / d1 * s2];
}
