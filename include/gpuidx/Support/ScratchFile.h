//===- ScratchFile.h - A file that is not left behind -----------*- C++ -*-===//

#ifndef GPUIDX_SUPPORT_SCRATCHFILE_H
#define GPUIDX_SUPPORT_SCRATCHFILE_H

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/Error.h"

namespace gpuidx {

/// A file that lasts as long as this object. LLVM's TempFile would install
/// signal handlers, which the C API must not.
struct ScratchFile {
  ScratchFile() = default;
  ScratchFile(const ScratchFile &) = delete;
  ScratchFile &operator=(const ScratchFile &) = delete;
  ~ScratchFile() { remove(); }

  /// Makes an empty file in the system's folder for such files.
  llvm::Error create(llvm::StringRef Suffix);
  /// Makes one in Folder, and opens it for writing.
  llvm::ErrorOr<int> createIn(llvm::StringRef Folder, unsigned Mode);
  void remove();

  /// From now on, a signal that ends the process removes the files too.
  static void removeOnSignals();

  /// Empty if there is no file.
  llvm::SmallString<128> Path;
};

} // namespace gpuidx

#endif
