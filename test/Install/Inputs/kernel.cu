// It needs no vendor's headers, so that any machine with clang can compile it.
extern "C" __attribute__((global)) void split(long *Out, long N, long D) {
  long I =
      (long)__nvvm_read_ptx_sreg_ctaid_x() * __nvvm_read_ptx_sreg_ntid_x() +
      __nvvm_read_ptx_sreg_tid_x();
  if (I < N)
    Out[I] = I / D * 100 + I / (D + 1);
}
