; out[i] = i / d + i % d, for the thread's global index i.
target datalayout = "e-i64:64-i128:128-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @split(ptr addrspace(1) %out, i64 %n, i64 %d) {
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %size = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %block.wide = zext i32 %block to i64
  %size.wide = zext i32 %size to i64
  %thread.wide = zext i32 %thread to i64
  %first = mul i64 %block.wide, %size.wide
  %i = add i64 %first, %thread.wide
  %inside = icmp slt i64 %i, %n
  br i1 %inside, label %body, label %exit

body:
  %q = sdiv i64 %i, %d
  %r = srem i64 %i, %d
  %sum = add i64 %q, %r
  %slot = getelementptr inbounds i64, ptr addrspace(1) %out, i64 %i
  store i64 %sum, ptr addrspace(1) %slot
  br label %exit

exit:
  ret void
}
