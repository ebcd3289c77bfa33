//===- Spellings.h - Divisions as their authors wrote them ------*- C++ -*-===//

#ifndef GPUIDX_LIB_REWRITE_SPELLINGS_H
#define GPUIDX_LIB_REWRITE_SPELLINGS_H

#include "gpuidx/Analysis/IndexAnalysis.h"

namespace gpuidx {

/// Turns `x - x / d * d` of a signed division back into a remainder.
void restoreRemainders(llvm::Function &F, Guard &G);

/// Turns `x / (a * b)` back into `x / a / b`, for constants, where that shows a
/// sum to hold the remainder of `x / a` by b.
void chainQuotients(llvm::Function &F, Guard &G);

/// Makes one division of a choice between a division and a shift or a mask,
/// where the host makes that choice. May add conditions.
void mergeFastPaths(llvm::Function &F, Guard &G);

/// Moves a signed division behind the test of its dividend's sign, if its
/// results are needed only there.
void sinkSignedDivisions(llvm::Function &F);

/// Assumes that an author's own tests for 32-bit sizes pass.
void assumeSmallSizes(llvm::Function &F, Guard &G);

/// A simpler value for a test of a sign, as floor division has them, or null.
llvm::Value *simplifySignTest(llvm::Instruction &I, IndexAnalysis &Analysis);

/// The operand of `x & (2^31 - 1)` if that keeps all its bits, or null. It is
/// how InstCombine extends an int that a branch has found not to be negative.
llvm::Value *simplifyExtendingMask(llvm::Instruction &I,
                                   IndexAnalysis &Analysis);

/// A sum for a remainder by a power of two that counts from 1, or null.
llvm::Value *simplifyMaskFromOne(llvm::Instruction &I);

} // namespace gpuidx

#endif
