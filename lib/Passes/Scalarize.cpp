//===- Scalarize.cpp - Split divisions of vectors -------------------------===//

#include "gpuidx/Passes/Passes.h"
#include "gpuidx/Rewrite/Lanes.h"

using namespace llvm;
using namespace gpuidx;

PreservedAnalyses ScalarizePass::run(Module &M, ModuleAnalysisManager &) {
  return forEachFunction(M, Opts, [](Function &F, const Target &) {
    return splitVectorDivisions(F);
  });
}
