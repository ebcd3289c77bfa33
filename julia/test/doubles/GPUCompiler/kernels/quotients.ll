target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @quotients({ ptr, i32 } %state, ptr addrspace(1) %data, i64 %d) {
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %size = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %block64 = zext i32 %block to i64
  %size64 = zext i32 %size to i64
  %thread64 = zext i32 %thread to i64
  %first = mul i64 %block64, %size64
  %i = add i64 %first, %thread64
  %q = sdiv i64 %i, %d
  %value = trunc i64 %q to i32
  %to = getelementptr inbounds i32, ptr addrspace(1) %data, i64 %i
  store i32 %value, ptr addrspace(1) %to
  ret void
}
