; A grid-stride counter becomes 32 bits wide. Its last increment can overflow
; although its limit fits, so the guard must cover the step too.
; RUN: %opt -passes=gpuidx-narrow -S %s | FileCheck %s
; CHECK: label %narrow, label %original
; CHECK-NOT: {{[su]div i64}}
; CHECK: phi i32
; CHECK-NOT: {{[su]div i64}}
; CHECK: original:
; DEFINE: %{run} = %same %s --grid=1 --block=4 --arg=buf:i64:4 --arg=i64:7
; RUN: %{run} --arg=i64:100 --arg=i64:4
; RUN: %{run} --arg=i64:1073741830 --arg=i64:1073741824
; RUN: %{run} --arg=i64:2147483647 --arg=i64:2147483646
; RUN: %{run} --arg=i64:2147483647 --arg=i64:2147483647
; RUN: %{run} --arg=i64:2147483647 --arg=i64:4294967295
; RUN: %{run} --arg=i64:2147483648 --arg=i64:2147483647
; RUN: %{run} --arg=i64:8589934592 --arg=i64:2147483647

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @strided(ptr addrspace(1) %out, i64 %d, i64 %n, i64 %step) {
entry:
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %t = zext i32 %tid to i64
  %enter = icmp slt i64 %t, %n
  br i1 %enter, label %loop, label %exit
loop:
  %i = phi i64 [ %t, %entry ], [ %next, %loop ]
  %q = sdiv i64 %i, %d
  %slot = getelementptr i64, ptr addrspace(1) %out, i32 %tid
  store i64 %q, ptr addrspace(1) %slot
  %next = add i64 %i, %step
  %again = icmp slt i64 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  ret void
}
