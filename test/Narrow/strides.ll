; The element count fits 32 bits, but a stride or its product need not, and a
; stride may be negative.
; RUN: %opt -passes=gpuidx-narrow -S %s | FileCheck %s
; CHECK: label %narrow, label %original
; CHECK-NOT: {{[su](div|rem)}}
; CHECK: original:
; DEFINE: %{run} = %same %s --grid=1 --block=64 --blocks=0 --arg=buf:i32:64 \
; DEFINE:   --arg=buf:i32:137438953472:start=68719476736 --arg=i64:64 --arg=i64:8
; RUN: %{run} --arg=i64:8 --arg=i64:1
; RUN: %{run} --arg=i64:-8 --arg=i64:1
; RUN: %{run} --arg=i64:306783377 --arg=i64:1
; RUN: %{run} --arg=i64:306783378 --arg=i64:1
; RUN: %{run} --arg=i64:2147483647 --arg=i64:2147483647
; RUN: %{run} --arg=i64:4294967296 --arg=i64:-4294967296

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @gather(ptr addrspace(1) %out, ptr addrspace(1) %in, i64 %n, i64 %d, i64 %outer, i64 %inner) {
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %bid = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %size = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %t = zext i32 %tid to i64
  %b = zext i32 %bid to i64
  %s = zext i32 %size to i64
  %first = mul i64 %b, %s
  %i = add i64 %first, %t
  %inside = icmp slt i64 %i, %n
  br i1 %inside, label %body, label %exit
body:
  %q = sdiv i64 %i, %d
  %r = srem i64 %i, %d
  %row = mul i64 %q, %outer
  %column = mul i64 %r, %inner
  %offset = add i64 %row, %column
  %at = getelementptr i32, ptr addrspace(1) %in, i64 %offset
  %x = load i32, ptr addrspace(1) %at
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %tid
  store i32 %x, ptr addrspace(1) %slot
  br label %exit
exit:
  ret void
}
