//===- Threads.h - What a grain must know of a kernel's threads -*- C++ -*-===//

#ifndef GPUIDX_LIB_GRAIN_THREADS_H
#define GPUIDX_LIB_GRAIN_THREADS_H

#include "gpuidx/Analysis/IndexAnalysis.h"
#include "gpuidx/Grain/Grain.h"

namespace gpuidx {

constexpr unsigned VectorBytes = 16;
constexpr unsigned LargestGrain = 16;

/// Why another thread cannot do I in its place.
Refusal whyBoundToThread(const llvm::Instruction &I, const Target &T);
/// The same for the parameters that tell a thread about itself.
Refusal whyBoundToThread(const llvm::Function &Kernel, const Target &T);

/// Like whyBoundToThread, for lanes that each do all of their own work, in its
/// order. They may have local arrays, and assembly or atomics that access data.
Refusal whyNotInLanes(const llvm::Instruction &I, const Target &T,
                      bool SharesMemory = false);

/// Whether I is an atomic, or assembly that accesses memory. Each lane must run
/// it, whatever its operands.
bool isOpaqueAccess(const llvm::Instruction &I, const Target &T);
/// Whether other threads could tell that I has run twice.
bool hasEffect(const llvm::Instruction &I, const Target &T);
/// Whether I accesses data, and not a launch value, a table or a local array.
bool accessesData(llvm::Instruction &I, IndexAnalysis &Analysis);

/// The values that hold a kernel's ids in the x dimension.
struct IdValues {
  explicit IdValues(IndexAnalysis &Analysis);

  llvm::SmallVector<llvm::Value *, 2> Global, Thread, Block;
  /// Whether the thread's and the block's id matter only through the global
  /// one.
  bool OnlyGlobal = true;
};

/// The number of original threads in the x dimension.
Polynomial threadsInX(LaunchProgram &Program);

/// Requires that a grain leaves enough threads, and that their ids in x fit 31
/// bits with room to round up. Where the one-bit node KeepsGrid is true, a grid
/// that is too small is kept, and stands for one that is Grain times as long.
bool requireEnoughThreads(Version &D, unsigned Grain,
                          std::optional<NodeId> KeepsGrid = std::nullopt);

/// If D is a grid-stride loop, a one-bit node which is true only if a grid that
/// is Factor times as long does the same, and has work for all its threads.
std::optional<NodeId> canStretchGrid(Version &D, unsigned Factor);

/// Records the grain, and divides the grid by it, rounding up.
void shrinkGrid(Version &D, unsigned Grain);
/// The same for a block whose width is a multiple of the grain.
void shrinkBlock(Version &D, unsigned Grain);

/// Reads the running thread's own id among all threads in x. The kernel must
/// have a way to.
llvm::Value *readGlobalId(llvm::IRBuilderBase &B, LaunchProgram &Program);

} // namespace gpuidx

#endif
