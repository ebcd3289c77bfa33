; Bounds are expressions of launch values.
; RUN: %opt -passes='print<gpuidx-bounds>' -disable-output %s 2>&1 | FileCheck %s
; CHECK: Bounds in 'split':
; CHECK: %size: launch value
; CHECK: %q: 0 to exact_div(n{{.*}}, d)
; CHECK: %r: 0 to {{.*}}d
; CHECK: %spelled: 0 to {{.*}}d
; CHECK: %loaded: unbounded

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @split(ptr addrspace(1) %in, i64 %n, i64 %d) {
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
  %r = srem i64 %i, %d
  %whole = mul i64 %q, %d
  %spelled = sub i64 %i, %whole
  %loaded = load i64, ptr addrspace(1) %in
  br label %exit
exit:
  ret void
}
