; What is known in every launch needs no guard, and so no fallback.
; RUN: %opt -passes=gpuidx-narrow -pass-remarks=gpuidx -S %s 2>&1 | FileCheck %s --implicit-check-not='{{[su](div|rem) i64}}'
; RUN: %same %s --grid=1 --block=1024 --arg=buf:i64:1024 --arg=i32:-1
; RUN: %same %s --grid=1 --block=1024 --arg=buf:i64:1024 --arg=i32:3
; CHECK: 32 bits wide, with no guard
; CHECK-NOT: original:

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @small(ptr addrspace(1) %out, i32 %d) {
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %t = zext i32 %tid to i64
  %wide = zext i32 %d to i64
  %q = sdiv i64 %t, %wide
  %slot = getelementptr i64, ptr addrspace(1) %out, i32 %tid
  store i64 %q, ptr addrspace(1) %slot
  ret void
}
