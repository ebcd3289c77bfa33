; On AIR the sizes come from buffers, and the plan's values go in the first free slot.
; RUN: gpuidx-opt %s --plan=%t.plan -gpuidx-grain=1 --emit=llvm | FileCheck %s
; CHECK-LABEL: define void @divide__gpuidx_narrow_{{[0-9a-f]+}}(
; CHECK-SAME: i32 %id, ptr addrspace(2) {{.*}}%plan)
; CHECK-NOT: {{ [su]div }}
; CHECK: air.mul_hi.u.i32
; CHECK: !{i32 3, !"air.buffer", {{.*}}!"air.location_index", i32 1, i32 1, !"air.read"

; RUN: %launches %s %s -gpuidx-grain=1
; LAUNCH: divide 2 64 buf:i64:99 i64:99,$n n=1,7,2147483647 => narrow
; LAUNCH: divide 2 64 buf:i64:99 i64:99,$n n=-1,2147483648 => none|huge
; LAUNCH: divide 2 64 buf:i64:99 i64:0,0 idle => narrow|none

target datalayout = "e-p:64:64:64-i64:64:64-n8:16:32"
target triple = "air64_v26-apple-macosx14.0.0"

define void @divide(ptr addrspace(1) %out, ptr addrspace(2) dereferenceable(16) %sizes, i32 %id) {
  %n = load i64, ptr addrspace(2) %sizes
  %second = getelementptr i64, ptr addrspace(2) %sizes, i64 1
  %d = load i64, ptr addrspace(2) %second
  %i = zext i32 %id to i64
  %inside = icmp slt i64 %i, %n
  br i1 %inside, label %body, label %exit
body:
  %q = sdiv i64 %i, %d
  %slot = getelementptr i64, ptr addrspace(1) %out, i64 %i
  store i64 %q, ptr addrspace(1) %slot
  br label %exit
exit:
  ret void
}

!air.kernel = !{!0}
!0 = !{ptr @divide, !{}, !{!1, !2, !3}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write"}
!2 = !{i32 1, !"air.buffer", !"air.location_index", i32 5, i32 1, !"air.read"}
!3 = !{i32 2, !"air.thread_position_in_grid"}
