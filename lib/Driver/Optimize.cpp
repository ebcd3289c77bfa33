//===- Optimize.cpp - LLVM's -O3 with gpuidx's passes in it ---------------===//

#include "gpuidx/Driver/Driver.h"
#include "gpuidx/Passes/Pipeline.h"
#include "gpuidx/Support/Recovery.h"
#include "gpuidx/Target/Target.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Linker/Linker.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Passes/StandardInstrumentations.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace gpuidx;
using namespace gpuidx::driver;

static Remark toRemark(const DiagnosticInfoOptimizationBase &Info) {
  Remark Result;
  Result.What = Info.isPassed()   ? Remark::Passed
                : Info.isMissed() ? Remark::Missed
                                  : Remark::Analysis;
  Result.Pass = Info.getPassName();
  Result.Name = Info.getRemarkName();
  Result.Function = Info.getFunction().getName();
  if (Info.isLocationAvailable()) {
    StringRef File;
    Info.getLocation(File, Result.Line, Result.Column);
    Result.File = File;
  }
  Result.Message = Info.getMsg();
  for (const auto &Argument : Info.getArgs())
    if (Argument.Key != "String")
      Result.Values.emplace_back(Argument.Key, Argument.Val);
  return Result;
}

/// -O3, unless the back end is another compiler's.
static OptimizationLevel levelOf(const TargetMachine *BackEnd) {
  const OptimizationLevel Levels[] = {
      OptimizationLevel::O0, OptimizationLevel::O1, OptimizationLevel::O2,
      OptimizationLevel::O3};
  return BackEnd ? Levels[static_cast<int>(BackEnd->getOptLevel())]
                 : OptimizationLevel::O3;
}

static void runPipeline(Module &M, const Machine &For,
                        const OptimizeOptions &Options, const PlanSink &Sink) {
  LoopAnalysisManager Loops;
  FunctionAnalysisManager Functions;
  CGSCCAnalysisManager Components;
  ModuleAnalysisManager Modules;

  // These honour `optnone`, and LLVM's flags such as -print-after-all.
  PassInstrumentationCallbacks Callbacks;
  StandardInstrumentations Instrumentations(M.getContext(),
                                            /*DebugLogging=*/false);
  Instrumentations.registerCallbacks(Callbacks, &Modules);
  For.toolchain().configurePipeline(M, Functions, Callbacks);

  PipelineTuningOptions Tuning;
  Tuning.SLPVectorization = true; // As in `opt -O3` and `clang -O3`.
  PassBuilder Builder(For.backEnd(), Tuning, std::nullopt, &Callbacks);
  if (Options.Stock)
    gpuidx::Target::adjustPipelines(Builder);
  else
    registerPipeline(
        Builder, [&] { return Options.Passes; }, [&] { return Sink; });
  Builder.registerModuleAnalyses(Modules);
  Builder.registerCGSCCAnalyses(Components);
  Builder.registerFunctionAnalyses(Functions);
  Builder.registerLoopAnalyses(Loops);
  Builder.crossRegisterProxies(Loops, Functions, Components, Modules);
  auto Passes = Builder.buildPerModuleDefaultPipeline(levelOf(For.backEnd()));
  auto Guard = destroyOnFatalError(Passes, Builder, Instrumentations, Callbacks,
                                   Modules, Components, Functions, Loops);
  Passes.run(M, Modules);
}

/// The passes leave only the variants of a lifted kernel. Unless the options
/// say not to, the kernel as it was lifted is then put back beside them.
static void runOnLifted(Module &M, const Machine &For, OptimizeOptions Options,
                        const PlanSink &Sink) {
  if (!Sink && !Options.OnlyVariants) {
    Options.Stock = true;
    return runPipeline(M, For, Options, Sink);
  }
  std::unique_ptr<Module> Exact =
      Options.OnlyVariants ? nullptr : CloneModule(M);
  for (Function &F : M)
    if (!Sink && !F.isDeclaration())
      leaveAlone(F, "assembly gets only variants, which need --plan");
  For.toolchain().recoverSource(M);
  for (Function &F : M)
    if (optsOut(F)) {
      F.deleteBody();
      IRBuilder<>(BasicBlock::Create(M.getContext(), "", &F)).CreateRetVoid();
    }
  runPipeline(M, For, Options, Sink);
  if (Exact)
    Linker::linkModules(M, std::move(Exact), Linker::OverrideFromSrc);
}

Expected<Outcome> driver::optimize(Module &M, const Machine &For,
                                   const OptimizeOptions &Options) {
  Outcome Result;
  if (const gpuidx::Target *Device = gpuidx::Target::of(M))
    for (const Function &F : M)
      if (!F.isDeclaration() && Device->isKernel(F))
        Result.Kernels.emplace_back(F.getName());

  PlanSink Sink;
  if (Options.MakePlan) {
    Result.Plan.emplace();
    Sink = [&](Module &, plan::Plan Plan) { Result.Plan = std::move(Plan); };
  }

  auto Keep = [&](const DiagnosticInfoOptimizationBase &Info) {
    Result.Remarks.push_back(toRemark(Info));
  };
  DiagnosticScope Diagnostics(M.getContext(), Keep);
  auto Guard = destroyOnFatalError(Diagnostics, Result);
  if (liftedText(M).empty())
    runPipeline(M, For, Options, Sink);
  else
    runOnLifted(M, For, Options, Sink);
  if (Error E = Diagnostics.error(M))
    return E;

  std::string Problems;
  raw_string_ostream Stream(Problems);
  if (verifyModule(M, &Stream))
    return moduleError(M, "internal error: optimizing made invalid IR: " +
                              StringRef(Problems).trim());
  return Result;
}
