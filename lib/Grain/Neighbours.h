//===- Neighbours.h - A thread for neighbours in a block --------*- C++ -*-===//

#ifndef GPUIDX_LIB_GRAIN_NEIGHBOURS_H
#define GPUIDX_LIB_GRAIN_NEIGHBOURS_H

#include "gpuidx/Rewrite/Engine.h"

namespace gpuidx {

/// A narrowed copy of a rebased version with the same grid and smaller blocks,
/// or else a recorded refusal.
std::optional<Version> grainNeighbours(const Version &Base);

} // namespace gpuidx

#endif
