kernel void rows(global float *out, global const float *in, long n, long width,
                 long pitch) {
  long i = __builtin_amdgcn_workgroup_id_x() * 256L +
           __builtin_amdgcn_workitem_id_x();
  if (i < n)
    out[i] = in[i / width * pitch + i % width];
}
