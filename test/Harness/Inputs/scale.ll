; out[i] = in[i] * factor, for i < n.
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @scale(ptr %out, { ptr, i64 } %in, float %factor) {
entry:
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %size = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %block.wide = zext i32 %block to i64
  %size.wide = zext i32 %size to i64
  %thread.wide = zext i32 %thread to i64
  %first = mul i64 %block.wide, %size.wide
  %i = add i64 %first, %thread.wide
  %n = extractvalue { ptr, i64 } %in, 1
  %inside = icmp slt i64 %i, %n
  br i1 %inside, label %body, label %exit
body:
  %data = extractvalue { ptr, i64 } %in, 0
  %from = getelementptr float, ptr %data, i64 %i
  %x = load float, ptr %from
  %y = fmul float %x, %factor
  %to = getelementptr float, ptr %out, i64 %i
  store float %y, ptr %to
  br label %exit
exit:
  ret void
}
