; The size that a kernel requires says nothing of a launch of another that calls its body.

; RUN: gpuidx-run --device=cpu %s --kernel=outer --grid=1 --block=64 --arg=buf:i64:64 --arg=i32:3

target triple = "spirv64-unknown-unknown"

define spir_func void @body(ptr addrspace(1) %out, i32 %by) noinline !reqd_work_group_size !{i32 8, i32 1, i32 1} {
  %id = call spir_func i64 @_Z12get_local_idj(i32 0)
  %scaled = mul i64 %id, 200000000
  %divisor = zext i32 %by to i64
  %quotient = udiv i64 %scaled, %divisor
  %at = getelementptr inbounds i64, ptr addrspace(1) %out, i64 %id
  store i64 %quotient, ptr addrspace(1) %at
  ret void
}

define spir_kernel void @outer(ptr addrspace(1) %out, i32 %by) {
  call spir_func void @body(ptr addrspace(1) %out, i32 %by)
  ret void
}

declare spir_func i64 @_Z12get_local_idj(i32)
