target triple = "nvptx64-nvidia-cuda"

@launches = addrspace(1) global i32 0

define ptx_kernel void @count_launch({ ptr, i32 } %state, ptr addrspace(1) %data, i64 %d) {
  %before = atomicrmw add ptr addrspace(1) @launches, i32 1 monotonic
  ret void
}
