; Python's floor correction goes only where nothing is negative.
; RUN: %opt -passes='gpuidx-narrow<no-div>' -S %s | FileCheck %s
; DEFINE: %{run} = %same %s --grid=2 --block=64 --blocks=0 --arg=buf:i64:64 --arg=i64:100
; RUN: %{run} --kernel=natural --arg=i64:7
; RUN: %{run} --kernel=natural --arg=i64:-7
; RUN: %{run} --kernel=shifted --arg=i64:7
; RUN: %{run} --kernel=shifted --arg=i64:-7

target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @natural(
; CHECK: label %narrow, label %original
; CHECK-NOT: {{select|sext i1|sdiv}}
; CHECK: original:
define ptx_kernel void @natural(ptr addrspace(1) %out, i64 %n, i64 %d) {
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
  %inexact = icmp ne i64 %r, 0
  %signs = xor i64 %r, %d
  %unlike = icmp slt i64 %signs, 0
  %fix = and i1 %inexact, %unlike
  %lower = add i64 %q, -1
  %floor = select i1 %fix, i64 %lower, i64 %q
  %slot = getelementptr i64, ptr addrspace(1) %out, i32 %tid
  store i64 %floor, ptr addrspace(1) %slot
  br label %exit
exit:
  ret void
}

; CHECK-LABEL: @shifted(
; CHECK: {{select|sext i1|ashr}}
define ptx_kernel void @shifted(ptr addrspace(1) %out, i64 %n, i64 %d) {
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
  %x = sub i64 %i, 20
  %q = sdiv i64 %x, %d
  %r = srem i64 %x, %d
  %inexact = icmp ne i64 %r, 0
  %signs = xor i64 %r, %d
  %unlike = icmp slt i64 %signs, 0
  %fix = and i1 %inexact, %unlike
  %lower = add i64 %q, -1
  %floor = select i1 %fix, i64 %lower, i64 %q
  %slot = getelementptr i64, ptr addrspace(1) %out, i32 %tid
  store i64 %floor, ptr addrspace(1) %slot
  br label %exit
exit:
  ret void
}
