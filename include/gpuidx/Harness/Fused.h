//===- Fused.h - IR on the CPU, fused as a GPU's code is --------*- C++ -*-===//

#ifndef GPUIDX_HARNESS_FUSED_H
#define GPUIDX_HARNESS_FUSED_H

#include "gpuidx/Driver/Driver.h"
#include "gpuidx/Harness/CPUDevice.h"

namespace gpuidx::harness {

/// Loads IR that is ready for its back end, with what that would fuse.
std::unique_ptr<Program> loadOptimized(CPUDevice &CPU,
                                       std::unique_ptr<llvm::Module> M,
                                       const driver::Machine &For);

/// Loads a copy of M. A kernel in which stock LLVM fuses anything runs as its
/// -O3 leaves it, and the others as they are written.
llvm::Expected<std::unique_ptr<Program>>
loadStock(CPUDevice &CPU, const llvm::Module &M, const driver::Machine &For);

} // namespace gpuidx::harness

#endif
