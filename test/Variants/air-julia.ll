; GPUCompiler passes a value in a read-only device buffer, and states its size only in metadata.
; RUN: gpuidx-opt %s --plan=%t.plan -gpuidx-grain=1 --emit=llvm | FileCheck %s
; CHECK-LABEL: define void @divide__gpuidx_narrow_{{[0-9a-f]+}}(
; CHECK-NOT: {{ [su]div }}
; CHECK: air.mul_hi.u.i32

; From another front end, the same description is of an array, which may be empty.
; RUN: grep -v '^!julia.kernel' %s | gpuidx-opt - --plan=%t.plan --emit=llvm | FileCheck %s --check-prefix=NONE
; Julia describes a bare pointer as written.
; RUN: sed 's/"air.read"/"air.read_write"/' %s | gpuidx-opt - --plan=%t.plan --emit=llvm | FileCheck %s --check-prefix=NONE
; The host does not know what lies past the value.
; RUN: sed 's/size", i32 24/size", i32 16/' %s | gpuidx-opt - --plan=%t.plan --emit=llvm | FileCheck %s --check-prefix=NONE
; NONE-NOT: air.mul_hi

; RUN: %launches %s %s -gpuidx-grain=1
; LAUNCH: divide 2 64 buf:i64:99,i64:99,$n n=1,7,2147483647 => narrow
; LAUNCH: divide 2 64 buf:i64:99,i64:99,$n n=-1,2147483648 => none|huge

target datalayout = "e-p:64:64:64-i64:64:64-n8:16:32"
target triple = "air64_v27-apple-macosx15.0.0"

define void @divide(ptr addrspace(1) %array, i32 %id) {
  %out = load ptr addrspace(1), ptr addrspace(1) %array
  %first = getelementptr i64, ptr addrspace(1) %array, i64 1
  %n = load i64, ptr addrspace(1) %first
  %second = getelementptr i64, ptr addrspace(1) %array, i64 2
  %d = load i64, ptr addrspace(1) %second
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

!julia.kernel = !{!3}
!air.kernel = !{!0}
!0 = !{ptr @divide, !{}, !{!1, !2}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read", !"air.address_space", i32 1, !"air.arg_type_size", i32 24}
!2 = !{i32 1, !"air.thread_position_in_grid"}
!3 = !{ptr @divide}
