//===- Pipeline.cpp - The passes' names and their order -------------------===//

#include "gpuidx/Transforms/Pipeline.h"

void gpuidx::registerPipeline(llvm::PassBuilder &PB,
                              const std::function<Options()> &GetOptions,
                              const std::function<PlanSink()> &GetSink) {}
