//===- Reader.h - PTX as an input -------------------------------*- C++ -*-===//
//
// docs/ptx.md has the steps, which are declared here in their order.
//
//===----------------------------------------------------------------------===//

#ifndef GPUIDX_LIB_TARGET_NVPTX_READER_READER_H
#define GPUIDX_LIB_TARGET_NVPTX_READER_READER_H

#include "Syntax.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Module.h"

namespace gpuidx::ptx {

/// Makes a cubin of some text.
using Assembler =
    llvm::function_ref<llvm::Expected<std::string>(llvm::StringRef)>;

struct Stated {
  /// The module with `fma` wherever ptxas fuses. Lines keep their numbers.
  std::string Text;
  /// The kernels that must be read from that text.
  std::vector<llvm::StringRef> Changed;
  /// The kernels for which that could not be told, and why.
  llvm::StringMap<std::string> Unknown;
};
/// For some of L's kernels. Without Ptxas, only those in which nothing can be
/// fused are known.
llvm::Expected<Stated> stateFusions(const Listing &L,
                                    llvm::ArrayRef<const Item *> Kernels,
                                    Assembler Ptxas);

/// S's opcode, with `.rn` if ptxas could otherwise fuse it.
std::string sealed(const Statement &S);

/// Marks the `select` that keeps a shift's amount in range.
constexpr llvm::StringLiteral ShiftMetadata = "gpuidx.shift";
/// The opcode, if V is one instruction of inline assembly.
llvm::StringRef opcodeOf(const llvm::Value *V);

/// Makes each address an offset from a pointer. The result takes F's place.
llvm::Function *recoverPointers(llvm::Function &F);

/// Adds L's kernels to M, by the steps above. One that has more than Budget
/// statements, or one that is not known, is left alone and cannot be run.
llvm::Error liftModule(const Listing &L, llvm::Module &M, uint64_t Budget,
                       Assembler Ptxas);

/// Gives the loops of a module of Taichi's a second parameter, a copy of their
/// arguments, from which they take what they would load.
void predictTaichiLoads(const Listing &L, llvm::Module &M);
/// A variant may jump here before it has any effect, to run the original's
/// text.
constexpr llvm::StringLiteral OriginalLabel = "gpuidx_original";

/// Adds to the IR that Taichi dumps what only Taichi knows about it.
void adoptTaichiDump(llvm::Module &M);

/// Undoes what a back end did to divisions, and makes those and shifts plain
/// instructions where a premise on launch values allows it.
void recoverDivisions(llvm::Function &F);
/// Replaces the uses of I, if it ends a sequence that divides by a constant.
void recoverConstantDivision(llvm::Instruction &I);

/// ptxas computes an approximate operation of some values itself, and gets
/// other bits than a GPU does. The first notes where it did in the original, or
/// leaves that alone if it cannot tell. The second keeps it from doing so
/// elsewhere.
void markFoldedEstimates(llvm::Function &Original);
void keepEstimatesUnfolded(llvm::Function &Variant);

/// Does the latter, and whatever else keeps LLVM's back end and ptxas from
/// treating a variant otherwise than its original.
void shieldFromBackEnds(llvm::Function &Variant);

/// The text that M was lifted from, and then its variants. BackEnd writes M.
llvm::Expected<std::string>
appendVariants(llvm::Module &M,
               llvm::function_ref<llvm::Expected<std::string>()> BackEnd);

} // namespace gpuidx::ptx

#endif
