; The step is below %limit on the back edge. If the loop never goes round, that
; can be a negative bound, which must not lower the bound of the first value.
; DEFINE: %{run} = %same %s --grid=1 --block=8 --arg=buf:i64:8 --arg=i64:7
; RUN: %{run} --arg=i64:100 --arg=i64:5 | FileCheck %s
; RUN: %{run} --arg=i64:8589934592 --arg=i64:-2147483648
; CHECK: ran counters__gpuidx

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @counters(ptr addrspace(1) %out, i64 %d, i64 %start, i64 %limit) {
entry:
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %t = zext i32 %tid to i64
  br label %loop
loop:
  %k = phi i64 [ 0, %entry ], [ %k.next, %latch ]
  %x = phi i64 [ %start, %entry ], [ %x.next, %latch ]
  %q = sdiv i64 %x, %d
  %slot = getelementptr i64, ptr addrspace(1) %out, i64 %t
  store volatile i64 %q, ptr addrspace(1) %slot
  %step = add i64 %t, %k
  %go = icmp slt i64 %step, %limit
  br i1 %go, label %latch, label %exit
latch:
  %x.next = add i64 %x, %step
  %k.next = add i64 %k, 1
  %again = icmp slt i64 %k.next, 1000
  br i1 %again, label %loop, label %exit, !llvm.loop !0
exit:
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.unroll.disable"}
