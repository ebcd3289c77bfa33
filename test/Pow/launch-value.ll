; An exponent that is the same in all threads gets a test, made of integer
; operations so that a plan can do it on the host. A second run adds nothing.
; RUN: %opt -passes=gpuidx-pow -S < %s > %t.ll
; RUN: FileCheck %s < %t.ll
; RUN: %opt -passes=gpuidx-pow -S < %t.ll | opt -S > %t.twice.ll
; RUN: opt -S < %t.ll | diff - %t.twice.ll

target triple = "amdgcn-amd-amdhsa"

declare float @__ocml_pow_f32(float, float)
declare double @__ocml_pown_f64(double, i32)

; CHECK-LABEL: @float_exponent(
; CHECK: [[BITS:%.*]] = bitcast float %y to i32
; CHECK-NEXT: freeze i32 [[BITS]]
; CHECK-NOT: float
; CHECK: br i1 {{.*}}, label %pow.small, label %pow.library, !gpuidx.cheap [[CHEAP:![0-9]+]]
; CHECK: pow.library:
; CHECK-NEXT: call float @__ocml_pow_f32(float %x, float %y)
define amdgpu_kernel void @float_exponent(ptr addrspace(1) %p, float %y) {
  %x = load float, ptr addrspace(1) %p
  %r = call float @__ocml_pow_f32(float %x, float %y)
  store float %r, ptr addrspace(1) %p
  ret void
}

; The integer itself is tested, and there is no code for roots.
; CHECK-LABEL: @converted_integer(
; CHECK: [[SHIFTED:%.*]] = add i64 %n, 8
; CHECK-NEXT: icmp ule i64 [[SHIFTED]], 16
; CHECK-NOT: {{rsq|sqrt}}
define amdgpu_kernel void @converted_integer(ptr addrspace(1) %p, i64 noundef %n) {
  %x = load float, ptr addrspace(1) %p
  %y = sitofp i64 %n to float
  %r = call float @__ocml_pow_f32(float %x, float %y)
  store float %r, ptr addrspace(1) %p
  ret void
}

; 255 is not -1.
; CHECK-LABEL: @unsigned_byte(
; CHECK: [[WORD:%.*]] = zext i8 %n to i32
; CHECK-NEXT: icmp ule i32 [[WORD]], 8
define amdgpu_kernel void @unsigned_byte(ptr addrspace(1) %p, i8 noundef %n) {
  %x = load float, ptr addrspace(1) %p
  %y = uitofp i8 %n to float
  %r = call float @__ocml_pow_f32(float %x, float %y)
  store float %r, ptr addrspace(1) %p
  ret void
}

; CHECK-LABEL: @integer_parameter(
; CHECK: !gpuidx.cheap
; CHECK: call double @__ocml_pown_f64(double %x, i32 %n)
define amdgpu_kernel void @integer_parameter(ptr addrspace(1) %p, i32 %n) {
  %x = load double, ptr addrspace(1) %p
  %r = call double @__ocml_pown_f64(double %x, i32 %n)
  store double %r, ptr addrspace(1) %p
  ret void
}

; Threads would take different paths.
; CHECK-LABEL: @loaded_exponent(
; CHECK-NOT: br
define amdgpu_kernel void @loaded_exponent(ptr addrspace(1) %p) {
  %x = load float, ptr addrspace(1) %p
  %r = call float @__ocml_pow_f32(float %x, float %x)
  store float %r, ptr addrspace(1) %p
  ret void
}

; Only a kernel's arguments are the same in all threads.
; CHECK-LABEL: @device_function(
; CHECK-NOT: br
; CHECK: ret float
define float @device_function(float %x, float %y) {
  %r = call float @__ocml_pow_f32(float %x, float %y)
  ret float %r
}

; CHECK: [[CHEAP]] = !{i32 0}
