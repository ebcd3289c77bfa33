//===- Targets.h - One instance of each target ------------------*- C++ -*-===//

#ifndef GPUIDX_LIB_TARGET_TARGETS_H
#define GPUIDX_LIB_TARGET_TARGETS_H

#include "gpuidx/Target/Target.h"

namespace gpuidx {

/// Each returns its target if M is a module for it, and otherwise null.
const Target *matchAIR(const llvm::Module &M);
const Target *matchAMDGPU(const llvm::Module &M);
const Target *matchNVPTX(const llvm::Module &M);

/// Multiplies a float by 2^32 and lowers it by some units in the last place,
/// with one integer addition.
llvm::Value *scaleReciprocal(llvm::IRBuilderBase &B, llvm::Value *Reciprocal,
                             unsigned UnitsLower);

/// The entries of named metadata List whose first operand is F.
llvm::SmallVector<llvm::MDNode *, 2> entriesOf(const llvm::Function &F,
                                               llvm::StringRef List);

/// Lowers Limits.Block to a kernel's `reqd_work_group_size`.
void applyRequiredSize(const llvm::Function &Kernel, LaunchLimits &Limits);

} // namespace gpuidx

#endif
