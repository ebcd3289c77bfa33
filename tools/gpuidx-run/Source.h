//===- Source.h - Have clang turn source into IR ----------------*- C++ -*-===//

#ifndef GPUIDX_TOOLS_RUN_SOURCE_H
#define GPUIDX_TOOLS_RUN_SOURCE_H

#include "gpuidx/Driver/Driver.h"

namespace gpuidx::run {

struct InputOptions {
  driver::MachineOptions Target;
  driver::SearchPaths Paths;
  std::vector<std::string> ClangFlags;
  bool LinkDeviceLibraries = true;
};

/// The file itself or, if its suffix is .cu, .hip or .cl in either case, the IR
/// that clang makes of it before any pass.
llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>>
readAsIR(llvm::StringRef Path, const InputOptions &Options);

} // namespace gpuidx::run

#endif
