//===- Tool.h - How each command starts and ends ----------------*- C++ -*-===//

#ifndef GPUIDX_SUPPORT_TOOL_H
#define GPUIDX_SUPPORT_TOOL_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/InitLLVM.h"

namespace gpuidx {

/// The first object of a command's `main`. Beyond what InitLLVM does, a signal
/// leaves no ScratchFile behind, and a limit on the size of files or a standard
/// output that cannot be written is an ordinary error, with exit code 2.
class InitTool {
public:
  InitTool(llvm::StringLiteral Name, int &Argc, char **&Argv);

  /// Makes LLVM's fatal errors, which is how a back end rejects IR, errors
  /// about this input, with exit code 2.
  static void blameFatalErrorsOn(std::string &Input);

private:
  std::optional<llvm::InitLLVM> LLVM;
};

} // namespace gpuidx

#endif
