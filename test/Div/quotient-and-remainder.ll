; One division serves a quotient and its remainder, however they are spelled.
; RUN: %opt -passes='gpuidx-div,dce' -S %s | FileCheck %s --implicit-check-not='{{[su](div|rem)}} '
; CHECK: call i32 @llvm.nvvm.mulhi
; CHECK-NOT: call i32 @llvm.nvvm.mulhi
; DEFINE: %{run} = %same %s --grid=1 --block=1024 --arg=buf:i64:1024
; RUN: %{run} --arg=i16:1
; RUN: %{run} --arg=i16:7
; RUN: %{run} --arg=i16:-1

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @split(ptr addrspace(1) %out, i16 %short) {
  %tid = call range(i32 0, 1024) i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %t = zext i32 %tid to i64
  %d = zext i16 %short to i32
  %wide = zext i16 %short to i64
  %q = sdiv i64 %t, %wide
  %r = urem i32 %tid, %d
  %r.wide = zext i32 %r to i64
  %both = xor i64 %q, %r.wide
  %slot = getelementptr i64, ptr addrspace(1) %out, i32 %tid
  store i64 %both, ptr addrspace(1) %slot
  ret void
}
