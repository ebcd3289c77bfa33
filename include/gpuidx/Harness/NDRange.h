//===- NDRange.h - Launches as OpenCL describes them ------------*- C++ -*-===//

#ifndef GPUIDX_HARNESS_NDRANGE_H
#define GPUIDX_HARNESS_NDRANGE_H

#include "gpuidx/Harness/Launch.h"

namespace gpuidx::harness {

using Sizes = std::array<uint64_t, 3>;

constexpr uint32_t MaxSubGroup = 128;

/// A launch's shape, as flags or a launch file give it: each is "X[,Y[,Z]]", or
/// absent.
struct GeometryText {
  std::optional<std::string> Grid, Global, Block, Offset;
};

/// Sets L's grid, block and range. There must be a grid and a block, or a
/// global size. If that has no block, the driver is to choose.
llvm::Error setGeometry(Launch &L, const GeometryText &Text);

/// The threads in each dimension.
Sizes globalSize(const Dim3 &Grid, const Dim3 &Block, const NDRange &Range);

/// The launch's work_dim: up to the last dimension with a size or an offset.
unsigned dimensions(const Sizes &Global, const NDRange &Range);

/// Whether the launch is whole blocks of a stated size, without an offset.
bool isPlain(const NDRange &Range);
/// The check for a kernel that is not OpenCL's.
llvm::Error requirePlain(const NDRange &Range);

/// "grid 4,1,1, block 64,1,1", or "global size 250,1,1, any block, offset ...".
std::string describeGeometry(const Dim3 &Grid, const Dim3 &Block,
                             const NDRange &Range);

} // namespace gpuidx::harness

#endif
