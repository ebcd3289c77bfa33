; Both versions on the CPU device, against the host's pow, with the estimates
; erring either way: in place and planned, on each side of the test.
; DEFINE: %{run} = gpuidx-run %s --device=cpu --no-device-libs --grid=8 --block=256 \
; DEFINE:   -gpuidx-min-threads=1 --arg=buf:f32:2048:random=-4..4

; RUN: %{run} --kernel=constant --ulp=2 --approx-error=1 | FileCheck %s
; RUN: %{run} --kernel=constant --ulp=2 --approx-error=-1 | FileCheck %s
; RUN: %{run} --kernel=launch --ulp=2 --arg=f32:3.5 --approx-error=1 | FileCheck %s
; RUN: %{run} --kernel=launch --ulp=2 --arg=f32:-7 --approx-error=-1 | FileCheck %s
; RUN: %{run} --kernel=launch --ulp=0 --arg=f32:9 | FileCheck %s

; A power that is a float is exact, though the reciprocal of 4 is not.
; RUN: gpuidx-run %s --device=cpu --no-device-libs --grid=1 --block=4 --kernel=launch --ulp=0 \
; RUN:   --arg=buf:f32:4:fill=0.25/1/-2/4 --arg=f32:-3 --approx-error=-1 | FileCheck %s

; A plan's variant gives the bits of the kernel that is optimized in place.
; RUN: gpuidx-opt %s --no-device-libs --emit=llvm --plan=%t.plan -gpuidx-min-threads=1 -o %t.ll
; DEFINE: %{variant} = gpuidx-run %t.ll --against=%t.ll --plan=%t.plan --device=cpu \
; DEFINE:   --no-device-libs --kernel=launch --grid=8 --block=256 --ulp=0 \
; DEFINE:   --arg=buf:f32:2048:random=-4..4
; RUN: %{variant} --arg=f32:3.5 | FileCheck %s --check-prefix=CHEAP
; RUN: %{variant} --arg=f32:-7 | FileCheck %s --check-prefix=CHEAP
; RUN: %{variant} --arg=f32:8.5 | FileCheck %s --check-prefix=LIBRARY
; CHEAP: ran launch__gpuidx_pow
; LIBRARY: same in 2048 elements
; LIBRARY-NOT: gpuidx_pow

; Fast math is less accurate, but negative bases keep their meaning.
; RUN: %{run} --kernel=approximate --ulp=64 --arg=f32:3 | FileCheck %s
; RUN: %{run} --kernel=approximate --ulp=64 --arg=f32:-2 | FileCheck %s
; RUN: %{run} --kernel=approximate --ulp=64 --arg=f32:3.25 | FileCheck %s
; RUN: gpuidx-run %s --device=cpu --no-device-libs --grid=1 --block=4 --kernel=approximate \
; RUN:   --ulp=0 --arg=buf:f32:4:fill=0/-1/inf/nan --arg=f32:0 | FileCheck %s

; CHECK: inplace: same in

target triple = "nvptx64-nvidia-cuda"

declare float @__nv_powf(float, float)
declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
declare i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
declare i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()

define internal ptr @element(ptr %a) {
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %size = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %first = mul i32 %block, %size
  %i = add i32 %first, %thread
  %p = getelementptr float, ptr %a, i32 %i
  ret ptr %p
}

define ptx_kernel void @constant(ptr %a) {
  %p = call ptr @element(ptr %a)
  %x = load float, ptr %p
  %r = call float @__nv_powf(float %x, float -15.5)
  store float %r, ptr %p
  ret void
}

define ptx_kernel void @launch(ptr %a, float %y) {
  %p = call ptr @element(ptr %a)
  %x = load float, ptr %p
  %r = call float @__nv_powf(float %x, float %y)
  store float %r, ptr %p
  ret void
}

define ptx_kernel void @approximate(ptr %a, float %y) {
  %p = call ptr @element(ptr %a)
  %x = load float, ptr %p
  %r = call afn float @__nv_powf(float %x, float %y)
  store float %r, ptr %p
  ret void
}
