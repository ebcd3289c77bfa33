; A size that a device function starts to read comes through all its callers.
; RUN: %opt -passes=gpuidx-rebase -S %s | FileCheck %s
; CHECK: call {{.*}}@llvm.amdgcn.implicitarg.ptr
; CHECK-NOT: amdgpu-no-implicitarg-ptr

target triple = "amdgcn-amd-amdhsa"

define void @rows(ptr addrspace(1) %p, i64 %column) #0 {
  %packet = call ptr addrspace(4) @llvm.amdgcn.dispatch.ptr()
  %size.at = getelementptr i8, ptr addrspace(4) %packet, i64 4
  %size = load i16, ptr addrspace(4) %size.at
  %pitch = zext i16 %size to i64
  %x.at = getelementptr i32, ptr addrspace(1) %p, i64 %column
  %x = load i32, ptr addrspace(1) %x.at
  %below = add i64 %column, %pitch
  %index = add i64 %below, 1
  %y.at = getelementptr i32, ptr addrspace(1) %p, i64 %index
  store i32 %x, ptr addrspace(1) %y.at
  ret void
}

define amdgpu_kernel void @caller(ptr addrspace(1) %p, i64 %column) #0 {
  call void @rows(ptr addrspace(1) %p, i64 %column)
  ret void
}

attributes #0 = { "amdgpu-no-implicitarg-ptr" }
