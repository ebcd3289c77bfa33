//===- Grain.h - One thread doing the work of several -----------*- C++ -*-===//

#ifndef GPUIDX_LIB_TRANSFORMS_GRAIN_GRAIN_H
#define GPUIDX_LIB_TRANSFORMS_GRAIN_GRAIN_H

#include "../Plan/Draft.h"
#include "gpuidx/Transforms/Options.h"

namespace gpuidx {

enum class GrainKinds {
  Vectors, ///< Only those whose accesses are all contiguous.
  All
};

/// Grained copies of a narrowed draft, the most specific first. If there are
/// none, says why in WhyNot.
inline std::vector<Draft> makeGrains(const Draft &Narrow, GrainKinds Kinds,
                                     const Options &Opts,
                                     llvm::FunctionAnalysisManager &FAM,
                                     std::string &WhyNot) {
  return {};
}

} // namespace gpuidx

#endif
