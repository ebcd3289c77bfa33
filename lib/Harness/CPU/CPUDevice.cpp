//===- CPUDevice.cpp - Compile translated kernels with the ORC JIT --------===//

#include "Run.h"
#include "gpuidx/Compat.h"
#include "gpuidx/Rewrite/Cleanup.h"
#include "llvm/ExecutionEngine/Orc/LLJIT.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Support/TargetSelect.h"

using namespace llvm;
using namespace gpuidx;
using namespace gpuidx::harness;
using namespace gpuidx::harness::cpu;

namespace {

class JITDevice final : public CPUDevice {
public:
  explicit JITDevice(std::unique_ptr<orc::LLJIT> JIT) : JIT(std::move(JIT)) {}

  std::string name() const override { return "cpu"; }
  std::string arch() const override { return ""; }
  std::unique_ptr<Program> loadModule(std::unique_ptr<Module> M) override;
  Expected<std::unique_ptr<Memory>> allocate(const Launch &L) override {
    return Buffers::create(L);
  }

  std::unique_ptr<orc::LLJIT> JIT;
  std::deque<Worker> Workers;
  uint64_t NumCompiled = 0;
};

/// Compiles each kernel when it is first launched.
class JITProgram final : public Program {
public:
  JITProgram(JITDevice &Owner, std::unique_ptr<Module> Source);
  ~JITProgram() override { cantFail(Code->remove()); }
  Expected<RunReport> run(const Dispatch &D, Memory &M) override;

private:
  Expected<CompiledKernel> compile(StringRef Name);

  JITDevice &Owner;
  std::unique_ptr<Module> Source;
  orc::ResourceTrackerSP Code;
  StringMap<CompiledKernel> Kernels;
};

} // namespace

JITProgram::JITProgram(JITDevice &Owner, std::unique_ptr<Module> Source)
    : Owner(Owner), Source(std::move(Source)),
      Code(Owner.JIT->getMainJITDylib().createResourceTracker()) {
  // The only pass that runs on a program. Memory has no shadow, so without it
  // poison would be lost in every variable of unoptimized code.
  for (Function &F : *this->Source)
    if (!F.isDeclaration())
      promoteVariables(F);
}

Expected<CompiledKernel> JITProgram::compile(StringRef Name) {
  Expected<Family> Target = familyOf(*Source);
  if (!Target)
    return Target.takeError();
  Expected<Function *> Kernel = findKernel(*Source, Name);
  if (!Kernel)
    return Kernel.takeError();

  auto HostContext = std::make_unique<LLVMContext>();
  auto Host = std::make_unique<Module>(Name, *HostContext);
  Host->setDataLayout(Owner.JIT->getDataLayout());
  Translation About = translateKernel(**Kernel, *Target, *Host);
  std::string Symbol = "kernel" + std::to_string(Owner.NumCompiled++);
  Host->getFunction(Translation::EntryName)->setName(Symbol);

  // A builtin that the module declares with an odd type ends up here.
  std::string Problem;
  raw_string_ostream OS(Problem);
  if (verifyModule(*Host, &OS))
    return createStringError("the CPU device cannot run kernel '" + Name +
                             "': " + StringRef(Problem).rtrim());
  if (Error E = Owner.JIT->addIRModule(
          Code, {std::move(Host), std::move(HostContext)}))
    return E;
  Expected<orc::ExecutorAddr> Entry = Owner.JIT->lookup(Symbol);
  if (!Entry)
    return createStringError("the CPU device cannot run kernel '" + Name +
                             "': " + toString(Entry.takeError()));
  return CompiledKernel{*Kernel, std::move(About),
                        Entry->toPtr<decltype(Job::Entry)>()};
}

Expected<RunReport> JITProgram::run(const Dispatch &D, Memory &M) {
  if (!Kernels.contains(D.Kernel)) {
    Expected<CompiledKernel> K = compile(D.Kernel);
    if (!K)
      return K.takeError();
    Kernels.try_emplace(D.Kernel, std::move(*K));
  }
  return runKernel(Kernels.at(D.Kernel), D, static_cast<Buffers &>(M),
                   Owner.Options, Owner.Workers);
}

std::unique_ptr<Program> JITDevice::loadModule(std::unique_ptr<Module> M) {
  return std::make_unique<JITProgram>(*this, std::move(M));
}

std::unique_ptr<Memory>
CPUDevice::borrow(ArrayRef<MutableArrayRef<uint8_t>> Blocks) {
  return Buffers::borrow(Blocks);
}

Expected<std::unique_ptr<CPUDevice>> CPUDevice::create() {
  InitializeNativeTarget();
  InitializeNativeTargetAsmPrinter();
  auto Machine = orc::JITTargetMachineBuilder::detectHost();
  if (!Machine)
    return make_error<NoDevice>(toString(Machine.takeError()));
  // Most launches take less time to run than to compile.
  Machine->setCodeGenOptLevel(CodeGenOptLevel::None);
  Machine->getOptions().AllowFPOpFusion = FPOpFusion::Strict;
  auto JIT = orc::LLJITBuilder()
                 .setJITTargetMachineBuilder(std::move(*Machine))
                 .setPlatformSetUp(orc::setUpInactivePlatform)
                 .create();
  if (!JIT)
    return make_error<NoDevice>(toString(JIT.takeError()));
  return std::make_unique<JITDevice>(std::move(*JIT));
}
