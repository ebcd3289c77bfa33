; Frozen poison may be any value, so no expression of the arguments gives it.
; RUN: %opt -passes='print<gpuidx-bounds>' -disable-output %s 2>&1 | FileCheck %s
; CHECK: %frozen.sum: launch value a + b
; CHECK: %frozen.shift: unbounded

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @frozen(i64 %a, i64 %b) {
  %sum = add i64 %a, %b
  %frozen.sum = freeze i64 %sum
  %shift = shl i64 %a, %b
  %frozen.shift = freeze i64 %shift
  ret void
}
