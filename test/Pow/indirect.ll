; A kernel that opts out may reach a function through a pointer.
; RUN: %opt -passes=gpuidx-pow -S %s | FileCheck %s

target triple = "nvptx64-nvidia-cuda"

@table = global ptr @address_taken

declare float @__nv_powf(float, float)

; CHECK-LABEL: @address_taken(
; CHECK-NEXT: call float @__nv_powf
define internal float @address_taken(float %x) {
  %r = call float @__nv_powf(float %x, float 2.0)
  ret float %r
}

; CHECK-LABEL: @out_of_reach(
; CHECK-NEXT: fmul
define float @out_of_reach(float %x) {
  %r = call float @__nv_powf(float %x, float 2.0)
  ret float %r
}

define ptx_kernel void @opted_out(ptr %p, ptr %f, float %x) "gpuidx-skip" {
  %r = call float %f(float %x)
  store float %r, ptr %p
  ret void
}
