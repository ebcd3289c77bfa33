; Bits in local memory have a byte each, which a vector of them would not.

; RUN: %launches %s %s -gpuidx-min-threads=1
; LAUNCH: parity 40 256 buf:i32:40 buf:i32:10240 => warp256

target triple = "spirv64-unknown-unknown"

@bits = internal addrspace(3) global [256 x i1] undef

define spir_kernel void @parity(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %t = call spir_func i64 @_Z12get_local_idj(i32 0)
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %from = getelementptr inbounds i32, ptr addrspace(1) %in, i64 %id
  %word = load i32, ptr addrspace(1) %from
  %bit = icmp ult i32 %word, 64
  %own = getelementptr inbounds i1, ptr addrspace(3) @bits, i64 %t
  store i1 %bit, ptr addrspace(3) %own
  br label %level

level:
  %step = phi i64 [ 128, %entry ], [ %half, %next ]
  call spir_func void @_Z7barrierj(i32 1)
  %active = icmp ult i64 %t, %step
  br i1 %active, label %combine, label %next

combine:
  %other = getelementptr inbounds i1, ptr addrspace(3) %own, i64 %step
  %a = load i1, ptr addrspace(3) %own
  %b = load i1, ptr addrspace(3) %other
  %both = xor i1 %a, %b
  store i1 %both, ptr addrspace(3) %own
  br label %next

next:
  %half = lshr i64 %step, 1
  %more = icmp ne i64 %half, 0
  br i1 %more, label %level, label %end

end:
  %first = icmp eq i64 %t, 0
  br i1 %first, label %write, label %done

write:
  %all = load i1, ptr addrspace(3) @bits
  %result = zext i1 %all to i32
  %group = call spir_func i64 @_Z12get_group_idj(i32 0)
  %to = getelementptr inbounds i32, ptr addrspace(1) %out, i64 %group
  store i32 %result, ptr addrspace(1) %to
  br label %done

done:
  ret void
}

declare spir_func i64 @_Z12get_local_idj(i32)
declare spir_func i64 @_Z12get_group_idj(i32)
declare spir_func i64 @_Z13get_global_idj(i32)
declare spir_func void @_Z7barrierj(i32) convergent
