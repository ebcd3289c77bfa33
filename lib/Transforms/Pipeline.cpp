//===- Pipeline.cpp - The passes' names and their order -------------------===//

#include "gpuidx/Transforms/Pipeline.h"
#include "gpuidx/Transforms/Passes.h"
#include "gpuidx/Transforms/Pow.h"
#include "llvm/Passes/PassBuilder.h"

using namespace llvm;
using namespace gpuidx;

/// After inlining, SROA and full unrolling have exposed the indices, and before
/// run-time unrolling and vectorizing obscure them.
static void addEarlyPasses(ModulePassManager &MPM, const Options &Opts,
                           const PlanSink &Sink) {
  MPM.addPass(ReportSkippedPass(Opts));
  // First, so that every copy of a kernel computes the same bits.
  if (Opts.Pow)
    MPM.addPass(PowPass(Opts));
  if (Opts.Narrow || Opts.Div)
    MPM.addPass(ScalarizePass(Opts));
  if (Opts.Ranges)
    MPM.addPass(RangesPass(Opts));
  // Variants are copies of the kernel as it is before it gets a guard.
  if (Sink)
    MPM.addPass(PlanPass(Opts, Sink));
  if (Opts.Narrow)
    MPM.addPass(NarrowPass(Opts));
  // After gpuidx-narrow, which cannot see through an expanded division.
  if (Opts.Div)
    MPM.addPass(DivPass(Opts));
  // Last, so that the passes between see the library's pow as one call.
  if (Opts.Pow)
    MPM.addPass(ReleasePowPass());
}

/// After unrolling has made neighbours, and after the last InstCombine.
static void addLatePasses(ModulePassManager &MPM, const Options &Opts) {
  if (Opts.Rebase)
    MPM.addPass(RebasePass(Opts));
  if (Opts.Ranges || Opts.Narrow || Opts.Div)
    MPM.addPass(ExactDivisionPass(Opts));
}

using AddPasses = void (*)(ModulePassManager &, const Options &);

template <typename... Passes>
static void add(ModulePassManager &MPM, const Options &Opts) {
  (MPM.addPass(Passes(Opts)), ...);
}

static constexpr std::pair<StringLiteral, AddPasses> NamedPasses[] = {
    {"gpuidx",
     [](ModulePassManager &MPM, const Options &Opts) {
       addEarlyPasses(MPM, Opts, nullptr);
       addLatePasses(MPM, Opts);
     }},
    {"gpuidx-scalarize", add<ScalarizePass>},
    {"gpuidx-ranges", add<RangesPass, ExactDivisionPass>},
    {"gpuidx-narrow", add<NarrowPass, ExactDivisionPass>},
    {"gpuidx-div", add<DivPass, ExactDivisionPass>},
    {"gpuidx-rebase", add<RebasePass>},
    {"gpuidx-pow", add<PowPass>},
    {"print<gpuidx-bounds>", add<IndexPrinterPass>}};

static bool parsePass(StringRef Text, ModulePassManager &MPM,
                      const Options &Base) {
  for (const auto &[Name, Add] : NamedPasses) {
    StringRef Parameters = Text;
    if (!Parameters.consume_front(Name) ||
        !(Parameters.empty() ||
          (Parameters.consume_front("<") && Parameters.consume_back(">"))))
      continue;
    Expected<Options> Opts = parseOptions(Parameters, Base);
    if (!Opts) {
      errs() << toString(Opts.takeError()) << "\n";
      return false;
    }
    Add(MPM, *Opts);
    return true;
  }
  return false;
}

void gpuidx::registerPipeline(PassBuilder &PB,
                              const std::function<Options()> &GetOptions,
                              const std::function<PlanSink()> &GetSink) {
  avoidAnnotationCache(PB);
  PB.registerPipelineParsingCallback(
      [=](StringRef Name, ModulePassManager &MPM, auto) {
        return parsePass(Name, MPM, GetOptions());
      });
  // The always-inliner would dissolve pow before its exponent is known.
  PB.registerPipelineStartEPCallback(
      [=](ModulePassManager &MPM, OptimizationLevel Level) {
        if (Level != OptimizationLevel::O0 && GetOptions().Pow)
          MPM.addPass(HoldPowPass());
      });
  PB.registerOptimizerEarlyEPCallback(
      [=](ModulePassManager &MPM, OptimizationLevel Level, auto...) {
        if (Level != OptimizationLevel::O0)
          addEarlyPasses(MPM, GetOptions(), GetSink ? GetSink() : nullptr);
        else
          MPM.addPass(ReportSkippedPass(GetOptions()));
      });
  PB.registerOptimizerLastEPCallback(
      [=](ModulePassManager &MPM, OptimizationLevel Level, auto...) {
        if (Level != OptimizationLevel::O0)
          addLatePasses(MPM, GetOptions());
      });
}
