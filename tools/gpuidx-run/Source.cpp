//===- Source.cpp - Have clang turn source into IR ------------------------===//

#include "Versions.h"
#include "gpuidx/Support/ScratchFile.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

using namespace llvm;
using namespace gpuidx;
using namespace gpuidx::run;

/// It must be of our LLVM's version, or its bitcode may be unreadable.
static Expected<std::string> findClang() {
  std::string Name = "clang-" + std::to_string(LLVM_VERSION_MAJOR);
  for (const auto &Found :
       {sys::findProgramByName(Name),
        sys::findProgramByName("clang", {GPUIDX_LLVM_TOOLS})})
    if (Found)
      return *Found;
  return createStringError("cannot find clang, which compiles source files; "
                           "install " +
                           Name);
}

Expected<std::unique_ptr<MemoryBuffer>>
run::readAsIR(StringRef Path, const InputOptions &Options) {
  Expected<std::unique_ptr<MemoryBuffer>> File = driver::readFile(Path);
  std::string Suffix = sys::path::extension(Path).lower();
  if (!File || !is_contained({".cu", ".hip", ".cl", ".clcpp"}, Suffix))
    return File;

  Expected<std::string> Clang = findClang();
  if (!Clang)
    return Clang.takeError();
  ScratchFile Output;
  if (Error E = Output.create("bc"))
    return E;

  std::vector<std::string> Flags;
  if (Error E = driver::clangFlags(Suffix, Options.Target.Arch, Options.Paths)
                    .moveInto(Flags))
    return E;
  if (Options.SkipDeviceLibraries)
    Flags.emplace_back("-nogpulib");
  append_range(Flags, Options.ClangFlags);
  SmallVector<StringRef> Args{*Clang, "-O3", "-gline-tables-only",
                              "-fno-discard-value-names"};
  append_range(Args, Flags);
  Args.append({"-Xclang", "-disable-llvm-passes", "-emit-llvm", "-c",
               "-fno-temp-file", "-o", Output.Path, "--", Path});
  if (sys::ExecuteAndWait(*Clang, Args) != 0)
    return createStringError(Path + ": clang could not compile it");
  File = driver::readFile(Output.Path);
  if (!File)
    return File;
  return MemoryBuffer::getMemBufferCopy((*File)->getBuffer(), Path);
}
