; A switch that lists a block twice, a loop with two entries, a stack slot and
; unreachable code whose values are their own operands.
; RUN: %opt -passes=gpuidx -S %s | FileCheck %s
; CHECK: alloca
; CHECK-NOT: alloca
; CHECK: original:
; CHECK-NOT: alloca
; DEFINE: %{run} = %same %s --grid=1 --block=16 --arg=buf:i64:16
; RUN: %{run} --arg=i64:13 --arg=i64:3
; RUN: %{run} --arg=i64:4294967296 --arg=i64:-3

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @tangled(ptr addrspace(1) %out, i64 %n, i64 %d) {
  %stack = alloca i64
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
  store volatile i64 %q, ptr %stack
  switch i64 %q, label %left [ i64 1, label %right
                               i64 2, label %right ]
left:
  %x = phi i64 [ %i, %body ], [ %y.next, %right ], [ %dead.q, %dead ]
  %x.next = add i64 %x, 3
  br label %right
right:
  %y = phi i64 [ %q, %body ], [ %q, %body ], [ %x.next, %left ]
  %y.next = add i64 %y, 5
  %again = icmp slt i64 %y.next, 40
  br i1 %again, label %left, label %done
dead:
  %dead.x = freeze i64 %dead.x
  %dead.q = sdiv i64 %dead.q, %dead.x
  br label %left
done:
  %kept = load volatile i64, ptr %stack
  %sum = add i64 %y.next, %kept
  %slot = getelementptr i64, ptr addrspace(1) %out, i32 %tid
  store i64 %sum, ptr addrspace(1) %slot
  br label %exit
exit:
  ret void
}
