//===- NVPTX.h - What this folder's files share -----------------*- C++ -*-===//

#ifndef GPUIDX_LIB_TARGET_NVPTX_NVPTX_H
#define GPUIDX_LIB_TARGET_NVPTX_NVPTX_H

#include "../Common.h"
#include "gpuidx/Options/CompileOptions.h"

namespace gpuidx::nvptx {

/// 90 for sm_90 and sm_90a; 0 for no processor.
unsigned architecture(llvm::StringRef Processor);

const Fusing &fusing();
const MathLibrary &math();

/// The methods of Target that have these names.
Assembly classify(const llvm::CallBase &Call);
void raiseAssembly(llvm::Function &F, bool Shuffles);
void lowerCacheHints(llvm::Function &F);

/// Whether instructions of this name, such as "add", compute from their
/// operands and the carry flag alone.
bool onlyComputes(llvm::StringRef Name);

/// Whether ptxas may fuse anything in the PTX of one function.
bool ptxasMayFuse(llvm::StringRef PTX);

/// Keeps PB's default pipelines from leaving stale kernel annotations behind.
void avoidAnnotationCache(llvm::PassBuilder &PB);

// For the toolchain alone.

/// The CUDA toolkit that holds File, or an error that says where it looked.
llvm::Expected<std::string> findCuda(const driver::SearchPaths &Paths,
                                     llvm::StringRef File);
/// The toolkit that clang should use; empty to leave the choice to it.
std::string cudaForClang(const driver::SearchPaths &Paths);
llvm::Error linkLibdevice(llvm::Module &M, const driver::SearchPaths &Paths);

/// Spells out what libNVVM assumes of a module, or is told by its options.
void readAsLibNVVM(llvm::Module &M, const driver::LibNVVMOptions &Options);

/// Has the back end write M's source lines in the form that lets ptxas
/// optimize.
void useLineDirectives(llvm::Module &M);

} // namespace gpuidx::nvptx

#endif
