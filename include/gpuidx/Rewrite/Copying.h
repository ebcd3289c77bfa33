//===- Copying.h - Whether and how code is copied ---------------*- C++ -*-===//

#ifndef GPUIDX_REWRITE_COPYING_H
#define GPUIDX_REWRITE_COPYING_H

#include "gpuidx/Target/Target.h"
#include "llvm/ADT/SetVector.h"

namespace gpuidx {

/// Why F's code cannot exist twice in one module; empty if it can.
llvm::StringRef whyNotCopyable(const llvm::Function &F);

/// Like Target::cloneKernel, but the copy shares Kernel's debug scope, so that
/// its blocks can move there. It must be erased before the module is verified.
llvm::Function *copyInSameScope(llvm::Function &Kernel, const Target &T);

llvm::SmallSetVector<llvm::GlobalVariable *, 4>
sharedVariablesOf(llvm::Function &F);

/// Whether F's variables in shared memory take no more room if each is aligned
/// to 16 bytes.
bool mayAlignSharedMemory(llvm::Function &F);

/// Gives a variant its own variables in shared memory, since back ends lay out
/// better those that one kernel owns. With Aligned, F must call nothing that
/// uses them.
void copySharedVariables(llvm::Function &F, const Target &T, bool Aligned);

} // namespace gpuidx

#endif
