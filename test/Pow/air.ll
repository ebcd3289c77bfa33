; On AIR the expansion uses Apple's names, and never f64.
; RUN: gpuidx-opt --emit=llvm %s -o - | FileCheck %s --implicit-check-not=double \
; RUN:   --implicit-check-not='@llvm.{{fma|fabs|sqrt|minnum|copysign|is.fpclass|exp|log}}'

target datalayout = "e-p:64:64:64-i64:64:64-n8:16:32"
target triple = "air64_v26-apple-macosx14.0.0"

declare float @air.pow.f32(float, float)
declare float @air.fast_pow.f32(float, float)

; CHECK-LABEL: @powers(
; CHECK-DAG: @air.rsqrt.f32
; CHECK-DAG: @air.fma.f32
; CHECK-DAG: @air.pow.f32(float %{{.*}}, float %y{{.*}})
; CHECK-DAG: @air.fast_exp2.f32
; CHECK-NOT: call {{.*}}@air.fast_pow
define void @powers(ptr addrspace(1) %p, ptr addrspace(2) dereferenceable(4) %exponent) {
  %x = load float, ptr addrspace(1) %p
  %y = load float, ptr addrspace(2) %exponent
  %a = call float @air.pow.f32(float %x, float -3.5)
  %b = call float @air.pow.f32(float %a, float %y)
  %c = call fast float @llvm.pow.f32(float %b, float %x)
  %d = call float @air.fast_pow.f32(float %c, float 2.0)
  store float %d, ptr addrspace(1) %p
  ret void
}

!air.kernel = !{!0}
!0 = !{ptr @powers, !{}, !1}
!1 = !{!2, !3}
!2 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write"}
!3 = !{i32 1, !"air.buffer", !"air.location_index", i32 1, i32 1, !"air.read"}
