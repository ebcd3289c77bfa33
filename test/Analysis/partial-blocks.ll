; AMDGPU's count of blocks leaves out a last, smaller one.
; RUN: %opt -passes='gpuidx<max-grid=1000000>' -S %s | FileCheck %s

target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: @whole(
; CHECK-NOT: icmp
define amdgpu_kernel void @whole(ptr addrspace(1) %out) "uniform-work-group-size"="true" {
  %hidden = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %bid = call i32 @llvm.amdgcn.workgroup.id.x()
  %blocks = load i32, ptr addrspace(4) %hidden
  %whole = icmp ult i32 %bid, %blocks
  %flag = zext i1 %whole to i64
  %i = zext i32 %bid to i64
  %q = udiv i64 %i, 1000
  %both = add i64 %q, %flag
  store i64 %both, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: @partial(
; CHECK: icmp {{.*}}ult i32 %bid, %blocks
define amdgpu_kernel void @partial(ptr addrspace(1) %out) {
  %hidden = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %bid = call i32 @llvm.amdgcn.workgroup.id.x()
  %blocks = load i32, ptr addrspace(4) %hidden
  %whole = icmp ult i32 %bid, %blocks
  %flag = zext i1 %whole to i64
  %i = zext i32 %bid to i64
  %q = udiv i64 %i, 1000
  %both = add i64 %q, %flag
  store i64 %both, ptr addrspace(1) %out
  ret void
}
