; Instructions that OpenCL C does not lead to, and that a writer gets wrong.
; REQUIRES: spirv-val, llvm-spirv
; RUN: gpuidx-opt %s -o %t.spv
; RUN: spirv-val --target-env spv1.2 %t.spv
; RUN: spirv-dis %t.spv | FileCheck %s --implicit-check-not=Fast
; RUN: gpuidx-opt --stock %t.spv --emit=llvm | FileCheck %s --check-prefix=BACK

target triple = "spirv64v1.2-unknown-unknown"

; CHECK: Version: 1.{{[0-2]}}
; CHECK: OpSource OpenCL_C 200000

; BACK-LABEL: @flags(
; BACK: call {{.*}}AtomicLoad{{.*}}, i32 1, i32 770)
; BACK: call {{.*}}AtomicStore{{.*}}, i32 2, i32 784,
; BACK: call {{.*}}AtomicUMax{{.*}}, i32 1, i32 0,
define spir_kernel void @flags(ptr addrspace(1) %p, ptr addrspace(1) %q) {
  %v = load atomic i32, ptr addrspace(1) %p syncscope("device") acquire, align 4
  store atomic i32 %v, ptr addrspace(1) %q syncscope("workgroup") seq_cst, align 4
  %old = atomicrmw umax ptr addrspace(1) %p, i32 %v syncscope("device") monotonic
  ret void
}

; BACK-LABEL: @signed_boolean(
; BACK: sitofp i1
define spir_kernel void @signed_boolean(ptr addrspace(1) %p, i32 %i) {
  %c = icmp eq i32 %i, 0
  %f = sitofp i1 %c to float
  store float %f, ptr addrspace(1) %p
  ret void
}

; BACK-LABEL: @keeps_nan(
; BACK: float 0x7FF8000000000000
define spir_kernel void @keeps_nan(ptr addrspace(1) %p, float %x, float %y, i32 %n) {
  %m = call float @llvm.minimum.f32(float %x, float %y)
  %s = call float @llvm.ldexp.f32.i32(float %m, i32 %n)
  store float %s, ptr addrspace(1) %p
  ret void
}

; BACK-LABEL: @only_reassociates(
; BACK: fadd float
define spir_kernel void @only_reassociates(ptr addrspace(1) %p, float %x, float %y) {
  %s = fadd reassoc float %x, %y
  store float %s, ptr addrspace(1) %p
  ret void
}

; BACK-LABEL: @one_condition(
; BACK: select
define spir_kernel void @one_condition(ptr addrspace(1) %p, <4 x i32> %x, i32 %i) {
  %c = icmp eq i32 %i, 0
  %v = select i1 %c, <4 x i32> %x, <4 x i32> <i32 1, i32 2, i32 3, i32 4>
  store <4 x i32> %v, ptr addrspace(1) %p, align 4
  ret void
}
