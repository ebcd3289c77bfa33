; Remainders by constants, as LLVM leaves them.
; RUN: gpuidx-opt %s --plan=%t.plan -gpuidx-grain=1 -gpuidx-print-steps -o /dev/null 2>&1 | FileCheck %s
; RUN: %launches %s %s -gpuidx-grain=1

target triple = "nvptx64-nvidia-cuda"

; It folds x / a / b into x / ab, which hides that x / a - b * (x / ab) is a remainder.
; CHECK-LABEL: After Simplify on hidden, variant
; CHECK: %chained = udiv {{i32|i64}} %{{.+}}, 4
; LAUNCH: hidden 1 $n buf:i64:9999 i64:5 i64:3 n=32,256,1024 => narrow
define ptx_kernel void @hidden(ptr addrspace(1) %out, i64 %pitch, i64 %d) {
  %id = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %t = zext i32 %id to i64
  %row = lshr i64 %t, 5
  %plane = lshr i64 %t, 7
  %before = shl i64 %plane, 2
  %sum = add i64 %row, %pitch
  %y = sub i64 %sum, %before
  %part = sdiv i64 %y, %d
  %q = xor i64 %part, %plane
  %start = mul i64 %t, %pitch
  %at = getelementptr i64, ptr addrspace(1) %out, i64 %start
  store i64 %q, ptr addrspace(1) %at
  ret void
}

; CHECK-LABEL: After Simplify on signed, variant
; CHECK: %chained = sdiv i64 %row, 7
; LAUNCH: signed 1 256 buf:i64:256 i64:$n i64:3 n=0,-100,-300,2147483600 => .*
define ptx_kernel void @signed(ptr addrspace(1) %out, i64 %shift, i64 %d) {
  %id = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %t = zext i32 %id to i64
  %x = add i64 %t, %shift
  %row = sdiv i64 %x, 10
  %plane = sdiv i64 %x, 70
  %before = mul i64 %plane, -7
  %y = add i64 %row, %before
  %q = sdiv i64 %y, %d
  %at = getelementptr i64, ptr addrspace(1) %out, i64 %t
  store i64 %q, ptr addrspace(1) %at
  ret void
}

; One division has a sign and the other has none.
; CHECK-LABEL: After Simplify on mixed, variant
; CHECK-NOT: %chained
; CHECK: ret void
; LAUNCH: mixed 1 256 buf:i64:256 i64:$n i64:3 n=0,-100 => .*
define ptx_kernel void @mixed(ptr addrspace(1) %out, i64 %shift, i64 %d) {
  %id = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %t = zext i32 %id to i64
  %x = add i64 %t, %shift
  %row = sdiv i64 %x, 10
  %plane = udiv i64 %x, 70
  %before = mul i64 %plane, -7
  %y = add i64 %row, %before
  %q = sdiv i64 %y, %d
  %at = getelementptr i64, ptr addrspace(1) %out, i64 %t
  store i64 %q, ptr addrspace(1) %at
  ret void
}

; A remainder that counts from 1.
; CHECK-LABEL: After Simplify on from_one, variant
; CHECK-NOT: select
; CHECK: ret void
; LAUNCH: from_one 1 64 buf:i64:64 i32:$n i64:1 n=0,1,-5,2147483647 => narrow
define ptx_kernel void @from_one(ptr addrspace(1) %out, i32 %shift, i64 %d) {
  %id = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %x = add i32 %id, %shift
  %low = and i32 %x, 31
  %whole = icmp eq i32 %low, 0
  %lane = select i1 %whole, i32 32, i32 %low
  %wide = zext i32 %lane to i64
  %q = sdiv i64 %wide, %d
  %at = getelementptr i64, ptr addrspace(1) %out, i32 %id
  store i64 %q, ptr addrspace(1) %at
  ret void
}

; CHECK-LABEL: After Simplify on other_period, variant
; CHECK: select i1 %whole, i32 33
; LAUNCH: other_period 1 64 buf:i64:64 i32:1 i64:1 => narrow
define ptx_kernel void @other_period(ptr addrspace(1) %out, i32 %shift, i64 %d) {
  %id = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %x = add i32 %id, %shift
  %low = and i32 %x, 31
  %whole = icmp eq i32 %low, 0
  %lane = select i1 %whole, i32 33, i32 %low
  %wide = zext i32 %lane to i64
  %q = sdiv i64 %wide, %d
  %at = getelementptr i64, ptr addrspace(1) %out, i32 %id
  store i64 %q, ptr addrspace(1) %at
  ret void
}

declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
