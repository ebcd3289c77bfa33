//===- CompileOptions.h - The driver's options ------------------*- C++ -*-===//

#ifndef GPUIDX_OPTIONS_COMPILEOPTIONS_H
#define GPUIDX_OPTIONS_COMPILEOPTIONS_H

#include "gpuidx/Options/Options.h"
#include <optional>
#include <string>
#include <vector>

namespace gpuidx::driver {

struct MachineOptions {
  /// "sm_90", "gfx90a:xnack-" or "air". If empty, the processor that the module
  /// names, or else its target's default.
  std::string Arch;
  /// "8.5". If empty, the version that the module names, or else the oldest
  /// that has the processor.
  std::string PTXVersion;
  /// Fuses a multiply and an add even without `contract` flags, as libNVVM and
  /// Triton do. If unset, only in IR that clang would compile so.
  std::optional<bool> FuseMultiplyAdd;
};

/// Where the vendors' files are. An empty entry means the environment
/// (CUDA_PATH, HIP_DEVICE_LIB_PATH) and then the usual places.
struct SearchPaths {
  std::string Cuda;           ///< The root of a CUDA toolkit.
  std::string RocmDeviceLibs; ///< The folder that holds ocml.bc.
};

/// How NVPTX IR is read, if it is for libNVVM.
struct LibNVVMOptions {
  bool IsFor = false, FastMath = false, Flushes = false;
};

struct OptimizeOptions {
  Options Passes;
  /// Adds variants of the kernels, and the plan that chooses among them.
  bool MakePlan = false;
  /// Runs LLVM's -O3 alone, as a baseline.
  bool Stock = false;
  /// Leaves out the kernels that were lifted from assembly, whose own text is
  /// what will run.
  bool OnlyVariants = false;
};

enum class Format {
  Text,     ///< LLVM IR.
  Bitcode,  ///< LLVM bitcode.
  Assembly, ///< Such as PTX.
  Object    ///< Such as a cubin or an HSA code object.
};

struct CompileOptions {
  MachineOptions Target;
  SearchPaths Paths;
  LibNVVMOptions LibNVVM;
  bool SkipDeviceLibraries = false;
  /// PTX keeps the rules of Runtime/Taichi.h.
  bool Taichi = false;
  std::vector<std::string> AssemblerFlags;
  OptimizeOptions Optimize;
  Format Output = Format::Text;
  /// An AMDGPU object is not linked into a code object.
  bool Relocatable = false;

  /// Sets an option of Options.def, by its flag's name without dashes. Text is
  /// what follows "=", or null. "gpuidx-no-pow" is "gpuidx-pow=false".
  llvm::Error set(llvm::StringRef Wanted, llvm::StringRef Text);
};

/// Reads a switch's value, in the spellings of LLVM's own flags. None is true.
llvm::Error parseValue(llvm::StringRef Text, bool &Result);

} // namespace gpuidx::driver

#endif
