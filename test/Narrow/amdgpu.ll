; A guard that reads a size must withdraw the attributes that disclaim it.
; RUN: %opt -passes=gpuidx-narrow -S %s | FileCheck %s
; CHECK: label %narrow, label %original
; CHECK-NOT: {{[su]div}}
; CHECK: original:
; CHECK-NOT: amdgpu-no-implicitarg-ptr
; DEFINE: %{run} = %same %s --arch=gfx942 --block=256 --blocks=last --arg=buf:i64:256
; RUN: %{run} --grid=8388607 --arg=i64:7
; RUN: %{run} --grid=8388608 --arg=i64:4294967295
; RUN: %{run} --grid=8388608 --arg=i64:4294967296
; RUN: %{run} --grid=8388609 --arg=i64:7
; RUN: %{run} --grid=16777215 --arg=i64:7

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @divide(ptr addrspace(1) %out, i64 %d) "amdgpu-no-implicitarg-ptr" {
  %tid = call i32 @llvm.amdgcn.workitem.id.x()
  %bid = call i32 @llvm.amdgcn.workgroup.id.x()
  %t = zext i32 %tid to i64
  %b = zext i32 %bid to i64
  %first = mul i64 %b, 256
  %i = add i64 %first, %t
  %q = sdiv i64 %i, %d
  %slot = getelementptr i64, ptr addrspace(1) %out, i32 %tid
  store i64 %q, ptr addrspace(1) %slot
  ret void
}
