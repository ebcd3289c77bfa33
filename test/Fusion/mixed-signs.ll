; A vector of fused halves is split only if its lanes differ in sign.
; RUN: gpuidx-opt %s | FileCheck %s
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: define {{.*}} @mixed(
; CHECK-NOT: @llvm.fma.v2f16
; CHECK-COUNT-2: call half @llvm.fma.f16
; CHECK-NOT: @llvm.fma.v2f16
define ptx_kernel void @mixed(ptr %out, <2 x half> %x, <2 x half> %y, half %a, i64 %width) {
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %i = zext i32 %tid to i64
  %row = sdiv i64 %i, %width
  %minus = fneg half %a
  %low = insertelement <2 x half> poison, half %a, i64 0
  %both = insertelement <2 x half> %low, half %minus, i64 1
  %sum = call <2 x half> @llvm.fma.v2f16(<2 x half> %both, <2 x half> %x, <2 x half> %y)
  %at = getelementptr <2 x half>, ptr %out, i64 %row
  store <2 x half> %sum, ptr %at
  ret void
}

; CHECK-LABEL: define {{.*}} @alike(
; CHECK: call <2 x half> @llvm.fma.v2f16
define ptx_kernel void @alike(ptr %out, <2 x half> %x, <2 x half> %y, half %a, i64 %width) {
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %i = zext i32 %tid to i64
  %row = sdiv i64 %i, %width
  %minus = fneg half %a
  %low = insertelement <2 x half> poison, half %minus, i64 0
  %both = shufflevector <2 x half> %low, <2 x half> poison, <2 x i32> zeroinitializer
  %sum = call <2 x half> @llvm.fma.v2f16(<2 x half> %both, <2 x half> %x, <2 x half> %y)
  %at = getelementptr <2 x half>, ptr %out, i64 %row
  store <2 x half> %sum, ptr %at
  ret void
}
