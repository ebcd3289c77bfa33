//===- Programs.cpp - Finding and running the vendors' tools --------------===//

#include "gpuidx/Support/Output.h"
#include "gpuidx/Support/ScratchFile.h"
#include "gpuidx/Toolchain/Utilities.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Object/ELF.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"

using namespace llvm;
using namespace gpuidx;
using namespace gpuidx::driver;

Expected<std::unique_ptr<MemoryBuffer>> driver::readFile(StringRef Path) {
  auto File = MemoryBuffer::getFileOrSTDIN(Path);
  if (!File)
    return createStringError("cannot read '" + Path +
                             "': " + File.getError().message());
  return std::move(*File);
}

std::string driver::environment(StringRef Name) {
  return sys::Process::GetEnv(Name).value_or("");
}

Expected<std::string> driver::findFolder(ArrayRef<std::string> Places,
                                         StringRef File, StringRef Remedy) {
  for (const std::string &Place : Places)
    if (sys::fs::exists(Place + "/" + File))
      return Place;
  return createStringError("cannot find " + File + " in " + join(Places, ", ") +
                           "; " + Remedy);
}

/// ptxas reports no failure to write. The headers are at the end of its file.
static bool isWholeELF(StringRef Bytes) {
  auto File = expectedToStdOptional(object::ELF64LEFile::create(Bytes));
  return File && !errorToBool(File->sections().takeError()) &&
         !errorToBool(File->program_headers().takeError());
}

Expected<Assembled> driver::runProgram(const Module &M, StringRef Program,
                                       ArrayRef<StringRef> Flags,
                                       StringRef Input, StringRef Suffix,
                                       bool WritesELF) {
  ScratchFile In, Out, Log;
  if (Error E = In.create(Suffix))
    return E;
  if (Error E = Out.create("out"))
    return E;
  if (Error E = Log.create("log"))
    return E;
  if (Error E = writeFiles({{In.Path, Input}}))
    return E;

  SmallVector<StringRef> Command = {Program};
  append_range(Command, Flags);
  Command.append({In.Path, "-o", Out.Path});
  std::string CannotRun;
  bool Failed =
      sys::ExecuteAndWait(Program, Command, std::nullopt,
                          {StringRef(), Log.Path.str(), Log.Path.str()},
                          /*SecondsToWait=*/0, /*MemoryLimit=*/0, &CannotRun);
  auto Said = readFile(Log.Path);
  if (!Said)
    return Said.takeError();
  if (Failed)
    return moduleError(M, Program + " failed: " + CannotRun +
                              (*Said)->getBuffer().trim());
  auto Made = readFile(Out.Path);
  if (!Made)
    return Made.takeError();
  if (WritesELF && !isWholeELF((*Made)->getBuffer()))
    return moduleError(M, Program + " could not write all of " + Out.Path);
  return Assembled{(*Made)->getBuffer().str(), (*Said)->getBuffer().str()};
}
