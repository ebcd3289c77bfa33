; What the CPU device computes for the inline PTX of the toolkit's headers.

; DEFINE: %{run} = %original %s --no-device-libs --grid=1 --print=buf0
target triple = "nvptx64-nvidia-cuda"

define void @put(ptr %out, i32 %i, i32 %value) {
  %p = getelementptr i32, ptr %out, i32 %i
  store i32 %value, ptr %p
  ret void
}

; 1.1 is 0x3c66 in f16, 0x3f8d in bf16, and 0x3f8c there if it is cut.
; RUN: %{run} --kernel=halves --block=1 --arg=buf:f32:5 --arg=f32:1.1 | FileCheck %s --check-prefix=HALVES
; HALVES: buf0 = 1.09960938 1.1015625 1.09375 2.41796875 1.09960938
define ptx_kernel void @halves(ptr %out, float %x) {
  %h = call i16 asm "{ cvt.rn.f16.f32 $0, $1;}\0A", "=h,f"(float %x)
  %a = call i32 asm "{ cvt.f32.f16 $0, $1;}\0A", "=r,h"(i16 %h)
  %b = call i32 asm "{.reg .b16 t; cvt.rn.bf16.f32 t, $1; mov.b32 $0, {0,t};}", "=r,f"(float %x)
  %c = call i32 asm "{.reg .b16 t; cvt.rz.bf16.f32 t, $1; cvt.f32.bf16 $0, t;}", "=r,f"(float %x)
  %d = call i32 asm "{.reg .f16 t; add.f16 t,$1,$1; mul.f16 t,t,$1; cvt.f32.f16 $0, t;}", "=r,h"(i16 %h)
  %e = call i32 asm "{.reg .f16x2 p; .reg .f16 t; cvt.rn.f16x2.f32 p, $1, 0f00000000; mov.b32 {_,t}, p; cvt.f32.f16 $0, t;}", "=r,f"(float %x)
  call void @put(ptr %out, i32 0, i32 %a)
  call void @put(ptr %out, i32 1, i32 %b)
  call void @put(ptr %out, i32 2, i32 %c)
  call void @put(ptr %out, i32 3, i32 %d)
  call void @put(ptr %out, i32 4, i32 %e)
  ret void
}

; Tests by sign and of a NaN, a register that hides another, and a carry.
; RUN: %{run} --kernel=integers --block=1 --arg=buf:i32:5 --arg=i32:-2 | FileCheck %s --check-prefix=INTEGERS
; INTEGERS: buf0 = 7 9 7 -1 -3
define ptx_kernel void @integers(ptr %out, i32 %x) {
  call void asm sideeffect "griddepcontrol.wait;", "~{memory}"()
  %a = call i32 asm "{.reg .pred p; setp.lt.s32 p, $1, 0; selp.b32 $0, 7, 9, p;}", "=r,r"(i32 %x)
  %b = call i32 asm "{.reg .pred p; setp.lt.u32 p, $1, 0; mov.b32 $0, 7; @!p mov.b32 $0, 9;}", "=r,r"(i32 %x)
  %c = call i32 asm "{.reg .pred p; setp.ltu.f32 p, $1, 0f3F800000; selp.b32 $0, 7, 9, p;}", "=r,r"(i32 %x)
  %d = call i32 asm "{.reg .s32 t; shr.s32 t, $1, 40; {.reg .s32 t; mov.b32 t, 5;} mov.b32 $0, t;}", "=r,r"(i32 %x)
  %e = call i32 asm "{mad.lo.cc.u32 $0, $1, $1, $1; madc.hi.u32 $0, $1, $1, 0;}", "=r,r"(i32 %x)
  call void @put(ptr %out, i32 0, i32 %a)
  call void @put(ptr %out, i32 1, i32 %b)
  call void @put(ptr %out, i32 2, i32 %c)
  call void @put(ptr %out, i32 3, i32 %d)
  call void @put(ptr %out, i32 4, i32 %e)
  call void @llvm.nvvm.griddepcontrol.launch.dependents()
  ret void
}
declare void @llvm.nvvm.griddepcontrol.launch.dependents()

; CUB's step, in segments of four lanes. The first has ended, and the second
; waits at a barrier while the third shuffles.
; RUN: %{run} --kernel=segments --block=12 --arg=buf:i32:12:fill=0 | FileCheck %s --check-prefix=SEGMENTS
; SEGMENTS: buf0 = 0 0 0 0 4 5 6 7 17 19 21 11
define ptx_kernel void @segments(ptr %out) {
entry:
  %t = call i32 asm "mov.u32 $0, %laneid;", "=r"()
  %segment = lshr i32 %t, 2
  switch i32 %segment, label %done [i32 1, label %wait
                                    i32 2, label %shuffle]
shuffle:
  %sum = call i32 asm sideeffect "{ .reg .u32 r0; .reg .pred p; shfl.sync.down.b32 r0|p, $1, 1, 0x1c1f, 0xf00; @p add.u32 r0, r0, $1; mov.u32 $0, r0;}", "=r,r"(i32 %t)
  br label %wait
wait:
  %value = phi i32 [ %t, %entry ], [ %sum, %shuffle ]
  call void @llvm.nvvm.barrier0()
  call void @put(ptr %out, i32 %t, i32 %value)
  br label %done
done:
  ret void
}
declare void @llvm.nvvm.barrier0()

; A modifier that is not modelled is not ignored.
; RUN: %exits 2 %{run} --kernel=saturates --block=1 --arg=buf:i32:1 | FileCheck %s --check-prefix=UNKNOWN
; UNKNOWN: this inline assembly
define ptx_kernel void @saturates(ptr %out) {
  %sum = call i32 asm "add.sat.s32 $0, $1, $1;", "=r,r"(i32 1)
  call void @put(ptr %out, i32 0, i32 %sum)
  ret void
}
