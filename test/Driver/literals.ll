; LLVM 23's floating-point constants, which Triton writes, keep their bits.
; RUN: gpuidx-opt %s --arch=sm_90 | FileCheck %s

; An error is still told by its line, and so is a spelling that is not known.
; RUN: sed 's/float -inf/float +snan/' %s | not gpuidx-opt - 2>&1 | FileCheck %s --check-prefix=BAD
; RUN: sed 's/float -inf/float f0x3C01/' %s | not gpuidx-opt - 2>&1 | FileCheck %s --check-prefix=BAD

; CHECK: @text = {{.*}}[12 x i8] c"half 1.0e-01"
@text = constant [12 x i8] c"half 1.0e-01"

; CHECK: [float 0x3FF0000020000000, float 0xFFF0000020000000]
@bits = constant [2 x float] [float f0x3F800001, float f0xFF800001]
; CHECK: { half 0xH3C01, bfloat 0xR3C01, double 4.940660e-324 }
@others = constant { half, bfloat, double } { half f0x3C01, bfloat f0x3C01, double f0x0000000000000001 }
; CHECK: <float 0xFFF0000000000000, float 0x7FF8000000000000, float -0.000000e+00>
; BAD: :[[#@LINE+1]]:{{[0-9]+}}: not valid LLVM
@special = constant <3 x float> <float -inf, float +qnan, float -0.000000e+00>
; CHECK: { float 0x3FB99999A0000000, double 1.000000e-01, half 0xH2E66, float 0x36A0000000000000 }
@rounded = constant { float, double, half, float } { float 1.000000e-01, double 1.000000e-01, half 1.000000e-01, float 1.401298e-45 }
; CHECK: { float 0x7FFFFFFFE0000000, float 0xFFF0000020000000, double 0x7FF8000000000001 }
@payloads = constant { float, float, double } { float +nan(0x3FFFFF), float -snan(0x1), double +nan(0x1) }
; The nearest double is halfway between two floats.
; CHECK: float 0x3AB5C87FA0000000
@once = constant float 7.038531e-26

; Names are not types or constants.
; CHECK: fadd float %double, 0x3FB99999A0000000
; CHECK: fdiv float %f0x3F800001, %
define float @names(float %double, float %f0x3F800001) {
  %sum = fadd float %double, 1.000000e-01 ; double
  %quotient = fdiv float %f0x3F800001, %sum
  ret float %quotient
}
