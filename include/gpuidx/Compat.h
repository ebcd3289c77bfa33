//===- Compat.h - Where LLVM 19 and 22 differ -------------------*- C++ -*-===//
//
// The only file that tests LLVM's version.
//
//===----------------------------------------------------------------------===//

#ifndef GPUIDX_COMPAT_H
#define GPUIDX_COMPAT_H

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/IR/Intrinsics.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/KnownBits.h"
#include "llvm/TargetParser/Triple.h"

#if LLVM_VERSION_MAJOR >= 22
#define GPUIDX_PASS_PLUGIN_HEADER "llvm/Plugins/PassPlugin.h"
#else
#define GPUIDX_PASS_PLUGIN_HEADER "llvm/Passes/PassPlugin.h"
#endif

namespace gpuidx::compat {

inline llvm::Triple triple(const llvm::Module &M) {
  return llvm::Triple(M.getTargetTriple());
}

/// Whether NVPTX's back end takes llvm.exp2, or only an intrinsic of its own.
constexpr bool NVPTXSelectsExp2 = LLVM_VERSION_MAJOR >= 22;
/// Whether its launch bounds are function attributes, and not annotations.
constexpr bool NVPTXBoundsAreAttributes = LLVM_VERSION_MAJOR >= 21;
/// Whether AMDGPU's back end divides by a 64-bit constant with a multiply.
constexpr bool AMDGPUExpandsWideConstantDivision = LLVM_VERSION_MAJOR >= 22;

#if LLVM_VERSION_MAJOR >= 22

/// T in the form that Module and TargetRegistry take.
inline llvm::Triple asArgument(const llvm::Triple &T) { return T; }

inline llvm::Function *
declareIntrinsic(llvm::Module *M, llvm::Intrinsic::ID Id,
                 llvm::ArrayRef<llvm::Type *> Types = {}) {
  return llvm::Intrinsic::getOrInsertDeclaration(M, Id, Types);
}

/// An implementation in the form that TargetTransformInfo's constructor takes.
template <typename Impl> auto makeTTI(const llvm::DataLayout &Layout) {
  return std::make_unique<Impl>(Layout);
}
/// Ends the declaration of a method of such an implementation.
#define GPUIDX_TTI_OVERRIDE override

#else

inline std::string asArgument(const llvm::Triple &T) { return T.str(); }

inline llvm::Function *
declareIntrinsic(llvm::Module *M, llvm::Intrinsic::ID Id,
                 llvm::ArrayRef<llvm::Type *> Types = {}) {
  return llvm::Intrinsic::getDeclaration(M, Id, Types);
}

template <typename Impl> auto makeTTI(const llvm::DataLayout &Layout) {
  return Impl(Layout);
}
#define GPUIDX_TTI_OVERRIDE

#endif

template <typename Expander, typename Evolution>
Expander expander(Evolution &SE) {
#if LLVM_VERSION_MAJOR >= 22
  return Expander(SE, "gpuidx");
#else
  return Expander(SE, SE.getDataLayout(), "gpuidx");
#endif
}

/// What value tracking knows of V at an instruction.
template <typename... Context>
llvm::KnownBits knownBits(const llvm::Value *V, const llvm::DataLayout &Layout,
                          Context... At) {
#if LLVM_VERSION_MAJOR >= 22
  return llvm::computeKnownBits(V, Layout, At...);
#else
  return llvm::computeKnownBits(V, Layout, 0, At...);
#endif
}

template <typename... Context>
unsigned significantBits(const llvm::Value *V, const llvm::DataLayout &Layout,
                         Context... At) {
#if LLVM_VERSION_MAJOR >= 22
  return llvm::ComputeMaxSignificantBits(V, Layout, At...);
#else
  return llvm::ComputeMaxSignificantBits(V, Layout, 0, At...);
#endif
}

} // namespace gpuidx::compat

#endif
