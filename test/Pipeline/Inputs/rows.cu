#ifdef __HIP__
#define THREAD __builtin_amdgcn_workitem_id_x()
#define BLOCK __builtin_amdgcn_workgroup_id_x()
#else
#define THREAD __nvvm_read_ptx_sreg_tid_x()
#define BLOCK __nvvm_read_ptx_sreg_ctaid_x()
#endif

extern "C" __attribute__((global)) void rows(float *out, const float *in,
                                             long n, long width, long pitch) {
  long i = BLOCK * 256L + THREAD;
  if (i < n)
    out[i] = in[i / width * pitch + i % width];
}
