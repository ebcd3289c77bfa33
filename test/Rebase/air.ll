; Apple's back end can drop a one-byte access through chained byte offsets.
; RUN: %opt -mtriple=unknown-apple-macosx14.0.0 -passes=gpuidx-rebase -S %s | FileCheck %s
; RUN: %same %s --grid=1 --block=8 --arg=buf:i32:8 --arg=buf:i32:16

target datalayout = "e-p:64:64:64-i64:64:64-n8:16:32"
target triple = "air64_v26-apple-macosx14.0.0"

; CHECK-LABEL: @words(
; CHECK: getelementptr inbounds i8, ptr addrspace(1) %x.at, i64 12
define void @words(ptr addrspace(1) %out, ptr addrspace(1) %in, i32 %tid) {
  %i = add i32 %tid, 1
  %x.index = add i32 %i, 0
  %x.wide = zext i32 %x.index to i64
  %x.at = getelementptr i32, ptr addrspace(1) %in, i64 %x.wide
  %x = load i32, ptr addrspace(1) %x.at
  %y.index = add i32 %i, 3
  %y.wide = zext i32 %y.index to i64
  %y.at = getelementptr i32, ptr addrspace(1) %in, i64 %y.wide
  %y = load i32, ptr addrspace(1) %y.at
  %sum = add i32 %x, %y
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %tid
  store i32 %sum, ptr addrspace(1) %slot
  ret void
}

; CHECK-LABEL: @bytes(
; CHECK-NOT: getelementptr {{.*}}%x.at
define void @bytes(ptr addrspace(1) %out, ptr addrspace(1) %in, i32 %tid) {
  %i = and i32 %tid, 1023
  %x.index = add i32 %i, 0
  %x.wide = zext i32 %x.index to i64
  %x.at = getelementptr i8, ptr addrspace(1) %in, i64 %x.wide
  %x = load i8, ptr addrspace(1) %x.at
  %y.index = add i32 %i, 3
  %y.wide = zext i32 %y.index to i64
  %y.at = getelementptr i8, ptr addrspace(1) %in, i64 %y.wide
  %y = load i8, ptr addrspace(1) %y.at
  %sum = add i8 %x, %y
  %slot = getelementptr i8, ptr addrspace(1) %out, i32 %tid
  store i8 %sum, ptr addrspace(1) %slot
  ret void
}

!air.kernel = !{!0}
!0 = !{ptr @words, !{}, !1}
!1 = !{!2, !3, !4}
!2 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write"}
!3 = !{i32 1, !"air.buffer", !"air.location_index", i32 1, i32 1, !"air.read"}
!4 = !{i32 2, !"air.thread_position_in_threadgroup"}
