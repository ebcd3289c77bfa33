; A function of another module is no builtin, however like one its name is.

; RUN: gpuidx-opt %s --emit=llvm -o - --plan=%t.plan -gpuidx-min-threads=1 -gpuidx-grain=4 \
; RUN:   | FileCheck %s --implicit-check-not=atomicrmw

target triple = "spirv64-unknown-unknown"

; CHECK-LABEL: @unused(
; CHECK-NEXT: call {{.*}} @_Z3logi(
; CHECK-NEXT: call {{.*}} @_Z4stepv(
; CHECK-NEXT: call {{.*}} @_Z13convert_unitsf(
; CHECK-NEXT: call {{.*}} @_Z9half_stepf(
; CHECK-NEXT: ret void
define spir_kernel void @unused(i32 %n, float %x) {
  %builtin = call spir_func float @_Z3logf(float %x)
  %conversion = call spir_func i32 @_Z19convert_int_sat_rtef(float %x)
  %estimate = call spir_func float @_Z10native_sinf(float %x)
  call spir_func void @_Z3logi(i32 %n)
  %a = call spir_func i32 @_Z4stepv()
  %b = call spir_func float @_Z13convert_unitsf(float %x)
  %c = call spir_func float @_Z9half_stepf(float %x)
  ret void
}

; Neither is an `or` or an `and`.
; CHECK-LABEL: @updates(
define spir_kernel void @updates(ptr addrspace(1) %out, i64 %n) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %row = udiv i64 %id, %n
  %at = getelementptr inbounds i32, ptr addrspace(1) %out, i64 %row
  %a = call spir_func i32 @_Z12atomic_floorPU3AS1Vii(ptr addrspace(1) %at, i32 1)
  %b = call spir_func i32 @_Z11atomic_nandPU3AS1Vii(ptr addrspace(1) %at, i32 2)
  ret void
}
; CHECK-LABEL: @updates__gpuidx_
; CHECK: call {{.*}} @_Z12atomic_floorPU3AS1Vii(
; CHECK: call {{.*}} @_Z11atomic_nandPU3AS1Vii(

declare spir_func i64 @_Z13get_global_idj(i32)
declare spir_func float @_Z3logf(float)
declare spir_func i32 @_Z19convert_int_sat_rtef(float)
declare spir_func float @_Z10native_sinf(float)
declare spir_func void @_Z3logi(i32)
declare spir_func i32 @_Z4stepv()
declare spir_func float @_Z13convert_unitsf(float)
declare spir_func float @_Z9half_stepf(float)
declare spir_func i32 @_Z12atomic_floorPU3AS1Vii(ptr addrspace(1), i32)
declare spir_func i32 @_Z11atomic_nandPU3AS1Vii(ptr addrspace(1), i32)
