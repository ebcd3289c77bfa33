//===- Toolchain.cpp - What the toolchains share --------------------------===//

#include "gpuidx/Toolchain/Toolchain.h"
#include "gpuidx/Compat.h"
#include "gpuidx/Support/Recovery.h"
#include "gpuidx/Toolchain/Utilities.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Target/TargetMachine.h"
#include <mutex>

using namespace llvm;
using namespace gpuidx;
using namespace gpuidx::driver;

ArrayRef<const Toolchain *> Toolchain::all() {
  static const Toolchain *const All[] = {
#define TARGET(Name) &get##Name##Toolchain(),
#include "gpuidx/Target/Targets.def"
  };
  return All;
}

bool Toolchain::owns(const Module &M) const {
  return compat::triple(M).getArchName() ==
         About.DefaultTriple.split('-').first;
}

void Toolchain::initializeAll() {
  // All at once, since no thread may read the registry while another adds to
  // it.
  static std::once_flag Once;
  std::call_once(Once, [] {
    for (const Toolchain *Tools : all())
      Tools->initialize();
  });
}

const llvm::Target &Toolchain::registered(const Triple &T) {
  initializeAll();
  std::string Unused;
  return *TargetRegistry::lookupTarget(compat::asArgument(T), Unused);
}

std::unique_ptr<TargetMachine>
Toolchain::makeBackEnd(const BackEndRequest &Wanted, StringRef Features,
                       bool Fuse) {
  TargetOptions Settings;
  Settings.MCOptions.AsmVerbose = true;
  if (Fuse)
    Settings.AllowFPOpFusion = FPOpFusion::Fast;
  return std::unique_ptr<TargetMachine>(
      registered(Wanted.Triple)
          .createTargetMachine(compat::asArgument(Wanted.Triple),
                               Wanted.Processor, Features, Settings,
                               std::nullopt, std::nullopt,
                               CodeGenOptLevel::Aggressive));
}

Expected<std::string> Toolchain::runBackEnd(Module &M, TargetMachine &BackEnd,
                                            CodeGenFileType Type) const {
  SmallString<0> Code;
  raw_svector_ostream Stream(Code);
  DiagnosticScope Diagnostics(M.getContext());
  {
    legacy::PassManager Passes;
    auto Guard = destroyOnFatalError(Passes, Diagnostics, Code);
    OnFatalError Forget([&] { forget(M); });
    Passes.add(new TargetLibraryInfoWrapperPass(BackEnd.getTargetTriple()));
    if (BackEnd.addPassesToEmitFile(Passes, Stream, nullptr, Type))
      return moduleError(M, "the back end cannot write this kind of file");
    Passes.run(M);
  }
  if (Error E = Diagnostics.error(M))
    return E;
  return std::string(Code);
}

Expected<std::string> Toolchain::emit(Module &M, const Machine &For,
                                      const CompileOptions &Options) const {
  if (Options.Output >= Format::Assembly)
    return runBackEnd(M, *For.backEnd(),
                      Options.Output == Format::Assembly
                          ? CodeGenFileType::AssemblyFile
                          : CodeGenFileType::ObjectFile);
  std::string Result;
  raw_string_ostream Stream(Result);
  if (Options.Output == Format::Bitcode)
    WriteBitcodeToFile(M, Stream);
  else
    M.print(Stream, nullptr);
  return Result;
}
