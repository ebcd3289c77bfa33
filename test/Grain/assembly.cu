// clang-format off
// Inline PTX that is understood does not stand in a grain's way.
// RUN: %cuda-ir %s -o %t.ll
// RUN: gpuidx-opt %t.ll --plan=%t.plan | FileCheck %s
// RUN: gpuidx-opt %t.ll --plan=%t.plan --report -o /dev/null | FileCheck %s --check-prefix=WHY
// RUN: %launches %s %t.ll -gpuidx-min-threads=1

#include "device.h"

// LAUNCH: widen 2 64 buf:f32:$n buf:f16:$n i32:$n n=1,7,128 => narrow_vec4
KERNEL widen(float *out, const unsigned short *in, int n) {
  if (ID < n)
    asm volatile("{ cvt.f32.f16 %0, %1; }" : "=f"(out[ID]) : "h"(in[ID]));
}

// CHECK-LABEL: define {{.*}} @streams__gpuidx_narrow_vec4_
// CHECK: asm sideeffect "ld.global.cs.v4.b32 {$0, $1, $2, $3}, [$4];"
// CHECK: asm sideeffect "st.global.wt.v4.b32 [$4], {$0, $1, $2, $3};"
// LAUNCH: streams 2 64 buf:f32:$n buf:f32:$n i32:$n n=1,7,128 => narrow_vec4
// LAUNCH: streams 2 64 buf:f32:99 buf:f32:99:misalign=4 i32:99 => narrow_grain4
KERNEL streams(float *out, const float *in, int n) {
  if (ID >= n)
    return;
  float v;
  asm volatile("ld.global.cs.f32 %0, [%1];" : "=f"(v) : "l"(in + ID));
  asm volatile("st.global.wt.f32 [%0], %1;" ::"l"(out + ID), "f"(2 * v) : "memory");
}

// LAUNCH: predicated 2 64 buf:i32:128 buf:i32:$n i32:$n n=1,99 => narrow_grain4
KERNEL predicated(int *out, const int *in, int n) {
  asm volatile("{ .reg .pred p; setp.ne.u32 p, %2, 0; mov.b32 %0, 7; @p ld.global.b32 %0, [%1]; }"
               : "=r"(out[ID]) : "l"(in + ID), "r"(int(ID < n)));
}

// LAUNCH: carries 2 64 buf:u32:128 buf:u32:128 => narrow_vec4
KERNEL carries(u32 *out, const u32 *in) {
  asm("{ .reg .u32 t; add.cc.u32 t, %1, -50; addc.u32 %0, t, 5; }" : "=r"(out[ID]) : "r"(in[ID]));
}

#define UNKNOWN(Name, Text) KERNEL Name(int *x) { asm volatile(Text : "=r"(x[ID]) : "l"(x)); }
// WHY-LABEL: kernel special_register
// WHY: no grain: it has inline assembly
UNKNOWN(special_register, "mov.u32 %0, %%tid.x;")
// WHY-LABEL: kernel carry_from_elsewhere
// WHY: no grain: it has inline assembly
UNKNOWN(carry_from_elsewhere, "addc.u32 %0, 1, 2;")
// WHY-LABEL: kernel register_from_elsewhere
// WHY: no grain: it has inline assembly
UNKNOWN(register_from_elsewhere, "mov.u32 %0, saved;")
// WHY-LABEL: kernel polls
// WHY: no grain: it has inline assembly
UNKNOWN(polls, "ld.global.cg.u32 %0, [%1];")
// WHY-LABEL: kernel second_is_unknown
// WHY: no grain: it has inline assembly
UNKNOWN(second_is_unknown, "mov.u32 %0, 1; activemask.b32 %0;")
