; In shared memory, an address with a counter of its own joins those that follow the loop's rounds.
; RUN: %opt -passes=gpuidx-rebase -S %s | FileCheck %s
; RUN: %same %s --kernel=in_step --grid=1 --block=1 --arg=buf:i32:1 --arg=i32:2 --arg=i32:5
; RUN: %same %s --kernel=faster --grid=1 --block=1 --arg=buf:i32:1 --arg=i32:2 --arg=i32:5

target triple = "nvptx64-nvidia-cuda"

@tile = internal addrspace(3) global [64 x i32] undef

define internal void @fill() noinline {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %at = getelementptr i32, ptr addrspace(3) @tile, i32 %i
  store i32 %i, ptr addrspace(3) %at
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 64
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @in_step(
; CHECK: getelementptr inbounds i8, ptr addrspace(3) %x.at, i64 12
define ptx_kernel void @in_step(ptr addrspace(1) %out, i32 %start, i32 %rounds) {
entry:
  call void @fill()
  %bytes = shl i32 %start, 2
  %first = zext i32 %bytes to i64
  br label %loop
loop:
  %round = phi i32 [0, %entry], [%round.next, %loop]
  %offset = phi i64 [%first, %entry], [%offset.next, %loop]
  %sum = phi i32 [0, %entry], [%sum.next, %loop]
  %x.at = getelementptr i8, ptr addrspace(3) @tile, i64 %offset
  %x = load i32, ptr addrspace(3) %x.at
  %i = add i32 %round, %start
  %y.index = add i32 %i, 3
  %y.at = getelementptr i32, ptr addrspace(3) @tile, i32 %y.index
  %y = load i32, ptr addrspace(3) %y.at
  %product = mul i32 %x, %y
  %sum.next = add i32 %sum, %product
  %offset.next = add i64 %offset, 4
  %round.next = add i32 %round, 1
  %more = icmp ne i32 %round.next, %rounds
  br i1 %more, label %loop, label %done
done:
  store i32 %sum.next, ptr addrspace(1) %out
  ret void
}

; These two drift apart.
; CHECK-LABEL: @faster(
; CHECK: %y.at = getelementptr i32, ptr addrspace(3) @tile, i32 %y.index
define ptx_kernel void @faster(ptr addrspace(1) %out, i32 %start, i32 %rounds) {
entry:
  call void @fill()
  %bytes = shl i32 %start, 2
  %first = zext i32 %bytes to i64
  br label %loop
loop:
  %round = phi i32 [0, %entry], [%round.next, %loop]
  %offset = phi i64 [%first, %entry], [%offset.next, %loop]
  %sum = phi i32 [0, %entry], [%sum.next, %loop]
  %x.at = getelementptr i8, ptr addrspace(3) @tile, i64 %offset
  %x = load i32, ptr addrspace(3) %x.at
  %i = add i32 %round, %start
  %y.index = add i32 %i, 3
  %y.at = getelementptr i32, ptr addrspace(3) @tile, i32 %y.index
  %y = load i32, ptr addrspace(3) %y.at
  %product = mul i32 %x, %y
  %sum.next = add i32 %sum, %product
  %offset.next = add i64 %offset, 8
  %round.next = add i32 %round, 1
  %more = icmp ne i32 %round.next, %rounds
  br i1 %more, label %loop, label %done
done:
  store i32 %sum.next, ptr addrspace(1) %out
  ret void
}
