//===- Requirements.h - The driver that code needs --------------*- C++ -*-===//

#ifndef GPUIDX_LIB_HARNESS_GPU_REQUIREMENTS_H
#define GPUIDX_LIB_HARNESS_GPU_REQUIREMENTS_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/VersionTuple.h"

namespace gpuidx::harness {

/// The oldest release of CUDA or ROCm that loads this PTX, cubin or code
/// object. Empty if that is not known.
llvm::VersionTuple oldestReleaseFor(llvm::StringRef Code);

} // namespace gpuidx::harness

#endif
