; A kernel from which -O3 infers much that LLVM 18 has no words for.
target datalayout = "e-p:64:64:64-i64:64:64-n8:16:32"
target triple = "air64_v26-apple-macosx14.0.0"

@pad = internal addrspace(3) global [64 x i32] undef

declare void @escape(ptr)
declare void @air.wg.barrier(i32, i32) convergent

define internal void @with_local() {
  %local = alloca i32
  call void @escape(ptr %local)
  ret void
}

define i32 @sign(i32 %a, i32 %b) {
  %less = icmp slt i32 %a, %b
  %differ = icmp ne i32 %a, %b
  %one = zext i1 %differ to i32
  %sign = select i1 %less, i32 -1, i32 %one
  ret i32 %sign
}

define void @initialize(ptr addrspace(1) %out, i8 %x) {
  %small = and i8 %x, 127
  %wide = zext i8 %small to i32
  %float = sitofp i32 %wide to float
  store float %float, ptr addrspace(1) %out
  ret void
}

define void @kernel(ptr addrspace(1) %out, i32 %id) {
  call void @with_local()
  store i32 %id, ptr addrspace(3) getelementptr inbounds ([64 x i32], ptr addrspace(3) @pad, i64 0, i64 5)
  call void @air.wg.barrier(i32 2, i32 1)
  %from = getelementptr inbounds [64 x i32], ptr addrspace(3) @pad, i32 0, i32 %id
  %word = load i32, ptr addrspace(3) %from
  %top = lshr i32 %word, 24
  %byte = trunc i32 %top to i8
  %index = zext i32 %id to i64
  %row = getelementptr inbounds i8, ptr addrspace(1) %out, i64 %index
  %slot = getelementptr inbounds i8, ptr addrspace(1) %row, i64 3
  store i8 %byte, ptr addrspace(1) %slot
  ret void
}

!air.kernel = !{!0}
!0 = !{ptr @kernel, !{}, !{!1, !2}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.address_space", i32 1}
!2 = !{i32 1, !"air.thread_position_in_grid", !"air.arg_type_name", !"uint"}
