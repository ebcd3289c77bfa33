//===- Floats.h - Float arithmetic that a compiler may fuse -----*- C++ -*-===//

#ifndef GPUIDX_TOOLS_FUZZ_FLOATS_H
#define GPUIDX_TOOLS_FUZZ_FLOATS_H

#include "Expressions.h"

namespace gpuidx::fuzz {

/// Sums of products of the values that Load gives, of launch values and of
/// constants. Some products have several uses, or one in another block.
Val sumOfProducts(Random &R, Emitter &E, Expressions &X, const Val &Index,
                  llvm::function_ref<Val()> Load);

/// Sums for a vectorizer: of one form but for a few changes, and of the same
/// lane of the rows that Load gives.
std::vector<Val>
neighbouringSums(Random &R, Emitter &E, unsigned Lanes, const Val &Shared,
                 llvm::function_ref<Val(unsigned Row, unsigned Lane)> Load);

/// A sum that needs Count loaded values in registers at once.
Val crowdRegisters(Emitter &E, unsigned Count,
                   llvm::function_ref<Val(unsigned)> Load);

} // namespace gpuidx::fuzz

#endif
