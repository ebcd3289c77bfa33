; The exponent is found through wrappers and helpers, by the pass alone and in
; the pipeline. A kernel that opts out keeps the library's code, also where it
; shares a helper with one that does not.
; RUN: %opt -passes=gpuidx-pow -S %s | FileCheck %s --check-prefixes=CHECK,ALONE
; RUN: %opt -O3 -S %s | FileCheck %s --check-prefixes=CHECK,PIPELINE \
; RUN:   --implicit-check-not=__nv_powf --implicit-check-not=gpuidx-pow-held \
; RUN:   --implicit-check-not=llvm.compiler.used
; RUN: %opt -O3 -gpuidx-pow=false -S %s | FileCheck %s --check-prefix=OFF

; OFF-NOT: fmul

target triple = "nvptx64-nvidia-cuda"

declare float @library_code(float, float) nounwind willreturn memory(none)

define internal float @__nv_powf(float %x, float %y) alwaysinline {
  %r = call float @library_code(float %x, float %y)
  ret float %r
}

; As clang emits the wrapper of its CUDA headers.
define internal float @wrapper(float %x, float %y) alwaysinline {
  %slot = alloca float
  store float %y, ptr %slot
  %exponent = load float, ptr %slot
  %r = call float @__nv_powf(float %x, float %exponent)
  ret float %r
}

define internal float @helper(float %x, i32 %n) {
  %y = sitofp i32 %n to float
  %r = call float @wrapper(float %x, float %y)
  ret float %r
}

; CHECK-LABEL: define {{.*}} @rewritten(
; CHECK-NOT: call
; CHECK: fmul float %x, %x
; CHECK-NOT: call
; CHECK: ret void
define ptx_kernel void @rewritten(ptr %p, float %x) {
  %r = call float @helper(float %x, i32 2)
  store float %r, ptr %p
  ret void
}

; CHECK-LABEL: define {{.*}} @opted_out(
; ALONE-NEXT: call float @helper(float %x, i32 2)
; PIPELINE: call float @library_code(float %x, float 2.0
define ptx_kernel void @opted_out(ptr %p, float %x) "gpuidx-skip" {
  %a = call float @helper(float %x, i32 2)
  %b = call float @shared(float %a)
  store float %b, ptr %p
  ret void
}

; CHECK-LABEL: define {{.*}} @shared(
; ALONE-NEXT: call float @__nv_powf(float %x, float 3.0
; PIPELINE: call float @library_code(float %x, float 3.0
define float @shared(float %x) noinline {
  %r = call float @wrapper(float %x, float 3.0)
  ret float %r
}

; A call that stays is inlined in the end, as it is without the plugin.
; CHECK-LABEL: define {{.*}} @left(
; ALONE: call float @__nv_powf(float %x, float 2.25
; PIPELINE: call float @library_code(float %x, float 2.25
define ptx_kernel void @left(ptr %p, float %x) {
  %a = call float @wrapper(float %x, float 2.25)
  %b = call float @shared(float %a)
  store float %b, ptr %p
  ret void
}

; The two calls must not be merged into one whose exponent varies.
; CHECK-LABEL: define {{.*}} @two_arms(
; CHECK-NOT: call
; CHECK: ret void
define ptx_kernel void @two_arms(ptr %p) {
  %x = load float, ptr %p
  %large = fcmp ogt float %x, 1.0
  br i1 %large, label %then, label %else
then:
  %a = call float @wrapper(float %x, float 2.0)
  br label %end
else:
  %b = call float @wrapper(float %x, float 3.0)
  br label %end
end:
  %r = phi float [ %a, %then ], [ %b, %else ]
  store float %r, ptr %p
  ret void
}

define internal float @exact_helper(float %x) "gpuidx-skip" {
  %r = call float @wrapper(float %x, float 2.0)
  ret float %r
}

; CHECK-LABEL: define {{.*}} @helper_opts_out(
; ALONE-NEXT: call float @exact_helper(
; PIPELINE: call float @library_code(float %x, float 2.0
define ptx_kernel void @helper_opts_out(ptr %p, float %x) {
  %r = call float @exact_helper(float %x)
  store float %r, ptr %p
  ret void
}
