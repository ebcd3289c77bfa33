; The CPU device fuses what the back end would, so it sees another choice.
; RUN: sed 's/ contract / /' %s > %t.apart.ll
; DEFINE: %{run} = gpuidx-run --device=cpu --grid=1 --block=64 \
; DEFINE:   --arg=buf:f32:64 --arg=buf:f32:64 --arg=f32:1.1 --arg=f32:0.7
; RUN: %{run} %s | FileCheck %s --check-prefix=SAME
; RUN: %exits 1 %{run} %s --against=%t.apart.ll | FileCheck %s
; RUN: %{run} %t.apart.ll --against=%s --fma | FileCheck %s --check-prefix=SAME
; SAME: same in 128 elements
; CHECK: against: DIFFERENT

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr %out, ptr %in, float %a, float %b) {
  %i = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %from = getelementptr float, ptr %in, i32 %i
  %x = load float, ptr %from
  %p = fmul contract float %x, %a
  %q = fmul contract float %b, %a
  %sum = fadd contract float %p, %q
  %to = getelementptr float, ptr %out, i32 %i
  store float %sum, ptr %to
  ret void
}
