; Each call gets a remark.
; RUN: %opt -passes=gpuidx-pow -gpuidx-budget=9 -disable-output %s -pass-remarks-output=- \
; RUN:   | FileCheck %s --implicit-check-not=Name:

target triple = "nvptx64-nvidia-cuda"

declare float @__nv_powf(float, float)

; CHECK: --- !Passed
; CHECK-NEXT: Pass: gpuidx-pow
; CHECK-COUNT-4: Name: Expanded
define ptx_kernel void @rewritten(float %x, float %y) {
  %a = call float @__nv_powf(float %x, float 3.0)
  %b = call float @__nv_powf(float %x, float %y)
  %c = call afn float @__nv_powf(float %x, float 3.0)
  %d = call afn float @__nv_powf(float %x, float %y)
  ret void
}

; CHECK: --- !Missed
; CHECK: Name: ExponentNotSmall
; CHECK: Name: ExponentVaries
; CHECK: Name: Pinned
define ptx_kernel void @left(ptr %p) {
  %x = load float, ptr %p
  %a = call float @__nv_powf(float %x, float 2.25)
  %b = call float @__nv_powf(float %x, float %x)
  %c = call float @__nv_powf(float %x, float 2.0) nobuiltin
  ret void
}

; CHECK: Name: NotInKernel
define float @device_function(float %x, float %y) {
  %r = call float @__nv_powf(float %x, float %y)
  ret float %r
}

; CHECK: Name: OptedOut
define ptx_kernel void @opted_out(float %x) "gpuidx-skip" {
  %r = call float @__nv_powf(float %x, float 2.0)
  ret void
}

; CHECK: Name: OverBudget
define float @long(float %x) {
  %a = fneg float %x
  %b = fneg float %a
  %c = fneg float %b
  %d = fneg float %c
  %e = fneg float %d
  %f = fneg float %e
  %g = fneg float %f
  %h = fneg float %g
  %r = call float @__nv_powf(float %h, float 2.0)
  ret float %r
}
