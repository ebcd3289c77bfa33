; The ROCm libraries' controls follow the processor and the module.
;
; REQUIRES: rocm-device-libs
; RUN: gpuidx-opt %s --arch=gfx942 | FileCheck %s -D#WAVE=1 -D#ISA=9402
; RUN: gpuidx-opt %s --arch=gfx1100 | FileCheck %s -D#WAVE=0 -D#ISA=11000
; RUN: sed 's/"unused"/"target-features"="+wavefrontsize64"/' %s \
; RUN:   | gpuidx-opt - --arch=gfx1100 | FileCheck %s -D#WAVE=1 -D#ISA=11000
; RUN: sed '/^declare/s/$/ "target-features"="+wavefrontsize64"/' %s \
; RUN:   | not gpuidx-opt - --arch=gfx1100 2>&1 | FileCheck %s --check-prefix=MIXED
; MIXED: error: {{.*}}mixes waves of 32 and 64 threads; give kernel 'controls' a module of its own

; CHECK-NOT: @__oc
; CHECK: store volatile i8 [[#WAVE]],
; CHECK-NEXT: store volatile i32 [[#ISA]],
; CHECK-NEXT: store volatile i32 500,
; CHECK-NOT: @__oc

target triple = "amdgcn-amd-amdhsa"

@__oclc_wavefrontsize64 = external addrspace(4) constant i8
@__oclc_ISA_version = external addrspace(4) constant i32
@__oclc_ABI_version = external addrspace(4) constant i32
declare float @__ocml_exp_f32(float)

define amdgpu_kernel void @controls(ptr addrspace(1) %out, float %x) "unused" {
  %wave = load i8, ptr addrspace(4) @__oclc_wavefrontsize64
  %isa = load i32, ptr addrspace(4) @__oclc_ISA_version
  %abi = load i32, ptr addrspace(4) @__oclc_ABI_version
  store volatile i8 %wave, ptr addrspace(1) %out
  store volatile i32 %isa, ptr addrspace(1) %out
  store volatile i32 %abi, ptr addrspace(1) %out
  %y = call float @__ocml_exp_f32(float %x)
  store float %y, ptr addrspace(1) %out
  ret void
}
