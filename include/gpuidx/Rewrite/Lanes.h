//===- Lanes.h - Split vectors of indices into their lanes ------*- C++ -*-===//

#ifndef GPUIDX_REWRITE_LANES_H
#define GPUIDX_REWRITE_LANES_H

#include "llvm/IR/Function.h"

namespace gpuidx {

/// Returns whether F had any.
bool splitVectorDivisions(llvm::Function &F);

} // namespace gpuidx

#endif
