//===- Support.h - What the driver's steps share ----------------*- C++ -*-===//

#ifndef GPUIDX_LIB_DRIVER_SUPPORT_H
#define GPUIDX_LIB_DRIVER_SUPPORT_H

#include "gpuidx/Driver/Driver.h"
#include "gpuidx/Driver/Recovery.h"
#include "llvm/IR/DiagnosticHandler.h"
#include "llvm/Support/CodeGen.h"

namespace gpuidx::driver {

/// An error about M, which starts with the name of its file.
llvm::Error moduleError(const llvm::Module &M, const llvm::Twine &Message);

/// Sets one of LLVM's own boolean flags, for behaviour that has no other
/// switch.
void setLLVMFlag(llvm::StringRef Name, bool Value);

/// While it lives, keeps the errors that LLVM reports to a context, which would
/// otherwise end the process, and gpuidx's remarks. The context's own handler
/// still sees everything but the errors.
class DiagnosticScope {
public:
  explicit DiagnosticScope(llvm::LLVMContext &Context);
  DiagnosticScope(const DiagnosticScope &) = delete;
  DiagnosticScope &operator=(const DiagnosticScope &) = delete;
  ~DiagnosticScope();

  /// The first error, as one about M.
  llvm::Error error(const llvm::Module &M) const;
  std::vector<Remark> takeRemarks() { return std::move(Remarks); }

private:
  struct Handler;
  llvm::LLVMContext &Context;
  std::unique_ptr<llvm::DiagnosticHandler> Outer;
  std::string FirstError;
  std::vector<Remark> Remarks;
};

/// Has NVPTX write M's source lines in the form that lets ptxas optimize.
void useLineDirectives(llvm::Module &M);

/// Makes assembly or a relocatable object of M.
llvm::Expected<std::string> runBackEnd(llvm::Module &M,
                                       llvm::TargetMachine &BackEnd,
                                       llvm::CodeGenFileType Type);

struct Assembled {
  std::string Code, Log;
};
llvm::Expected<Assembled> runPtxas(const llvm::Module &M, const Machine &For,
                                   const CompileOptions &Options,
                                   llvm::StringRef PTX,
                                   llvm::ArrayRef<llvm::StringRef> More = {});

// Each of these gives a path, or an error that says where it looked.
llvm::Expected<std::string> findLibdevice(const SearchPaths &Paths);
llvm::Expected<std::string> findPtxas(const SearchPaths &Paths);
llvm::Expected<std::string> findRocmDeviceLibs(const SearchPaths &Paths);
llvm::Expected<std::string> findLLD();

} // namespace gpuidx::driver

#endif
