//===- Untuned.cpp - The pipeline for a GPU that LLVM does not know -------===//
//
// It would otherwise assume a CPU, and make what the vendor's route rejects.
//
//===----------------------------------------------------------------------===//

#include "gpuidx/Compat.h"
#include "gpuidx/Toolchain/Toolchain.h"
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

void Toolchain::leaveTuningToVendor(const Module &M,
                                    FunctionAnalysisManager &Analyses,
                                    PassInstrumentationCallbacks &Callbacks) {
  Analyses.registerPass([] {
    return TargetIRAnalysis([](const Function &F) {
      return TargetTransformInfo(compat::makeTTI<GPUCosts>(F.getDataLayout()));
    });
  });

  // Whatever the triple says, a kernel has no C library.
  TargetLibraryInfoImpl Library(compat::triple(M));
  Library.disableAllFunctions();
  Analyses.registerPass([&] { return TargetLibraryAnalysis(Library); });

  Callbacks.registerShouldRunOptionalPassCallback(
      [](StringRef Pass, const Any &) {
        return !is_contained(
            {// Lanes are scalar, and a vector hides its divisions from us.
             "LoopVectorizePass", "SLPVectorizerPass", "VectorCombinePass",
             // It copies loops, and only the vendor knows what that costs.
             "SimpleLoopUnswitchPass",
             // The closed form of a 64-bit sum needs a wider multiply.
             "IndVarSimplifyPass"},
            Pass);
      });
}
