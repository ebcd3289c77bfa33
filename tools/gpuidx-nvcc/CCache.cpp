//===- CCache.cpp - Working under ccache ----------------------------------===//

#include "CCache.h"
#include "DryRun.h"
#include "gpuidx/Support/Output.h"
#include "gpuidx/Toolchain/Utilities.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"
#include <dlfcn.h>
#include <link.h>
#include <unistd.h>

using namespace llvm;
using namespace gpuidx;
using namespace gpuidx::nvcc;

std::optional<std::string> nvcc::callingCCache() {
  const std::string Parent = "/proc/" + std::to_string(getppid());
  if (realName(Parent + "/exe") != "ccache")
    return std::nullopt;
  auto Line = MemoryBuffer::getFileAsStream(Parent + "/cmdline");
  return Line ? (*Line)->getBuffer().str() : "";
}

/// Removes Flag and its value, and returns that.
static std::optional<std::string> takeValue(Words &Arguments, StringRef Flag) {
  auto At = find(Arguments, Flag);
  if (Arguments.end() - At < 2)
    return std::nullopt;
  std::string Value = At[1];
  Arguments.erase(At, At + 2);
  return Value;
}

/// The file that holds this code: the executable, or in a wheel the library.
static std::string ownFile() {
  Dl_info Unused;
  link_map *File = nullptr;
  dladdr1(reinterpret_cast<void *>(ownFile), &Unused,
          reinterpret_cast<void **>(&File), RTLD_DL_LINKMAP);
  return *File->l_name ? File->l_name : self();
}

Error nvcc::describeForCCache(Command Nvcc, StringRef Folder) {
  const std::string Output = takeValue(Nvcc.Arguments, "-o").value_or("-");
  std::replace(Nvcc.Arguments.begin(), Nvcc.Arguments.end(), "-E", "-c");
  Nvcc.Environment["TMPDIR"] = Folder;
  std::optional<DryRun> Dry = DryRun::of(Nvcc);
  std::string Text;
  if (!Dry || Command{{Nvcc.Arguments[0], "--version"}}.capture(Text))
    return createStringError("nvcc refuses its arguments");
  Text += Dry->Profile.lookup("_HERE_");
  const std::string Steps = Dry->stableText();
  for (StringRef Part : split(Steps, Folder))
    Text += Part;

  // In a wheel, the command that ccache sees holds none of our code.
  auto Own = driver::readFile(ownFile());
  if (!Own)
    return Own.takeError();
  Text += utohexstr(xxh3_64bits((*Own)->getBuffer()));

  // ccache hashes the files that line markers name. It skips -E when those are
  // unchanged, unless one holds this word, as this program does.
  Text += "\n__TIME__\n# 1 \"" + ownFile() + "\"\n";

  // nvcc's own -E would leave out the host's code and further architectures'.
  for (const std::string &Step : Dry->Steps) {
    Words Parts = splitWords(Step);
    std::optional<std::string> Path = takeValue(Parts, "-o");
    if (!Path || !is_contained(Parts, "-E"))
      continue;
    if (Command{{"/bin/sh", "-c", Step}, Dry->Profile}.run())
      return createStringError("the preprocessor failed");
    auto File = driver::readFile(*Path);
    if (!File)
      return File.takeError();
    Text += (*File)->getBuffer();
  }
  return writeFiles({{Output, Text}});
}
