; A promise about extents covers what divides or bounds an index, and no other
; argument. It spares the guard.
; RUN: %opt -passes='gpuidx-ranges<max-extent=1000000>' -S %s | FileCheck %s
; RUN: %opt -passes='gpuidx<max-extent=1000000>' -S %s | FileCheck %s --check-prefix=ALL
; RUN: %same %s -gpuidx-max-extent=1000000 --grid=3907 --block=256 --blocks=last \
; RUN:   --arg=buf:i64:256 --arg=i64:1000000 --arg=i64:7 --arg=i64:-5
; CHECK-NOT: icmp ule i64 %data
; CHECK-DAG: icmp ule i64 %n, 1000000
; CHECK-DAG: icmp ule i64 %d, 1000000
; CHECK-NOT: icmp ule i64 %data
; ALL-NOT: {{original:|div i64}}

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @divide(ptr addrspace(1) %out, i64 %n, i64 %d, i64 %data) {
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
  %sum = add i64 %q, %data
  %slot = getelementptr i64, ptr addrspace(1) %out, i32 %tid
  store i64 %sum, ptr addrspace(1) %slot
  br label %exit
exit:
  ret void
}
