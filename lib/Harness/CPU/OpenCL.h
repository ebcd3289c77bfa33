//===- OpenCL.h - Calls of OpenCL's builtins --------------------*- C++ -*-===//
//
// Most have two spellings, OpenCL C's and SPIR-V's, and these differ in the
// order of arguments too. LLVM knows neither, so nothing has checked the types.
//
//===----------------------------------------------------------------------===//

#ifndef GPUIDX_LIB_HARNESS_CPU_OPENCL_H
#define GPUIDX_LIB_HARNESS_CPU_OPENCL_H

#include "Translator.h"

namespace gpuidx::harness::cpu {

struct OpenCLCall {
  /// Unmangled, and without "__spirv_ocl_" and its "s_" or "u_". SPIR-V's own
  /// operations lose "__spirv_", and are those with a capital.
  llvm::StringRef Name;
  /// What follows "_R" in SPIR-V's spelling, such as "int4_sat".
  llvm::StringRef Postfix;
  /// As the name says, or else the first parameter.
  bool Signed = true;
  /// Pointers among them are already generic.
  llvm::SmallVector<Scalars, 4> Args;
  /// The host's type for a lane of the result, or void; and how many there are.
  llvm::Type *Result = nullptr;
  unsigned Lanes = 0;

  /// The argument, if it is there and is no vector.
  llvm::Value *scalar(size_t Index) const {
    return Index < Args.size() && Args[Index].size() == 1 ? Args[Index][0].Bits
                                                          : nullptr;
  }
  /// The same, if it is an integer or a pointer.
  llvm::Value *integer(size_t Index) const {
    llvm::Value *V = scalar(Index);
    return V && V->getType()->isIntegerTy() ? V : nullptr;
  }
};

/// Barriers, and what a work-group or a sub-group computes together.
std::optional<Scalars> translateGroupCall(Translator &T,
                                          const OpenCLCall &Call);
/// One lane of a builtin that only computes; null if it is not known.
llvm::Value *translateOpenCLLane(Translator &T, const OpenCLCall &Call,
                                 Operands Args);

} // namespace gpuidx::harness::cpu

#endif
