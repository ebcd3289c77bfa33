//===- Halves.h - Floats of 16 bits, without the host's help ----*- C++ -*-===//

#ifndef GPUIDX_LIB_HARNESS_CPU_HALVES_H
#define GPUIDX_LIB_HARNESS_CPU_HALVES_H

#include "Translator.h"

namespace gpuidx::harness::cpu {

/// Rounds a number of any type once, to a float of any size. The operand and
/// the result are bits, in an i64.
llvm::Value *convertToFloat(Translator &T, llvm::Value *Word, ScalarType From,
                            ScalarType To,
                            FloatOp::Rounding Round = FloatOp::Nearest);
/// X * Y + Z, rounded once. These are bits too.
llvm::Value *fuseFloats(Translator &T, llvm::Value *X, llvm::Value *Y,
                        llvm::Value *Z, ScalarType Type);

/// Replaces all arithmetic and conversions of `half` and `bfloat` in Host.
void widenHalves(Translator &T, llvm::Module &Host);

} // namespace gpuidx::harness::cpu

#endif
