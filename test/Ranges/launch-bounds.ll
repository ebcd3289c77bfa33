; Ids and sizes get the ranges that launch bounds and promises allow.
; RUN: %opt -passes=gpuidx-ranges -S %s | FileCheck %s --check-prefixes=CHECK,FREE
; RUN: %opt -passes='gpuidx-ranges<max-grid=1000;max-block=64>' -S %s \
; RUN:   | FileCheck %s --check-prefix=PROMISED
; RUN: %same %s --grid=1000 --block=64 --blocks=last --arg=buf:i32:64 \
; RUN:   -gpuidx-max-grid=1000 -gpuidx-max-block=64
; RUN: %same %s --grid=2147483647 --block=128 --blocks=last --arg=buf:i32:128

target triple = "nvptx64-nvidia-cuda"

; CHECK: %tid = call range(i32 0, 128)
; CHECK: %size = call range(i32 1, 129)
; The product wraps in the largest grids.
; FREE: %first = mul i32
; FREE: %i = add i32
; PROMISED: %bid = call range(i32 0, 1000)
; PROMISED: %size = call range(i32 1, 65)
; PROMISED: %first = mul nuw nsw i32
; PROMISED: %i = add nuw nsw i32
define ptx_kernel void @bounded(ptr addrspace(1) %out) "nvvm.maxntid"="128" {
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %bid = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %size = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %first = mul i32 %bid, %size
  %i = add i32 %first, %tid
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %tid
  store i32 %i, ptr addrspace(1) %slot
  ret void
}
