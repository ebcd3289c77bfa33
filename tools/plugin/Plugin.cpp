//===- Plugin.cpp - The entry point that opt and clang load ---------------===//

#include "gpuidx/Transforms/Pipeline.h"
#include "llvm/Plugins/PassPlugin.h"

extern "C" llvm::PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "gpuidx", GPUIDX_VERSION,
          [](llvm::PassBuilder &PB) {
            gpuidx::registerPipeline(PB, gpuidx::optionsFromCommandLine);
          }};
}
