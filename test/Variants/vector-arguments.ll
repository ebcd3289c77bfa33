; A vectorizer joins the loads of neighbouring extents. Each lane is still an argument.
; RUN: gpuidx-opt %s --arch=gfx942 --emit=llvm --plan=%t.plan -gpuidx-grain=1 -o %t.ll
; RUN: FileCheck %s < %t.ll
; RUN: FileCheck %s --check-prefix=NEVER < %t.ll
; RUN: %launches %s %s -gpuidx-grain=1

target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: define {{.*}} @fixed_lane__gpuidx_narrow_{{[0-9a-f]+}}(
; CHECK-NOT: {{ [su]div }}
; CHECK: ret void
; LAUNCH: fixed_lane 1 64 buf:i64:128 i64:2,3,$n,5 n=1,7,2147483647 => narrow
; LAUNCH: fixed_lane 1 64 buf:i64:128 i64:2,3,$n,5 n=-1,2147483648 => none|huge
define amdgpu_kernel void @fixed_lane(ptr addrspace(1) %out, ptr addrspace(4) byref([4 x i64]) %extents) {
  %second = getelementptr i64, ptr addrspace(4) %extents, i64 1
  %pair = load <2 x i64>, ptr addrspace(4) %second, align 8
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %i = zext i32 %id to i64
  %d = extractelement <2 x i64> %pair, i64 1
  %q = sdiv i64 %i, %d
  %at = getelementptr <2 x i64>, ptr addrspace(1) %out, i64 %i
  %both = insertelement <2 x i64> %pair, i64 %q, i64 0
  %sum = add <2 x i64> %both, %pair
  store <2 x i64> %sum, ptr addrspace(1) %at
  ret void
}

; The host does not know which lane a thread takes.
; NEVER-NOT: @own_lane__gpuidx_narrow
; LAUNCH: own_lane 1 64 buf:i64:128 i64:2,3,7,5 => .*
define amdgpu_kernel void @own_lane(ptr addrspace(1) %out, ptr addrspace(4) byref([4 x i64]) %extents) {
  %second = getelementptr i64, ptr addrspace(4) %extents, i64 1
  %pair = load <2 x i64>, ptr addrspace(4) %second, align 8
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %i = zext i32 %id to i64
  %lane = and i64 %i, 1
  %d = extractelement <2 x i64> %pair, i64 %lane
  %q = sdiv i64 %i, %d
  %at = getelementptr <2 x i64>, ptr addrspace(1) %out, i64 %i
  %both = insertelement <2 x i64> %pair, i64 %q, i64 0
  %sum = add <2 x i64> %both, %pair
  store <2 x i64> %sum, ptr addrspace(1) %at
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
