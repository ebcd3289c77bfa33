; options: -gpuidx-grain=1
; threads: independent
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @kernel(ptr %out, ptr %x, i64 %width, i64 %back, i64 %gap) {
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %i = zext i32 %tid to i64
  %row = sdiv i64 %i, %width
  %first = sub nsw i64 %row, %back
  %step = mul nsw i64 %i, %gap
  %second = add nsw i64 %first, %step
  %third = add nsw i64 %second, %step
  %at1 = getelementptr i32, ptr %x, i64 %first
  %at2 = getelementptr i32, ptr %x, i64 %second
  %at3 = getelementptr i32, ptr %x, i64 %third
  %x1 = load i32, ptr %at1
  %x2 = load i32, ptr %at2
  %x3 = load i32, ptr %at3
  %pair = add i32 %x1, %x2
  %sum = add i32 %pair, %x3
  %to = getelementptr i32, ptr %out, i64 %i
  store i32 %sum, ptr %to
  ret void
}
