; Dividends below 2^31 share one reciprocal, which is hoisted out of the loop.
; RUN: %opt -passes=gpuidx-div -S %s | FileCheck %s
; DEFINE: %{run} = %same %s --kernel=shared --grid=1 --block=256 \
; DEFINE:   --arg=buf:i32:256:random=2147480000..2147483647 --arg=i32:2
; RUN: %{run} --arg=u32:1 --approx-error=1
; RUN: %{run} --arg=u32:3 --approx-error=-1
; RUN: %{run} --arg=u32:65537
; RUN: %{run} --arg=u32:2147483647
; RUN: %{run} --arg=u32:2147483648
; RUN: %{run} --arg=u32:4294967295

; The hoisted code must not divide: with no trip, the divisor may be zero.
; RUN: %same %s --kernel=shared --grid=1 --block=1 --arg=buf:i32:1 --arg=i32:0 --arg=i32:0

target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @shared(
; CHECK-NOT: {{udiv|urem}}
; CHECK: rcp.approx
; CHECK: loop:
; CHECK-NOT: {{udiv|urem|rcp.approx}}
define ptx_kernel void @shared(ptr addrspace(1) %out, i32 %trips, i32 %d) {
entry:
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %tid
  %loaded = load i32, ptr addrspace(1) %at
  br label %test
test:
  %k = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ -1, %entry ], [ %both, %loop ]
  %again = icmp ult i32 %k, %trips
  br i1 %again, label %loop, label %exit
loop:
  %mixed = xor i32 %loaded, %k
  %x = and i32 %mixed, 2147483647
  %y = lshr i32 %sum, 1
  %q = udiv i32 %x, %d
  %r = urem i32 %y, %d
  %both = add i32 %q, %r
  %next = add i32 %k, 1
  br label %test
exit:
  store i32 %sum, ptr addrspace(1) %at
  ret void
}

; One correction is not enough for a dividend of 32 bits.
; CHECK-LABEL: @full_width(
; CHECK: udiv i32
define ptx_kernel void @full_width(ptr addrspace(1) %out, i32 %d) {
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %tid
  %loaded = load i32, ptr addrspace(1) %at
  %q = udiv i32 %loaded, %d
  store i32 %q, ptr addrspace(1) %at
  ret void
}
