//===- Versions.h - A module before and after, on a device ------*- C++ -*-===//

#ifndef GPUIDX_TOOLS_RUN_VERSIONS_H
#define GPUIDX_TOOLS_RUN_VERSIONS_H

#include "gpuidx/Driver/Driver.h"
#include "gpuidx/Harness/CPUDevice.h"
#include "gpuidx/Harness/GPUDevice.h"

namespace gpuidx::run {

struct InputOptions : driver::CompileOptions {
  std::vector<std::string> ClangFlags;
};

/// The file itself or, if its suffix is .cu, .hip, .cl or .clcpp in either
/// case, the IR that clang makes of it before any pass.
llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>>
readAsIR(llvm::StringRef Path, const InputOptions &Options);

/// A module with its device libraries, and the processor that it is for.
struct Input {
  std::unique_ptr<llvm::Module> IR;
  driver::Machine For;
  /// The file itself, if it is a lone module of SPIR-V.
  std::string Binary;

  bool isLifted() const { return !driver::liftedText(*IR).empty(); }
};

/// Reads the files and links them.
llvm::Expected<Input> readInput(llvm::ArrayRef<std::string> Paths,
                                llvm::LLVMContext &Context,
                                const InputOptions &Options);

struct Version {
  /// "original", "inplace", "planned", "grain=4" or "against".
  std::string Label;
  std::unique_ptr<harness::Program> Code;
  driver::OptimizeOptions MadeWith;
  driver::Outcome Details;

  const plan::Plan *plan() const {
    return Details.Plan ? &*Details.Plan : nullptr;
  }
  /// Whether pow was rewritten in Kernel, or in a function that it may call.
  bool rewrotePow(llvm::StringRef Kernel) const;
};

/// Puts copies of an Input on a device.
struct Loader {
  harness::Device &On;
  /// One of these is On, and the other null.
  harness::CPUDevice *CPU;
  harness::GPUDevice *GPU;
  driver::CompileOptions Tools;

  /// On the CPU, the module as it is. On a GPU, a .spv file as it is, and any
  /// other after LLVM's -O3 alone: that is the time to beat.
  llvm::Expected<Version> loadUnchanged(std::string Label, const Input &In);
  llvm::Expected<Version> load(std::string Label, const Input &In,
                               const driver::OptimizeOptions &Options);
};

} // namespace gpuidx::run

#endif
