//===- Marks.h - What one rewrite leaves for another ------------*- C++ -*-===//

#ifndef GPUIDX_REWRITE_MARKS_H
#define GPUIDX_REWRITE_MARKS_H

#include "llvm/ADT/StringRef.h"

namespace gpuidx {

/// The attribute of a kernel that gpuidx-narrow has nothing more to do for.
constexpr llvm::StringLiteral GuardedAttribute = "gpuidx-guarded";
constexpr llvm::StringLiteral VariantAttribute = "gpuidx-variant";
/// The attribute of a lifted kernel that was given a test on entry, which the
/// real one lacks: its instructions. Its variants keep the launch's shape.
constexpr llvm::StringLiteral OverheadAttribute = "gpuidx-overhead";
/// That of one whose compiler is known to compute each address by itself.
constexpr llvm::StringLiteral UnbasedAttribute = "gpuidx-unbased";

/// Metadata on the branch to the cheap path of pow: that successor's number.
constexpr llvm::StringLiteral CheapPowMetadata = "gpuidx.cheap";

/// How far indices stop short of wrapping, so that a grain can add to them.
constexpr unsigned Headroom = UINT16_MAX;
/// Metadata on an extension whose operand does.
constexpr llvm::StringLiteral HeadroomMetadata = "gpuidx.headroom";
/// Metadata on the counter of the loop that runs a grain's lanes one by one.
constexpr llvm::StringLiteral TailMetadata = "gpuidx.tail";

/// What a condition is for. Plans store these, and Describe.cpp rewords them.
namespace purpose {
using llvm::StringLiteral;
constexpr StringLiteral Division = "32-bit division";
constexpr StringLiteral Comparison = "32-bit comparison";
constexpr StringLiteral Offset = "32-bit offset";
constexpr StringLiteral Index = "32-bit index";
constexpr StringLiteral NonZeroDivisor = "divisor is not zero";
constexpr StringLiteral NoTrap = "the kernel would trap";
constexpr StringLiteral Premise = "positive divisors and short shifts";
constexpr StringLiteral Neighbours = "neighbouring accesses";
constexpr StringLiteral DenseInput = "dense input";
constexpr StringLiteral DenseOutput = "dense output";
constexpr StringLiteral Rank = "rank";
constexpr StringLiteral FewRounds = "short loops";
constexpr StringLiteral OneRound = "a grid that covers the work";
constexpr StringLiteral LargeDividends = "divisions past 31 bits";
constexpr StringLiteral NegativeShifts = "a negative shift";
constexpr StringLiteral UsualDivisors = "divisors that are no special case";
constexpr StringLiteral Multipliers = "multipliers that divide exactly";
constexpr StringLiteral UnitSteps = "unit steps";
constexpr StringLiteral Scales = "scales that are powers of two";
constexpr StringLiteral MergedAxes = "contiguous axes but for one gap";
constexpr StringLiteral SmallExponent = "small exponent";
constexpr StringLiteral EnoughThreads = "enough threads for a grain";
constexpr StringLiteral FullCard = "enough threads to fill the card";
constexpr StringLiteral WholeWarps = "blocks of whole warps";
constexpr StringLiteral HalfWarps = "blocks half a warp wide";
constexpr StringLiteral WholeRows = "rows of whole grains";
constexpr StringLiteral ManyLayers = "many layers of blocks";
constexpr StringLiteral WholeRuns =
    "rows that keep a thread's elements together";
constexpr StringLiteral Vectors = "contiguous and aligned accesses";
constexpr StringLiteral NoWrap = "lanes do not wrap";
constexpr StringLiteral BlockSize =
    "a block size that the reduction is known for";
constexpr StringLiteral SeveralBlocks = "there are several blocks to merge";
constexpr StringLiteral ContiguousAxis = "the reduced axis is contiguous";
constexpr StringLiteral LongAxis = "the reduced axis is longer than a block";
} // namespace purpose

} // namespace gpuidx

#endif
