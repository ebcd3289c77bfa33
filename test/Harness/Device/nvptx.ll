; What the CPU device computes for NVPTX's intrinsics and inline assembly.

; DEFINE: %{run} = %original %s --no-device-libs --grid=1 --print=buf0
target triple = "nvptx64-nvidia-cuda"

define void @put(ptr %out, i32 %i, i32 %value) {
  %p = getelementptr i32, ptr %out, i32 %i
  store i32 %value, ptr %p
  ret void
}

; Each thread stores its ids as decimal digits; x is the fastest.
; RUN: %original %s --no-device-libs --kernel=ids --grid=1,2 --block=2,1,2 --arg=buf:i32:8 --print=buf0 \
; RUN:   | FileCheck %s --check-prefix=IDS
; IDS: buf0 = 2000 2011 2102 2113 12000 12011 12102 12113
define ptx_kernel void @ids(ptr %out) {
  %x = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %z = call i32 @llvm.nvvm.read.ptx.sreg.tid.z()
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.y()
  %blocks = call i32 @llvm.nvvm.read.ptx.sreg.nctaid.y()
  %lane = call i32 asm "mov.u32 $0, %laneid;", "=r"()
  %v0 = insertelement <5 x i32> poison, i32 %lane, i32 0
  %v1 = insertelement <5 x i32> %v0, i32 %x, i32 1
  %v2 = insertelement <5 x i32> %v1, i32 %z, i32 2
  %v3 = insertelement <5 x i32> %v2, i32 %blocks, i32 3
  %v4 = insertelement <5 x i32> %v3, i32 %block, i32 4
  %digits = mul <5 x i32> %v4, <i32 1, i32 10, i32 100, i32 1000, i32 10000>
  %value = call i32 @llvm.vector.reduce.add.v5i32(<5 x i32> %digits)
  %first = mul i32 %block, 4
  %i = add i32 %first, %lane
  call void @put(ptr %out, i32 %i, i32 %value)
  ret void
}

; Shuffles in segments of four lanes, a ballot, a sum, and a barrier's count.
; RUN: %{run} --kernel=warp --block=8 --arg=buf:i32:56 | FileCheck %s --check-prefix=WARP
; WARP:      buf0 = 1 2 3 3 5 6 7 7
; WARP-SAME: {{^}} 0 0 1 2 4 4 5 6
; WARP-SAME: {{^}} 2 3 0 1 6 7 4 5
; WARP-SAME: {{^}} 1 1 1 1 5 5 5 5
; WARP-SAME: {{^}} 170 170 170 170 170 170 170 170
; WARP-SAME: {{^}} 28 28 28 28 28 28 28 28
; WARP-SAME: {{^}} 4 4 4 4 4 4 4 4{{$}}
define ptx_kernel void @warp(ptr %out) {
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %own = getelementptr i32, ptr %out, i32 %t
  %down = call i32 @llvm.nvvm.shfl.sync.down.i32(i32 255, i32 %t, i32 1, i32 u0x1c1f)
  call void @put(ptr %own, i32 0, i32 %down)
  %up = call i32 @llvm.nvvm.shfl.sync.up.i32(i32 255, i32 %t, i32 1, i32 u0x1c00)
  call void @put(ptr %own, i32 8, i32 %up)
  %xor = call i32 @llvm.nvvm.shfl.sync.bfly.i32(i32 255, i32 %t, i32 2, i32 u0x1c1f)
  call void @put(ptr %own, i32 16, i32 %xor)
  %index = call i32 @llvm.nvvm.shfl.sync.idx.i32(i32 255, i32 %t, i32 1, i32 u0x1c1f)
  call void @put(ptr %own, i32 24, i32 %index)
  %odd = trunc i32 %t to i1
  %ballot = call i32 @llvm.nvvm.vote.ballot.sync(i32 255, i1 %odd)
  call void @put(ptr %own, i32 32, i32 %ballot)
  %sum = call i32 @llvm.nvvm.redux.sync.add(i32 %t, i32 255)
  call void @put(ptr %own, i32 40, i32 %sum)
  %vote = and i32 %t, 1
  %count = call i32 @llvm.nvvm.barrier0.popc(i32 %vote)
  call void @put(ptr %own, i32 48, i32 %count)
  ret void
}
declare i32 @llvm.nvvm.barrier0.popc(i32)

; 2^24 + 1 rounds up to 2^24 + 2, and 1/3 is 0x3eaaaaab, give or take the error.
; RUN: %{run} --kernel=rounding --block=1 --arg=buf:u32:4 --arg=u32:16777217 --arg=f32:3 \
; RUN:   | FileCheck %s --check-prefix=ROUND -DTHIRD=1051372203
; RUN: %{run} --kernel=rounding --block=1 --arg=buf:u32:4 --arg=u32:16777217 --arg=f32:3 \
; RUN:   --approx-error=1 | FileCheck %s --check-prefix=ROUND -DTHIRD=1051372204
; RUN: %{run} --kernel=rounding --block=1 --arg=buf:u32:4 --arg=u32:16777217 --arg=f32:3 \
; RUN:   --approx-error=-1 | FileCheck %s --check-prefix=ROUND -DTHIRD=1051372202
; ROUND: buf0 = 16777218 [[THIRD]] 4294967295 65536{{$}}
define ptx_kernel void @rounding(ptr %out, i32 %n, float %x) {
  %up = call float @llvm.nvvm.ui2f.rp(i32 %n)
  %back = call i32 @llvm.nvvm.f2ui.rz(float %up)
  call void @put(ptr %out, i32 0, i32 %back)
  %rcp = call float @llvm.nvvm.rcp.approx.ftz.f(float %x)
  %bits = bitcast float %rcp to i32
  call void @put(ptr %out, i32 1, i32 %bits)
  %huge = fmul float %up, %up
  %saturated = call i32 @llvm.nvvm.f2ui.rz.ftz(float %huge)
  call void @put(ptr %out, i32 2, i32 %saturated)
  %high = call i32 @llvm.nvvm.mulhi.ui(i32 %n, i32 %n)
  call void @put(ptr %out, i32 3, i32 %high)
  ret void
}

; Triton's masked accesses: thread 1 reads nothing, from beyond the buffer, and
; keeps the default; thread 2 writes nothing.
; RUN: %{run} --kernel=masked --block=3 --arg=buf:i32:6:zero --arg=buf:i32:4:iota \
; RUN:   | FileCheck %s --check-prefix=MASKED
; MASKED: buf0 = 3 2 9 9 0 0{{$}}
define ptx_kernel void @masked(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %reads = icmp eq i32 %t, 0
  %writes = icmp ult i32 %t, 2
  %from = getelementptr i64, ptr addrspace(1) %in, i32 %t
  %to = getelementptr i64, ptr addrspace(1) %out, i32 %t
  %pair = call { i32, i32 } asm sideeffect "mov.u32 $0, 0x9;\0A\09mov.u32 $1, 0x9;\0A\09@$3 ld.global.L1::evict_last.v2.b32 { $0, $1 }, [ $2 + 8 ];", "=r,=r,l,b"(ptr addrspace(1) %from, i1 %reads)
  %a = extractvalue { i32, i32 } %pair, 0
  %b = extractvalue { i32, i32 } %pair, 1
  call void asm sideeffect "@$3 st.global.v2.b32 [ $2 + 0 ], { $0, $1 };", "r,r,l,b"(i32 %b, i32 %a, ptr addrspace(1) %to, i1 %writes)
  ret void
}

; Blocks run side by side, and no update is lost.
; RUN: %original %s --no-device-libs --kernel=count --grid=512 --block=256 --arg=buf:i32:1:zero --print=buf0 \
; RUN:   | FileCheck %s --check-prefix=COUNT
; COUNT: buf0 = 131072{{$}}
define ptx_kernel void @count(ptr %total) {
  atomicrmw add ptr %total, i32 1 monotonic
  ret void
}

; Each thread has its own copy of a by-value argument, and a variable has its
; initializer, with the pointers in it.
; RUN: %{run} --kernel=copies --block=2 --arg=buf:i32:2 --arg=i8:1,i32:40 \
; RUN:   | FileCheck %s --check-prefix=COPIES
; COPIES: buf0 = 42 42{{$}}
@numbers = addrspace(4) constant [2 x i32] [i32 1, i32 2]
@second = addrspace(1) global { i8, ptr addrspace(4) } { i8 0, ptr addrspace(4) getelementptr (i32, ptr addrspace(4) @numbers, i64 1) }
define ptx_kernel void @copies(ptr %out, ptr byval({ i8, i32 }) %pair) {
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %p = load ptr addrspace(4), ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @second, i64 8)
  %two = load i32, ptr addrspace(4) %p
  %field = getelementptr { i8, i32 }, ptr %pair, i32 0, i32 1
  %old = load i32, ptr %field
  %new = add i32 %old, %two
  store i32 %new, ptr %field
  call void @put(ptr %out, i32 %t, i32 %new)
  ret void
}

; Without libdevice, the host's library answers.
; RUN: %{run} --kernel=power --block=1 --arg=buf:f32:1:fill=2.25 \
; RUN:   | FileCheck %s --check-prefix=POWER
; POWER: buf0 = 3.375{{$}}
define ptx_kernel void @power(ptr %p) {
  %x = load float, ptr %p
  %y = call float @__nv_powf(float %x, float 1.5)
  store float %y, ptr %p
  ret void
}
declare float @__nv_powf(float, float)
