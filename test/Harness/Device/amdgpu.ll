; What the CPU device computes for AMDGPU's layout and intrinsics.

; DEFINE: %{run} = %original %s --print=buf0
target triple = "amdgcn-amd-amdhsa"

define void @put(ptr addrspace(1) %out, i32 %i, i32 %value) {
  %p = getelementptr i32, ptr addrspace(1) %out, i32 %i
  store i32 %value, ptr addrspace(1) %p
  ret void
}

; Blocks and block size from the implicit arguments, then threads from the packet.
; RUN: %{run} --kernel=sizes --grid=1,5 --block=1,3 --arg=buf:i32:3 | FileCheck %s --check-prefix=SIZES
; SIZES: buf0 = 5 3 15{{$}}
define amdgpu_kernel void @sizes(ptr addrspace(1) %out) {
  %implicit = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %p = getelementptr i8, ptr addrspace(4) %implicit, i64 4
  %blocks = load i32, ptr addrspace(4) %p
  call void @put(ptr addrspace(1) %out, i32 0, i32 %blocks)
  %q = getelementptr i8, ptr addrspace(4) %implicit, i64 14
  %size = load i16, ptr addrspace(4) %q
  %wide = zext i16 %size to i32
  call void @put(ptr addrspace(1) %out, i32 1, i32 %wide)
  %packet = call ptr addrspace(4) @llvm.amdgcn.dispatch.ptr()
  %r = getelementptr i8, ptr addrspace(4) %packet, i64 16
  %threads = load i32, ptr addrspace(4) %r
  call void @put(ptr addrspace(1) %out, i32 2, i32 %threads)
  ret void
}

; A shared pointer has 4 bytes, so the member after it is at offset 4, and an
; offset from it wraps at 2^32. It survives a trip through a flat pointer.
; RUN: %{run} --kernel=layout --grid=1 --block=1 --arg=buf:i32:2 --arg=u32:0,17 \
; RUN:   | FileCheck %s --check-prefix=LAYOUT
; LAYOUT: buf0 = 17 17{{$}}
@tile = internal addrspace(3) global [2 x i32] undef
define amdgpu_kernel void @layout(ptr addrspace(1) %out,
                                  ptr addrspace(4) byref({ ptr addrspace(3), i32 }) %pair) {
  %p = getelementptr { ptr addrspace(3), i32 }, ptr addrspace(4) %pair, i32 0, i32 1
  %value = load i32, ptr addrspace(4) %p
  call void @put(ptr addrspace(1) %out, i32 0, i32 %value)
  %second = getelementptr i8, ptr addrspace(3) @tile, i64 4294967300
  %flat = addrspacecast ptr addrspace(3) %second to ptr
  store i32 %value, ptr %flat
  %again = load i32, ptr addrspace(3) getelementptr (i32, ptr addrspace(3) @tile, i32 1)
  call void @put(ptr addrspace(1) %out, i32 1, i32 %again)
  ret void
}

; A wave has 64 lanes. Only the odd ones are active in the branch, and all meet
; again after it.
; RUN: %{run} --kernel=wave --grid=1 --block=66 --arg=buf:i32:66 | FileCheck %s --check-prefix=WAVE
; WAVE: buf0 = 63 62 61 {{.*}} 2 1 0 0 0{{$}}
; RUN: %{run} --kernel=branch --grid=1 --block=4 --arg=buf:i32:4 | FileCheck %s --check-prefix=BRANCH
; BRANCH: buf0 = 15 1015 15 1015{{$}}
define amdgpu_kernel void @wave(ptr addrspace(1) %out) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %low = call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %lane = call i32 @llvm.amdgcn.mbcnt.hi(i32 -1, i32 %low)
  %mirror = sub i32 63, %lane
  %address = shl i32 %mirror, 2
  %other = call i32 @llvm.amdgcn.ds.bpermute(i32 %address, i32 %t)
  call void @put(ptr addrspace(1) %out, i32 %t, i32 %other)
  ret void
}
define amdgpu_kernel void @branch(ptr addrspace(1) %out) {
entry:
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %odd = trunc i32 %t to i1
  br i1 %odd, label %inside, label %after
after:
  %seen = phi i64 [ 0, %entry ], [ %hundreds, %inside ]
  %all = call i64 @llvm.amdgcn.ballot.i64(i1 true)
  %sum = add i64 %seen, %all
  %value = trunc i64 %sum to i32
  call void @put(ptr addrspace(1) %out, i32 %t, i32 %value)
  ret void
inside:
  %active = call i64 @llvm.amdgcn.ballot.i64(i1 true)
  %hundreds = mul i64 %active, 100
  br label %after
}

; RUN: %{run} --kernel=arithmetic --grid=1 --block=1 --arg=buf:u32:2 --arg=u32:16777219 \
; RUN:   --arg=f32:3 --approx-error=1 | FileCheck %s --check-prefix=MATH
; MATH: buf0 = 9 1051372204{{$}}
define amdgpu_kernel void @arithmetic(ptr addrspace(1) %out, i32 %n, float %x) {
  %product = call i32 @llvm.amdgcn.mul.u24.i32(i32 %n, i32 %n)
  call void @put(ptr addrspace(1) %out, i32 0, i32 %product)
  %rcp = call float @llvm.amdgcn.rcp.f32(float %x)
  %bits = bitcast float %rcp to i32
  call void @put(ptr addrspace(1) %out, i32 1, i32 %bits)
  ret void
}
