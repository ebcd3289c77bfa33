; An index that is split and joined again with the same extent is not divided.
; RUN: %opt -passes=gpuidx-div -S %s | FileCheck %s
; DEFINE: %{run} = %same %s --grid=1 --block=100 --arg=buf:i32:100 --arg=i32:7 --arg=i32:9
; RUN: %{run} --kernel=joined
; RUN: %{run} --kernel=pitched

target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @joined(
; CHECK-NOT: {{udiv|urem|mulhi}}
define ptx_kernel void @joined(ptr addrspace(1) %out, i32 %d, i32 %pitch) {
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %q = udiv i32 %tid, %d
  %r = urem i32 %tid, %d
  %row = mul i32 %q, %d
  %i = add i32 %row, %r
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %tid
  store i32 %i, ptr addrspace(1) %slot
  ret void
}

; CHECK-LABEL: @pitched(
; CHECK: mulhi
define ptx_kernel void @pitched(ptr addrspace(1) %out, i32 %d, i32 %pitch) {
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %q = udiv i32 %tid, %d
  %r = urem i32 %tid, %d
  %row = mul i32 %q, %pitch
  %i = add i32 %row, %r
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %tid
  store i32 %i, ptr addrspace(1) %slot
  ret void
}
