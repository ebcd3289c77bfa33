; Two copies may need more registers than one, so a guarded kernel is held to
; what the largest block allows. A launch bound of its own is kept.
; RUN: %opt -passes=gpuidx-narrow -S %s | llc -mcpu=sm_80 | FileCheck %s
; RUN: gpuidx-opt %s --emit=asm | FileCheck %s
; CHECK: .entry divide(
; CHECK: .maxntid 1024

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @divide(ptr addrspace(1) %out, i64 %n, i64 %d) {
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
  %slot = getelementptr i64, ptr addrspace(1) %out, i32 %tid
  store i64 %q, ptr addrspace(1) %slot
  br label %exit
exit:
  ret void
}
