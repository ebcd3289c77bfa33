; A small dividend is divided by a constant with one high multiply of 32 bits.
; RUN: %opt -passes=gpuidx-div -S %s | FileCheck %s --implicit-check-not='{{[su](div|rem) i64}}'
; RUN: %same %s --grid=1 --block=1024 --arg=buf:i32:1024:random=2147482000..2147483647
; RUN: %same %s --grid=1 --block=1024 --arg=buf:i32:1024:iota
; CHECK: mulhi

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @constants(ptr addrspace(1) %out) {
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %tid
  %loaded = load i32, ptr addrspace(1) %at
  %small = and i32 %loaded, 2147483647
  %x = zext i32 %small to i64
  %a = sdiv i64 %x, 7
  %b = urem i64 %x, 16383
  %c = udiv i64 %x, 2147483647
  %d = udiv i64 %x, 2147483649
  %ab = xor i64 %a, %b
  %cd = add i64 %c, %d
  %all = add i64 %ab, %cd
  %result = trunc i64 %all to i32
  store i32 %result, ptr addrspace(1) %at
  ret void
}
