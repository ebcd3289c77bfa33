//===- Quotients.h - Instruction sequences for division ---------*- C++ -*-===//

#ifndef GPUIDX_REWRITE_QUOTIENTS_H
#define GPUIDX_REWRITE_QUOTIENTS_H

#include "gpuidx/Analysis/Guard.h"
#include "gpuidx/Rewrite/Remarks.h"

namespace gpuidx {

/// The integer divisions and remainders of F.
llvm::SmallVector<llvm::BinaryOperator *> divisionsOf(llvm::Function &F);

/// Replaces each smallQuotient by the cheapest sequence for its divisor, or by
/// a plain udiv if not Expand.
void lowerQuotients(llvm::Function &F, LaunchProgram &Program, bool Expand,
                    Remarks &Report);

/// Divides by launch values with a multiply even where the dividend is
/// unbounded. For a guard on the host.
void planWideDivisions(llvm::Function &F, Guard &G);
/// The same with 64-bit multipliers, for dividends past 2^31. Returns whether
/// there was a division to take one.
bool planHugeDivisions(llvm::Function &F, Guard &G);

/// Builds a division or a remainder of any sign from an unsigned quotient. The
/// size of the most negative value is right when it is read as unsigned.
void expandDivision(llvm::BinaryOperator *I,
                    llvm::function_ref<llvm::Value *(
                        llvm::IRBuilderBase &, llvm::Value *, llvm::Value *)>
                        Quotient);

/// Keeps I for where Usual is false, and moves B to where it is true. The
/// caller gives the result there to the phi.
llvm::PHINode *bypass(llvm::IRBuilderBase &B, llvm::Instruction *I,
                      llvm::Value *Usual);

/// Erases the declarations of placeholders that are no longer called.
void erasePlaceholders(llvm::Module &M);

} // namespace gpuidx

#endif
