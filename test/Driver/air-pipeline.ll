; With no back end to ask, -O3 would treat AIR as a CPU with a C library.
;
; RUN: gpuidx-opt %s --arch=air --stock | FileCheck %s \
; RUN:   --implicit-check-not='x i64>' --implicit-check-not=i65 --implicit-check-not=memset \
; RUN:   --implicit-check-not=switch.table

target datalayout = "e-p:64:64:64-i64:64:64-n8:16:32"
target triple = "air64-apple-macosx14.0.0"

; CHECK-LABEL: @not_vectorized(
; CHECK-COUNT-2: udiv i64
define void @not_vectorized(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in, i64 %d) {
  %in.next = getelementptr i64, ptr addrspace(1) %in, i64 1
  %out.next = getelementptr i64, ptr addrspace(1) %out, i64 1
  %a = load i64, ptr addrspace(1) %in
  %b = load i64, ptr addrspace(1) %in.next
  %p = udiv i64 %a, %d
  %q = udiv i64 %b, %d
  store i64 %p, ptr addrspace(1) %out
  store i64 %q, ptr addrspace(1) %out.next
  ret void
}

declare void @work()

; CHECK-LABEL: @not_unswitched(
; CHECK: phi i32
; CHECK-NOT: phi i32
define void @not_unswitched(ptr addrspace(1) %out, i1 %flag, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  br i1 %flag, label %then, label %latch
then:
  call void @work()
  br label %latch
latch:
  store volatile i32 %i, ptr addrspace(1) %out
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @no_closed_form_or_library_call(
define i64 @no_closed_form_or_library_call(ptr %out, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i64 [ 0, %entry ], [ %sum.next, %loop ]
  %slot = getelementptr inbounds i32, ptr %out, i64 %i
  store i32 0, ptr %slot
  %sum.next = add i64 %sum, %i
  %next = add nuw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i64 %sum.next
}

; CHECK-LABEL: @no_table(
define i32 @no_table(i32 %x) {
entry:
  switch i32 %x, label %exit [ i32 0, label %a  i32 1, label %b  i32 2, label %c  i32 3, label %d ]
a:
  br label %exit
b:
  br label %exit
c:
  br label %exit
d:
  br label %exit
exit:
  %y = phi i32 [ 1, %entry ], [ 17, %a ], [ 5, %b ], [ 99, %c ], [ 42, %d ]
  ret i32 %y
}

; Metal.jl declares its math with no attributes.
; CHECK-LABEL: @math_has_no_effects(
; CHECK-NEXT: call float @air.simd_sum.f32(
; CHECK-NEXT: call float @air.sincos.f32(
; CHECK-NEXT: ret void
define void @math_has_no_effects(float %x, ptr %cosine) {
  call float @air.fast_sin.f32(float %x)
  call float @air.simd_sum.f32(float %x)
  call float @air.sincos.f32(float %x, ptr %cosine)
  ret void
}

declare float @air.fast_sin.f32(float)
declare float @air.simd_sum.f32(float)
declare float @air.sincos.f32(float, ptr)
