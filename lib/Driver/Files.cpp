//===- Files.cpp - Reading files, and writing all or none -----------------===//

#include "gpuidx/Driver/Driver.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/raw_ostream.h"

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

static Error cannotWrite(StringRef Path, const Twine &Reason) {
  return createStringError("cannot write '" + Path + "': " + Reason);
}

static Error cannotWrite(StringRef Path, std::error_code Problem) {
  return cannotWrite(Path, Problem.message());
}

static Error writeStream(raw_fd_ostream &Stream, const OutputFile &File) {
  Stream << File.Contents;
  Stream.flush();
  std::error_code Problem = Stream.error();
  Stream.clear_error();
  return Problem ? cannotWrite(File.Path, Problem) : Error::success();
}

/// Whether Path is a device, a pipe or a folder, which no file may replace.
static bool isSpecial(StringRef Path) {
  return Path == "-" ||
         (sys::fs::exists(Path) && !sys::fs::is_regular_file(Path));
}

static Error writeInPlace(const OutputFile &File) {
  std::error_code Problem;
  raw_fd_ostream Stream(File.Path, Problem);
  return Problem ? cannotWrite(File.Path, Problem) : writeStream(Stream, File);
}

// Each regular file goes to a temporary beside it, which takes its name only
// once the rest of the list has been written.
Error driver::writeFiles(ArrayRef<OutputFile> Files) {
  const OutputFile *Regular =
      find_if(Files, [](const OutputFile &F) { return !isSpecial(F.Path); });
  if (Regular == Files.end()) {
    for (const OutputFile &File : Files)
      if (Error E = writeInPlace(File))
        return E;
    return Error::success();
  }

  SmallString<128> Path = Regular->Path;
  if (sys::fs::exists(Path)) {
    if (auto Problem = sys::fs::access(Path, sys::fs::AccessMode::Write))
      return cannotWrite(Regular->Path, Problem);
    // Write through a symbolic link.
    if (auto Problem = sys::fs::real_path(Regular->Path, Path))
      return cannotWrite(Regular->Path, Problem);
  }
  int Descriptor;
  SmallString<128> Temporary = Path;
  Temporary += "." + std::to_string(sys::Process::getProcessId()) + ".tmp";
  if (auto Problem = sys::fs::openFileForWrite(Temporary, Descriptor,
                                               sys::fs::CD_CreateNew))
    return Problem == std::errc::file_exists
               ? cannotWrite(Regular->Path, "it is named for two outputs")
               : cannotWrite(Regular->Path, Problem);
  FileRemover Remover(Temporary);
  raw_fd_ostream Stream(Descriptor, /*shouldClose=*/true);
  if (Error E = writeStream(Stream, *Regular))
    return E;

  SmallVector<OutputFile> Rest(Files);
  Rest.erase(Rest.begin() + (Regular - Files.begin()));
  if (Error E = writeFiles(Rest))
    return E;
  if (auto Problem = sys::fs::rename(Temporary, Path))
    return cannotWrite(Regular->Path, Problem);
  return Error::success();
}
