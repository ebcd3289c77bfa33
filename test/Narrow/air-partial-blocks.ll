; The last threadgroup may be smaller, so its size must not reach a guard.
; RUN: gpuidx-opt --emit=llvm %s -o - | FileCheck %s
; CHECK: define
; CHECK-NOT: original:
; CHECK: div i{{32|64}}

target datalayout = "e-p:64:64:64-i64:64:64-n8:16:32"
target triple = "air64_v26-apple-macosx14.0.0"

define void @divide(ptr addrspace(1) %out, i32 %id, i32 %tid, i32 %size) {
  %i = sext i32 %id to i64
  %s = sext i32 %size to i64
  %q = sdiv i64 %i, %s
  %slot = getelementptr i64, ptr addrspace(1) %out, i32 %tid
  store i64 %q, ptr addrspace(1) %slot
  ret void
}

!air.kernel = !{!0}
!0 = !{ptr @divide, !{}, !1}
!1 = !{!2, !3, !4, !5}
!2 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write"}
!3 = !{i32 1, !"air.thread_position_in_grid"}
!4 = !{i32 2, !"air.thread_position_in_threadgroup"}
!5 = !{i32 3, !"air.threads_per_threadgroup"}
