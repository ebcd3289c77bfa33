//===- Spellings.h - Divisions as their authors wrote them ------*- C++ -*-===//

#ifndef GPUIDX_LIB_REWRITE_SPELLINGS_H
#define GPUIDX_LIB_REWRITE_SPELLINGS_H

#include "gpuidx/Analysis/IndexAnalysis.h"

namespace gpuidx {

/// Turns `x - x / d * d` of a signed division back into a remainder.
void restoreRemainders(llvm::Function &F, Guard &G);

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

} // namespace gpuidx

#endif
