//===- Versions.cpp - A module before and after, on a device --------------===//

#include "Versions.h"
#include "gpuidx/Harness/Fused.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace gpuidx;
using namespace gpuidx::run;

Expected<Input> run::readInput(ArrayRef<std::string> Paths,
                               LLVMContext &Context,
                               const InputOptions &Options) {
  std::unique_ptr<Module> Linked;
  std::string Binary;
  for (const std::string &Path : Paths) {
    Expected<std::unique_ptr<MemoryBuffer>> File = readAsIR(Path, Options);
    if (!File)
      return File.takeError();
    if (Error E = driver::addModule(Linked, **File, Context, Options))
      return E;
    if (Paths.size() == 1 &&
        identify_magic((*File)->getBuffer()) == file_magic::spirv_object)
      Binary = (*File)->getBuffer();
  }
  auto For = driver::Machine::create(*Linked, Options.Target);
  if (!For)
    return For.takeError();
  if (!Options.SkipDeviceLibraries)
    if (Error E = driver::linkDeviceLibraries(*Linked, *For, Options.Paths))
      return E;
  return Input{std::move(Linked), std::move(*For), std::move(Binary)};
}

bool Version::rewrotePow(StringRef Kernel) const {
  return any_of(Details.Remarks, [&](const driver::Remark &R) {
    return R.What == driver::Remark::Passed && R.Pass == "gpuidx-pow" &&
           (R.Function == Kernel || !is_contained(Details.Kernels, R.Function));
  });
}

Expected<Version> Loader::loadUnchanged(std::string Label, const Input &In) {
  if (CPU || !In.Binary.empty()) {
    Version V{std::move(Label)};
    if (Error E = (CPU ? harness::loadStock(*CPU, *In.IR, In.For)
                       : GPU->load(In.Binary))
                      .moveInto(V.Code))
      return E;
    return V;
  }
  driver::OptimizeOptions Options;
  Options.Stock = true;
  return load(std::move(Label), In, Options);
}

Expected<Version> Loader::load(std::string Label, const Input &In,
                               const driver::OptimizeOptions &Options) {
  Version V{std::move(Label), nullptr, Options};
  std::unique_ptr<Module> M = CloneModule(*In.IR);
  if (CPU) {
    if (Error E = driver::optimize(*M, In.For, Options).moveInto(V.Details))
      return E;
    V.Code = harness::loadOptimized(*CPU, std::move(M), In.For);
    return V;
  }
  driver::CompileOptions How = Tools;
  How.Optimize = Options;
  // What an assembler was seen to fuse holds only for its own object.
  How.Output = In.isLifted() && In.For.toolchain().canMeasure(How.Paths)
                   ? driver::Format::Object
                   : In.For.toolchain().About.Loadable;
  Expected<driver::Product> Built = driver::build(*M, In.For, How);
  if (!Built)
    return Built.takeError();
  V.Details = std::move(Built->Details);
  if (Error E = GPU->load(Built->Code).moveInto(V.Code))
    return E;
  return V;
}
