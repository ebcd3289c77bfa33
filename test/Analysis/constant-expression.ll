; A constant expression can carry flags too.
; RUN: %opt -passes='print<gpuidx-bounds>' -disable-output %s 2>&1 | FileCheck %s
; CHECK: %wide: {{.*}} to

target triple = "nvptx64-nvidia-cuda"

@tile = addrspace(3) global i32 undef

define ptx_kernel void @constant() {
  %wide = sext i32 add nsw (i32 ptrtoint (ptr addrspace(3) @tile to i32), i32 16) to i64
  ret void
}
