; A tested counter is bounded by its test, and another by the trip count.
; RUN: %opt -passes='print<gpuidx-bounds>' -disable-output %s 2>&1 | FileCheck %s
; CHECK: %i: 0 to {{.*}}n
; CHECK: %offset: 0 to {{.*}}stride
; CHECK: %doubled: unbounded

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @counters(i64 %n, i64 %stride) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %offset = phi i64 [ 0, %entry ], [ %further, %loop ]
  %doubled = phi i64 [ 1, %entry ], [ %twice, %loop ]
  %next = add i64 %i, 1
  %further = add i64 %offset, %stride
  %twice = shl i64 %doubled, 1
  %again = icmp slt i64 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  ret void
}
