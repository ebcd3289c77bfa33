; An extension is split only where its sum cannot wrap.
; RUN: %opt -passes=gpuidx-rebase -S %s | FileCheck %s
; DEFINE: %{run} = %same %s --grid=1 --block=8 --blocks=0 --arg=buf:i32:8 \
; DEFINE:   --arg=buf:i32:8589934592:start=2147483648
; RUN: %{run} --kernel=bounded --arg=u32:4294967295
; RUN: %{run} --kernel=unsigned --arg=u32:4294967290
; RUN: %{run} --kernel=signed --arg=i32:2147483642

target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @bounded(
; CHECK: getelementptr inbounds i8, ptr addrspace(1) %x.at, i64 12
define ptx_kernel void @bounded(ptr addrspace(1) %out, ptr addrspace(1) %in, i32 %start) {
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %half = lshr i32 %start, 1
  %i = add i32 %half, %tid
  %x.index = add i32 %i, 0
  %x.wide = zext i32 %x.index to i64
  %x.at = getelementptr i32, ptr addrspace(1) %in, i64 %x.wide
  %x = load i32, ptr addrspace(1) %x.at
  %y.index = add i32 %i, 3
  %y.wide = zext i32 %y.index to i64
  %y.at = getelementptr i32, ptr addrspace(1) %in, i64 %y.wide
  %y = load i32, ptr addrspace(1) %y.at
  %sum = add i32 %x, %y
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %tid
  store i32 %sum, ptr addrspace(1) %slot
  ret void
}

; CHECK-LABEL: @unsigned(
; CHECK-NOT: getelementptr {{.*}}%x.at
define ptx_kernel void @unsigned(ptr addrspace(1) %out, ptr addrspace(1) %in, i32 %start) {
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %i = add i32 %start, %tid
  %x.index = add i32 %i, 0
  %x.wide = zext i32 %x.index to i64
  %x.at = getelementptr i32, ptr addrspace(1) %in, i64 %x.wide
  %x = load i32, ptr addrspace(1) %x.at
  %y.index = add i32 %i, 3
  %y.wide = zext i32 %y.index to i64
  %y.at = getelementptr i32, ptr addrspace(1) %in, i64 %y.wide
  %y = load i32, ptr addrspace(1) %y.at
  %sum = add i32 %x, %y
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %tid
  store i32 %sum, ptr addrspace(1) %slot
  ret void
}

; CHECK-LABEL: @signed(
; CHECK-NOT: getelementptr {{.*}}%x.at
define ptx_kernel void @signed(ptr addrspace(1) %out, ptr addrspace(1) %in, i32 %start) {
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %i = add i32 %start, %tid
  %x.index = add i32 %i, 0
  %x.wide = sext i32 %x.index to i64
  %x.at = getelementptr i32, ptr addrspace(1) %in, i64 %x.wide
  %x = load i32, ptr addrspace(1) %x.at
  %y.index = add i32 %i, 3
  %y.wide = sext i32 %y.index to i64
  %y.at = getelementptr i32, ptr addrspace(1) %in, i64 %y.wide
  %y = load i32, ptr addrspace(1) %y.at
  %sum = add i32 %x, %y
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %tid
  store i32 %sum, ptr addrspace(1) %slot
  ret void
}
