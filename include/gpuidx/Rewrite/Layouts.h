//===- Layouts.h - Arrays whose offsets are linear --------------*- C++ -*-===//

#ifndef GPUIDX_REWRITE_LAYOUTS_H
#define GPUIDX_REWRITE_LAYOUTS_H

#include "gpuidx/Analysis/IndexAnalysis.h"
#include "gpuidx/Rewrite/RemarkTable.h"

namespace gpuidx {

/// The arrays of a kernel whose offsets may turn out linear in a launch.
struct Layouts {
  /// In: bit N makes array N dense, at the price of conditions.
  uint32_t Dense = 0;
  /// In: leave the divisions that are the same in all threads of a block.
  bool AlongThreads = false;
  /// In: leave one quotient in each offset, whose divisor the host chooses.
  bool Merged = false;
  /// In: do not require that an offset's lower bound is not negative. In a
  /// window it often is, though no offset is.
  bool MayReachBack = false;
  /// In: build offsets in 64 bits, so that strides and offsets may be anything.
  bool WideOffsets = false;
  /// In: a thread's neighbouring elements share their quotients.
  bool Runs = false;
  /// Out: whether they could.
  bool HasRuns = false;
  /// Out: for each array, in order of first use, whether it is written.
  llvm::SmallVector<bool> Written;
  /// Out: why some array that was to be dense never can be.
  Refusal Impossible;
  /// Out: why an array whose address follows from a division is not in Written.
  Refusal Unlisted;
  /// Out: the most quotients in one offset.
  unsigned MostQuotients = 0;
  /// Out: the most elements that all the rebuilt indices reach.
  Int MostElements = INT64_MAX;
};

/// Whether an expanded offset has quotients, or a stride from one thread to the
/// next that is a launch value.
bool mayBeDense(IndexAnalysis &Analysis, const Polynomial &Offset);

/// Leaves Offset with neither, under conditions that this adds to the guard.
/// ElementBytes is 0 if unknown. After a refusal Offset is of no use.
Refusal makeDense(IndexAnalysis &Analysis, Polynomial &Offset,
                  uint64_t ElementBytes, bool AlongThreads, Place At);

/// Leaves one of the quotients of a dividend in Offset, under the condition
/// that the others have no part in it. For arrays that are contiguous but for
/// one gap.
Refusal mergeAxes(IndexAnalysis &Analysis, Polynomial &Offset, Place At);

/// The atoms of a form that are quotients.
llvm::SmallVector<Variable> quotientsOf(IndexAnalysis &Analysis,
                                        const Polynomial &P);

/// Whether a form changes with the thread's id in x.
bool followsThreads(IndexAnalysis &Analysis, const Polynomial &Form);

} // namespace gpuidx

#endif
