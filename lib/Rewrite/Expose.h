//===- Expose.h - Showing a copy all that it does ---------------*- C++ -*-===//

#ifndef GPUIDX_LIB_REWRITE_EXPOSE_H
#define GPUIDX_LIB_REWRITE_EXPOSE_H

#include "gpuidx/Target/Target.h"

namespace gpuidx {

/// Inlines the functions that divide integers, and raises inline assembly.
void exposeIndices(llvm::Function &Copy, const Target &T);

/// If the kernel waits for the previous one, withdraws the promises that would
/// let LLVM or the assembler move a load across that wait.
void keepLoadsBehindWaits(llvm::Function &Copy, const Target &T);

} // namespace gpuidx

#endif
