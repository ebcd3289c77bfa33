; Numba's wraparound of negative indices goes only where there are none.
; RUN: %opt -passes=gpuidx -S %s | FileCheck %s
; DEFINE: %{run} = %same %s --grid=1 --block=8 --arg=buf:i32:8 --arg=buf:i32:16 --arg=i64:16
; RUN: %{run} --kernel=ahead
; RUN: %{run} --kernel=behind

target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @ahead(
; CHECK-NOT: select
; CHECK: getelementptr {{.*}}i8, {{.*}}, i64 12
define ptx_kernel void @ahead(ptr addrspace(1) %out, ptr addrspace(1) %in, i64 %n) {
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %bid = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %size = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %t = zext i32 %tid to i64
  %b = zext i32 %bid to i64
  %s = zext i32 %size to i64
  %first = mul i64 %b, %s
  %i = add i64 %first, %t
  %x.index = add i64 %i, 0
  %x.negative = icmp slt i64 %x.index, 0
  %x.wrap = select i1 %x.negative, i64 %n, i64 0
  %x.wide = add i64 %x.index, %x.wrap
  %x.at = getelementptr i32, ptr addrspace(1) %in, i64 %x.wide
  %x = load i32, ptr addrspace(1) %x.at
  %y.index = add i64 %i, 3
  %y.negative = icmp slt i64 %y.index, 0
  %y.wrap = select i1 %y.negative, i64 %n, i64 0
  %y.wide = add i64 %y.index, %y.wrap
  %y.at = getelementptr i32, ptr addrspace(1) %in, i64 %y.wide
  %y = load i32, ptr addrspace(1) %y.at
  %sum = add i32 %x, %y
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %tid
  store i32 %sum, ptr addrspace(1) %slot
  ret void
}

; CHECK-LABEL: @behind(
; CHECK: select
define ptx_kernel void @behind(ptr addrspace(1) %out, ptr addrspace(1) %in, i64 %n) {
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %bid = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %size = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %t = zext i32 %tid to i64
  %b = zext i32 %bid to i64
  %s = zext i32 %size to i64
  %first = mul i64 %b, %s
  %i = add i64 %first, %t
  %x.index = add i64 %i, 0
  %x.negative = icmp slt i64 %x.index, 0
  %x.wrap = select i1 %x.negative, i64 %n, i64 0
  %x.wide = add i64 %x.index, %x.wrap
  %x.at = getelementptr i32, ptr addrspace(1) %in, i64 %x.wide
  %x = load i32, ptr addrspace(1) %x.at
  %y.index = add i64 %i, -3
  %y.negative = icmp slt i64 %y.index, 0
  %y.wrap = select i1 %y.negative, i64 %n, i64 0
  %y.wide = add i64 %y.index, %y.wrap
  %y.at = getelementptr i32, ptr addrspace(1) %in, i64 %y.wide
  %y = load i32, ptr addrspace(1) %y.at
  %sum = add i32 %x, %y
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %tid
  store i32 %sum, ptr addrspace(1) %slot
  ret void
}
