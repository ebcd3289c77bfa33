; Merging two divisions needs a small product of their divisors. The proof for
; the first address asks for that and then fails, which takes the condition
; back, so the second address must ask again.
; DEFINE: %{run} = %same %s --grid=1 --block=64 --arg=buf:i32:64 --arg=buf:i32:128 \
; DEFINE:   --arg=buf:i64:64:fill=1 --arg=i64:64
; RUN: %{run} --arg=i64:2 --arg=i64:3 | FileCheck %s
; RUN: %{run} --arg=i64:641 --arg=i64:6700417
; CHECK: ran nested__gpuidx

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @nested(ptr addrspace(1) %out, ptr addrspace(1) %in, ptr addrspace(1) %shift, i64 %n, i64 %d, i64 %e) {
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
  %row = udiv i64 %i, %d
  %plane = udiv i64 %row, %e
  %unbounded = load i64, ptr addrspace(1) %shift
  %far = add i64 %plane, %unbounded
  %x.at = getelementptr i32, ptr addrspace(1) %shift, i64 %far
  %x = load i32, ptr addrspace(1) %x.at
  %y.at = getelementptr i32, ptr addrspace(1) %in, i64 %plane
  %y = load i32, ptr addrspace(1) %y.at
  %sum = add i32 %x, %y
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %tid
  store i32 %sum, ptr addrspace(1) %slot
  br label %exit
exit:
  ret void
}
