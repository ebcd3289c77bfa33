//===- Unroll.h - Unrolling loops that are known to be short ----*- C++ -*-===//

#ifndef GPUIDX_LIB_VARIANTS_UNROLL_H
#define GPUIDX_LIB_VARIANTS_UNROLL_H

#include "llvm/IR/BasicBlock.h"
#include "llvm/IR/PassManager.h"

namespace gpuidx {

/// Replaces the loop at Header, which has at most so many rounds, by those.
void unrollWhole(llvm::BasicBlock &Header, unsigned Rounds,
                 llvm::FunctionAnalysisManager &FAM);

} // namespace gpuidx

#endif
