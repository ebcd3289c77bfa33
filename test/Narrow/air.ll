; On AIR a size comes in a read-only buffer, and an id as a parameter.
; RUN: gpuidx-opt --emit=llvm %s -o - | FileCheck %s
; CHECK: label %narrow, label %original
; CHECK-NOT: {{sdiv|udiv i64}}
; CHECK: udiv i32
; CHECK-NOT: {{sdiv|udiv i64}}
; CHECK: original:

; A buffer that the kernel may write holds no launch value.
; RUN: sed 's/"air.read"/"air.read_write"/' %s > %t.ll
; RUN: gpuidx-opt --emit=llvm %t.ll -o - | FileCheck %s --check-prefix=WRITTEN
; WRITTEN-NOT: original:

; DEFINE: %{run} = %same %s --grid=8388609 --block=256 --blocks=8388607-8388608 --arg=buf:i64:256
; RUN: %{run} --arg=i64:2147483647 --arg=i64:7
; RUN: %{run} --arg=i64:2147483648 --arg=i64:7
; RUN: %{run} --arg=i64:2147483649 --arg=i64:1
; RUN: %{run} --arg=i64:2147483647 --arg=i64:4294967296

target datalayout = "e-p:64:64:64-i64:64:64-n8:16:32"
target triple = "air64_v26-apple-macosx14.0.0"

define void @divide(ptr addrspace(1) %out, ptr addrspace(2) dereferenceable(8) %count,
                    ptr addrspace(2) dereferenceable(8) %extent, i32 %id, i32 %tid) {
  %n = load i64, ptr addrspace(2) %count
  %d = load i64, ptr addrspace(2) %extent
  %i = zext i32 %id to i64
  %inside = icmp slt i64 %i, %n
  br i1 %inside, label %body, label %exit
body:
  %q = sdiv i64 %i, %d
  %slot = getelementptr i64, ptr addrspace(1) %out, i32 %tid
  store i64 %q, ptr addrspace(1) %slot
  br label %exit
exit:
  ret void
}

!air.kernel = !{!0}
!0 = !{ptr @divide, !{}, !1}
!1 = !{!2, !3, !4, !5, !6}
!2 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write"}
!3 = !{i32 1, !"air.buffer", !"air.location_index", i32 1, i32 1, !"air.read"}
!4 = !{i32 2, !"air.buffer", !"air.location_index", i32 2, i32 1, !"air.read"}
!5 = !{i32 3, !"air.thread_position_in_grid"}
!6 = !{i32 4, !"air.thread_position_in_threadgroup"}
