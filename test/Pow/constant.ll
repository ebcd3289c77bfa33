; Constant exponents become straight-line code. accuracy.test checks the values.
; RUN: %opt -passes=gpuidx-pow -S %s | FileCheck %s --implicit-check-not='br '

target triple = "nvptx64-nvidia-cuda"

declare float @__nv_powf(float, float)
declare double @__nv_pow(double, double)
declare float @__nv_powif(float, i32)
declare float @__nv_fast_powf(float, float)

; The call's `contract` must not reach the multiplies.
; CHECK-LABEL: @cube(
; CHECK-NEXT: [[SQUARE:%.*]] = fmul float %x, %x
; CHECK-NEXT: [[CUBE:%.*]] = fmul float [[SQUARE]], %x
; CHECK-NEXT: ret float [[CUBE]]
define float @cube(float %x) {
  %r = call contract float @__nv_powf(float %x, float 3.0)
  ret float %r
}

; Even of a NaN.
; CHECK-LABEL: @zeroth(
; CHECK-NEXT: ret double 1.0
define double @zeroth(double %x) {
  %r = call double @__nv_pow(double %x, double -0.0)
  ret double %r
}

; Plain multiplies would be off by 2.9 ULP.
; CHECK-LABEL: @fifth(
; CHECK: call float @llvm.fma.f32
; CHECK-NOT: @__nv_pow
define float @fifth(float %x) {
  %r = call float @__nv_powif(float %x, i32 5)
  ret float %r
}

; CHECK-LABEL: @least(
; CHECK: @llvm.nvvm.rcp.approx.ftz.f
; CHECK-NOT: @__nv_pow
define float @least(float %x) {
  %r = call float @__nv_powf(float %x, float -16.0)
  ret float %r
}

; CHECK-LABEL: @half_integer(
; CHECK: @llvm.nvvm.rsqrt.approx.ftz.d
; CHECK-NOT: @__nv_pow
define double @half_integer(double %x) {
  %r = call double @__nv_pow(double %x, double 3.5)
  ret double %r
}

; CHECK-LABEL: @lanes(
; CHECK-COUNT-3: fmul float
; CHECK-NOT: @llvm.pow
define <2 x float> @lanes(<2 x float> %x) {
  %r = call <2 x float> @llvm.pow.v2f32(<2 x float> %x, <2 x float> <float 2.0, float 3.0>)
  ret <2 x float> %r
}

; CHECK-LABEL: @fast_square(
; CHECK-NEXT: fmul float %x, %x
define float @fast_square(float %x) {
  %r = call float @__nv_fast_powf(float %x, float 2.0)
  ret float %r
}

; CHECK-LABEL: @near_misses(
; CHECK-COUNT-5: call float @__nv_powf(
; CHECK-NEXT: call float @__nv_powif(
; CHECK-NEXT: call float @__nv_fast_powf(
; CHECK-NEXT: call <2 x float> @llvm.pow
; CHECK-NEXT: call half @llvm.pow
define void @near_misses(float %x, <2 x float> %v, half %h) {
  %too_large = call float @__nv_powf(float %x, float 16.5)
  %quarter = call float @__nv_powf(float %x, float 2.25)
  %just_above_three = call float @__nv_powf(float %x, float 0x4008000020000000)
  %infinite = call float @__nv_powf(float %x, float 0x7FF0000000000000)
  %nan = call float @__nv_powf(float %x, float 0x7FF8000000000000)
  %most_negative = call float @__nv_powif(float %x, i32 -2147483648)
  %already_fast = call float @__nv_fast_powf(float %x, float 2.25)
  %one_lane = call <2 x float> @llvm.pow.v2f32(<2 x float> %v, <2 x float> <float 2.0, float 2.25>)
  %narrow = call half @llvm.pow.f16(half %h, half 3.0)
  ret void
}
