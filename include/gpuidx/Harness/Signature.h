//===- Signature.h - What a kernel expects of a launch ----------*- C++ -*-===//
//
// The harness checks the optimizer, so it reads modules for itself and shares
// no code with lib/Target.
//
//===----------------------------------------------------------------------===//

#ifndef GPUIDX_HARNESS_SIGNATURE_H
#define GPUIDX_HARNESS_SIGNATURE_H

#include "gpuidx/Harness/Launch.h"

namespace llvm {
class Argument;
class DataLayout;
class Function;
class Module;
class Type;
} // namespace llvm

namespace gpuidx::harness {

enum class Family { NVPTX, AMDGPU, AIR, SPIRV };
llvm::Expected<Family> familyOf(const llvm::Module &M);
/// Whether M's kernels are launched over an ND-range.
bool isForOpenCL(const llvm::Module &M);

constexpr unsigned SharedSpace = 3;

/// The kernel of that name; else the only one, if Name is empty; else the only
/// one whose demangled name, without parameters or namespaces, is Name.
llvm::Expected<llvm::Function *> findKernel(llvm::Module &M,
                                            llvm::StringRef Name);

struct Parameter {
  enum {
    Value,     ///< Passed as it is.
    InMemory,  ///< `byval` or `byref`: the kernel gets a pointer to it.
    AIRBuffer, ///< The host binds a buffer, or gives the bytes of one.
    Shared,    ///< Points at shared memory; the host gives its size.
    Builtin    ///< An AIR id or size, which the host does not supply.
  } Kind = Value;
  const llvm::Argument *Formal = nullptr;
  /// The type of the bytes in the parameter block.
  llvm::Type *Type = nullptr;
  uint64_t Alignment = 1;
  llvm::StringRef BuiltinName;
  /// AIRBuffer: whether it is `air.read`, and the size of its element.
  bool ReadOnly = false;
  uint64_t ElementSize = 0;
};

std::vector<Parameter> parameters(const llvm::Function &Kernel);

/// A scalar within a value of any type.
struct Leaf {
  llvm::Type *Type;
  uint64_t Offset; ///< In bytes, when the value is in memory.
};
llvm::SmallVector<Leaf, 4> leaves(llvm::Type *Type,
                                  const llvm::DataLayout &Layout);

/// Fails if the hardware, or Kernel's launch bounds, would refuse the launch.
llvm::Error checkGeometry(const llvm::Function &Kernel, const Dim3 &Grid,
                          const Dim3 &Block);

/// Also fails if the arguments' count, sizes or types are not Kernel's.
llvm::Error checkLaunch(const llvm::Function &Kernel, const Launch &L);

} // namespace gpuidx::harness

#endif
