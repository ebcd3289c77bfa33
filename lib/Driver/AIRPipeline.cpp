//===- AIRPipeline.cpp - What the -O3 pipeline may do to AIR --------------===//

#include "AIR.h"
#include "gpuidx/Compat.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/TargetTransformInfoImpl.h"

using namespace llvm;
using namespace gpuidx;

namespace {

class AIRCosts : public TargetTransformInfoImplCRTPBase<AIRCosts> {
public:
  explicit AIRCosts(const DataLayout &Layout)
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

void driver::air::configurePipeline(const Module &M,
                                    FunctionAnalysisManager &Analyses,
                                    PassInstrumentationCallbacks &Callbacks) {
  Analyses.registerPass([] {
    return TargetIRAnalysis([](const Function &F) {
      return TargetTransformInfo(compat::makeTTI<AIRCosts>(F.getDataLayout()));
    });
  });

  // The triple says macOS, but a kernel has no C library.
  TargetLibraryInfoImpl Library(compat::triple(M));
  Library.disableAllFunctions();
  Analyses.registerPass([&] { return TargetLibraryAnalysis(Library); });

  Callbacks.registerShouldRunOptionalPassCallback([](StringRef Pass,
                                                     const Any &) {
    return !is_contained(
        {// Apple's lanes are scalar, and a vector hides its divisions from us.
         "LoopVectorizePass", "SLPVectorizerPass", "VectorCombinePass",
         // It copies loops, and only Apple's compiler knows what that costs.
         "SimpleLoopUnswitchPass",
         // The closed form of a 64-bit sum needs a wider multiply.
         "IndVarSimplifyPass"},
        Pass);
  });
}
