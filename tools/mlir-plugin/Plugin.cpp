//===- Plugin.cpp - The pass and the pipeline that mlir-opt loads ---------===//

#include "Serialize.h"
#include "gpuidx/Plan/Environment.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/GPU/Pipelines/Passes.h"
#include "mlir/Dialect/GPU/Transforms/Passes.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Tools/Plugins/PassPlugin.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

using namespace mlir;
using gpu::CompilationTarget;
using llvm::cl::desc;

constexpr StringLiteral PassName = "gpuidx-module-to-binary";
constexpr StringLiteral OptionsHelp = "Such as no-pow,max-grid=65535",
                        ReportHelp = "Say in a remark what was done and left";

namespace {

class ModuleToBinaryPass
    : public PassWrapper<ModuleToBinaryPass, OperationPass<>> {
public:
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(ModuleToBinaryPass)

  ModuleToBinaryPass() = default;
  // The pass manager copies the options' values.
  ModuleToBinaryPass(const ModuleToBinaryPass &Other) : PassWrapper(Other) {}

  StringRef getName() const override { return "GPUIdxModuleToBinary"; }
  StringRef getArgument() const override { return PassName; }
  StringRef getDescription() const override {
    return "gpu-module-to-binary, with cheap index arithmetic";
  }
  void getDependentDialects(DialectRegistry &Registry) const override {
    createGpuModuleToBinaryPass()->getDependentDialects(Registry);
  }
  void runOnOperation() override {
    if (failed(replaceModules()))
      signalPassFailure();
  }

private:
  LogicalResult replaceModules();
  LogicalResult replace(gpu::GPUModuleOp Module, const gpu::TargetOptions &How,
                        const gpuidx::Options &Passes);

  // Those of gpu-module-to-binary.
  Option<std::string> Toolkit{*this, "toolkit", desc("Toolkit path")};
  ListOption<std::string> Files{*this, "l", desc("Extra files to link")};
  Option<std::string> Flags{*this, "opts", desc("Flags for the tools")};
  Option<std::string> Format{*this, "format", desc("llvm, isa, bin or fatbin"),
                             llvm::cl::init("fatbin")};
  Option<std::string> Section{*this, "section", desc("The binary's section")};

  ListOption<std::string> Own{*this, "gpuidx", desc(OptionsHelp)};
  Option<bool> Report{*this, "report", desc(ReportHelp)};
};

struct PipelineOptions : gpu::GPUToNVVMPipelineOptions {
  ListOption<std::string> Own{*this, "gpuidx", desc(OptionsHelp)};
  Option<bool> Report{*this, "report", desc(ReportHelp)};
};

} // namespace

LogicalResult ModuleToBinaryPass::replace(gpu::GPUModuleOp Module,
                                          const gpu::TargetOptions &How,
                                          const gpuidx::Options &Passes) {
  if (!Module.getTargetsAttr())
    return Module.emitError("the module has no target attributes");
  SmallVector<Attribute> Objects;
  for (auto Target :
       Module.getTargetsAttr().getAsRange<gpu::TargetAttrInterface>()) {
    auto Code = gpuidx::serialize(*Module, Target, How, Passes, Report);
    Objects.push_back(Code ? Target.createObject(Module, *Code, How) : nullptr);
    if (!Objects.back())
      return Module.emitError("cannot make an object for ") << Target;
  }
  OpBuilder Builder(Module);
  gpu::BinaryOp::create(Builder, Module.getLoc(), Module.getName(),
                        Module.getOffloadingHandlerAttr(),
                        Builder.getArrayAttr(Objects));
  Module.erase();
  return success();
}

LogicalResult ModuleToBinaryPass::replaceModules() {
  Operation *Op = getOperation();
  const auto Kind =
      llvm::StringSwitch<std::optional<CompilationTarget>>(Format)
          .Cases({"llvm", "offloading"}, CompilationTarget::Offload)
          .Cases({"isa", "assembly"}, CompilationTarget::Assembly)
          .Cases({"bin", "binary"}, CompilationTarget::Binary)
          .Cases({"fatbin", "fatbinary"}, CompilationTarget::Fatbin)
          .Default(std::nullopt);
  if (!Kind)
    return emitError(Op->getLoc())
           << "the format '" << Format << "' is not llvm, isa, bin or fatbin";
  llvm::Expected<gpuidx::Options> Passes =
      gpuidx::parseOptions(llvm::join(Own, ";"), {});
  if (!Passes)
    return emitError(Op->getLoc(), toString(Passes.takeError()));

  SmallVector<Attribute> Libraries;
  for (const std::string &File : Files)
    Libraries.push_back(StringAttr::get(&getContext(), File));
  std::optional<SymbolTable> Symbols;
  auto GetSymbols = [&]() -> SymbolTable * {
    Operation *Owner = SymbolTable::getNearestSymbolTable(Op);
    return Owner ? &Symbols.emplace(Owner) : nullptr;
  };
  const gpu::TargetOptions How(Toolkit, Libraries, Flags, Section, *Kind,
                               GetSymbols);
  if (gpuidx::plan::isSwitchedOn("GPUIDX_DISABLE"))
    return gpu::transformGpuModulesToBinaries(Op, nullptr, How);

  for (Region &Each : Op->getRegions())
    for (gpu::GPUModuleOp Module :
         llvm::make_early_inc_range(Each.getOps<gpu::GPUModuleOp>()))
      if (failed(replace(Module, How, *Passes)))
        return failure();
  return success();
}

/// gpu-lower-to-nvvm-pipeline, with our pass in the place of MLIR's. A pass
/// manager cannot be edited, but its text can.
static LogicalResult
buildPipeline(OpPassManager &Manager, StringRef Text,
              function_ref<LogicalResult(const Twine &)> OnError) {
  PipelineOptions Options;
  if (failed(Options.parseFromString(Text)))
    return failure();
  OpPassManager Stock;
  gpu::buildLowerToNVVMPassPipeline(Stock, Options);
  SmallVector<std::string> Steps;
  for (Pass &Each : Stock.getPasses()) {
    llvm::raw_string_ostream Stream(Steps.emplace_back());
    Each.printAsTextualPipeline(Stream);
    if (StringRef Rest = Steps.back();
        Rest.consume_front("gpu-module-to-binary{"))
      Steps.back() = (PassName + "{gpuidx={" + llvm::join(Options.Own, ",") +
                      "} report=" + Twine(int{Options.Report}) + " " + Rest)
                         .str();
  }
  return parsePassPipeline(llvm::join(Steps, ","), Manager);
}

static void registerPasses() {
  PassRegistration<ModuleToBinaryPass>();
  registerPassPipeline(
      "gpuidx-lower-to-nvvm-pipeline",
      "gpu-lower-to-nvvm-pipeline, with cheap index arithmetic", buildPipeline,
      [](function_ref<void(const detail::PassOptions &)> Visit) {
        Visit(PipelineOptions());
      });
}

extern "C" PassPluginLibraryInfo mlirGetPassPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "gpuidx", GPUIDX_VERSION, registerPasses};
}
