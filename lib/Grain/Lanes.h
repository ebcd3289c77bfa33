//===- Lanes.h - How the lanes of one thread differ -------------*- C++ -*-===//
//
// A lane is one of the original threads whose work a grained thread does. Its
// id is the first lane's plus its offset.
//
//===----------------------------------------------------------------------===//

#ifndef GPUIDX_LIB_GRAIN_LANES_H
#define GPUIDX_LIB_GRAIN_LANES_H

#include "Threads.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/PostDominators.h"

namespace gpuidx {

struct LaneShape {
  /// Increasing, from 0.
  llvm::SmallVector<unsigned, 16> Offsets;
  /// For slabs: the ids that one unit of offset stands for.
  std::optional<Polynomial> Slab;
  /// The lanes come in runs of this many consecutive ids, each starting at a
  /// multiple of it. 1 if they do not.
  unsigned Run = 1;
  /// The values that hold the id.
  llvm::SmallVector<llvm::Value *, 4> Ids;
  /// Whether that is the global id, and not the one within the block.
  bool Global = true;
  /// Whether divisors and limits may be required to be multiples of Run.
  bool Rows = false;
  /// Whether the lanes work with the block's other threads, so that they can
  /// never be run one by one.
  bool Cooperates = false;
  /// Whether each variable in shared memory will be aligned for vectors.
  bool AlignedSharedMemory = false;
  /// For a reduction: the block that the lanes stop before. All that comes
  /// before it is free of effects.
  llvm::BasicBlock *End = nullptr;

  Polynomial step() const { return Slab.value_or(1); }
};

/// A branch that all lanes almost always take the same way. If they do not, the
/// thread gives up on them together and runs them one by one.
struct TailTest {
  unsigned Stay; ///< The successor that they usually take.
  bool Returns;  ///< Whether the other one just ends the kernel.
};

/// Code between a branch that differs between lanes and its join. Each lane
/// gets its own copy.
struct Detour {
  llvm::SmallSetVector<llvm::BasicBlock *, 8> Blocks;
  llvm::BasicBlock *Join;
};

/// Whether one way from Branch traps, or returns with no further effect.
bool mayLeave(const llvm::Instruction &Branch);
/// The tree of a function in which no branch to a trap is taken.
llvm::PostDominatorTree joinsOf(llvm::Function &F);
/// Where the ways from Block meet again in that tree; null if they do not.
llvm::BasicBlock *joinAfter(const llvm::BasicBlock *Block,
                            const llvm::PostDominatorTree &Joins);

class Lanes {
public:
  /// May add conditions to the analysis's guard.
  Lanes(IndexAnalysis &Analysis, LaneShape Shape);

  /// Why the lanes cannot run together; none if they can.
  Refusal failure() const { return Failure; }

  const LaneShape &shape() const { return Shape; }
  unsigned count() const { return Shape.Offsets.size(); }
  IndexAnalysis &analysis() const { return Analysis; }

  /// The blocks that the lanes run together, each after its dominators.
  llvm::ArrayRef<llvm::BasicBlock *> blocks() const {
    return Together.getArrayRef();
  }
  const TailTest *tailTest(llvm::BasicBlock *Block) const;
  const Detour *detour(llvm::BasicBlock *Block) const;
  /// Such a block may be among `blocks` as well.
  bool isInDetour(llvm::BasicBlock *Block) const;

  /// The launch value that V grows by for each unit of offset, modulo its width
  /// and in bytes for a pointer; none if there is no such value.
  std::optional<Polynomial> stride(llvm::Value *V) const;
  bool isUniform(llvm::Value *V) const { return stride(V) == Polynomial(0); }
  /// A multiple of a stride, as a constant or a launch value.
  llvm::Value *emit(llvm::IRBuilderBase &B, const Polynomial &Distance,
                    unsigned Bits) const;

  /// For a comparison that can change only once from the first lane to the
  /// last: whether it goes from true to false.
  std::optional<bool> fallsOnce(llvm::Value *Condition) const;

  /// A launch value that is a multiple of Bytes only if, in every thread, the
  /// first lane's Pointer is; none if the host cannot know.
  std::optional<NodeId> misalignment(llvm::Value *Pointer, unsigned Bytes,
                                     unsigned Depth = 0);
  /// Whether some value has a stride only because runs stay within rows.
  bool usesRows() const { return UsesRows; }

private:
  bool sweep();
  std::optional<Polynomial> computeStride(llvm::Instruction &I);
  std::optional<Polynomial> extensionStride(llvm::Value *Operand,
                                            llvm::Instruction &By, bool Signed);
  bool isReliedOn(llvm::Instruction &I) const;
  bool restsOnFlags(llvm::Value *V) const;
  std::optional<Polynomial> phiStride(llvm::PHINode &Phi);
  bool startsRun(llvm::Value *Index, const Polynomial &Multiple = 0);
  std::optional<Polynomial> rowStride(llvm::Instruction &I);
  std::optional<Polynomial> slabStride(llvm::Instruction &I);
  bool choosesAccess(llvm::ICmpInst &Compare) const;
  std::optional<NodeId> atomResidue(Variable V, const Polynomial &Factor,
                                    unsigned Modulus, unsigned Depth);
  void findMonotone(llvm::ICmpInst &Compare);
  std::optional<NodeId> residue(const Polynomial &P, unsigned Modulus,
                                unsigned Depth = 0);

  void classifyBranch(llvm::BasicBlock *Block);
  std::optional<TailTest> asTailTest(llvm::BranchInst &Branch);
  bool isMonotone(llvm::Value *Condition, bool Wanted) const;
  bool canRestart(llvm::BasicBlock *Block, bool AtLatch);
  void addDetour(llvm::BasicBlock *Block);

  IndexAnalysis &Analysis;
  LaneShape Shape;
  llvm::PostDominatorTree PDT, Joins;
  const Target &T;
  bool UsesRows = false;
  Refusal Failure;
  /// Loop counters whose step turned out to differ between lanes.
  llvm::SmallPtrSet<llvm::PHINode *, 4> Demoted;

  llvm::SmallSetVector<llvm::BasicBlock *, 16> Together;
  /// For each block that is reached together, from where.
  llvm::DenseMap<llvm::BasicBlock *, llvm::SmallVector<llvm::BasicBlock *, 2>>
      Sources;
  /// Blocks by whose end the kernel, or this round of its loop, may have had an
  /// effect.
  llvm::SmallPtrSet<llvm::BasicBlock *, 16> Dirty;
  llvm::DenseMap<llvm::Value *, Polynomial> Strides;
  llvm::DenseMap<llvm::Value *, bool> Monotone;
  std::map<llvm::BasicBlock *, TailTest> TailTests;
  std::map<llvm::BasicBlock *, Detour> Detours;
};

} // namespace gpuidx

#endif
