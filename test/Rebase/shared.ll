; Two addresses in shared memory are close, so their low bits decide.
; RUN: %opt -passes=gpuidx-rebase -pass-remarks=gpuidx -S %s 2>&1 | FileCheck %s
; RUN: %same %s --grid=1 --block=1 --arg=buf:i32:1 --arg=i32:-3
; CHECK: remark: {{.*}}1 access takes this one's address as a base
; CHECK: getelementptr inbounds i8, ptr addrspace(3) %x.at, i64 12

target triple = "nvptx64-nvidia-cuda"

@tile = internal addrspace(3) global [64 x i32] undef

define ptx_kernel void @window(ptr addrspace(1) %out, i32 %start) {
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  store i32 5, ptr addrspace(3) @tile
  store i32 6, ptr addrspace(3) getelementptr (i32, ptr addrspace(3) @tile, i64 3)
  %i = add i32 %start, %tid
  %x.index = add i32 %i, 3
  %x.wide = zext i32 %x.index to i64
  %x.at = getelementptr i32, ptr addrspace(3) @tile, i64 %x.wide
  %x = load i32, ptr addrspace(3) %x.at
  %y.index = add i32 %i, 6
  %y.wide = zext i32 %y.index to i64
  %y.at = getelementptr i32, ptr addrspace(3) @tile, i64 %y.wide
  %y = load i32, ptr addrspace(3) %y.at
  %sum = add i32 %x, %y
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %tid
  store i32 %sum, ptr addrspace(1) %slot
  ret void
}
