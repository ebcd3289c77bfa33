; No variant may miss a read of an id.

; RUN: gpuidx-opt %s --emit=llvm -o - --plan=%t.plan -gpuidx-min-threads=1 -gpuidx-grain=4 \
; RUN:   | FileCheck %s --implicit-check-not='<6 x i32>' --implicit-check-not='void @dynamic_' \
; RUN:       --implicit-check-not='void @linear_'
; CHECK-DAG: void @cut__gpuidx_{{.*}}4
; CHECK-DAG: void @six__gpuidx_{{.*}}4

; DEFINE: %{run} = gpuidx-run --device=cpu %s -gpuidx-min-threads=1 -gpuidx-grain=4 --grid=8 --block=64 \
; DEFINE:   --arg=buf:i32:512 --arg=i32:0
; RUN: %{run} --kernel=cut && %{run} --kernel=six && %{run} --kernel=dynamic && %{run} --kernel=linear
; RUN: %{run} --kernel=helper && %{run} --kernel=lane

target triple = "spirv64-unknown-unknown"

@__spirv_BuiltInGlobalInvocationId = external addrspace(1) constant <3 x i64>
@__spirv_BuiltInLocalInvocationIndex = external addrspace(1) constant i64
@__spirv_BuiltInSubgroupLocalInvocationId = external addrspace(1) constant i32

define internal spir_func void @put(ptr addrspace(1) %out, i32 %value) alwaysinline {
  %id = load i64, ptr addrspace(1) @__spirv_BuiltInGlobalInvocationId
  %at = getelementptr inbounds i32, ptr addrspace(1) %out, i64 %id
  store i32 %value, ptr addrspace(1) %at
  ret void
}

; InstCombine would make this the next one.
define spir_kernel void @cut(ptr addrspace(1) %out, i32 %dim) {
  %all = load <3 x i64>, ptr addrspace(1) @__spirv_BuiltInGlobalInvocationId
  %id = extractelement <3 x i64> %all, i32 0
  %int = trunc i64 %id to i32
  call spir_func void @put(ptr addrspace(1) %out, i32 %int)
  ret void
}

define spir_kernel void @six(ptr addrspace(1) %out, i32 %dim) {
  %all = load <6 x i32>, ptr addrspace(1) @__spirv_BuiltInGlobalInvocationId
  %int = extractelement <6 x i32> %all, i32 0
  call spir_func void @put(ptr addrspace(1) %out, i32 %int)
  ret void
}

define spir_kernel void @dynamic(ptr addrspace(1) %out, i32 %dim) {
  %id = call spir_func i64 @_Z33__spirv_BuiltInGlobalInvocationIdi(i32 %dim)
  %int = trunc i64 %id to i32
  call spir_func void @put(ptr addrspace(1) %out, i32 %int)
  ret void
}

define spir_kernel void @linear(ptr addrspace(1) %out, i32 %dim) {
  %id = load i64, ptr addrspace(1) @__spirv_BuiltInLocalInvocationIndex
  %int = trunc i64 %id to i32
  call spir_func void @put(ptr addrspace(1) %out, i32 %int)
  ret void
}

define internal spir_func i64 @id() noinline {
  %id = load i64, ptr addrspace(1) @__spirv_BuiltInGlobalInvocationId
  ret i64 %id
}

define spir_kernel void @helper(ptr addrspace(1) %out, i32 %dim) {
  %id = call spir_func i64 @id()
  %int = trunc i64 %id to i32
  call spir_func void @put(ptr addrspace(1) %out, i32 %int)
  ret void
}

define spir_kernel void @lane(ptr addrspace(1) %out, i32 %dim) !intel_reqd_sub_group_size !{i32 16} {
  %id = load i32, ptr addrspace(1) @__spirv_BuiltInSubgroupLocalInvocationId
  call spir_func void @put(ptr addrspace(1) %out, i32 %id)
  ret void
}

declare spir_func i64 @_Z33__spirv_BuiltInGlobalInvocationIdi(i32)
