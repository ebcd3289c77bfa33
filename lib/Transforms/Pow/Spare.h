//===- Spare.h - Copies of functions in which pow is not held ---*- C++ -*-===//

#ifndef GPUIDX_LIB_TRANSFORMS_POW_SPARE_H
#define GPUIDX_LIB_TRANSFORMS_POW_SPARE_H

#include "llvm/IR/PassManager.h"

namespace gpuidx {

class Target;

/// Copies the functions that lead to a pow which M defines.
void makeSpares(llvm::Module &M, const Target &T);
bool isSpare(const llvm::Function &F);

/// Gives each function its spare's code, unless it leads to one of Expanded.
/// No spare is left. Returns whether there were any.
bool resolveSpares(llvm::Module &M, llvm::ArrayRef<llvm::Function *> Expanded,
                   llvm::FunctionAnalysisManager &FAM);

} // namespace gpuidx

#endif
