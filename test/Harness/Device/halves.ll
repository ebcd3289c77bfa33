; Floats of 16 bits are rounded once, keep their subnormals, and need nothing of the host's libraries.

; DEFINE: %{run} = %original %s --no-device-libs --grid=1 --block=1 --print=buf0
target triple = "nvptx64-nvidia-cuda"

define void @put(ptr %out, i32 %i, bfloat %value) {
  %p = getelementptr i16, ptr %out, i32 %i
  store bfloat %value, ptr %p
  ret void
}

define void @put.half(ptr %out, i32 %i, half %value) {
  %p = getelementptr i16, ptr %out, i32 %i
  store half %value, ptr %p
  ret void
}

; Ties go to even: 1 + 2^-8 to 0x3f80, and 1 + 3 * 2^-8 to 0x3f82. 2^-133 is the least subnormal.
; RUN: %{run} --kernel=from_float --arg=buf:u16:1 --arg=f32:1.00390625 | FileCheck %s -DIS=16256
; RUN: %{run} --kernel=from_float --arg=buf:u16:1 --arg=f32:1.01171875 | FileCheck %s -DIS=16258
; RUN: %{run} --kernel=from_float --arg=buf:u16:1 --arg=f32:9.18355e-41 | FileCheck %s -DIS=1
; RUN: %{run} --kernel=from_float --arg=buf:u16:1 --arg=f32:3.4e38 | FileCheck %s -DIS=32640
; RUN: %{run} --kernel=from_float --arg=buf:u16:1 --arg=f32:-2 | FileCheck %s -DIS=16256
; CHECK: buf0 = [[IS]]{{$}}
define ptx_kernel void @from_float(ptr %out, float %x) {
entry:
  %b = call bfloat @narrow(float %x)
  %is.positive = fcmp ogt float %x, 0.0
  br i1 %is.positive, label %done, label %other
other:
  br label %done
done:
  %result = phi bfloat [ %b, %entry ], [ 1.0, %other ]
  call void @put(ptr %out, i32 0, bfloat %result)
  ret void
}

define bfloat @narrow(float %x) {
  %b = fptrunc float %x to bfloat
  ret bfloat %b
}

; Each is just above a tie, and a float or a double on the way would put it on the tie:
; 1 + 2^-8 + 2^-40 is 0x3f81, 1 + 2^-11 + 2^-40 is 0x3c01, and 2^62 + 2^54 + 1 is 0x5e81.
; RUN: %{run} --kernel=once --arg=buf:u16:5 --arg=f64:1.0039062500009095 --arg=f64:1.0004882812509095 \
; RUN:   --arg=i64:4629700416936869889 | FileCheck %s -DIS='16257 15361 24193 56961 24193'
define ptx_kernel void @once(ptr %out, double %x, double %y, i64 %n) {
  %a = fptrunc double %x to bfloat
  %b = fptrunc double %y to half
  %c = uitofp i64 %n to bfloat
  %minus = sub i64 0, %n
  %d = sitofp i64 %minus to bfloat
  %e = call bfloat asm "cvt.rn.bf16.s64 $0, $1;", "=h,l"(i64 %n)
  call void @put(ptr %out, i32 0, bfloat %a)
  call void @put.half(ptr %out, i32 1, half %b)
  call void @put(ptr %out, i32 2, bfloat %c)
  call void @put(ptr %out, i32 3, bfloat %d)
  call void @put(ptr %out, i32 4, bfloat %e)
  ret void
}

; With x = 17, x * x = 289 lies midway between 288 (0x4390) and 290 (0x4391), and 2^-100 decides.
; Then come 34, -17, the root 4.125, the lesser of two, 17 through an integer, and an atomic 34.
; RUN: %{run} --kernel=arithmetic --arg=buf:u16:8 --arg=bf16:17 \
; RUN:   | FileCheck %s -DIS='17296 17297 16904 49544 16516 16776 16776 16904'
define ptx_kernel void @arithmetic(ptr %out, bfloat %x) {
  %square = fmul bfloat %x, %x
  %fused = call bfloat @llvm.fma.bf16(bfloat %x, bfloat %x, bfloat 0xR0D80)
  %sum = fadd bfloat %x, %x
  %minus = fneg bfloat %x
  %root = call bfloat @llvm.sqrt.bf16(bfloat %x)
  %is.less = fcmp olt bfloat %x, %sum
  %less = select i1 %is.less, bfloat %x, bfloat %sum
  %n = fptosi bfloat %x to i8
  %back = sitofp i8 %n to bfloat
  call void @put(ptr %out, i32 0, bfloat %square)
  call void @put(ptr %out, i32 1, bfloat %fused)
  call void @put(ptr %out, i32 2, bfloat %sum)
  call void @put(ptr %out, i32 3, bfloat %minus)
  call void @put(ptr %out, i32 4, bfloat %root)
  call void @put(ptr %out, i32 5, bfloat %less)
  call void @put(ptr %out, i32 6, bfloat %back)
  call void @put(ptr %out, i32 7, bfloat %x)
  %last = getelementptr i16, ptr %out, i32 7
  %old = atomicrmw fadd ptr %last, bfloat %x monotonic
  ret void
}

; 1.1 is 0x3f8d, or 0x3f8c if it is cut. A pair has its second operand first. 65504 is 0x7bff.
; RUN: %{run} --kernel=modifiers --arg=buf:u16:7 --arg=f32:1.1 --arg=f32:-1e9 \
; RUN:   | FileCheck %s -DIS='16268 0 16269 0 64511 15462 64512'
define ptx_kernel void @modifiers(ptr %out, float %x, float %low) {
  %cut = call bfloat @llvm.nvvm.f2bf16.rz(float %x)
  %pair = call <2 x bfloat> @llvm.nvvm.ff2bf16x2.rn.relu(float %x, float %low)
  %first = extractelement <2 x bfloat> %pair, i32 0
  %second = extractelement <2 x bfloat> %pair, i32 1
  %relu = call half asm "cvt.rn.relu.f16.f32 $0, $1;", "=h,f"(float %low)
  %least = call half asm "cvt.rn.satfinite.f16.f32 $0, $1;", "=h,f"(float %low)
  %within = call half asm "cvt.rn.satfinite.f16.f32 $0, $1;", "=h,f"(float %x)
  %beyond = call half asm "cvt.rn.f16.f32 $0, $1;", "=h,f"(float %low)
  call void @put(ptr %out, i32 0, bfloat %cut)
  call void @put(ptr %out, i32 1, bfloat %first)
  call void @put(ptr %out, i32 2, bfloat %second)
  call void @put.half(ptr %out, i32 3, half %relu)
  call void @put.half(ptr %out, i32 4, half %least)
  call void @put.half(ptr %out, i32 5, half %within)
  call void @put.half(ptr %out, i32 6, half %beyond)
  ret void
}
declare bfloat @llvm.nvvm.f2bf16.rz(float)
declare <2 x bfloat> @llvm.nvvm.ff2bf16x2.rn.relu(float, float)
