; The back end divides 24-bit values in floating point and can be one too high.
; Our ranges can lead it there, so it must never see such a division.
; RUN: %opt -passes=gpuidx-ranges -S %s | FileCheck %s
; RUN: %same %s --arch=gfx942 --kernel=bits24 --grid=1 --block=1 --approx-error=1 \
; RUN:   --arg=buf:i32:1 --arg=i32:16777214 --arg=i32:3

target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: @bits24(
; CHECK-NOT: udiv
define amdgpu_kernel void @bits24(ptr addrspace(1) %out, i32 %a, i32 %b) {
  %x = and i32 %a, 16777215
  %y = and i32 %b, 16777215
  %q = udiv i32 %x, %y
  store i32 %q, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: @bits22(
; CHECK: udiv
define amdgpu_kernel void @bits22(ptr addrspace(1) %out, i32 %a, i32 %b) {
  %x = and i32 %a, 4194303
  %y = and i32 %b, 4194303
  %q = udiv i32 %x, %y
  store i32 %q, ptr addrspace(1) %out
  ret void
}
