; LLVM may freeze a vector of ids. Its lanes are still ids, and so have bounds.
; RUN: gpuidx-opt %s --plan=%t.plan -gpuidx-grain=1 -gpuidx-print-steps -o /dev/null 2>&1 | FileCheck %s
; RUN: %launches %s %s -gpuidx-grain=1

; The freeze of what is loaded stays.
; CHECK-LABEL: After Clone on divide, variant
; CHECK-NOT: freeze <3 x i32>
; CHECK: freeze i64
; CHECK-NOT: freeze <3 x i32>
; CHECK: ret void
; LAUNCH: divide 2 64 buf:i64:128 i64:$n n=1,7,2147483647 => narrow
; LAUNCH: divide 2 64 buf:i64:128 i64:$n n=-1,2147483648 => none|huge

target datalayout = "e-p:64:64:64-i64:64:64-n8:16:32"
target triple = "air64_v27-apple-macosx15.0.0"

define void @divide(ptr addrspace(1) %out, ptr addrspace(2) dereferenceable(8) %divisor, <3 x i32> %ids) {
  %frozen = freeze <3 x i32> %ids
  %id = extractelement <3 x i32> %frozen, i64 0
  %i = zext i32 %id to i64
  %d = load i64, ptr addrspace(2) %divisor
  %q = sdiv i64 %i, %d
  %slot = getelementptr i64, ptr addrspace(1) %out, i64 %i
  %loaded = load i64, ptr addrspace(1) %slot
  %old = freeze i64 %loaded
  %sum = sub i64 %q, %old
  store i64 %sum, ptr addrspace(1) %slot
  ret void
}

!air.kernel = !{!0}
!0 = !{ptr @divide, !{}, !{!1, !2, !3}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.address_space", i32 1}
!2 = !{i32 1, !"air.buffer", !"air.location_index", i32 1, i32 1, !"air.read", !"air.address_space", i32 2}
!3 = !{i32 2, !"air.thread_position_in_grid"}
