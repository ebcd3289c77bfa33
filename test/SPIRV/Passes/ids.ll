; Ids as calls and as variables, in launches with offsets and partial work-groups.
; RUN: %opt -passes=gpuidx-narrow -S %s | FileCheck %s

; DEFINE: %{kernel} =
; DEFINE: %{run} = %same %s --kernel=%{kernel} --block=64 --arg=buf:i64:200 --arg=i64:7 --arg=i64:5 --arg=i64:3
; DEFINE: %{all} = %{run} --grid=3 && %{run} --grid=3 --offset=5 && %{run} --global=150 --offset=9 \
; DEFINE:   && %{run} --grid=3 --offset=2147483600 && %{run} --grid=3 --offset=4294967296 \
; DEFINE:   && %{run} --grid=3 --offset=9223372036854775800 \
; DEFINE:   && %{run} --grid=3 --offset=18446744073709551000

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64-unknown-unknown"

@__spirv_BuiltInGlobalInvocationId = external addrspace(1) constant <3 x i64>, align 32
@__spirv_BuiltInGlobalOffset = external addrspace(1) constant <3 x i64>, align 32

; The id includes the offset, which the guard wants to be zero.
; CHECK-LABEL: define {{.*}} @called(
; CHECK: guard:
; CHECK-DAG: @_Z25__spirv_BuiltInGlobalSizei(i32 0)
; CHECK-DAG: @_Z27__spirv_BuiltInGlobalOffseti(i32 0)
; CHECK: narrow:
; REDEFINE: %{kernel} = called
; RUN: %{all}
; PoCL believes that a small grid's offset is small too.
; RUN: %if opencl && llvm-spirv %{ gpuidx-run %s --kernel=called --device=opencl --no-timing --grid=3 \
; RUN:   --block=64 --offset=4294967296 --arg=buf:i64:200 --arg=i64:7 --arg=i64:5 --arg=i64:1000 %}
define spir_kernel void @called(ptr addrspace(1) %out, i64 %a, i64 %b, i64 %c) {
  %i = call spir_func i64 @_Z33__spirv_BuiltInGlobalInvocationIdi(i32 0)
  %offset = call spir_func i64 @_Z27__spirv_BuiltInGlobalOffseti(i32 0)
  %own = sub i64 %i, %offset
  %x = sdiv i64 %i, %a
  %y = sdiv i64 %x, %b
  %z = srem i64 %y, %c
  %to = getelementptr i64, ptr addrspace(1) %out, i64 %own
  store i64 %z, ptr addrspace(1) %to
  ret void
}

; CHECK-LABEL: define {{.*}} @loaded(
; CHECK: narrow:
; REDEFINE: %{kernel} = loaded
; RUN: %{all}
define spir_kernel void @loaded(ptr addrspace(1) %out, i64 %a, i64 %b, i64 %c) {
  %ids = load <3 x i64>, ptr addrspace(1) @__spirv_BuiltInGlobalInvocationId
  %i = extractelement <3 x i64> %ids, i32 0
  %offset = load i64, ptr addrspace(1) @__spirv_BuiltInGlobalOffset
  %own = sub i64 %i, %offset
  %x = sdiv i64 %i, %a
  %y = sdiv i64 %x, %b
  %z = srem i64 %y, %c
  %to = getelementptr i64, ptr addrspace(1) %out, i64 %own
  store i64 %z, ptr addrspace(1) %to
  ret void
}

; The last group's own size may be smaller, so only the enqueued size goes into the guard.
; CHECK-LABEL: define {{.*}} @joined(
; CHECK: guard:
; CHECK-NOT: BuiltInWorkgroupSize
; CHECK: BuiltInEnqueuedWorkgroupSize
; CHECK-NOT: BuiltInWorkgroupSize
; CHECK: narrow:
; CHECK: BuiltInWorkgroupSize
; REDEFINE: %{kernel} = joined
; RUN: %{all}
define spir_kernel void @joined(ptr addrspace(1) %out, i64 %a, i64 %b, i64 %c) {
  %group = call spir_func i64 @_Z26__spirv_BuiltInWorkgroupIdi(i32 0)
  %size = call spir_func i64 @_Z28__spirv_BuiltInWorkgroupSizei(i32 0)
  %local = call spir_func i64 @_Z32__spirv_BuiltInLocalInvocationIdi(i32 0)
  %before = mul i64 %group, %size
  %i = add i64 %before, %local
  %x = sdiv i64 %i, %a
  %y = sdiv i64 %x, %b
  %z = srem i64 %y, %c
  %first = shl i64 %group, 6
  %own = add i64 %first, %local
  %to = getelementptr i64, ptr addrspace(1) %out, i64 %own
  store i64 %z, ptr addrspace(1) %to
  ret void
}

; Nothing is known of the id in a dimension that is a variable.
; CHECK-LABEL: define {{.*}} @any_dimension(
; CHECK-NOT: guard
; CHECK: sdiv i64 %i, %a
define spir_kernel void @any_dimension(ptr addrspace(1) %out, i64 %a, i64 %b, i32 %dim) {
  %i = call spir_func i64 @_Z33__spirv_BuiltInGlobalInvocationIdi(i32 %dim)
  %x = sdiv i64 %i, %a
  %y = sdiv i64 %x, %b
  store i64 %y, ptr addrspace(1) %out
  ret void
}

declare spir_func i64 @_Z33__spirv_BuiltInGlobalInvocationIdi(i32) nounwind willreturn memory(none)
declare spir_func i64 @_Z27__spirv_BuiltInGlobalOffseti(i32) nounwind willreturn memory(none)
declare spir_func i64 @_Z26__spirv_BuiltInWorkgroupIdi(i32) nounwind willreturn memory(none)
declare spir_func i64 @_Z28__spirv_BuiltInWorkgroupSizei(i32) nounwind willreturn memory(none)
declare spir_func i64 @_Z32__spirv_BuiltInLocalInvocationIdi(i32) nounwind willreturn memory(none)
