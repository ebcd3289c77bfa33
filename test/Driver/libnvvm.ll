; IR for libNVVM, as Numba writes it.
; RUN: gpuidx-opt %s --libnvvm --no-device-libs | FileCheck %s --check-prefixes=CHECK,PRECISE
; RUN: gpuidx-opt %s --libnvvm --libnvvm-fast-math --libnvvm-ftz --no-device-libs | FileCheck %s --check-prefixes=CHECK,FAST
; RUN: gpuidx-opt %s --no-device-libs | FileCheck %s --check-prefix=PLAIN
; PLAIN: call {{.*}}@llvm.nvvm.shfl.sync.i32(
; PLAIN-NOT: syncscope

target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @shuffles(
; CHECK: @llvm.nvvm.shfl.sync.idx.i32p(i32 %m, i32 %a, i32 1, i32 31)
; CHECK: @llvm.nvvm.shfl.sync.up.i32p(i32 %m, i32 %a, i32 2, i32 0)
; CHECK: @llvm.nvvm.shfl.sync.down.i32p(i32 %m, i32 %a, i32 3, i32 31)
; CHECK: @llvm.nvvm.shfl.sync.bfly.i32p(i32 %m, i32 %a, i32 4, i32 31)
; CHECK: @llvm.nvvm.match.all.sync.i32p(i32 %m, i32 %a)
define void @shuffles(i32 %m, i32 %a) {
  %idx = call {i32, i1} @llvm.nvvm.shfl.sync.i32(i32 %m, i32 0, i32 %a, i32 1, i32 31)
  %up = call {i32, i1} @llvm.nvvm.shfl.sync.i32(i32 %m, i32 1, i32 %a, i32 2, i32 0)
  %down = call {i32, i1} @llvm.nvvm.shfl.sync.i32(i32 %m, i32 2, i32 %a, i32 3, i32 31)
  %bfly = call {i32, i1} @llvm.nvvm.shfl.sync.i32(i32 %m, i32 3, i32 %a, i32 4, i32 31)
  %match = call {i32, i1} @llvm.nvvm.match.all.sync.i32(i32 %m, i32 %a)
  ret void
}

; CHECK-LABEL: @votes(
; CHECK: [[ALL:%.*]] = {{.*}}@llvm.nvvm.vote.all.sync(i32 %m, i1 %p)
; CHECK: @llvm.nvvm.vote.any.sync(
; CHECK: @llvm.nvvm.vote.uni.sync(
; CHECK: [[BALLOT:%.*]] = {{.*}}@llvm.nvvm.vote.ballot.sync(
; CHECK: select i1 [[ALL]], i32 [[BALLOT]], i32 7
define i32 @votes(i32 %m, i1 %p) {
  %all = call {i32, i1} @llvm.nvvm.vote.sync(i32 %m, i32 0, i1 %p)
  %any = call {i32, i1} @llvm.nvvm.vote.sync(i32 %m, i32 1, i1 %p)
  %equal = call {i32, i1} @llvm.nvvm.vote.sync(i32 %m, i32 2, i1 %p)
  %ballot = call {i32, i1} @llvm.nvvm.vote.sync(i32 %m, i32 3, i1 %p)
  %answer = extractvalue {i32, i1} %all, 1
  %lanes = extractvalue {i32, i1} %ballot, 0
  %result = select i1 %answer, i32 %lanes, i32 7
  ret i32 %result
}

; A mode that is not known is not guessed.
; CHECK-LABEL: @unknown(
; CHECK-COUNT-2: @llvm.nvvm.vote.sync(
define void @unknown(i32 %mode) {
  %late = call {i32, i1} @llvm.nvvm.vote.sync(i32 -1, i32 %mode, i1 true)
  %none = call {i32, i1} @llvm.nvvm.vote.sync(i32 -1, i32 4, i1 true)
  ret void
}

; CHECK: define {{.*}}@others({{.*}}#[[#OWN:]]
; CHECK: cmpxchg {{.*}} syncscope("device") monotonic
; PRECISE: @__nv_sqrtf(
; FAST: @llvm.nvvm.sqrt.approx.ftz.f(
define float @others(ptr %at, float %x) {
  %old = cmpxchg ptr %at, i32 0, i32 1 monotonic monotonic
  %root = call float @__nv_sqrtf(float %x)
  ret float %root
}

; FAST: attributes #[[#OWN]] = {{.*}}"denormal-fp-math-f32"="preserve-sign"
; PRECISE: "nvvm-reflect-ftz", i32 0
; FAST: "nvvm-reflect-ftz", i32 1

declare {i32, i1} @llvm.nvvm.shfl.sync.i32(i32, i32, i32, i32, i32)
declare {i32, i1} @llvm.nvvm.vote.sync(i32, i32, i1)
declare {i32, i1} @llvm.nvvm.match.all.sync.i32(i32, i32)
declare float @__nv_sqrtf(float)
