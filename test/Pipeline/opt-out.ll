; A kernel can opt out by an attribute, by an annotation or with optnone.
; RUN: opt -S %s -o %t.before
; RUN: %opt -passes=gpuidx -pass-remarks-missed=gpuidx -S %s -o %t.after 2>&1 | FileCheck %s
; RUN: diff %t.before %t.after
; CHECK-COUNT-3: left alone: the kernel

target triple = "nvptx64-nvidia-cuda"

@skip = private constant [12 x i8] c"gpuidx-skip\00", section "llvm.metadata"
@llvm.global.annotations = appending global [1 x { ptr, ptr }]
  [{ ptr, ptr } { ptr @annotated, ptr @skip }], section "llvm.metadata"

define ptx_kernel void @attribute(ptr addrspace(1) %out, i64 %d) "gpuidx-skip" {
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %t = zext i32 %tid to i64
  %q = sdiv i64 %t, %d
  %slot = getelementptr i64, ptr addrspace(1) %out, i32 %tid
  store i64 %q, ptr addrspace(1) %slot
  ret void
}

define ptx_kernel void @annotated(ptr addrspace(1) %out, i64 %d) {
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %t = zext i32 %tid to i64
  %q = sdiv i64 %t, %d
  %slot = getelementptr i64, ptr addrspace(1) %out, i32 %tid
  store i64 %q, ptr addrspace(1) %slot
  ret void
}

define ptx_kernel void @unoptimized(ptr addrspace(1) %out, i64 %d) noinline optnone {
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %t = zext i32 %tid to i64
  %q = sdiv i64 %t, %d
  %slot = getelementptr i64, ptr addrspace(1) %out, i32 %tid
  store i64 %q, ptr addrspace(1) %slot
  ret void
}
