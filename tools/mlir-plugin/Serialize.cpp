//===- Serialize.cpp - A gpu.module for one target ------------------------===//
//
// MLIR translates, links the device libraries, optimizes and makes the code. It
// takes no passes, but shows its module before and after optimizing. So a copy
// of the first goes through the same pipeline with gpuidx's passes in it, and
// takes the place of the second. If that fails, MLIR's own result stays.
//
//===----------------------------------------------------------------------===//

#include "Serialize.h"
#include "gpuidx/Driver/Driver.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Target/LLVM/NVVM/Utils.h"
#include "mlir/Target/LLVM/ROCDL/Utils.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace gpuidx;
namespace gpu = mlir::gpu;
using mlir::NVVM::NVVMTargetAttr;
using mlir::ROCDL::ROCDLTargetAttr;

using Object = std::optional<SmallVector<char, 0>>;

namespace {

/// MLIR's own serializer for ROCDL is private, and drops the callbacks.
class ROCDLSerializer final : public mlir::ROCDL::SerializeGPUModuleBase {
public:
  ROCDLSerializer(mlir::Operation &Op, ROCDLTargetAttr Target,
                  const gpu::TargetOptions &How)
      : SerializeGPUModuleBase(Op, Target, How), How(How) {
    init();
    linkedLlvmIRCallback = How.getLinkedLlvmIRCallback();
    optimizedLlvmIRCallback = How.getOptimizedLlvmIRCallback();
  }

private:
  mlir::FailureOr<SmallVector<char, 0>> moduleToObject(Module &M) override {
    return moduleToObjectImpl(How, M);
  }

  const gpu::TargetOptions &How;
};

} // namespace

static Object serializeWithCallbacks(mlir::Operation &Op,
                                     ROCDLTargetAttr Target,
                                     const gpu::TargetOptions &How) {
  return ROCDLSerializer(Op, Target, How).run();
}

static Object serializeWithCallbacks(mlir::Operation &Op, NVVMTargetAttr Target,
                                     const gpu::TargetOptions &How) {
  return cast<gpu::TargetAttrInterface>(Target).serializeToObject(&Op, How);
}

/// Registers are checked with ptxas as MLIR will run it.
static void addPtxasFlags(NVVMTargetAttr Target, const gpu::TargetOptions &How,
                          driver::CompileOptions &Options) {
  Options.Paths.Cuda = How.getToolkitPath();
  std::vector<std::string> &Flags = Options.AssemblerFlags;
  Flags = {"--opt-level", std::to_string(Target.getO())};
  const auto [Storage, Words] = How.tokenizeCmdOptions();
  append_range(Flags, Words);
  if (!Target.hasCmdOptions())
    return;
  if (auto Own = dyn_cast<mlir::ArrayAttr>(Target.getCmdOptions()->getValue()))
    for (mlir::Attribute Each : Own)
      if (auto Word = dyn_cast<mlir::StringAttr>(Each))
        Flags.push_back(Word.str());
}

/// The back end is made as MLIR makes its own, since the float bits depend on
/// its settings.
template <typename TargetAttr>
static Expected<driver::Outcome> optimize(Module &M, TargetAttr Target,
                                          const gpu::TargetOptions &How,
                                          const Options &Passes) {
  std::string Problem;
  const llvm::Target *Known =
      TargetRegistry::lookupTarget(M.getTargetTriple(), Problem);
  if (!Known)
    return createStringError(Problem);
  std::unique_ptr<TargetMachine> BackEnd(Known->createTargetMachine(
      M.getTargetTriple(), Target.getChip(), Target.getFeatures(), {}, {}));
  BackEnd->setOptLevel(static_cast<CodeGenOptLevel>(Target.getO()));
  Expected<driver::Machine> For =
      driver::Machine::create(M, std::move(BackEnd));
  if (!For)
    return For.takeError();
  for (Function &F : M)
    if (!F.isDeclaration() && !F.hasFnAttribute("target-cpu"))
      F.addFnAttr("target-cpu", Target.getChip());

  driver::CompileOptions Options;
  Options.Optimize.Passes = Passes;
  // IR will be compiled by another, and may get other registers.
  if (How.getCompilationTarget() == gpu::CompilationTarget::Offload)
    return driver::optimize(M, *For, Options.Optimize);
  if constexpr (std::is_same_v<TargetAttr, NVVMTargetAttr>)
    addPtxasFlags(Target, How, Options);
  return driver::optimizeToFit(M, *For, Options);
}

static void replace(Module &M, Module &By) {
  M = std::move(By);
  // These have stayed behind.
  for (GlobalObject &Each : M.global_objects())
    if (const Comdat *Old = Each.getComdat()) {
      Comdat *New = M.getOrInsertComdat(Old->getName());
      New->setSelectionKind(Old->getSelectionKind());
      Each.setComdat(New);
    }
}

template <typename TargetAttr>
static Object serializeOptimized(mlir::Operation &Op, TargetAttr Target,
                                 const gpu::TargetOptions &How,
                                 const Options &Passes, bool Report) {
  const std::string Title =
      ("gpuidx: @" + cast<gpu::GPUModuleOp>(Op).getName() + " for " +
       Target.getChip())
          .str();
  std::unique_ptr<Module> Ours;
  auto OnLinked = [&](Module &M) {
    // MLIR is about to refuse it.
    if (!CodeGenOpt::getLevel(Target.getO()))
      return;
    Ours = CloneModule(M);
    Expected<driver::Outcome> Done = optimize(*Ours, Target, How, Passes);
    if (!Done) {
      Ours.reset();
      mlir::emitWarning(Op.getLoc())
          << Title << " is left alone: " << toString(Done.takeError());
    } else if (Report) {
      mlir::emitRemark(Op.getLoc())
          << Title + "\n" + StringRef(driver::formatReport(*Done)).rtrim();
    }
  };
  auto OnOptimized = [&](Module &M) {
    if (Ours)
      replace(M, *Ours);
    // Its context ends with the serializer's run.
    Ours.reset();
  };
  auto Symbols = [&] { return How.getSymbolTable(); };
  Object Made = serializeWithCallbacks(
      Op, Target,
      gpu::TargetOptions(How.getToolkitPath(), How.getLibrariesToLink(),
                         How.getCmdOptions(), How.getELFSection(),
                         How.getCompilationTarget(), Symbols, {}, OnLinked,
                         OnOptimized));
  // If MLIR failed between the two, the context has deleted it.
  std::ignore = Ours.release();
  return Made;
}

Object gpuidx::serialize(mlir::Operation &Module,
                         gpu::TargetAttrInterface Target,
                         const gpu::TargetOptions &How, const Options &Passes,
                         bool Report) {
  if (auto NVVM = dyn_cast<NVVMTargetAttr>(Target))
    return serializeOptimized(Module, NVVM, How, Passes, Report);
  if (auto ROCDL = dyn_cast<ROCDLTargetAttr>(Target))
    return serializeOptimized(Module, ROCDL, How, Passes, Report);
  return Target.serializeToObject(&Module, How);
}
