//===- ScratchFile.cpp - A file that is not left behind -------------------===//

#include "gpuidx/Support/ScratchFile.h"
#include "SignalsHeld.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Signals.h"

using namespace llvm;
using namespace gpuidx;

static bool HandlesSignals = false;

void ScratchFile::removeOnSignals() { HandlesSignals = true; }

static void adopt(ScratchFile &File, StringRef Path) {
  File.Path = Path;
  if (HandlesSignals)
    sys::RemoveFileOnSignal(Path);
}

Error ScratchFile::create(StringRef Suffix) {
  SignalsHeld Held;
  SmallString<128> Name;
  if (auto Problem = sys::fs::createTemporaryFile("gpuidx", Suffix, Name))
    return createStringError("cannot create a temporary file: " +
                             Problem.message());
  adopt(*this, Name);
  return Error::success();
}

ErrorOr<int> ScratchFile::createIn(StringRef Folder, unsigned Mode) {
  SignalsHeld Held;
  // createUniqueFile would also replace each '%' in the folder's name.
  std::string Name = (Folder + "/.gpuidx-" +
                      utohexstr(sys::Process::GetRandomNumber()) + ".tmp")
                         .str();
  int Descriptor;
  if (auto Problem = sys::fs::openFileForWrite(
          Name, Descriptor, sys::fs::CD_CreateNew, sys::fs::OF_None, Mode))
    return Problem;
  adopt(*this, Name);
  return Descriptor;
}

void ScratchFile::remove() {
  if (Path.empty())
    return;
  std::ignore = sys::fs::remove(Path);
  if (HandlesSignals)
    sys::DontRemoveFileOnSignal(Path);
  Path.clear();
}
