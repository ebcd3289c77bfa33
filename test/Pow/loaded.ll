; An exponent that all threads load from one place gets a test, if nothing writes it.
; RUN: %opt -passes=gpuidx-pow -S %s | FileCheck %s
; RUN: %same %s --kernel=alike --grid=1 --block=4 --arg=buf:f32:4 --arg=buf:f32:2:fill=3 --ulp=2
; RUN: %same %s --kernel=alike --grid=1 --block=4 --arg=buf:f32:4 --arg=buf:f32:2:fill=2.2

target triple = "nvptx64-nvidia-cuda"

declare float @__nv_powf(float, float)

; CHECK-LABEL: @alike(
; CHECK: label %pow.small
define ptx_kernel void @alike(ptr addrspace(1) %p, ptr addrspace(1) %exponents) {
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %at = getelementptr float, ptr addrspace(1) %p, i32 %tid
  %x = load float, ptr addrspace(1) %at
  %y.at = getelementptr float, ptr addrspace(1) %exponents, i32 1
  %y = load float, ptr addrspace(1) %y.at, !invariant.load !{}
  %r = call float @__nv_powf(float %x, float %y)
  store float %r, ptr addrspace(1) %at
  ret void
}

; CHECK-LABEL: @own_or_written(
; CHECK-NOT: pow.small
define ptx_kernel void @own_or_written(ptr addrspace(1) %p, ptr addrspace(1) %exponents) {
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %x = load float, ptr addrspace(1) %p
  %y.at = getelementptr float, ptr addrspace(1) %exponents, i32 %tid
  %y = load float, ptr addrspace(1) %y.at, !invariant.load !{}
  %z = load float, ptr addrspace(1) %p
  %r = call float @__nv_powf(float %x, float %y)
  %s = call float @__nv_powf(float %r, float %z)
  store float %s, ptr addrspace(1) %p
  ret void
}
