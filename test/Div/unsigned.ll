; A signed division is unsigned only if neither operand can be negative.
; RUN: %opt -passes=gpuidx-div -S %s | FileCheck %s
; DEFINE: %{run} = %same %s --grid=1 --block=8 --arg=buf:i64:8
; RUN: %{run} --kernel=natural --arg=i64:-1 --arg=i64:6
; RUN: %{run} --kernel=any_divisor --arg=i64:-1 --arg=i64:-3
; RUN: %{run} --kernel=extended --arg=i32:-2147483648 --arg=i32:-1

target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @natural(
; CHECK: udiv i64
; CHECK: urem i64
define ptx_kernel void @natural(ptr addrspace(1) %out, i64 %a, i64 %b) {
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %x = lshr i64 %a, 1
  %y = lshr i64 %b, 1
  %q = sdiv i64 %x, %y
  %r = srem i64 %x, %y
  %both = xor i64 %q, %r
  %slot = getelementptr i64, ptr addrspace(1) %out, i32 %tid
  store i64 %both, ptr addrspace(1) %slot
  ret void
}

; CHECK-LABEL: @any_divisor(
; CHECK: sdiv i64
define ptx_kernel void @any_divisor(ptr addrspace(1) %out, i64 %a, i64 %y) {
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %x = lshr i64 %a, 1
  %q = sdiv i64 %x, %y
  %slot = getelementptr i64, ptr addrspace(1) %out, i32 %tid
  store i64 %q, ptr addrspace(1) %slot
  ret void
}

; INT32_MIN / -1 is defined in 64 bits alone.
; CHECK-LABEL: @extended(
; CHECK: sdiv i64
define ptx_kernel void @extended(ptr addrspace(1) %out, i32 %a, i32 %b) {
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %x = sext i32 %a to i64
  %y = sext i32 %b to i64
  %q = sdiv i64 %x, %y
  %slot = getelementptr i64, ptr addrspace(1) %out, i32 %tid
  store i64 %q, ptr addrspace(1) %slot
  ret void
}
