; In the manner of GPUCompiler.jl's SPIR-V target: ids in variables, arguments wrapped in
; structs, no calling convention on builtins, and a bounds check that returns.
; REQUIRES: spirv-val, llvm-spirv
; RUN: gpuidx-opt %s --plan=%t.plan -o %t.spv --report | FileCheck %s
; RUN: spirv-val %t.spv
; RUN: gpuidx-opt --stock %s -o %t.stock.spv
; RUN: gpuidx-opt %t.stock.spv --plan=%t.plan -o %t.spv --report | FileCheck %s
; RUN: spirv-val %t.spv
; CHECK: done: variant 'narrow

target datalayout = "e-i64:64-i128:128-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64-G1"
target triple = "spirv64-unknown-unknown-unknown"

%Array = type { ptr addrspace(1), i64, [2 x i64], i64 }

@__spirv_BuiltInGlobalInvocationId = external addrspace(7) global <3 x i64>

declare float @_Z4sqrtf(float)

define spir_kernel void @transposed_root(ptr byval({ { i32 } }) %state, ptr byval({ %Array }) %to,
                                         ptr byval({ %Array }) %from) {
  %a = load %Array, ptr %to
  %b = load %Array, ptr %from
  %ids = load <3 x i64>, ptr addrspace(7) @__spirv_BuiltInGlobalInvocationId
  %id = extractelement <3 x i64> %ids, i32 0
  %i = add i64 %id, 1
  %length = extractvalue %Array %a, 3
  %inside = icmp sle i64 %i, %length
  %rows = extractvalue %Array %a, 2, 0
  %divides = icmp sgt i64 %rows, 0
  %goes = and i1 %inside, %divides
  br i1 %goes, label %body, label %done

body:
  %column = sdiv i64 %id, %rows
  %row = srem i64 %id, %rows
  %stride = extractvalue %Array %b, 2, 0
  %start = mul i64 %row, %stride
  %at = add i64 %start, %column
  %in = extractvalue %Array %b, 0
  %source = getelementptr inbounds float, ptr addrspace(1) %in, i64 %at
  %x = load float, ptr addrspace(1) %source, align 4
  %y = call float @_Z4sqrtf(float %x)
  %out = extractvalue %Array %a, 0
  %target = getelementptr inbounds float, ptr addrspace(1) %out, i64 %id
  store float %y, ptr addrspace(1) %target, align 4
  br label %done

done:
  ret void
}
