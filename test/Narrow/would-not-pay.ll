; A flat kernel has nothing that would pay for a guard.
; RUN: %opt -passes=gpuidx-narrow -S %s | FileCheck %s
; CHECK: define
; CHECK-NOT: original:

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @flat(ptr addrspace(1) %out, i64 %n) {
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
  %at = getelementptr i64, ptr addrspace(1) %out, i64 %i
  store i64 1, ptr addrspace(1) %at
  br label %exit
exit:
  ret void
}
