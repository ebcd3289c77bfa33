; The plugin joins the default pipelines, and each pass can be switched off by a
; pass parameter or by a flag.
; RUN: %opt -passes=gpuidx -S %s | FileCheck %s --check-prefix=ON
; RUN: %opt -passes='default<O1>' -S %s | FileCheck %s --check-prefix=ON
; RUN: %opt -passes='default<O3>' -S %s | FileCheck %s --check-prefix=ON
; RUN: %opt -passes='default<O0>' -S %s | FileCheck %s --check-prefix=OFF
; RUN: %opt -passes='gpuidx<no-narrow>' -S %s | FileCheck %s --check-prefix=OFF
; RUN: %opt -passes='gpuidx<no-guard>' -S %s | FileCheck %s --check-prefix=OFF
; RUN: %opt -passes='default<O3>' -gpuidx-narrow=false -S %s | FileCheck %s --check-prefix=OFF
; RUN: %opt -passes='gpuidx<no-div>' -S %s | FileCheck %s --check-prefix=PLAIN
; ON: rcp.approx
; ON: original:
; OFF-NOT: original:
; OFF: sdiv i64
; PLAIN-NOT: rcp.approx
; PLAIN: udiv i32

; RUN: opt -S %s -o %t.before
; RUN: %opt -passes='gpuidx<no-ranges;no-narrow;no-div;no-rebase;no-pow>' -S %s | diff %t.before -

; RUN: not %opt -passes='gpuidx<no-such>' -S %s 2>&1 | FileCheck %s --check-prefix=BAD
; BAD: invalid gpuidx parameter 'no-such'

; RUN: %opt -passes='gpuidx<budget=5>' -pass-remarks-missed=gpuidx -S %s 2>&1 \
; RUN:   | FileCheck %s --check-prefix=BUDGET
; BUDGET: more than -gpuidx-budget allows
; BUDGET-NOT: original:

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @divide(ptr addrspace(1) %out, i64 %n, i64 %d) {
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
  %slot = getelementptr i64, ptr addrspace(1) %out, i32 %tid
  store i64 %q, ptr addrspace(1) %slot
  br label %exit
exit:
  ret void
}
