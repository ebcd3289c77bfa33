//===- Untuned.cpp - The pipeline for a GPU that LLVM does not know -------===//
//
// It would otherwise assume a CPU, and make what the vendor's route rejects.
//
//===----------------------------------------------------------------------===//

#include "gpuidx/Compat.h"
#include "gpuidx/Toolchain/Toolchain.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/TargetTransformInfoImpl.h"
#include "llvm/IR/PassInstrumentation.h"

using namespace llvm;
using namespace gpuidx;
using namespace gpuidx::driver;

namespace {

class GPUCosts : public TargetTransformInfoImplCRTPBase<GPUCosts> {
public:
  explicit GPUCosts(const DataLayout &Layout)
      : TargetTransformInfoImplCRTPBase(Layout) {}

  // NOLINTBEGIN(modernize-use-override)
  bool hasBranchDivergence(const Function *) const GPUIDX_TTI_OVERRIDE {
    return true;
  }
  // A table would be a global in the thread's address space.
  bool shouldBuildLookupTables() const GPUIDX_TTI_OVERRIDE { return false; }
  // NOLINTEND(modernize-use-override)
};

} // namespace

static bool accessesMemory(const Loop &L) {
  return any_of(L.blocks(), [](const BasicBlock *Block) {
    return any_of(*Block, IsaPred<LoadInst, StoreInst>);
  });
}

void Toolchain::leaveTuningToVendor(const Module &M,
                                    FunctionAnalysisManager &Analyses,
                                    PassInstrumentationCallbacks &Callbacks,
                                    bool ShapeLoops) {
  Analyses.registerPass([] {
    return TargetIRAnalysis([](const Function &F) {
      return TargetTransformInfo(compat::makeTTI<GPUCosts>(F.getDataLayout()));
    });
  });

  // Whatever the triple says, a kernel has no C library.
  TargetLibraryInfoImpl Library(compat::triple(M));
  Library.disableAllFunctions();
  Analyses.registerPass([&] { return TargetLibraryAnalysis(Library); });

  Callbacks.registerShouldRunOptionalPassCallback([ShapeLoops](StringRef Pass,
                                                               const Any &IR) {
    // It copies loops, and only the vendor knows what that costs.
    if (Pass == "SimpleLoopUnswitchPass")
      return ShapeLoops;
    // In place of a loop that only sums it would put the closed form, which
    // for 64 bits needs a wider multiply.
    if (Pass == "IndVarSimplifyPass")
      return ShapeLoops && accessesMemory(*any_cast<const Loop *>(IR));
    // Lanes are scalar, and a vector hides its divisions from us.
    return !is_contained(
        {"LoopVectorizePass", "SLPVectorizerPass", "VectorCombinePass"}, Pass);
  });
}
