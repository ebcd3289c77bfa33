; A guard may test only what is the same in every thread for the whole launch.
; RUN: %opt -passes=gpuidx-narrow -S %s | FileCheck %s

target triple = "nvptx64-nvidia-cuda"

declare void @change(ptr)

; CHECK-LABEL: @field(
; CHECK: original:
define ptx_kernel void @field(ptr addrspace(1) %out, i64 %n, ptr byval(i64) align 8 %p) {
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
  %d = load i64, ptr %p
  %q = sdiv i64 %i, %d
  %slot = getelementptr i64, ptr addrspace(1) %out, i32 %tid
  store i64 %q, ptr addrspace(1) %slot
  br label %exit
exit:
  ret void
}

; CHECK-LABEL: @changed_field(
; CHECK-NOT: original:
define ptx_kernel void @changed_field(ptr addrspace(1) %out, i64 %n, ptr byval(i64) align 8 %p) {
  call void @change(ptr %p)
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
  %d = load i64, ptr %p
  %q = sdiv i64 %i, %d
  %slot = getelementptr i64, ptr addrspace(1) %out, i32 %tid
  store i64 %q, ptr addrspace(1) %slot
  br label %exit
exit:
  ret void
}

; CHECK-LABEL: @memory(
; CHECK-NOT: original:
define ptx_kernel void @memory(ptr addrspace(1) %out, i64 %n, ptr %p) {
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
  %d = load i64, ptr %p
  %q = sdiv i64 %i, %d
  %slot = getelementptr i64, ptr addrspace(1) %out, i32 %tid
  store i64 %q, ptr addrspace(1) %slot
  br label %exit
exit:
  ret void
}

; CHECK-LABEL: @device_function(
; CHECK-NOT: original:
define void @device_function(ptr addrspace(1) %out, i64 %n, i64 %d) {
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
