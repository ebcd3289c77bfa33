; What OpenCL leaves undefined, and what the CPU device does not know.

; DEFINE: %{run} = gpuidx-run --device=cpu --mode=original %s --grid=1 --block=32

; RUN: %{run} --kernel=barrier --arg=i64:32 2>&1 | FileCheck %s --check-prefix=WHOLE --implicit-check-not=undefined
; RUN: %{run} --kernel=sub_group --arg=i64:16 2>&1 | FileCheck %s --check-prefix=WHOLE --implicit-check-not=undefined
; WHOLE: on cpu
; RUN: %{run} --kernel=barrier --arg=i64:31 2>&1 | FileCheck %s --check-prefix=BARRIER
; BARRIER: undefined behaviour: not all of a work-group reach its barrier
; RUN: %{run} --kernel=sub_group --arg=i64:17 2>&1 | FileCheck %s --check-prefix=SUB
; SUB: undefined behaviour: not all of a sub-group reach its operation, in thread (16,0,0)

; RUN: %{run} --kernel=convert --arg=f32:-0.75 2>&1 | FileCheck %s --check-prefix=WHOLE --implicit-check-not=undefined
; RUN: %{run} --kernel=convert --arg=f32:256 2>&1 | FileCheck %s --check-prefix=CONVERT
; CONVERT: from: %byte = fptoui

; RUN: %exits 1 %{run} --kernel=local --arg=u64:124 | FileCheck %s --check-prefix=LOCAL
; LOCAL: out-of-bounds store of 4 bytes at offset 124 of an argument's shared memory

; RUN: %exits 2 %{run} --kernel=unknown | FileCheck %s --check-prefix=UNKNOWN
; UNKNOWN: the CPU device cannot run a call to '_Z15sub_group_electv'
; RUN: %exits 2 %{run} --kernel=mistyped | FileCheck %s --check-prefix=MISTYPED
; MISTYPED: the CPU device cannot run a call to '_Z6mul_hiil'

target triple = "spirv64-unknown-unknown"

define spir_kernel void @barrier(i64 %n) {
  %own = call spir_func i64 @_Z12get_local_idj(i32 0)
  %in = icmp ult i64 %own, %n
  br i1 %in, label %wait, label %end
wait:
  call spir_func void @_Z7barrierj(i32 1)
  br label %end
end:
  ret void
}

define spir_kernel void @sub_group(i64 %n) {
  %own = call spir_func i64 @_Z12get_local_idj(i32 0)
  %in = icmp ult i64 %own, %n
  br i1 %in, label %wait, label %end
wait:
  %sum = call spir_func i32 @_Z20sub_group_reduce_addi(i32 1)
  br label %end
end:
  ret void
}

define spir_kernel void @convert(float %x) {
  %byte = fptoui float %x to i8
  %odd = or i8 %byte, 1
  %zero = udiv i8 0, %odd
  ret void
}

define spir_kernel void @local(ptr addrspace(3) %tile) {
  %own = call spir_func i64 @_Z12get_local_idj(i32 0)
  %generic = addrspacecast ptr addrspace(3) %tile to ptr addrspace(4)
  %at = getelementptr i32, ptr addrspace(4) %generic, i64 %own
  store i32 0, ptr addrspace(4) %at
  ret void
}

define spir_kernel void @unknown() {
  %first = call spir_func i32 @_Z15sub_group_electv()
  ret void
}

define spir_kernel void @mistyped() {
  %high = call spir_func i32 @_Z6mul_hiil(i32 1, i64 2)
  ret void
}

declare spir_func i64 @_Z12get_local_idj(i32)
declare spir_func void @_Z7barrierj(i32)
declare spir_func i32 @_Z20sub_group_reduce_addi(i32)
declare spir_func i32 @_Z15sub_group_electv()
declare spir_func i32 @_Z6mul_hiil(i32, i64)
