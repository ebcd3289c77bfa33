; With --approx-error, a quotient, a root and its reciprocal are as far off as OpenCL allows: 2.5, 3
; and 2 ULP. The results' bits are given less those of the nearest floats.

; DEFINE: %{run} = gpuidx-run --device=cpu --mode=original %s --grid=1 --block=1 --print=buf0 \
; DEFINE:   --arg=buf:i32:4:zero --arg=f32:9 --arg=f32:6
; RUN: %{run} | FileCheck %s --check-prefix=EXACT
; EXACT: buf0 = 0 0 0 0{{$}}

; 1/3 lies a third of an ULP below its nearest float.
; RUN: %{run} --approx-error=1 | FileCheck %s --check-prefix=UP
; UP: buf0 = 2 3 1 0{{$}}
; RUN: %{run} --approx-error=-1 | FileCheck %s --check-prefix=DOWN
; DOWN: buf0 = -2 -3 -2 0{{$}}

target triple = "spirv64-unknown-unknown"

define spir_kernel void @estimates(ptr addrspace(1) %out, float %nine, float %six) {
  %quotient = fdiv float %nine, %six
  %root = call float @llvm.sqrt.f32(float %nine)
  %third = call spir_func float @_Z5rsqrtf(float %nine)
  %wide = fpext float %nine to double
  %exact = fdiv double %wide, 6.0
  %bits = bitcast double %exact to i64
  %low = trunc i64 %bits to i32
  %a = insertelement <4 x float> zeroinitializer, float %quotient, i32 0
  %b = insertelement <4 x float> %a, float %root, i32 1
  %c = insertelement <4 x float> %b, float %third, i32 2
  %three = bitcast <4 x float> %c to <4 x i32>
  %all = insertelement <4 x i32> %three, i32 %low, i32 3
  %off = sub <4 x i32> %all, <i32 u0x3fc00000, i32 u0x40400000, i32 u0x3eaaaaab, i32 0>
  store <4 x i32> %off, ptr addrspace(1) %out
  ret void
}

declare spir_func float @_Z5rsqrtf(float)
