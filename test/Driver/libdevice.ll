; What a module uses of libdevice is linked as internal code, and configured as
; NVIDIA's compilers do by default.
;
; REQUIRES: cuda-toolkit
; RUN: gpuidx-opt %s --emit=asm | FileCheck %s --implicit-check-not=__nv
; RUN: sed 's/ftz", i32 0/ftz", i32 1/' %s | gpuidx-opt - --emit=asm | FileCheck %s --check-prefix=FLUSH
; RUN: gpuidx-opt %s --no-device-libs | FileCheck %s --check-prefix=LEFT

; CHECK: sqrt.rn.f32
; FLUSH: sqrt.rn.ftz.f32
; LEFT: declare float @__nv_sqrtf

target triple = "nvptx64-nvidia-cuda"

declare float @__nv_sqrtf(float)

define ptx_kernel void @root(ptr %out, float %x) {
  %y = call float @__nv_sqrtf(float %x)
  store float %y, ptr %out
  ret void
}

!llvm.module.flags = !{!0}
!0 = !{i32 4, !"nvvm-reflect-ftz", i32 0}
