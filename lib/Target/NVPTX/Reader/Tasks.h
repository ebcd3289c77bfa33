//===- Tasks.h - What a task of Taichi's reads and writes -------*- C++ -*-===//

#ifndef GPUIDX_LIB_TARGET_NVPTX_READER_TASKS_H
#define GPUIDX_LIB_TARGET_NVPTX_READER_TASKS_H

#include "Offsets.h"

namespace gpuidx::ptx {

/// Runtime/Taichi.h describes these three.
struct Task {
  explicit Task(llvm::Function &F);

  /// Whether it leaves that temporary as it is.
  bool keepsTemporary(Bytes Part) const {
    return !Temporaries.Escapes && !Temporaries.mayWrite(Part);
  }

  llvm::Function *F;
  FixedAccesses Block, Runtime, Temporaries;
};

/// A module is one kernel of Taichi's. These are its tasks, as they run.
llvm::SmallVector<llvm::Function *> tasksOf(llvm::Module &M);

} // namespace gpuidx::ptx

#endif
