//===- Jam.h - Emitting the lanes of a thread together ----------*- C++ -*-===//

#ifndef GPUIDX_LIB_GRAIN_JAM_H
#define GPUIDX_LIB_GRAIN_JAM_H

#include "Accesses.h"
#include "llvm/Transforms/Utils/ValueMapper.h"

namespace gpuidx {

using IdMap = llvm::SmallVector<std::pair<llvm::Value *, llvm::Value *>, 4>;

/// Copies Blocks within their function. A copy uses what Map has for a value
/// or block beforehand, and afterwards Map has the copies too.
void copyBlocks(llvm::ArrayRef<llvm::BasicBlock *> Blocks,
                llvm::ValueToValueMapTy &Map);

/// Moves the copies of F's local arrays to its entry, where they are static.
void hoistLocalArrays(llvm::Function &F);

/// Adds blocks that run all lanes an instruction at a time. That keeps each
/// lane's order, and issues the loads of all lanes before any of their stores.
/// The original blocks are not touched.
class Jam {
public:
  /// Fills in the block that a thread enters when it fails a tail test.
  using GiveUp =
      llvm::function_ref<void(llvm::BranchInst &Test, llvm::IRBuilderBase &)>;

  /// FirstLane gives the first lane's value for each value that holds an id.
  Jam(const Lanes &L, const VectorAccesses &Vectors, IdMap FirstLane)
      : L(L), Vectors(Vectors), FirstLane(std::move(FirstLane)) {}

  using PerLane = llvm::SmallVector<llvm::Value *, 4>;
  /// Gives each lane's result of a shuffle, for lanes that cooperate.
  std::function<PerLane(llvm::IRBuilderBase &, llvm::Instruction &)> Shuffle;

  /// Emits from the end of Start. Returns the open block that stands for the
  /// shape's End, if it has one.
  llvm::BasicBlock *emit(llvm::BasicBlock *Start, GiveUp OnFailure);

  llvm::Value *lane(llvm::Value *V, unsigned Lane) const;
  /// Whether Condition is Wanted in all lanes.
  llvm::Value *inAllLanes(llvm::IRBuilderBase &B, llvm::Value *Condition,
                          bool Wanted) const;

private:
  struct Edge {
    llvm::BasicBlock *From, *To; ///< In the original.
    llvm::BasicBlock *Source;    ///< Among the new blocks.
  };

  void define(llvm::IRBuilderBase &B, llvm::Value *V, llvm::Value *First);
  llvm::Instruction *copy(llvm::IRBuilderBase &B, llvm::Instruction &I,
                          unsigned Lane);
  void emitInstruction(llvm::IRBuilder<> &B, llvm::Instruction &I);
  void emitVectorLoad(llvm::IRBuilder<> &B, llvm::LoadInst &Load,
                      const VectorAccess &How);
  void emitVectorStore(llvm::IRBuilderBase &B, llvm::StoreInst &Store,
                       const VectorAccess &How);
  void emitDetour(llvm::IRBuilderBase &B, llvm::BasicBlock *Block,
                  const Detour &Way);
  void emitTerminator(llvm::IRBuilderBase &B, llvm::BasicBlock *Block,
                      GiveUp OnFailure);
  llvm::BasicBlock *blockFor(llvm::BasicBlock *Original);

  const Lanes &L;
  const VectorAccesses &Vectors;
  IdMap FirstLane;
  /// One entry for a value that all lanes share.
  llvm::DenseMap<llvm::Value *, PerLane> Values;
  llvm::DenseMap<llvm::BasicBlock *, llvm::BasicBlock *> Blocks;
  llvm::DenseMap<llvm::PHINode *, llvm::SmallVector<llvm::PHINode *, 4>> Phis;
  /// What a join's phi gets from the detour that starts at a block.
  std::map<std::pair<llvm::PHINode *, llvm::BasicBlock *>, PerLane> Joined;
  llvm::SmallVector<Edge> Edges;
};

} // namespace gpuidx

#endif
