target triple = "nvptx64-nvidia-cuda"

declare float @__nv_powf(float, float)

define ptx_kernel void @other_power({ ptr, i32 } %state, ptr addrspace(1) %data, i64 %d) {
  %x = load float, ptr addrspace(1) %data
  %y = call float @__nv_powf(float %x, float 3.25)
  store float %y, ptr addrspace(1) %data
  ret void
}
