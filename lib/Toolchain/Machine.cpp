//===- Machine.cpp - Choosing the target and the processor ----------------===//

#include "gpuidx/Compat.h"
#include "gpuidx/Target/Target.h"
#include "gpuidx/Toolchain/Toolchain.h"
#include "gpuidx/Toolchain/Utilities.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;
using namespace gpuidx;
using namespace gpuidx::driver;

/// The first toolchain that Accepts, or null.
static const Toolchain *
firstThat(function_ref<bool(const Toolchain &)> Accepts) {
  for (const Toolchain *Tools : Toolchain::all())
    if (Accepts(*Tools))
      return Tools;
  return nullptr;
}

static const Toolchain *ofArch(StringRef Arch) {
  return firstThat([&](const Toolchain &T) { return T.hasArch(Arch); });
}

/// "a, b or c": each toolchain's Field, up to any dash.
static std::string choices(StringRef Toolchain::Description::*Field) {
  std::string Text;
  for (const Toolchain *Tools : Toolchain::all()) {
    if (!Text.empty())
      Text += Tools == Toolchain::all().back() ? " or " : ", ";
    Text += (Tools->About.*Field).split('-').first;
  }
  return Text;
}

static Error unknownArch(StringRef Arch) {
  return createStringError("architecture '" + Arch +
                           "' is unknown to LLVM " LLVM_VERSION_STRING
                           "; expected one such as " +
                           choices(&Toolchain::Description::DefaultProcessor));
}

/// By M's triple or else by its contents; null if neither tells.
static Expected<const Toolchain *> ofModule(const Module &M) {
  for (const Toolchain *Tools : reverse(Toolchain::all()))
    if (Tools->owns(M))
      return Tools;
  if (Triple T = compat::triple(M); !T.str().empty())
    return moduleError(M, "unsupported target '" + T.str() +
                              "'; expected device code for " +
                              choices(&Toolchain::Description::DefaultTriple));
  return firstThat([&](const Toolchain &T) { return T.recognizes(M); });
}

Error Toolchain::checkProcessor(const BackEndRequest &Wanted) {
  std::unique_ptr<MCSubtargetInfo> Subtarget(
      registered(Wanted.Triple)
          .createMCSubtargetInfo(compat::asArgument(Wanted.Triple), "", ""));
  return Subtarget->isCPUStringValid(Wanted.Processor)
             ? Error::success()
             : unknownArch(Wanted.Processor);
}

Expected<Machine> Machine::create(const Module &M,
                                  const MachineOptions &Options) {
  auto [Processor, Settings] = StringRef(Options.Arch).split(':');
  const Toolchain *Asked = ofArch(Options.Arch), *Found = nullptr;
  if (!Options.Arch.empty() && !Asked)
    return unknownArch(Options.Arch);
  if (Error E = ofModule(M).moveInto(Found))
    return E;
  if (!Asked && !Found)
    return moduleError(M, "has no target triple; name its GPU with --arch");
  if (Asked && Found && Asked != Found)
    return moduleError(M, "is " + Found->About.Name + " code, but " +
                              Processor + " is an " + Asked->About.Name +
                              " architecture");

  const Toolchain &Tools = Found ? *Found : *Asked;
  auto First = find_if(M, [&](const Function &F) {
    return !F.isDeclaration() && Tools.hasArch(gpuidx::Target::processor(F));
  });
  const Function *Built = First == M.end() ? nullptr : &*First;
  if (Processor.empty() && !liftedText(M).empty())
    Processor = Tools.liftedProcessor(M);
  if (Processor.empty())
    Processor = Built ? gpuidx::Target::processor(*Built)
                      : Tools.About.DefaultProcessor;
  Triple T = compat::triple(M);
  if (T.str().empty())
    T = Triple(Tools.About.DefaultTriple);

  Machine Result;
  Result.Tools = &Tools;
  Result.Processor = Processor;
  if (Error E = Tools.createBackEnd(M, {T, Processor, Settings, Built, Options})
                    .moveInto(Result.BackEnd))
    return E;
  return Result;
}

Expected<Machine> Machine::create(const Module &M,
                                  std::unique_ptr<TargetMachine> BackEnd) {
  Machine Result;
  if (Error E = ofModule(M).moveInto(Result.Tools))
    return E;
  Result.Processor = BackEnd->getTargetCPU();
  if (!Result.Tools || !Result.Tools->hasArch(Result.Processor))
    return unknownArch(Result.Processor);
  Result.BackEnd = std::move(BackEnd);
  return Result;
}

Expected<std::vector<std::string>>
driver::clangFlags(StringRef Suffix, StringRef Arch, const SearchPaths &Paths) {
  const Toolchain *Tools = firstThat([&](const Toolchain &T) {
    return Arch.empty() ? is_contained(T.About.Languages, Suffix)
                        : T.hasArch(Arch);
  });
  if (!Tools)
    return unknownArch(Arch);
  std::vector<std::string> Flags = Tools->clangFlags(
      Suffix, Arch.empty() ? Tools->About.DefaultProcessor : Arch, Paths);
  if (Flags.empty())
    return createStringError("a " + Suffix + " file cannot be compiled for " +
                             Arch);
  return Flags;
}
