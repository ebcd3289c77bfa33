; With `afn`, pow takes its cheapest form.
; RUN: %opt -passes=gpuidx-pow -S %s | FileCheck %s
; RUN: %opt -passes=gpuidx-pow %s | llc -mcpu=sm_90 | FileCheck %s --check-prefix=PTX

target triple = "nvptx64-nvidia-cuda"

declare float @__nv_powf(float, float)
declare double @__nv_pow(double, double)

; CHECK-LABEL: @seventh(
; CHECK-COUNT-4: fmul fast float
; CHECK-NEXT: ret float
define float @seventh(float %x) {
  %r = call fast float @__nv_powf(float %x, float 7.0)
  ret float %r
}

; Flags other than `afn` do not give up accuracy.
; CHECK-LABEL: @seventh_without_afn(
; CHECK: @llvm.fma.f32
define float @seventh_without_afn(float %x) {
  %r = call reassoc nnan ninf nsz arcp contract float @__nv_powf(float %x, float 7.0)
  ret float %r
}

; PTX-LABEL: other_constant(
; PTX: lg2.approx.ftz.f32
; PTX-NEXT: mul
; PTX-NEXT: ex2.approx.ftz.f32
; PTX-NEXT: st.param
define float @other_constant(float %x) "denormal-fp-math-f32"="preserve-sign,preserve-sign" {
  %r = call fast float @__nv_powf(float %x, float 2.25)
  ret float %r
}

; (-2)^3 is still -8, so the logarithm is that of the magnitude.
; CHECK-LABEL: @variable(
; CHECK: [[MAGNITUDE:%.*]] = call afn float @llvm.fabs.f32(float %x)
; CHECK: @llvm.nvvm.lg2.approx.f(float [[MAGNITUDE]])
; CHECK-NOT: @__nv_pow
define float @variable(float %x, float %y) {
  %r = call fast float @__nv_powf(float %x, float %y)
  ret float %r
}

; No hardware has an f64 logarithm.
; CHECK-LABEL: @double_precision(
; CHECK-NEXT: call fast double @__nv_pow
define double @double_precision(double %x) {
  %r = call fast double @__nv_pow(double %x, double 2.25)
  ret double %r
}
