//===- AIRToolchain.cpp - Optimizing for a target that LLVM lacks ---------===//

#include "AIR.h"
#include "gpuidx/Compat.h"
#include "gpuidx/Toolchain/Toolchain.h"
#include "gpuidx/Toolchain/Utilities.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;
using namespace gpuidx;
using namespace gpuidx::driver;

/// Whether Name is that of a function of numbers, such as air.fast_sin.f32.
/// Not air.sincos, which writes, nor air.simd_sum, which reads other threads.
static bool isMath(StringRef Name) {
  static constexpr StringLiteral Stems[] = {
      "acos",   "acosh",     "asin", "asinh", "atan",  "atan2", "atanh", "ceil",
      "clamp",  "cos",       "cosh", "cospi", "exp",   "exp10", "exp2",  "fabs",
      "floor",  "fma",       "fmax", "fmin",  "fract", "log",   "log10", "log2",
      "mul_hi", "nextafter", "pow",  "powr",  "rint",  "round", "rsqrt", "sin",
      "sinh",   "sinpi",     "sqrt", "tan",   "tanh",  "tanpi", "trunc"};
  if (!Name.consume_front("air."))
    return false;
  Name.consume_front("fast_");
  return is_contained(Stems, Name.split('.').first);
}

namespace {

class AIRToolchain final : public Toolchain {
public:
  AIRToolchain()
      : Toolchain(
            {"AIR", "air64-apple-macosx", "air", {}, {}, Format::Bitcode}) {}

private:
  bool hasArch(StringRef Arch) const override { return Arch == "air"; }

  bool owns(const Module &M) const override {
    return compat::triple(M).getArchName().starts_with("air64") ||
           M.getNamedMetadata("air.kernel");
  }

  Expected<std::unique_ptr<TargetMachine>>
  createBackEnd(const Module &, const BackEndRequest &) const override {
    return nullptr;
  }

  /// Apple's front end declares its math so, and Metal.jl with no attributes.
  void adopt(Module &M, const Machine &,
             const CompileOptions &) const override {
    for (Function &F : M)
      if (F.isDeclaration() && isMath(F.getName())) {
        F.setDoesNotAccessMemory();
        F.setDoesNotThrow();
        F.setWillReturn();
      }
  }

  void
  configurePipeline(const Module &M, FunctionAnalysisManager &Analyses,
                    PassInstrumentationCallbacks &Callbacks) const override {
    leaveTuningToVendor(M, Analyses, Callbacks);
  }

  Expected<std::string> emit(Module &M, const Machine &For,
                             const CompileOptions &Options) const override {
    if (Options.Output >= Format::Assembly)
      return moduleError(M, "only Apple's compiler makes machine code of AIR; "
                            "use --emit=llvm or --emit=bc");
    air::prepareForApple(M, Options.Output == Format::Bitcode);
    return Toolchain::emit(M, For, Options);
  }
};

} // namespace

const Toolchain &driver::getAIRToolchain() {
  static const AIRToolchain Instance;
  return Instance;
}
