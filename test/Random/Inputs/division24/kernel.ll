; options:
; threads: independent
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @kernel(ptr addrspace(1) %out, i32 %x, i32 %d) {
  %x24 = and i32 %x, 16777215
  %d24 = and i32 %d, 16777215
  %q = udiv i32 %x24, %d24
  store i32 %q, ptr addrspace(1) %out
  ret void
}
