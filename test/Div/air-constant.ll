; AIR has no i128, so a 64-bit division by a constant uses Apple's mul_hi.
; RUN: gpuidx-opt --emit=llvm %s -o - | FileCheck %s --implicit-check-not=i128 \
; RUN:   --implicit-check-not='{{[su](div|rem) i64}}'
; RUN: %same %s --grid=1 --block=7 \
; RUN:   --arg=buf:i64:7:fill=0/6/7/-1/-1000/9223372036854775807/-9223372036854775808
; CHECK: @air.mul_hi.u.i64

target datalayout = "e-p:64:64:64-i64:64:64-n8:16:32"
target triple = "air64_v26-apple-macosx14.0.0"

define void @constants(ptr addrspace(1) %out, i32 %tid) {
  %at = getelementptr i64, ptr addrspace(1) %out, i32 %tid
  %x = load i64, ptr addrspace(1) %at
  %a = udiv i64 %x, 7
  %b = sdiv i64 %x, -1000
  %c = srem i64 %x, 16383
  %ab = xor i64 %a, %b
  %all = add i64 %ab, %c
  store i64 %all, ptr addrspace(1) %at
  ret void
}

!air.kernel = !{!0}
!0 = !{ptr @constants, !{}, !1}
!1 = !{!2, !3}
!2 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write"}
!3 = !{i32 1, !"air.thread_position_in_grid"}
