; Julia's checks of a division and of a conversion to Int32 fold under the
; guard, as does a bounds check that it implies. The fallback keeps them.
; RUN: %opt -passes=gpuidx-narrow -S %s | FileCheck %s
; CHECK: label %narrow, label %original
; CHECK-NOT: @llvm.trap
; CHECK: original:
; CHECK: @llvm.trap
; DEFINE: %{run} = %same %s --grid=8388608 --block=256 --blocks=last --arg=buf:i64:256
; RUN: %{run} --arg=i64:2147483647 --arg=i64:1
; RUN: %{run} --arg=i64:2147483648 --arg=i64:3
; RUN: %{run} --arg=i64:2147483647 --arg=i64:-3

; A divisor of zero must still reach its check.
; RUN: %opt -passes=gpuidx -S %s -o %t.ll
; RUN: not gpuidx-run --device=cpu --mode=original %t.ll --grid=1 --block=1 \
; RUN:   --arg=buf:i64:1 --arg=i64:1 --arg=i64:0 2>&1 | FileCheck %s --check-prefix=ZERO
; ZERO: trap

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @checked(ptr addrspace(1) %out, i64 %n, i64 %d) {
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
  %nonzero = icmp ne i64 %d, 0
  %not.minus.one = icmp ne i64 %d, -1
  %not.least = icmp ne i64 %i, -9223372036854775808
  %no.overflow = or i1 %not.minus.one, %not.least
  %defined = and i1 %nonzero, %no.overflow
  br i1 %defined, label %divide, label %throw
divide:
  %q = sdiv i64 %i, %d
  %r = srem i64 %i, %d
  %shifted = add i64 %q, 2147483648
  %is.int32 = icmp ult i64 %shifted, 4294967296
  %in.bounds = icmp ult i64 %r, %d
  %fine = and i1 %is.int32, %in.bounds
  br i1 %fine, label %store, label %throw
throw:
  call void @llvm.trap()
  unreachable
store:
  %sum = xor i64 %q, %r
  %slot = getelementptr i64, ptr addrspace(1) %out, i32 %tid
  store i64 %sum, ptr addrspace(1) %slot
  br label %exit
exit:
  ret void
}
