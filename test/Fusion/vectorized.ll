; Stock makes one vector of the two products, and then fuses neither sum. The CPU
; device's original does the same.
; RUN: gpuidx-opt %s --stock --arch=gfx942 --emit=asm | FileCheck %s --check-prefix=STOCK
; STOCK: v_pk_mul_f32
; STOCK-NOT: v_fma
; RUN: gpuidx-run %s --device=cpu --grid=1 --block=64 --arg=buf:f32:64 --arg=i64:7 --arg=i64:3 \
; RUN:   --arg=i64:5 --arg=i64:11 | FileCheck %s
; CHECK: inplace: same

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %data, i64 %w, i64 %a, i64 %b, i64 %c) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %i = zext i32 %id to i64
  %row = sdiv i64 %i, %w
  %at = getelementptr float, ptr addrspace(1) %data, i64 %i
  %x = load float, ptr addrspace(1) %at
  %fa = sitofp i64 %a to float
  %qa = fdiv float %fa, 7.0
  %p = fmul contract float %x, %qa
  %fb = sitofp i64 %b to float
  %qb = fdiv float %fb, 13.0
  %fc = sitofp i64 %c to float
  %qc = fdiv float %fc, 7.0
  %q = fmul contract float %qb, %qc
  %sum = fadd contract float %p, %q
  %again = fadd contract float %sum, %p
  %late = icmp sge i64 %row, 4
  %result = select i1 %late, float %again, float %sum
  store float %result, ptr addrspace(1) %at
  ret void
}
