; No condition on launch values bounds an index that is loaded from memory.
; RUN: %opt -passes=gpuidx-narrow -pass-remarks-missed=gpuidx -S %s 2>&1 | FileCheck %s
; RUN: %same %s --grid=1 --block=64 --arg=buf:i64:64 --arg=i64:7 \
; RUN:   --arg=buf:i64:64:random=-5000000000..5000000000
; CHECK: remark: {{.*}}kept a 64-bit division
; CHECK-NOT: original:
; CHECK: sdiv i64

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @gather(ptr addrspace(1) %out, i64 %d, ptr addrspace(1) %in) {
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %t = zext i32 %tid to i64
  %at = getelementptr i64, ptr addrspace(1) %in, i64 %t
  %x = load i64, ptr addrspace(1) %at
  %q = sdiv i64 %x, %d
  %slot = getelementptr i64, ptr addrspace(1) %out, i32 %tid
  store i64 %q, ptr addrspace(1) %slot
  ret void
}
