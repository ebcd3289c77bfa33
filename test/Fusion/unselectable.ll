; Stock's choice is read from a compile of a copy. What the back end would abort
; on must not get there, since `opt` alone would have passed it on.
; RUN: %opt -passes='default<O3>' -S %s | FileCheck %s
; RUN: %opt -passes=gpuidx -S %s | FileCheck %s
; CHECK: call float @llvm.fma.f32

target triple = "nvptx64-nvidia-cuda"

@llvm.global_ctors = appending global [1 x {i32, ptr, ptr}] [{i32, ptr, ptr} {i32 0, ptr @start, ptr null}]
@table = addrspace(3) global i32 7

declare void @start()
declare fp128 @"odd name"(i128)

define ptx_kernel void @"a.k"(ptr %p, float %a, float %b, i64 %n, i64 %d, i128 %wide) {
  %i = sdiv i64 %n, %d
  %at = getelementptr float, ptr %p, i64 %i
  %x = load atomic float, ptr %at seq_cst, align 4
  %slot = alloca float, i64 %i
  store volatile ptr %slot, ptr addrspace(3) @table
  fence seq_cst
  %log = call float @llvm.log.f32(float %x)
  %quad = call fp128 @"odd name"(i128 %wide)
  %root = fdiv fp128 %quad, 0xL00000000000000004000800000000000
  store fp128 %root, ptr %p
  %converted = sitofp i128 %wide to float
  %word = call i32 @llvm.nvvm.redux.sync.add(i32 1, i32 -1)
  store volatile i32 %word, ptr %p
  %product = fmul contract float %log, %converted
  %sum = fadd contract float %product, %b
  store float %sum, ptr %at
  ret void
}
