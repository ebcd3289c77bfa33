; NVPTX's back end aborts on llvm.pow, so the driver lends it libdevice's.
; REQUIRES: cuda-toolkit
; RUN: gpuidx-opt --arch=sm_90 --emit=asm %s -o - | FileCheck %s

; CHECK-NOT: .extern
; CHECK: .entry powers(

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @powers(ptr %p, float %y, i32 %n) {
  %x = load float, ptr %p
  %a = call float @llvm.pow.f32(float %x, float %y)
  %b = call float @llvm.pow.f32(float %a, float %x)
  %c = call float @llvm.powi.f32.i32(float %b, i32 %n)
  store float %c, ptr %p
  ret void
}
