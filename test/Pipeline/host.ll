; Host code is untouched.
; RUN: opt -passes='default<O3>' -S %s -o %t.stock
; RUN: %opt -passes='default<O3>' -S %s | diff %t.stock -

target triple = "x86_64-unknown-linux-gnu"

define i32 @host(i32 %a, i32 %d) {
  %x = lshr i32 %a, 1
  %q = udiv i32 %x, %d
  ret i32 %q
}
