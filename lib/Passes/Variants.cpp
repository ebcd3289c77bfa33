//===- Variants.cpp - gpuidx-variants -------------------------------------===//
//
// Adds copies of each kernel that are right for some launches, and hands over
// the plan by which the host chooses. The kernel itself is not changed. One
// that was lifted from assembly has served its purpose, and loses its body.
//
//===----------------------------------------------------------------------===//

#include "gpuidx/Variants/Variants.h"
#include "gpuidx/Float/Fusion.h"
#include "gpuidx/Passes/Passes.h"
#include "gpuidx/Plan/Format.h"
#include "gpuidx/Rewrite/Marks.h"
#include "gpuidx/Rewrite/Quotients.h"
#include "gpuidx/Support/Output.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace gpuidx;

PlanSink gpuidx::planFile(StringRef Path) {
  return [Path = Path.str()](Module &M, const plan::Plan &Plan) {
    Error E = checkOutput(Path, "a plan", plan::isPlanFile);
    if (!E)
      E = writeFiles(OutputFile{Path, plan::encode(Plan)});
    if (E)
      M.getContext().emitError(toString(std::move(E)));
  };
}

PreservedAnalyses VariantsPass::run(Module &M, ModuleAnalysisManager &AM) {
  const Target *T = Target::of(M);
  auto &FAM = AM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  SmallVector<Function *> Kernels;
  for (Function &F : M)
    if (T && !F.isDeclaration() && T->isKernel(F) &&
        !F.hasFnAttribute(VariantAttribute))
      Kernels.push_back(&F);
  plan::Plan Plan;
  for (Function *F : Kernels) {
    Options Own = Opts;
    if (F->hasFnAttribute(OverheadAttribute))
      Own.Grain = 1;
    Engine E(*F, *T, Site::Host, Own, FAM);
    // Other passes say why these are left alone.
    bool Skips = optsOut(*F) || isUnsettled(*F) ||
                 F->getInstructionCount() > Opts.Budget;
    Plan.Kernels.push_back(Skips ? emptyPlan(E) : addVariants(E));
  }
  for (Function *F : Kernels)
    if (F->hasFnAttribute(LiftedAttribute)) {
      FAM.clear(*F, F->getName());
      F->deleteBody();
    }
  erasePlaceholders(M);
  if (Sink)
    Sink(M, std::move(Plan));
  return T ? PreservedAnalyses::none() : PreservedAnalyses::all();
}
