//===- Launches.h - Plans for whole CUDA and HIP programs -------*- C++ -*-===//
//
// clang compiles a source once for each device, then for the host, whose module
// holds the finished device images. Plans travel inside those images.
//
//===----------------------------------------------------------------------===//

#ifndef GPUIDX_HOST_LAUNCHES_H
#define GPUIDX_HOST_LAUNCHES_H

#include "gpuidx/Plan/Plan.h"
#include "llvm/IR/PassManager.h"

namespace gpuidx::host {

/// The device's half, a PlanSink: stores P in the module whose variants it
/// describes, and keeps those alive under names that depend on their plan.
void embedPlan(llvm::Module &Device, plan::Plan P);

/// The host's half: registers the variants that the module's device images
/// hold, and sends the module's launches through libgpuidx_launch.
struct RouteLaunchesPass : llvm::PassInfoMixin<RouteLaunchesPass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }
};

} // namespace gpuidx::host

#endif
