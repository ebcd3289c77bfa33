; A 32-bit thread index wraps in a large launch, and must go on doing so.
; RUN: %opt -passes=gpuidx -S %s | FileCheck %s
; CHECK: original:
; CHECK: mul i32
; CHECK: sdiv
; DEFINE: %{run} = %same %s --block=256 --blocks=last --arg=buf:i64:256 --arg=i64:7
; RUN: %{run} --grid=8388607
; RUN: %{run} --grid=8388608
; RUN: %{run} --grid=8388609
; RUN: %{run} --grid=16777217

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @wraps(ptr addrspace(1) %out, i64 %d) {
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %bid = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %size = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %first = mul i32 %bid, %size
  %id = add i32 %first, %tid
  %i = sext i32 %id to i64
  %q = sdiv i64 %i, %d
  %slot = getelementptr i64, ptr addrspace(1) %out, i32 %tid
  store i64 %q, ptr addrspace(1) %slot
  ret void
}
