; A global id fits 32 bits without a sign, but not with one.
; RUN: %opt -passes=gpuidx-ranges -S %s | FileCheck %s
; RUN: %same %s --arch=gfx942 --grid=16843009 --block=255 --blocks=last --arg=buf:i32:255
; CHECK: %tid = call range(i32 0, 256)
; CHECK: %short = load i16, {{.*}}!range [[SIZE:![0-9]+]]
; CHECK: %first = mul nuw i32
; CHECK: %i = add nuw i32
; CHECK: [[SIZE]] = !{i16 1, i16 257}

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @id(ptr addrspace(1) %out) "uniform-work-group-size"="true" "amdgpu-flat-work-group-size"="1,256" {
  %tid = call i32 @llvm.amdgcn.workitem.id.x()
  %bid = call i32 @llvm.amdgcn.workgroup.id.x()
  %hidden = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %size.at = getelementptr i8, ptr addrspace(4) %hidden, i64 12
  %short = load i16, ptr addrspace(4) %size.at
  %size = zext i16 %short to i32
  %first = mul i32 %bid, %size
  %i = add i32 %first, %tid
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %tid
  store i32 %i, ptr addrspace(1) %slot
  ret void
}
