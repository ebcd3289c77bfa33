; Which functions are pow, and which calls must stay.
; RUN: %opt -passes=gpuidx-pow -S %s | FileCheck %s
; RUN: %opt -passes=gpuidx-pow -mtriple=x86_64-linux-gnu -S %s \
; RUN:   | FileCheck %s --check-prefix=HOST

; HOST-NOT: fmul

target triple = "amdgcn-amd-amdhsa"

declare float @__ocml_pow_f32(float, float)
declare float @__ocml_pown_f32(float, i32)
declare float @__ocml_powr_f32(float, float)
declare float @_Z3powff(float, float)
declare float @_Z4pownfi(float, i32)
declare <2 x float> @_Z4pownDv2_fDv2_i(<2 x float>, <2 x i32>)
declare float @powf(float, float)

define double @_Z3powdd(double %x, double %y) {
  %r = fsub double %x, %y
  ret double %r
}

define weak double @__ocml_pow_f64(double %x, double %y) {
  ret double %x
}

; CHECK-LABEL: @known(
; CHECK-NOT: call
; CHECK: ret void
define void @known(float %x, <2 x float> %v) {
  %a = call float @__ocml_pow_f32(float %x, float 2.0)
  %b = call float @__ocml_pown_f32(float %x, i32 2)
  %c = call float @_Z3powff(float %x, float 2.0)
  %d = call float @_Z4pownfi(float %x, i32 2)
  %e = call <2 x float> @_Z4pownDv2_fDv2_i(<2 x float> %v, <2 x i32> <i32 2, i32 2>)
  %f = call float @llvm.pow.f32(float %x, float 2.0)
  %g = call float @llvm.powi.f32.i32(float %x, i32 2)
  ret void
}

; CHECK-LABEL: @not_pow(
; CHECK-NOT: fmul
define void @not_pow(float %x, double %d) {
  %nan_for_negative_bases = call float @__ocml_powr_f32(float %x, float 2.0)
  %may_be_the_users = call float @powf(float %x, float 2.0)
  %is_the_users = call double @_Z3powdd(double %d, double 2.0)
  %may_be_replaced = call double @__ocml_pow_f64(double %d, double 2.0)
  %no_builtin = call float @__ocml_pow_f32(float %x, float 2.0) nobuiltin
  %other_type = call double @__ocml_pow_f32(double %d, double 2.0)
  ret void
}

; CHECK-LABEL: @strict(
; CHECK-NOT: fmul
define float @strict(float %x) strictfp {
  %r = call float @__ocml_pow_f32(float %x, float 2.0) strictfp
  ret float %r
}
