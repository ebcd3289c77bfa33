//===- Shuffles.h - Shuffles between the lanes of threads -------*- C++ -*-===//

#ifndef GPUIDX_LIB_GRAIN_SHUFFLES_H
#define GPUIDX_LIB_GRAIN_SHUFFLES_H

#include "Jam.h"

namespace gpuidx {

/// An original shuffle, when each thread has Grain neighbouring lanes. An
/// original warp is then a run of WarpSize / Grain threads.
class LaneShuffle {
public:
  /// None unless each lane's source follows from its id, in a simple pattern.
  static std::optional<LaneShuffle> match(const Cooperation &How,
                                          unsigned WarpSize, unsigned Grain,
                                          const Target &T);
  /// Data and the result are by lane. Thread is the id in x of the new thread.
  Jam::PerLane emit(llvm::IRBuilderBase &B, llvm::ArrayRef<llvm::Value *> Data,
                    llvm::Value *Thread, bool Together, const Target &T) const;

private:
  /// Where one lane of each thread reads.
  struct Source {
    unsigned Lane;
    /// In which thread: by a shuffle of this kind and amount.
    Cooperation::Kind How;
    unsigned Amount;
    /// The threads from this one on keep the lane's own value.
    unsigned Keeps;
  };
  llvm::SmallVector<Source, 4> Sources;
  unsigned Width = 0;
};

} // namespace gpuidx

#endif
