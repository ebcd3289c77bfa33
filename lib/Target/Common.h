//===- Common.h - What the targets' folders share ---------------*- C++ -*-===//

#ifndef GPUIDX_LIB_TARGET_COMMON_H
#define GPUIDX_LIB_TARGET_COMMON_H

#include "gpuidx/Target/Fusing.h"
#include "gpuidx/Target/MathLibrary.h"

namespace gpuidx {

#define TARGET(Name) const Target &get##Name##Target();
#include "gpuidx/Target/Targets.def"

/// Multiplies a float by 2^32 and lowers it by some units in the last place,
/// with one integer addition.
llvm::Value *scaleReciprocal(llvm::IRBuilderBase &B, llvm::Value *Reciprocal,
                             unsigned UnitsLower);

/// The vector of what Emit makes of each lane of Vectors, which have one type.
llvm::Value *
byLane(llvm::IRBuilderBase &B, llvm::ArrayRef<llvm::Value *> Vectors,
       llvm::function_ref<llvm::Value *(llvm::ArrayRef<llvm::Value *>)> Emit);

/// The entries of named metadata List whose first operand is F.
llvm::SmallVector<llvm::MDNode *, 2> entriesOf(const llvm::Function &F,
                                               llvm::StringRef List);

/// Whether A is `byval`, and its function never writes to it.
bool isUnchangedCopy(const llvm::Argument &A);

/// Lowers Limits.Block to a kernel's `reqd_work_group_size`.
void applyRequiredSize(const llvm::Function &Kernel, LaunchLimits &Limits);

} // namespace gpuidx

#endif
