; With --taichi, a loop's arguments and the temporaries that it does not write are read once.
; RUN: gpuidx-opt %s --taichi --stock | FileCheck %s
; RUN: gpuidx-opt %s --stock | not grep invariant.load

target triple = "nvptx64-nvidia-cuda"

; CHECK-DAG: %argument = load i32, {{.*}} !invariant.load
; CHECK-DAG: %bound = load i32, {{.*}} !invariant.load
; CHECK-DAG: %total = load i32, ptr %total.at, align 4{{$}}
; CHECK-DAG: !"nvvm-reflect-ftz", i32 1}
define ptx_kernel void @k_kernel_1_range_for(ptr byval([4 x i64]) %context) {
  %block = load ptr, ptr %context
  %runtime.at = getelementptr i8, ptr %context, i64 8
  %runtime = load ptr, ptr %runtime.at
  %left.at = getelementptr i8, ptr %runtime, i64 32872
  %left = load ptr, ptr %left.at
  %argument = load i32, ptr %block
  %bound = load i32, ptr %left
  %total.at = getelementptr i8, ptr %left, i64 4
  %total = load i32, ptr %total.at
  %product = mul i32 %argument, %bound
  %sum = add i32 %total, %product
  store i32 %sum, ptr %total.at
  ret void
}
