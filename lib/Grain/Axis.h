//===- Axis.h - The axis along which a block reduces ------------*- C++ -*-===//

#ifndef GPUIDX_LIB_GRAIN_AXIS_H
#define GPUIDX_LIB_GRAIN_AXIS_H

#include "gpuidx/Analysis/IndexAnalysis.h"
#include "gpuidx/Rewrite/Engine.h"

namespace gpuidx {

/// Julia reduces by taking the maximum of two Cartesian indices, the thread's
/// and the block's. Requires that the first axis is the thread's, and drops the
/// maxima. Each later axis must be the block's, or with LaterAxesToo, one's or
/// the other's for the whole launch.
void followThreadsAxis(Version &D, bool LaterAxesToo = false);

/// The loop counters that start at a thread's id plus something, each with the
/// form of that start.
llvm::SmallVector<std::pair<llvm::PHINode *, Polynomial>>
countersFromThread(IndexAnalysis &Analysis);

/// Makes each loop that starts at a thread's id plus 1 count from that id, so
/// that its counter is aligned as the id is.
void countFromZero(Version &D);

} // namespace gpuidx

#endif
