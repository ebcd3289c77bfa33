//===- Loops.h - Variants for short and strided loops -----------*- C++ -*-===//

#ifndef GPUIDX_LIB_VARIANTS_LOOPS_H
#define GPUIDX_LIB_VARIANTS_LOOPS_H

#include "gpuidx/Rewrite/Engine.h"

namespace gpuidx {

/// Copies of Base whose windows are unrolled, for each usual size of window.
std::vector<Version> specializeWindows(const Version &Base);

/// A copy without its grid-stride loops, for grids that cover the work.
std::optional<Version> specializeCoveringGrid(const Version &Base);

/// A copy whose loops skip the rounds that a test of divisibility leaves idle.
std::optional<Version> specializeIdleRounds(const Version &Base);

} // namespace gpuidx

#endif
