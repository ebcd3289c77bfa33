//===- Cut.h - A reduction without its tree ---------------------*- C++ -*-===//

#ifndef GPUIDX_LIB_GRAIN_CUT_H
#define GPUIDX_LIB_GRAIN_CUT_H

#include "Tree.h"
#include "gpuidx/Grain/Grain.h"
#include <map>

namespace gpuidx {

struct Cut {
  /// Its leaf is no longer valid.
  Tree Whole;
  bool AnyOrder;
  /// Whether the kernel only adds its result to one place, with an atomic of
  /// the same operation. Then it does not matter which block has which value.
  bool Merges;
  /// Whether the tree is of one warp. Such a kernel has a grain only by
  /// merging.
  bool EachWarp;
  /// The places of the leaf and of the finish among the kernel's instructions.
  std::pair<size_t, size_t> Places;
  /// By place, what the finish takes from among the tree's code: the place of
  /// a value, or a constant, which may depend on the block's size.
  std::map<size_t, std::pair<size_t, llvm::Constant *>> Known;

  /// Whether two cuts of one kernel, for different block sizes, are the same.
  bool isLike(const Cut &C) const {
    return Merges == C.Merges && Places == C.Places && Known == C.Known &&
           Whole.Op->isSame(*C.Whole.Op) && Whole.Extra == C.Whole.Extra;
  }
};

/// If D is a reduction in blocks of Threads threads, replaces its tree by a
/// call of a marker, from a thread's value to the block's. What follows the
/// marker is right for thread 0 only.
Refusal cutReduction(Version &D, unsigned Threads, Cut &Result);
llvm::CallInst *findMarker(llvm::Function &F);

} // namespace gpuidx

#endif
