//===- Utilities.h - What the driver and the toolchains share ---*- C++ -*-===//

#ifndef GPUIDX_TOOLCHAIN_UTILITIES_H
#define GPUIDX_TOOLCHAIN_UTILITIES_H

#include "llvm/IR/DiagnosticHandler.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"

namespace llvm {
class DiagnosticInfoOptimizationBase;
} // namespace llvm

namespace gpuidx::driver {

/// An error about M, which starts with the name of its file.
llvm::Error moduleError(const llvm::Module &M, const llvm::Twine &Message);

/// The assembly that M was lifted from; empty if it was not.
llvm::StringRef liftedText(const llvm::Module &M);
void setLiftedText(llvm::Module &M, llvm::StringRef Text);
/// The binary that M was read from; empty if it was not. Unlike assembly it is
/// written anew, and is handed back only if that fails or gains nothing.
llvm::StringRef originalCode(const llvm::Module &M);
/// Why M does not say all that the binary does; empty if it does.
llvm::StringRef whyIncomplete(const llvm::Module &M);
void setOriginalCode(llvm::Module &M, llvm::StringRef Code,
                     llvm::StringRef WhyIncomplete);
/// Makes a lifted module one like any other.
void forgetAssembly(llvm::Module &M);
/// Has a lifted kernel go without variants, with a remark.
void leaveAlone(llvm::Function &Kernel, const llvm::Twine &Reason);

/// Sets one of LLVM's own boolean flags, for behaviour that has no other
/// switch.
void setLLVMFlag(llvm::StringRef Name, bool Value);

/// While it lives, keeps the errors that LLVM reports to a context, which would
/// otherwise end the process. The context's own handler still sees the rest.
class DiagnosticScope {
public:
  using RemarkHandler =
      llvm::function_ref<void(const llvm::DiagnosticInfoOptimizationBase &)>;

  /// OnRemark gets each of gpuidx's remarks, and must outlive this.
  explicit DiagnosticScope(llvm::LLVMContext &Context,
                           RemarkHandler OnRemark = nullptr);
  DiagnosticScope(const DiagnosticScope &) = delete;
  DiagnosticScope &operator=(const DiagnosticScope &) = delete;
  ~DiagnosticScope();

  /// The first error, as one about M.
  llvm::Error error(const llvm::Module &M) const;

private:
  struct Handler;
  llvm::LLVMContext &Context;
  std::unique_ptr<llvm::DiagnosticHandler> Outer;
  std::string FirstError;
  RemarkHandler OnRemark;
};

/// The contents of a file; "-" is the standard input.
llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>>
readFile(llvm::StringRef Path);

/// An environment variable; empty if it is not set.
std::string environment(llvm::StringRef Name);

/// The first of Places that holds File, or an error that lists them. A place
/// that the user names must be the only one: a typing mistake must not select
/// another toolkit.
llvm::Expected<std::string> findFolder(llvm::ArrayRef<std::string> Places,
                                       llvm::StringRef File,
                                       llvm::StringRef Remedy);

struct Assembled {
  std::string Code, Log;
};
/// Runs `Program Flags... INPUT.Suffix -o OUTPUT`.
llvm::Expected<Assembled>
runProgram(const llvm::Module &M, llvm::StringRef Program,
           llvm::ArrayRef<llvm::StringRef> Flags, llvm::StringRef Input,
           llvm::StringRef Suffix, bool WritesELF = true);

/// The first symbol that M uses, does not define, and names with a prefix.
const llvm::GlobalValue *firstMissing(const llvm::Module &M,
                                      llvm::ArrayRef<llvm::StringRef> Prefixes);
/// Says that the library which has Missing was not found, for Reason.
llvm::Error cannotLink(const llvm::GlobalValue &Missing, llvm::Error Reason);
/// Links what M lacks and the bitcode files have, and makes that internal.
llvm::Error linkLibraries(llvm::Module &M, llvm::ArrayRef<std::string> Paths);

} // namespace gpuidx::driver

#endif
