target triple = "nvptx64-nvidia-cuda"

declare i32 @cudaGetLastError()

define ptx_kernel void @nested({ ptr, i32 } %state, ptr addrspace(1) %data, i64 %d) {
  %status = call i32 @cudaGetLastError()
  ret void
}
