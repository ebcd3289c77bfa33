; The intrinsics of libNVVM that Numba uses and LLVM lacks, in terms of LLVM's.
; Each %mode is a constant, so one case is left after inlining.

define linkonce_odr {i32, i1} @gpuidx.shfl.sync.i32(i32 %mask, i32 %mode, i32 %a, i32 %b, i32 %c) #0 {
  switch i32 %mode, label %idx [i32 1, label %up  i32 2, label %down  i32 3, label %bfly]
idx:
  %from.idx = call {i32, i1} @llvm.nvvm.shfl.sync.idx.i32p(i32 %mask, i32 %a, i32 %b, i32 %c)
  ret {i32, i1} %from.idx
up:
  %from.up = call {i32, i1} @llvm.nvvm.shfl.sync.up.i32p(i32 %mask, i32 %a, i32 %b, i32 %c)
  ret {i32, i1} %from.up
down:
  %from.down = call {i32, i1} @llvm.nvvm.shfl.sync.down.i32p(i32 %mask, i32 %a, i32 %b, i32 %c)
  ret {i32, i1} %from.down
bfly:
  %from.bfly = call {i32, i1} @llvm.nvvm.shfl.sync.bfly.i32p(i32 %mask, i32 %a, i32 %b, i32 %c)
  ret {i32, i1} %from.bfly
}

; A ballot fills the first field, and the other modes the second.
define linkonce_odr {i32, i1} @gpuidx.vote.sync(i32 %mask, i32 %mode, i1 %vote) #0 {
  switch i32 %mode, label %all [i32 1, label %any  i32 2, label %equal  i32 3, label %ballot]
all:
  %is.all = call i1 @llvm.nvvm.vote.all.sync(i32 %mask, i1 %vote)
  br label %answer
any:
  %is.any = call i1 @llvm.nvvm.vote.any.sync(i32 %mask, i1 %vote)
  br label %answer
equal:
  %is.equal = call i1 @llvm.nvvm.vote.uni.sync(i32 %mask, i1 %vote)
  br label %answer
answer:
  %is = phi i1 [%is.all, %all], [%is.any, %any], [%is.equal, %equal]
  %second = insertvalue {i32, i1} zeroinitializer, i1 %is, 1
  ret {i32, i1} %second
ballot:
  %votes = call i32 @llvm.nvvm.vote.ballot.sync(i32 %mask, i1 %vote)
  %first = insertvalue {i32, i1} zeroinitializer, i32 %votes, 0
  ret {i32, i1} %first
}

define linkonce_odr {i32, i1} @gpuidx.match.all.sync.i32(i32 %mask, i32 %value) #0 {
  %result = call {i32, i1} @llvm.nvvm.match.all.sync.i32p(i32 %mask, i32 %value)
  ret {i32, i1} %result
}

define linkonce_odr {i32, i1} @gpuidx.match.all.sync.i64(i32 %mask, i64 %value) #0 {
  %result = call {i32, i1} @llvm.nvvm.match.all.sync.i64p(i32 %mask, i64 %value)
  ret {i32, i1} %result
}

attributes #0 = { alwaysinline convergent nounwind }
