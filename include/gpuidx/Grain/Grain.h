//===- Grain.h - One thread doing the work of several -----------*- C++ -*-===//

#ifndef GPUIDX_GRAIN_GRAIN_H
#define GPUIDX_GRAIN_GRAIN_H

#include "gpuidx/Rewrite/Engine.h"

namespace gpuidx {

/// How the original threads of an elementwise kernel are dealt out.
enum class Dealing {
  Vectors, ///< Consecutive ones, where every access is contiguous.
  Rows,    ///< The same within a row, where an input may also be one value.
  Strided, ///< A warp or a block apart: each access touches what it did before.
  HalfWarps, ///< The same for blocks that are 16 threads wide.
  Slabs      ///< The same, and whole layers of a flat grid apart.
};

/// A grained copy of a narrowed version, or else a recorded refusal.
std::optional<Version> grainElementwise(const Version &Narrow, Dealing How);

/// Whether F's threads work together, through barriers or shuffles.
bool threadsCooperate(llvm::Function &F, const Target &T);

/// Whether F's threads loop along a row that their block owns.
bool loopsAlongRows(llvm::Function &F, LaunchProgram &Program);

/// Narrowed and grained copies of a rebased version whose threads cooperate or
/// loop along rows, the most specific first.
std::vector<Version> grainReduction(const Version &Base);

} // namespace gpuidx

#endif
