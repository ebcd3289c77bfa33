kernel void permute(global float *dst, global const float *src, long n, long d0,
                    long s0, long s1) {
  long i = get_global_id(0);
  if (i < n)
    dst[i] = src[i % d0 * s0 + i / d0 * s1];
}

kernel void shape(global ulong *out) {
  if (get_global_id(0) != get_global_offset(0) ||
      get_global_id(1) != get_global_offset(1))
    return;
  out[0] = get_work_dim();
  out[1] = get_global_size(0);
  out[2] = get_global_id(0);
  out[3] = get_global_id(1);
}

kernel void reverse(global int *out, global const int *in, local int *tile) {
  size_t own = get_local_id(0);
  tile[own] = in[own];
  barrier(CLK_LOCAL_MEM_FENCE);
  out[own] = tile[get_local_size(0) - 1 - own];
}

// OpenCL C 1.2 allows no pointer here, but other front ends do.
struct View {
  ulong data;
  long stride;
};
kernel void gather(global int *out, struct View in) {
  out[get_global_id(0)] = ((global int *)in.data)[get_global_id(0) * in.stride];
}

kernel void poke(global int *out, long at, global int *unused) {
  out[at] = 1 + !unused;
}
