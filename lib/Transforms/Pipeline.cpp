//===- Pipeline.cpp - The passes' names and their order -------------------===//

#include "gpuidx/Transforms/Pipeline.h"
#include "gpuidx/Transforms/Pow.h"
#include "llvm/Passes/PassBuilder.h"

using namespace llvm;

void gpuidx::registerPipeline(PassBuilder &PB,
                              const std::function<Options()> &GetOptions,
                              const std::function<PlanSink()> &GetSink) {
  PB.registerPipelineParsingCallback(
      [=](StringRef Name, ModulePassManager &MPM, auto) {
        if (Name != "gpuidx-pow")
          return false;
        MPM.addPass(PowPass(GetOptions()));
        return true;
      });
  // The always-inliner would dissolve pow before its exponent is known.
  PB.registerPipelineStartEPCallback(
      [=](ModulePassManager &MPM, OptimizationLevel Level) {
        if (Level != OptimizationLevel::O0 && GetOptions().Pow)
          MPM.addPass(HoldPowPass());
      });
  PB.registerOptimizerEarlyEPCallback(
      [=](ModulePassManager &MPM, OptimizationLevel Level, auto...) {
        Options Opts = GetOptions();
        if (Level == OptimizationLevel::O0 || !Opts.Pow)
          return;
        MPM.addPass(PowPass(Opts));
        // Last, so that the passes between see the library's pow as one call.
        MPM.addPass(ReleasePowPass());
      });
}
