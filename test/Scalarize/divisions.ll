; RUN: %opt -passes=gpuidx-scalarize -S %s | FileCheck %s
; RUN: gpuidx-opt %s --report -o %t.ptx | FileCheck %s --check-prefix=REPORT
; DEFINE: %{run} = gpuidx-run %s --device=cpu --kernel=pair --grid=3 --block=32 --arg=buf:i64:192
; RUN: %{run} --arg=i64:7 --arg=i64:5
; RUN: %{run} --arg=i64:-7 --arg=i64:5000000000

; A kernel whose own indices must stay, for its registers, still has them split in its variants.
; RUN: sed -E 's/^(define.*@pair.*) \{/\1 "gpuidx-keep-indices" {/' %s > %t.ll
; RUN: gpuidx-opt %t.ll --plan=%t.plan | FileCheck %s --check-prefix=KEPT
; DEFINE: %{kept} = gpuidx-run %t.ll --device=cpu --kernel=pair --grid=3 --block=32 --arg=buf:i64:192
; RUN: %{kept} --arg=i64:7 --arg=i64:5
; RUN: %{kept} --arg=i64:-7 --arg=i64:5000000000
; KEPT-LABEL: define {{.*}}@pair(
; KEPT:       sdiv <2 x i64>
; KEPT-LABEL: define {{.*}}@pair__gpuidx_narrow_{{[0-9a-f]+}}(
; KEPT-NOT:   div <
; KEPT:       mulhi
; KEPT-NOT:   div <
; KEPT:       ret void

; REPORT: kernel pair
; REPORT-NOT: kept a 64-bit division
; REPORT: divides 31-bit unsigned values

target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @pair(
; CHECK: [[EVEN:%.*]] = sext i32 %even to i64
; CHECK: [[ODD:%.*]] = sext i32 %odd to i64
; CHECK: [[Q0:%.*]] = sdiv i64 [[ODD]], %d
; CHECK: [[Q1:%.*]] = sdiv i64 [[EVEN]], %e
; CHECK: [[R0:%.*]] = srem i64 [[Q0]], 3
; CHECK: [[R1:%.*]] = srem i64 [[Q1]], 11
; CHECK: [[C0:%.*]] = icmp eq i64 [[R0]], 0
; CHECK: [[S0:%.*]] = select i1 [[C0]], i64 [[Q0]], i64 [[R0]]
; CHECK-NOT: <2 x
; CHECK: store i64 [[S0]]
define ptx_kernel void @pair(ptr %out, i64 %d, i64 %e) {
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %first = shl i32 %block, 5
  %id = add i32 %first, %thread
  %even = shl i32 %id, 1
  %odd = or disjoint i32 %even, 1
  %x.0 = insertelement <2 x i32> poison, i32 %even, i64 0
  %x = insertelement <2 x i32> %x.0, i32 %odd, i64 1
  %wide = sext <2 x i32> %x to <2 x i64>
  %swapped = shufflevector <2 x i64> %wide, <2 x i64> poison, <2 x i32> <i32 1, i32 0>
  %by.0 = insertelement <2 x i64> poison, i64 %d, i64 0
  %by = insertelement <2 x i64> %by.0, i64 %e, i64 1
  %q = sdiv <2 x i64> %swapped, %by
  %r = srem <2 x i64> %q, <i64 3, i64 11>
  %divides = icmp eq <2 x i64> %r, zeroinitializer
  %s = select <2 x i1> %divides, <2 x i64> %q, <2 x i64> %r
  %s.0 = extractelement <2 x i64> %s, i64 0
  %s.1 = extractelement <2 x i64> %s, i64 1
  %to.0 = getelementptr i64, ptr %out, i32 %even
  store i64 %s.0, ptr %to.0
  %to.1 = getelementptr i64, ptr %out, i32 %odd
  store i64 %s.1, ptr %to.1
  ret void
}

; The load and the store stay whole, and each lane keeps the flag.
; CHECK-LABEL: @in_memory(
; CHECK: load <2 x i32>
; CHECK-COUNT-2: udiv exact i32
; CHECK: store <2 x i32>
define void @in_memory(ptr %p, <2 x i32> %d) {
  %x = load <2 x i32>, ptr %p
  %q = udiv exact <2 x i32> %x, %d
  store <2 x i32> %q, ptr %p
  ret void
}

; CHECK-LABEL: @not_indices(
; CHECK-NEXT: mul <2 x i32>
; CHECK-NEXT: udiv <2 x i16>
define void @not_indices(ptr %p, <2 x i32> %a, <2 x i16> %b, <2 x i16> %c) {
  %product = mul <2 x i32> %a, %a
  %q = udiv <2 x i16> %b, %c
  store volatile <2 x i32> %product, ptr %p
  store volatile <2 x i16> %q, ptr %p
  ret void
}
