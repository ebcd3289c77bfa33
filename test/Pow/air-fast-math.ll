; With Metal's fast math, infinities and NaNs are undefined and arithmetic may be
; reordered, so an expansion cannot stand in for a pow that is to be precise.
; DEFINE: %{remarks} = gpuidx-opt --emit=llvm -o %t.ll --report -
; RUN: %{remarks} < %s | FileCheck %s --check-prefixes=CHECK,FAST
; RUN: sed s/fast_math_enable/fast_math_disable/ %s | %{remarks} \
; RUN:   | FileCheck %s --check-prefixes=CHECK,SAFE

target datalayout = "e-p:64:64:64-i64:64:64-n8:16:32"
target triple = "air64_v26-apple-macosx14.0.0"

declare float @air.pow.f32(float, float)
declare float @air.fast_pow.f32(float, float)

; precise::pow, as Apple's front end writes it by default.
; CHECK-LABEL: flagged
; CHECK: kept a call of pow: it is Metal's precise pow
define void @flagged(ptr addrspace(1) %p) {
  %x = load float, ptr addrspace(1) %p
  %r = call fast float @air.pow.f32(float %x, float 15.0)
  store float %r, ptr addrspace(1) %p
  ret void
}

; CHECK-LABEL: without_flags
; FAST: kept a call of pow: it is Metal's precise pow
; SAFE: expanded pow with a constant exponent, within 2 ULP
define void @without_flags(ptr addrspace(1) %p) {
  %x = load float, ptr addrspace(1) %p
  %r = call float @air.pow.f32(float %x, float 4.5)
  store float %r, ptr addrspace(1) %p
  ret void
}

; CHECK-LABEL: fast_by_name
; CHECK: expanded pow with a constant exponent to plain multiplies
define void @fast_by_name(ptr addrspace(1) %p) {
  %x = load float, ptr addrspace(1) %p
  %r = call fast float @air.fast_pow.f32(float %x, float 15.0)
  store float %r, ptr addrspace(1) %p
  ret void
}

!air.kernel = !{!0, !1, !2}
!air.compile_options = !{!5, !6}
!0 = !{ptr @flagged, !{}, !3}
!1 = !{ptr @without_flags, !{}, !3}
!2 = !{ptr @fast_by_name, !{}, !3}
!3 = !{!4}
!4 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write"}
!5 = !{!"air.compile.denorms_disable"}
!6 = !{!"air.compile.fast_math_enable"}
