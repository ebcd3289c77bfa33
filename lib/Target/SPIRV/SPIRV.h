//===- SPIRV.h - What this folder's files share -----------------*- C++ -*-===//

#ifndef GPUIDX_LIB_TARGET_SPIRV_SPIRV_H
#define GPUIDX_LIB_TARGET_SPIRV_SPIRV_H

#include "../Common.h"

namespace gpuidx::spirv {

const Fusing &fusing();
const MathLibrary &math();

/// "pow" for "_Z3powff". A name that is not mangled stays whole.
llvm::StringRef stem(llvm::StringRef Name);
/// That of the declared function which V calls; empty if it is no such call.
llvm::StringRef calledStem(const llvm::Value &V);

/// What a thread can ask about its launch, in each dimension.
enum class Query {
  LocalId,
  GroupId,
  EnqueuedLocalSize,
  NumGroups,
  GlobalId,
  GlobalSize,
  LocalSize,
  GlobalOffset
};
/// The query and the dimension whose answer V is, as an i64.
std::optional<std::pair<Query, unsigned>> answered(const llvm::Value &V);
/// Whether I reads an id or a size in a way that `answered` does not see.
bool hidesQuery(const llvm::Instruction &I);
llvm::Value *ask(llvm::IRBuilderBase &B, Query What, unsigned Dim);
/// What a builtin function or variable of this name tells, if it is a query.
std::optional<Query> queryNamed(llvm::StringRef Name);

/// Whether F is a builtin whose result depends on its arguments alone.
bool isPure(const llvm::Function &F);
/// Whether Name is a builtin that tells of sub-groups or works across one.
bool isOfSubGroups(llvm::StringRef Name);

/// Whether M's builtins have OpenCL C's names, and not those of SPIR-V's own
/// representation in IR.
bool speaksOpenCL(const llvm::Module &M);
/// Declares a builtin, by whichever of its two names goes with M's others.
llvm::Function *declare(llvm::Module &M, llvm::StringRef InOpenCL,
                        llvm::StringRef InSPIRV, llvm::FunctionType *Type);
llvm::CallInst *call(llvm::IRBuilderBase &B, llvm::Function *Builtin,
                     llvm::ArrayRef<llvm::Value *> Arguments);
/// Tells LLVM which of M's builtins are pure, and loads no ids as vectors.
bool describeBuiltins(llvm::Module &M);

/// Puts zero for each undefined value that a phi or a select may take.
bool defineJoinedValues(llvm::Function &Kernel);
/// Keeps PoCL from running in step a loop that only some threads reach.
bool separateJoins(llvm::Function &Kernel);
/// The same for a loop within one whose first test was folded away, as a range
/// on an id can do.
bool testBeforeNests(llvm::Function &Kernel);

/// Makes an `atomicrmw` of each relaxed update whose result is unused.
void raiseAtomics(llvm::Function &F);

} // namespace gpuidx::spirv

#endif
