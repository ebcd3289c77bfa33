; Ids and sizes in each spelling, for any range. The last thread to run leaves its own.

; DEFINE: %{run} = gpuidx-run --device=cpu --mode=original %s --print=buf0 --arg=buf:u64:8:zero

; RUN: %{run} --grid=2,3 --block=8,4 | FileCheck %s --check-prefix=PLAIN
; PLAIN: buf0 = 15 11 8 8 16 2 16 1{{$}}

; The last block has 3 by 4 threads, and so sub-groups of 5, 5 and 2.
; RUN: %{run} --global=11,12 --block=8,4 --offset=9223372036854775808,0,1 --sub-group=5 \
; RUN:   | FileCheck %s --check-prefix=LOOSE
; LOOSE: buf0 = 9223372036854775818 11 3 8 11 3 2 1{{$}}

; RUN: %{run} --global=190 | FileCheck %s --check-prefix=ANY
; ANY: buf0 = 189 0 95 95 190 1 15 1{{$}}

target triple = "spir64-unknown-unknown"

@__spirv_BuiltInGlobalInvocationId = external addrspace(1) constant <3 x i64>
@__spirv_BuiltInGlobalSize = external addrspace(1) constant <3 x i64>
@__spirv_BuiltInSubgroupSize = external addrspace(1) constant i32

define spir_kernel void @ids(ptr addrspace(1) %out) {
  %x = call spir_func i64 @_Z13get_global_idj(i32 0)
  %y = load i64, ptr addrspace(1) getelementptr (i64, ptr addrspace(1) @__spirv_BuiltInGlobalInvocationId, i64 1)
  %local = call spir_func i64 @_Z28__spirv_BuiltInWorkgroupSizei(i32 0)
  %enqueued = call spir_func i64 @_Z23get_enqueued_local_sizej(i32 0)
  %sizes = load <3 x i64>, ptr addrspace(4) addrspacecast (ptr addrspace(1) @__spirv_BuiltInGlobalSize to ptr addrspace(4))
  %global = extractelement <3 x i64> %sizes, i32 0
  %dims32 = call spir_func i32 @_Z12get_work_dimv()
  %dims = zext i32 %dims32 to i64
  %lanes32 = load i32, ptr addrspace(1) @__spirv_BuiltInSubgroupSize
  %lanes = zext i32 %lanes32 to i64
  %beyond = call spir_func i64 @_Z23get_enqueued_local_sizej(i32 3)
  %a = insertvalue [8 x i64] poison, i64 %x, 0
  %b = insertvalue [8 x i64] %a, i64 %y, 1
  %c = insertvalue [8 x i64] %b, i64 %local, 2
  %d = insertvalue [8 x i64] %c, i64 %enqueued, 3
  %e = insertvalue [8 x i64] %d, i64 %global, 4
  %f = insertvalue [8 x i64] %e, i64 %dims, 5
  %g = insertvalue [8 x i64] %f, i64 %lanes, 6
  %all = insertvalue [8 x i64] %g, i64 %beyond, 7
  store [8 x i64] %all, ptr addrspace(1) %out
  ret void
}

declare spir_func i64 @_Z13get_global_idj(i32)
declare spir_func i64 @_Z28__spirv_BuiltInWorkgroupSizei(i32)
declare spir_func i64 @_Z23get_enqueued_local_sizej(i32)
declare spir_func i32 @_Z12get_work_dimv()
