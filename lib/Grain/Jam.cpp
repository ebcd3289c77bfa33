//===- Jam.cpp - Emitting the lanes of a thread together ------------------===//

#include "Jam.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace gpuidx;

void gpuidx::copyBlocks(ArrayRef<BasicBlock *> Blocks, ValueToValueMapTy &Map) {
  SmallVector<BasicBlock *> Copies;
  for (BasicBlock *Block : Blocks) {
    ValueToValueMapTy Made;
    Copies.push_back(CloneBasicBlock(Block, Made, "", Block->getParent()));
    Map[Block] = Copies.back();
    for (Instruction &I : *Block)
      Map.insert({&I, Made[&I]});
  }
  for (BasicBlock *Copy : Copies)
    for (PHINode &Phi : Copy->phis())
      Phi.removeIncomingValueIf(
          [&](unsigned N) { return !Map.count(Phi.getIncomingBlock(N)); },
          /*DeletePHIIfEmpty=*/false);
  remapInstructionsInBlocks(Copies, Map);
}

void gpuidx::hoistLocalArrays(Function &F) {
  for (Instruction &I : make_early_inc_range(instructions(F)))
    if (isa<AllocaInst>(I) && &I != &F.front().front())
      I.moveBefore(F.front(), F.front().begin());
}

static unsigned hintKind(const Instruction &I) {
  return I.getContext().getMDKindID(CacheHintMetadata);
}

Value *Jam::lane(Value *V, unsigned Lane) const {
  auto Found = Values.find(V);
  if (Found == Values.end())
    return V;
  return Found->second[Found->second.size() == 1 ? 0 : Lane];
}

BasicBlock *Jam::blockFor(BasicBlock *Original) {
  BasicBlock *&Block = Blocks[Original];
  if (!Block)
    Block = BasicBlock::Create(Original->getContext(),
                               Original->getName() + ".lanes",
                               Original->getParent());
  return Block;
}

/// Gives all lanes of a value that has a stride, from the first.
void Jam::define(IRBuilderBase &B, Value *V, Value *First) {
  PerLane &All = Values[V] = {First};
  Polynomial Stride = L.stride(V).value_or(0);
  if (Stride.isZero())
    return;
  const DataLayout &DL = L.analysis().function().getDataLayout();
  bool IsPointer = V->getType()->isPointerTy();
  unsigned Bits = IsPointer ? DL.getIndexTypeSizeInBits(V->getType())
                            : V->getType()->getIntegerBitWidth();
  for (unsigned Offset : drop_begin(L.shape().Offsets)) {
    Value *Step = L.emit(B, Stride * Offset, Bits);
    All.push_back(IsPointer ? B.CreatePtrAdd(First, Step)
                            : B.CreateAdd(First, Step));
  }
}

Instruction *Jam::copy(IRBuilderBase &B, Instruction &I, unsigned Lane) {
  Instruction *Copy = I.clone();
  for (Use &U : Copy->operands())
    U.set(lane(U, Lane));
  return B.Insert(Copy, I.getName());
}

void Jam::emitVectorLoad(IRBuilder<> &B, LoadInst &Load,
                         const VectorAccess &How) {
  unsigned Run = L.shape().Run;
  Type *Vector = FixedVectorType::get(Load.getType(), Run);
  PerLane All;
  for (unsigned First = 0; First < L.count(); First += Run) {
    auto Read = [&] {
      LoadInst *Wide =
          B.CreateAlignedLoad(Vector, lane(Load.getPointerOperand(), First),
                              How.Alignment, Load.getName());
      Wide->copyMetadata(Load, {LLVMContext::MD_invariant_load,
                                LLVMContext::MD_nontemporal, hintKind(Load)});
      return Wide;
    };
    Value *Loaded;
    if (How.Repeats) {
      Function *F = B.GetInsertBlock()->getParent();
      auto *One = BasicBlock::Create(B.getContext(), "repeated", F),
           *Many = BasicBlock::Create(B.getContext(), "contiguous", F),
           *After = BasicBlock::Create(B.getContext(), "loaded", F);
      B.CreateCondBr(LaunchNodes::placeholder(B, *How.Repeats, 1), One, Many);
      PHINode *Either = PHINode::Create(Vector, 2, "", After);
      B.SetInsertPoint(One);
      Either->addIncoming(B.CreateVectorSplat(Run, copy(B, Load, First)), One);
      B.CreateBr(After);
      B.SetInsertPoint(Many);
      Either->addIncoming(Read(), Many);
      B.CreateBr(After);
      B.SetInsertPoint(After);
      Loaded = Either;
    } else {
      Loaded = Read();
    }
    for (unsigned N = 0; N < Run; ++N)
      All.push_back(B.CreateExtractElement(Loaded, N));
  }
  Values[&Load] = All;
}

void Jam::emitVectorStore(IRBuilderBase &B, StoreInst &Store,
                          const VectorAccess &How) {
  unsigned Run = L.shape().Run;
  Value *Stored = Store.getValueOperand();
  for (unsigned First = 0; First < L.count(); First += Run) {
    Value *Vector =
        PoisonValue::get(FixedVectorType::get(Stored->getType(), Run));
    for (unsigned N = 0; N < Run; ++N)
      Vector = B.CreateInsertElement(Vector, lane(Stored, First + N), N);
    B.CreateAlignedStore(Vector, lane(Store.getPointerOperand(), First),
                         How.Alignment)
        ->copyMetadata(Store, {LLVMContext::MD_nontemporal, hintKind(Store)});
  }
}

void Jam::emitInstruction(IRBuilder<> &B, Instruction &I) {
  if (Values.count(&I) || isa<AssumeInst, DbgInfoIntrinsic>(I))
    return;
  B.SetCurrentDebugLocation(I.getDebugLoc());
  if (auto Vector = Vectors.find(&I); Vector != Vectors.end()) {
    if (auto *Load = dyn_cast<LoadInst>(&I))
      return emitVectorLoad(B, *Load, Vector->second);
    return emitVectorStore(B, cast<StoreInst>(I), Vector->second);
  }
  if (std::optional<Cooperation> With =
          L.analysis().program().target().cooperation(I);
      With && With->Data) {
    PerLane All = Shuffle(B, I);
    Values[&I] = All;
    return;
  }
  if (L.stride(&I)) {
    Instruction *First = copy(B, I, 0);
    // The other lanes are computed from this one, even where it is not used.
    if (!L.isUniform(&I))
      First->dropPoisonGeneratingFlags();
    return define(B, &I, First);
  }
  PerLane All;
  for (unsigned Lane = 0; Lane < L.count(); ++Lane)
    All.push_back(copy(B, I, Lane));
  Values[&I] = All;
}

Value *Jam::inAllLanes(IRBuilderBase &B, Value *Condition, bool Wanted) const {
  auto Is = [&](unsigned Lane) {
    return Wanted ? lane(Condition, Lane) : B.CreateNot(lane(Condition, Lane));
  };
  if (L.isUniform(Condition))
    return Is(0);
  if (std::optional<bool> Falls = L.fallsOnce(Condition))
    return Is(*Falls == Wanted ? L.count() - 1 : 0);
  Value *X, *Y;
  if (match(Condition, m_Not(m_Value(X))))
    return inAllLanes(B, X, !Wanted);
  if (Wanted ? match(Condition, m_LogicalAnd(m_Value(X), m_Value(Y)))
             : match(Condition, m_LogicalOr(m_Value(X), m_Value(Y)))) {
    Value *First = inAllLanes(B, X, Wanted);
    return B.CreateLogicalAnd(First, inAllLanes(B, Y, Wanted));
  }
  Value *All = Is(0);
  for (unsigned Lane = 1; Lane < L.count(); ++Lane)
    All = B.CreateLogicalAnd(All, Is(Lane));
  return All;
}

void Jam::emitDetour(IRBuilderBase &B, BasicBlock *Block, const Detour &Way) {
  DenseMap<Value *, PerLane> Inside;
  for (unsigned Lane = 0; Lane < L.count(); ++Lane) {
    ValueToValueMapTy Map;
    auto MapOperands = [&](Instruction &I) {
      for (Value *Operand : I.operands())
        if (Values.count(Operand))
          Map[Operand] = lane(Operand, Lane);
    };
    // The join's phis merge each lane's own ways, in a block of that lane's.
    BasicBlock *Landing =
        BasicBlock::Create(B.getContext(), "lane.end", Block->getParent());
    SmallVector<Instruction *> Loose{B.Insert(Block->getTerminator()->clone())};
    for (PHINode &Phi : Way.Join->phis()) {
      auto *Merge = cast<PHINode>(Phi.clone());
      Merge->insertInto(Landing, Landing->end());
      Merge->removeIncomingValueIf([&](unsigned N) {
        BasicBlock *From = Merge->getIncomingBlock(N);
        return From != Block && !Way.Blocks.contains(From);
      });
      Loose.push_back(Merge);
      Joined[{&Phi, Block}].push_back(Merge);
    }
    for_each(make_pointee_range(Loose), MapOperands);
    for (BasicBlock *Part : Way.Blocks)
      for_each(*Part, MapOperands);
    Map[Block] = B.GetInsertBlock();
    Map[Way.Join] = Landing;
    copyBlocks(Way.Blocks.getArrayRef(), Map);
    // A trap may be reached from the join too, but not this copy of it.
    for (BasicBlock *Part : Way.Blocks)
      for (PHINode &Phi : cast<BasicBlock>(Map[Part])->phis())
        Phi.removeIncomingValueIf(
            [&](unsigned N) { return Phi.getIncomingBlock(N) == Landing; },
            /*DeletePHIIfEmpty=*/false);
    for (Instruction *I : Loose)
      RemapInstruction(I, Map,
                       RF_NoModuleLevelChanges | RF_IgnoreMissingLocals);
    for (BasicBlock *Part : Way.Blocks)
      if (L.analysis().dominators().dominates(Part, Way.Join))
        for (Instruction &I : *Part)
          Inside[&I].push_back(Map[&I]);
    B.SetInsertPoint(Landing);
  }
  Values.insert(Inside.begin(), Inside.end());
  Edges.push_back({Block, Way.Join, B.GetInsertBlock()});
  B.CreateBr(blockFor(Way.Join));
}

void Jam::emitTerminator(IRBuilderBase &B, BasicBlock *Block,
                         GiveUp OnFailure) {
  Instruction *End = Block->getTerminator();
  B.SetCurrentDebugLocation(End->getDebugLoc());
  if (const Detour *Way = L.detour(Block))
    return emitDetour(B, Block, *Way);
  const TailTest *Test = L.tailTest(Block);
  if (!Test) {
    Instruction *Copy = copy(B, *End, 0);
    for (unsigned N = 0; N < End->getNumSuccessors(); ++N) {
      Edges.push_back({Block, End->getSuccessor(N), B.GetInsertBlock()});
      Copy->setSuccessor(N, blockFor(End->getSuccessor(N)));
    }
    return;
  }

  auto *Branch = cast<BranchInst>(End);
  Function *F = Block->getParent();
  BasicBlock *Stay = Branch->getSuccessor(Test->Stay);
  BasicBlock *Failed = BasicBlock::Create(B.getContext(), "lanes.apart", F);
  Edges.push_back({Block, Stay, B.GetInsertBlock()});
  B.CreateCondBr(inAllLanes(B, Branch->getCondition(), Test->Stay == 0),
                 blockFor(Stay), Failed,
                 MDBuilder(B.getContext()).createLikelyBranchWeights())
      ->copyMetadata(*Branch, {LLVMContext::MD_loop});
  B.SetInsertPoint(Failed);
  if (Test->Returns) {
    auto *Done = BasicBlock::Create(B.getContext(), "lanes.done", F),
         *Some = BasicBlock::Create(B.getContext(), "lanes.tail", F);
    B.CreateCondBr(inAllLanes(B, Branch->getCondition(), Test->Stay != 0), Done,
                   Some, MDBuilder(B.getContext()).createLikelyBranchWeights());
    ReturnInst::Create(B.getContext(), Done);
    B.SetInsertPoint(Some);
  }
  OnFailure(*Branch, B);
}

BasicBlock *Jam::emit(BasicBlock *Start, GiveUp OnFailure) {
  IRBuilder<> B(Start);
  for (auto [Id, First] : FirstLane)
    define(B, Id, First);
  B.CreateBr(blockFor(L.blocks().front()));

  for (BasicBlock *Block : L.blocks()) {
    B.SetInsertPoint(blockFor(Block));
    for (PHINode &Phi : Block->phis())
      for (unsigned Lane = 0; Lane < (L.stride(&Phi) ? 1 : L.count()); ++Lane)
        Phis[&Phi].push_back(B.CreatePHI(Phi.getType(), 2, Phi.getName()));
    for (PHINode &Phi : Block->phis()) {
      if (L.stride(&Phi))
        define(B, &Phi, Phis[&Phi].front());
      else
        Values[&Phi].assign(Phis[&Phi].begin(), Phis[&Phi].end());
    }
    for (Instruction &I : drop_end(*Block))
      emitInstruction(B, I);
    emitTerminator(B, Block, OnFailure);
  }

  for (const Edge &E : Edges)
    for (PHINode &Phi : E.To->phis())
      for (auto [Lane, New] : enumerate(Phis[&Phi]))
        New->addIncoming(L.detour(E.From)
                             ? Joined[{&Phi, E.From}][Lane]
                             : lane(Phi.getIncomingValueForBlock(E.From), Lane),
                         E.Source);
  return Blocks.lookup(L.shape().End);
}
