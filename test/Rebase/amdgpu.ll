; Offsets stay within what an instruction can hold.
; RUN: %opt -passes=gpuidx-rebase -S %s | FileCheck %s
; RUN: %same %s --arch=gfx942 --kernel=near --grid=1 --block=8 --arg=buf:i32:8 --arg=buf:i32:2000

target triple = "amdgcn-amd-amdhsa"

@tile = internal addrspace(3) global [64 x i32] undef

; CHECK-LABEL: @near(
; CHECK: getelementptr inbounds i8, ptr addrspace(1) %x.at, i64 4092
define amdgpu_kernel void @near(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %tid = call i32 @llvm.amdgcn.workitem.id.x()
  %x.index = add i32 %tid, 0
  %x.wide = zext i32 %x.index to i64
  %x.at = getelementptr i32, ptr addrspace(1) %in, i64 %x.wide
  %x = load i32, ptr addrspace(1) %x.at
  %y.index = add i32 %tid, 1023
  %y.wide = zext i32 %y.index to i64
  %y.at = getelementptr i32, ptr addrspace(1) %in, i64 %y.wide
  %y = load i32, ptr addrspace(1) %y.at
  %sum = add i32 %x, %y
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %tid
  store i32 %sum, ptr addrspace(1) %slot
  ret void
}

; CHECK-LABEL: @far(
; CHECK-NOT: getelementptr {{.*}}%x.at
define amdgpu_kernel void @far(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %tid = call i32 @llvm.amdgcn.workitem.id.x()
  %x.index = add i32 %tid, 0
  %x.wide = zext i32 %x.index to i64
  %x.at = getelementptr i32, ptr addrspace(1) %in, i64 %x.wide
  %x = load i32, ptr addrspace(1) %x.at
  %y.index = add i32 %tid, 1024
  %y.wide = zext i32 %y.index to i64
  %y.at = getelementptr i32, ptr addrspace(1) %in, i64 %y.wide
  %y = load i32, ptr addrspace(1) %y.at
  %sum = add i32 %x, %y
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %tid
  store i32 %sum, ptr addrspace(1) %slot
  ret void
}

; An offset in shared memory is never negative, so the base is the lowest
; address. That is not inbounds, since its own access might be skipped.
; CHECK-LABEL: @falling(
; CHECK: getelementptr i8, ptr addrspace(3) %x.at, i32 -12
; CHECK: getelementptr i8, ptr addrspace(3) %base, i32 12
define amdgpu_kernel void @falling(ptr addrspace(1) %out, i32 %start) {
  %tid = call i32 @llvm.amdgcn.workitem.id.x()
  %i = add i32 %start, %tid
  %x.index = add i32 %i, 3
  %x.wide = zext i32 %x.index to i64
  %x.at = getelementptr i32, ptr addrspace(3) @tile, i64 %x.wide
  %x = load i32, ptr addrspace(3) %x.at
  %y.index = add i32 %i, 0
  %y.wide = zext i32 %y.index to i64
  %y.at = getelementptr i32, ptr addrspace(3) @tile, i64 %y.wide
  %y = load i32, ptr addrspace(3) %y.at
  %sum = add i32 %x, %y
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %tid
  store i32 %sum, ptr addrspace(1) %slot
  ret void
}

; The base of a generic access selects its memory, so it stays in the object.
; CHECK-LABEL: @generic(
; CHECK-NOT: %base
define amdgpu_kernel void @generic(ptr addrspace(1) %out, i32 %start) {
  %tid = call i32 @llvm.amdgcn.workitem.id.x()
  %flat = addrspacecast ptr addrspace(3) @tile to ptr
  %i = add i32 %start, %tid
  %x.index = add i32 %i, 3
  %x.wide = zext i32 %x.index to i64
  %x.at = getelementptr i32, ptr %flat, i64 %x.wide
  %x = load i32, ptr %x.at
  %y.index = add i32 %i, 0
  %y.wide = zext i32 %y.index to i64
  %y.at = getelementptr i32, ptr %flat, i64 %y.wide
  %y = load i32, ptr %y.at
  %sum = add i32 %x, %y
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %tid
  store i32 %sum, ptr addrspace(1) %slot
  ret void
}
