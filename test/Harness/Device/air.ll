; What the CPU device computes for an AIR kernel. It sums the high halves of
; x * scale: by shuffles, then through threadgroup memory, then by an atomic.

; The scale comes as bytes, or in a buffer. 0 + 1 + ... + 127, each halved, is 4032.
; DEFINE: %{run} = %original %s --grid=2 --block=64 --print=buf0 --arg=buf:u32:1:zero \
; DEFINE:   --arg=buf:u32:128:iota
; RUN: %{run} --arg=u32:0x80000000 --arg=u32:8 | FileCheck %s
; RUN: %{run} --arg=buf:u32:1:fill=0x80000000 --arg=u32:8 | FileCheck %s
; CHECK: buf0 = 4032{{$}}

; RUN: %exits 1 %{run} --arg=u32:1 --arg=u32:4 | FileCheck %s --check-prefix=SMALL
; SMALL: out-of-bounds store of 4 bytes at offset 4 of an argument's shared memory
; RUN: %exits 2 %{run} --arg=u16:1 --arg=u32:8 | FileCheck %s --check-prefix=SHORT
; SHORT: argument 3 ('u16:1') has 2 bytes, but 4 are expected

target datalayout = "e-p:64:64:64-i64:64:64-n8:16:32"
target triple = "air64_v26-apple-macosx14.0.0"

define void @sum(ptr addrspace(1) %total, ptr addrspace(1) %in, ptr addrspace(2) %scale.ref,
                 ptr addrspace(3) %partial, <3 x i32> %position, i16 %lane, i32 %group) {
entry:
  %i = extractelement <3 x i32> %position, i32 0
  %p = getelementptr i32, ptr addrspace(1) %in, i32 %i
  %x = load i32, ptr addrspace(1) %p
  %scale = load i32, ptr addrspace(2) %scale.ref
  %own = call i32 @air.mul_hi.u.i32(i32 %x, i32 %scale)
  br label %step
step:
  %so.far = phi i32 [ %own, %entry ], [ %next, %step ]
  %distance = phi i16 [ 16, %entry ], [ %half, %step ]
  %other = call i32 @air.simd_shuffle_down.u.i32(i32 %so.far, i16 %distance)
  %next = add i32 %so.far, %other
  %half = lshr i16 %distance, 1
  %more = icmp ne i16 %half, 0
  br i1 %more, label %step, label %shuffled
shuffled:
  %leads = icmp eq i16 %lane, 0
  br i1 %leads, label %publish, label %meet
publish:
  %mine = getelementptr i32, ptr addrspace(3) %partial, i32 %group
  store i32 %next, ptr addrspace(3) %mine
  br label %meet
meet:
  call void @air.wg.barrier(i32 2, i32 1)
  br i1 %leads, label %finish, label %exit
finish:
  %twin = xor i32 %group, 1
  %theirs = getelementptr i32, ptr addrspace(3) %partial, i32 %twin
  %value = load i32, ptr addrspace(3) %theirs
  call i32 @air.atomic.global.add.u.i32(ptr addrspace(1) %total, i32 %value, i32 0, i32 2, i1 true)
  br label %exit
exit:
  ret void
}

declare i32 @air.mul_hi.u.i32(i32, i32)
declare i32 @air.simd_shuffle_down.u.i32(i32, i16) convergent
declare void @air.wg.barrier(i32, i32) convergent
declare i32 @air.atomic.global.add.u.i32(ptr addrspace(1), i32, i32, i32, i1)

!air.kernel = !{!0}
!0 = !{ptr @sum, !{}, !{!1, !2, !3, !4, !5, !6, !7}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.address_space", i32 1}
!2 = !{i32 1, !"air.buffer", !"air.location_index", i32 1, i32 1, !"air.read", !"air.address_space", i32 1}
!3 = !{i32 2, !"air.buffer", !"air.location_index", i32 2, i32 1, !"air.read", !"air.address_space", i32 2, !"air.arg_type_size", i32 4}
!4 = !{i32 3, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.address_space", i32 3}
!5 = !{i32 4, !"air.thread_position_in_grid"}
!6 = !{i32 5, !"air.thread_index_in_simdgroup"}
!7 = !{i32 6, !"air.simdgroup_index_in_threadgroup"}
