//===- AIR.h - Optimizing for a target that LLVM does not know --*- C++ -*-===//

#ifndef GPUIDX_LIB_DRIVER_AIR_H
#define GPUIDX_LIB_DRIVER_AIR_H

#include "llvm/IR/PassInstrumentation.h"
#include "llvm/IR/PassManager.h"

namespace gpuidx::driver::air {

/// Describes a GPU to the pipeline, which would otherwise assume a CPU, and
/// skips the passes that make what Apple's route rejects. Call it before the
/// standard analyses are registered.
void configurePipeline(const llvm::Module &M,
                       llvm::FunctionAnalysisManager &Analyses,
                       llvm::PassInstrumentationCallbacks &Callbacks);

/// Removes what LLVM 18 cannot read or Apple's back end mishandles. Only
/// optimization hints are lost and, from bitcode, the debug information.
void prepareForApple(llvm::Module &M, bool AsBitcode);

} // namespace gpuidx::driver::air

#endif
