; Apple's compiler cannot be asked what it fuses, so only the plain case is rewritten.
; RUN: gpuidx-opt %s --plan=%t.plan -o %t.ll --report | FileCheck %s
; RUN: FileCheck %s --check-prefix=IR < %t.ll
; RUN: %launches %s %s -gpuidx-min-threads=1

target datalayout = "e-p:64:64:64-i64:64:64-n8:16:32"
target triple = "air64_v26-apple-macosx14.0.0"

; CHECK-LABEL: kernel one
; CHECK-NOT: left alone
; CHECK: done: variant
; IR-LABEL: define {{.*}} @one__gpuidx_narrow_vec4
; IR: call {{.*}} @llvm.fma
; LAUNCH: one 4 32 buf:f32:128 => narrow_vec4
define void @one(ptr addrspace(1) %data, i32 %id) {
  %i = zext i32 %id to i64
  %at = getelementptr float, ptr addrspace(1) %data, i64 %i
  %x = load float, ptr addrspace(1) %at
  %square = fmul contract float %x, %x
  %sum = fsub contract float %square, %x
  store float %sum, ptr addrspace(1) %at
  ret void
}

; CHECK-LABEL: kernel two
; CHECK-NEXT: left: left alone, to keep its float bits: the vendor's compiler
; LAUNCH: two 4 32 buf:f32:128 => none
define void @two(ptr addrspace(1) %data, i32 %id) {
  %i = zext i32 %id to i64
  %at = getelementptr float, ptr addrspace(1) %data, i64 %i
  %x = load float, ptr addrspace(1) %at
  %square = fmul contract float %x, %x
  %triple = fmul contract float %x, 3.0
  %sum = fsub contract float %square, %triple
  store float %sum, ptr addrspace(1) %at
  ret void
}

; CHECK-LABEL: kernel strict
; CHECK-NOT: left alone
; CHECK: done: variant
; IR-LABEL: define {{.*}} @strict__gpuidx_narrow_vec4
; IR-NOT: @llvm.fma
; IR: {{^[}]}}
; LAUNCH: strict 4 32 buf:f32:128 => narrow_vec4
define void @strict(ptr addrspace(1) %data, i32 %id) {
  %i = zext i32 %id to i64
  %at = getelementptr float, ptr addrspace(1) %data, i64 %i
  %x = load float, ptr addrspace(1) %at
  %square = fmul float %x, %x
  %triple = fmul float %x, 3.0
  %sum = fsub float %square, %triple
  store float %sum, ptr addrspace(1) %at
  ret void
}

!air.kernel = !{!0, !1, !2}
!0 = !{ptr @one, !{}, !3}
!1 = !{ptr @two, !{}, !3}
!2 = !{ptr @strict, !{}, !3}
!3 = !{!4, !5}
!4 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.address_space", i32 1}
!5 = !{i32 1, !"air.thread_position_in_grid", !"air.arg_type_name", !"uint"}
