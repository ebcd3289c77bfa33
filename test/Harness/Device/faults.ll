; Each kind of fault is reported as such, with its thread and instruction. Its
; nearest correct launch is not.

; DEFINE: %{run} = %original %s --grid=1 --block=4
target triple = "nvptx64-nvidia-cuda"

; RUN: %{run} --kernel=shifted --arg=buf:i32:4 --arg=i64:0
; RUN: %exits 1 %{run} --kernel=shifted --arg=buf:i32:4:name=out --arg=i64:1 \
; RUN:   | FileCheck %s --check-prefix=PAST
; PAST: original: FAULT: out-of-bounds store of 4 bytes at offset 16 of buffer 'out', which has 16 bytes, in thread (3,0,0) of block (0,0,0)
; PAST-NEXT: at: store i32 %t, ptr %p, align 4 (@shifted)
; RUN: %exits 1 %{run} --kernel=shifted --arg=buf:i32:4 --arg=i64:-1 \
; RUN:   | FileCheck %s --check-prefix=BEFORE
; BEFORE: out-of-bounds store of 4 bytes at offset -4 of buffer 'buf0'
; RUN: %exits 1 %{run} --kernel=shifted --arg=buf:i32:4 --arg=i64:4294967296 --blocks=0 \
; RUN:   | FileCheck %s --check-prefix=FAR
; FAR: out-of-bounds store of 4 bytes at offset 17179869184 of buffer 'buf0'
; RUN: %exits 1 %{run} --kernel=shifted --arg=null --arg=i64:0 | FileCheck %s --check-prefix=NULL
; NULL: out-of-bounds store of 4 bytes at address 0x0, which is in no buffer
define ptx_kernel void @shifted(ptr %out, i64 %shift) {
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %wide = zext i32 %t to i64
  %i = add i64 %wide, %shift
  %p = getelementptr i32, ptr %out, i64 %i
  store i32 %t, ptr %p
  ret void
}

; A stride of a power of two does not lead into the next buffer.
; RUN: %exits 1 %{run} --kernel=beside --arg=buf:i32:4 --arg=buf:i32:4 | FileCheck %s --check-prefix=BESIDE
; BESIDE: out-of-bounds store of 4 bytes at address {{.*}}, which is in no buffer
define ptx_kernel void @beside(ptr %out, ptr %next) {
  %p = getelementptr i8, ptr %out, i64 4503599627370496
  store i32 1, ptr %p
  ret void
}

; RUN: %{run} --kernel=vector --arg=buf:f32:8:start=4
; RUN: %exits 1 %{run} --kernel=vector --arg=buf:f32:8:start=2 | FileCheck %s --check-prefix=ALIGN
; RUN: %exits 1 %{run} --kernel=vector --arg=buf:f32:8:misalign=4 | FileCheck %s --check-prefix=ALIGN
; ALIGN: misaligned load {{.*}} the access claims an alignment of 16
; RUN: %exits 1 %{run} --kernel=vector --arg=buf:f32:3 | FileCheck %s --check-prefix=LANE
; LANE: out-of-bounds load of 4 bytes at offset 12
define ptx_kernel void @vector(ptr %in) {
  %v = load <4 x float>, ptr %in, align 16
  ret void
}

; RUN: %{run} --kernel=arrays --arg=i32:3 --arg=i32:1 --arg=i32:1 --shared=8
; RUN: %exits 1 %{run} --kernel=arrays --arg=i32:4 --arg=i32:1 --arg=i32:1 --shared=8 \
; RUN:   | FileCheck %s --check-prefix=SHARED
; SHARED: offset 16 of shared variable 'tile', which has 16 bytes
; RUN: %exits 1 %{run} --kernel=arrays --arg=i32:3 --arg=i32:2 --arg=i32:1 --shared=8 \
; RUN:   | FileCheck %s --check-prefix=DYNAMIC
; DYNAMIC: offset 8 of dynamic shared memory, which has 8 bytes
; RUN: %exits 1 %{run} --kernel=arrays --arg=i32:3 --arg=i32:1 --arg=i32:2 --shared=8 \
; RUN:   | FileCheck %s --check-prefix=LOCAL
; LOCAL: offset 8 of a local variable, which has 8 bytes
@tile = internal addrspace(3) global [4 x i32] undef
@dynamic = external addrspace(3) global [0 x i32]
define ptx_kernel void @arrays(i32 %i, i32 %j, i32 %k) {
  %local = alloca [2 x i32]
  %p = getelementptr i32, ptr addrspacecast (ptr addrspace(3) @tile to ptr), i32 %i
  store i32 0, ptr %p
  %q = getelementptr i32, ptr addrspace(3) @dynamic, i32 %j
  store i32 0, ptr addrspace(3) %q
  %r = getelementptr i32, ptr %local, i32 %k
  store i32 0, ptr %r
  ret void
}

; RUN: %exits 1 %{run} --kernel=constant | FileCheck %s --check-prefix=CONSTANT
; CONSTANT: store of 4 bytes at offset 0 of variable 'table', which is read-only
@table = addrspace(1) constant i32 5
define ptx_kernel void @constant() {
  store i32 0, ptr addrspace(1) @table
  ret void
}

; RUN: %{run} --kernel=divide --arg=i32:-2147483647 --arg=i32:-1
; RUN: %exits 1 %{run} --kernel=divide --arg=i32:1 --arg=i32:0 | FileCheck %s --check-prefix=ZERO
; ZERO: FAULT: division by zero
; RUN: %exits 1 %{run} --kernel=divide --arg=i32:-2147483648 --arg=i32:-1 \
; RUN:   | FileCheck %s --check-prefix=OVERFLOW
; OVERFLOW: FAULT: signed division overflows
define ptx_kernel void @divide(i32 %x, i32 %d) {
  %r = srem i32 %x, %d
  ret void
}

; The host must not divide before it has checked the divisor.
; RUN: %exits 1 %{run} --kernel=hasty --arg=buf:i64:1 --arg=i64:0 | FileCheck %s --check-prefix=ZERO
define ptx_kernel void @hasty(ptr %out, i64 %d) {
  %q = sdiv i64 33, %d
  %r = srem i64 33, %d
  %low = call i64 @llvm.smin.i64(i64 %q, i64 %r)
  store i64 %low, ptr %out
  ret void
}

; RUN: %{run} --kernel=stop --arg=i32:0
; RUN: %exits 1 %{run} --kernel=stop --arg=i32:1 | FileCheck %s --check-prefix=TRAP
; TRAP: FAULT: trap
; RUN: %exits 1 %{run} --kernel=stop --arg=i32:2 | FileCheck %s --check-prefix=UNREACHABLE
; UNREACHABLE: FAULT: 'unreachable' was reached
; RUN: %exits 1 %{run} --kernel=stop --arg=i32:3 --max-iterations=1000 \
; RUN:   | FileCheck %s --check-prefix=ENDLESS
; ENDLESS: FAULT: more than 1000 loop iterations
; RUN: %exits 1 %{run} --kernel=stop --arg=i32:4 | FileCheck %s --check-prefix=STACK
; STACK: FAULT: stack overflow
; RUN: %exits 2 %{run} --kernel=stop --arg=i32:5 | FileCheck %s --check-prefix=CALL
; CALL: error: the CPU device cannot run a call to 'elsewhere'
; RUN: %exits 2 %{run} --kernel=stop --arg=i32:6 | FileCheck %s --check-prefix=ASM
; ASM: error: the CPU device cannot run this inline assembly
; ASM-NEXT: wgmma.fence
define ptx_kernel void @stop(i32 %how) {
  switch i32 %how, label %exit [ i32 1, label %trap
                                 i32 2, label %never
                                 i32 3, label %spin
                                 i32 4, label %recurse
                                 i32 5, label %call
                                 i32 6, label %asm ]
trap:
  call void @llvm.trap()
  unreachable
never:
  unreachable
spin:
  br label %spin
recurse:
  call void @forever()
  ret void
call:
  call void @elsewhere()
  ret void
asm:
  call void asm sideeffect "wgmma.fence.sync.aligned;", ""()
  ret void
exit:
  call void asm sideeffect "exit;", ""()
  unreachable
}
define void @forever() {
  call void @forever()
  ret void
}
declare void @elsewhere()

; RUN: %{run} --kernel=barriers --arg=i32:4
; RUN: %exits 1 %{run} --kernel=barriers --arg=i32:2 | FileCheck %s --check-prefix=BARRIERS
; BARRIERS: FAULT: deadlock: threads wait at different barriers, in thread (2,0,0)
define ptx_kernel void @barriers(i32 %split) {
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %low = icmp ult i32 %t, %split
  br i1 %low, label %one, label %other
one:
  call void @llvm.nvvm.barrier0()
  ret void
other:
  call void @llvm.nvvm.barrier0()
  ret void
}

; RUN: %{run} --kernel=absent_lanes --arg=i32:3
; RUN: %exits 1 %{run} --kernel=absent_lanes --arg=i32:15 | FileCheck %s --check-prefix=MASK
; MASK: FAULT: deadlock: not all lanes in a warp operation's mask reach it
define ptx_kernel void @absent_lanes(i32 %mask) {
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %low = icmp ult i32 %t, 2
  br i1 %low, label %sync, label %join
sync:
  call void @llvm.nvvm.bar.warp.sync(i32 %mask)
  br label %join
join:
  call void @llvm.nvvm.barrier0()
  ret void
}
declare void @llvm.nvvm.barrier0()

; The report is of the first block with a fault, though others run beside it and
; its threads wait at a barrier.
; RUN: %exits 1 %original %s --kernel=late --grid=1000 --block=64 | FileCheck %s --check-prefix=FIRST
; FIRST: division by zero, in thread (0,0,0) of block (500,0,0)
define ptx_kernel void @late() {
  %b = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  call void @llvm.nvvm.barrier0()
  %early = icmp ult i32 %b, 500
  %d = zext i1 %early to i32
  %q = udiv i32 1, %d
  call void @llvm.nvvm.barrier0()
  ret void
}
