//===- Stock.h - What the stock compiler fuses ------------------*- C++ -*-===//

#ifndef GPUIDX_LIB_FLOAT_FUSION_STOCK_H
#define GPUIDX_LIB_FLOAT_FUSION_STOCK_H

#include "gpuidx/Float/Fusion.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/ValueMapper.h"

namespace gpuidx {

inline bool isSum(const llvm::Instruction &I) {
  return I.getOpcode() == llvm::Instruction::FAdd ||
         I.getOpcode() == llvm::Instruction::FSub;
}

/// The `fmul` that V is, up to its sign, a widening or the choice of a lane.
llvm::Instruction *productIn(llvm::Value *V);

struct StockChoices {
  static constexpr int Apart = -1;
  /// For each sum, the operand whose product it is fused with, or Apart. A sum
  /// is missing if that cannot be told, or differs between its unrolled copies.
  llvm::DenseMap<const llvm::Instruction *, int> Fused;
  /// What was read for sums that are missing only since a copy is in doubt.
  llvm::DenseMap<const llvm::Instruction *, int> Likely;
  /// The sums that reach the back end more than once, as in an unrolled loop.
  llvm::DenseSet<const llvm::Instruction *> Repeated;
  /// The functions in which the vendor's assembler may fuse more.
  llvm::DenseSet<const llvm::Function *> LeftToAssembler;
};

/// Compiles a copy of Functions, which are in one module, and reads the result.
StockChoices askStock(llvm::ArrayRef<llvm::Function *> Functions,
                      const Target &T, const StockCompiler &Stock);

/// Adds the choices that need no asking: a sum takes its only product, if that
/// is in its block and goes nowhere but into such sums.
void addPlainChoices(llvm::Function &F, const Target &T, bool IgnoresFlags,
                     StockChoices &Choices);

/// Makes the back end's choices for F's divisions, and leaves it no others.
void settleDivisions(llvm::Function &F, const Target &T);

/// A module with copies of Functions and of what they need, and no debug
/// information.
std::unique_ptr<llvm::Module>
copyApart(llvm::ArrayRef<llvm::Function *> Functions,
          llvm::ValueToValueMapTy &Map);

/// Hides from the back end what it could abort on, since a module need not be
/// meant for it yet. Float arithmetic and control flow stay.
void makeSelectable(llvm::Module &Copy, const Target &T);

} // namespace gpuidx

#endif
