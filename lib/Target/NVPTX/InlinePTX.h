//===- InlinePTX.h - The statements of inline assembly ----------*- C++ -*-===//

#ifndef GPUIDX_LIB_TARGET_NVPTX_INLINEPTX_H
#define GPUIDX_LIB_TARGET_NVPTX_INLINEPTX_H

#include "llvm/IR/InstrTypes.h"

namespace gpuidx::nvptx {

/// `@Predicate Opcode Operands`. A vector or an address is one operand.
struct Statement {
  llvm::StringRef Text, Predicate, Opcode;
  llvm::SmallVector<llvm::StringRef, 5> Operands;
};

/// Those of Call's assembly, which they point into. Empty if it has none, or if
/// its braces are unbalanced.
llvm::SmallVector<Statement, 1> statementsOf(const llvm::CallBase &Call);

} // namespace gpuidx::nvptx

#endif
