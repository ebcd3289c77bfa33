; The exponents -1, 1/2 and -1/2 need a correctly rounded division and root. The
; kernel's own, which OpenCL allows to be less accurate, must not replace them.
; RUN: %opt -passes='gpuidx-pow,function(early-cse)' %s | llc -mcpu=gfx942 | FileCheck %s

target triple = "amdgcn-amd-amdhsa"

declare float @__ocml_pow_f32(float, float)

; CHECK-LABEL: {{^}}inverse:
; CHECK: v_div_fixup_f32
define float @inverse(ptr addrspace(1) %p, float %x) {
  %own = fdiv float 1.0, %x, !fpmath !0
  store float %own, ptr addrspace(1) %p
  %r = call float @__ocml_pow_f32(float %x, float -1.0)
  ret float %r
}

; The residuals of the two neighbours of the estimate.
; CHECK-LABEL: {{^}}root:
; CHECK-COUNT-2: v_fma_f32 {{v[0-9]+}}, -v
define float @root(ptr addrspace(1) %p, float %x) {
  %magnitude = call float @llvm.fabs.f32(float %x)
  %own = call float @llvm.sqrt.f32(float %magnitude), !fpmath !0
  store float %own, ptr addrspace(1) %p
  %r = call float @__ocml_pow_f32(float %x, float 0.5)
  ret float %r
}

!0 = !{float 2.5}
