; A window's bounds are not worked out in 16 bits, where its start wraps.
; RUN: gpuidx-opt %s --plan=%t.plan | FileCheck %s --implicit-check-not=window
; RUN: %launches %s %s
; CHECK: define {{.*}} @clamped(
; LAUNCH: clamped 1 64 buf:u32:64 buf:u32:64 i16:$n n=2,50 => narrow|none

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @clamped(ptr %out, ptr %in, i16 %height) {
entry:
  %id = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %short = trunc i32 %id to i16
  %first = add i16 %short, -10
  %past = add i16 %first, 3
  %end = call i16 @llvm.umin.i16(i16 %past, i16 %height)
  br label %loop

loop:
  %y = phi i16 [ %first, %entry ], [ %next, %loop ]
  %before = phi i32 [ 0, %entry ], [ %sum, %loop ]
  %low = and i16 %y, 63
  %index = zext i16 %low to i64
  %from = getelementptr i32, ptr %in, i64 %index
  %value = load i32, ptr %from
  %sum = add i32 %before, %value
  %next = add i16 %y, 1
  %again = icmp slt i16 %next, %end
  br i1 %again, label %loop, label %exit

exit:
  %to = getelementptr i32, ptr %out, i32 %id
  store i32 %sum, ptr %to
  ret void
}
