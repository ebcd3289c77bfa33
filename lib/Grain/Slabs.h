//===- Slabs.h - Lanes along the last axis of a grid of tiles ---*- C++ -*-===//

#ifndef GPUIDX_LIB_GRAIN_SLABS_H
#define GPUIDX_LIB_GRAIN_SLABS_H

#include "Threads.h"

namespace gpuidx {

/// A value's first and last lanes are closer than this, if they are in order.
constexpr Int SlabsSpan = 1 << 30;

/// If I divides its first operand by a product of launch values, that product.
/// A shift counts, and so does a mask of the low bits.
std::optional<Polynomial::Term> divisorOf(llvm::Instruction &I,
                                          IndexAnalysis &Analysis);

/// The product by which the kernel divides its block's id, in one step or
/// several, to find the last axis. None if it does not divide that id.
std::optional<Polynomial> blocksPerLayer(IndexAnalysis &Analysis,
                                         const IdValues &Ids);

/// Cuts D's grid into Grain slabs of whole layers, and returns the blocks in
/// each. None if no launch has layers enough.
std::optional<Polynomial> requireSlabs(Version &D, const Polynomial &Layer,
                                       unsigned Grain);

} // namespace gpuidx

#endif
