//===- Reduction.cpp - A grain for reductions -----------------------------===//
//
// A reduction is cut down to `finish(reduce(value))`, narrowed, and rebuilt so
// that one warp does the work of one original block:
//
//   each thread loads several values and combines them in registers;
//   shuffles combine the threads; lane 0 does what thread 0 did.
//
// No barrier or shared memory is left. Floats keep their order of association:
// the registers take the tree's first levels, and the shuffles the rest in
// turn. Where order is free and blocks end in one atomic of the same operation,
// the blocks' borders mean nothing, and a warp takes more than a block.
//
//===----------------------------------------------------------------------===//

#include "Axis.h"
#include "Cut.h"
#include "Jam.h"
#include "Neighbours.h"
#include "gpuidx/Rewrite/Cleanup.h"
#include "gpuidx/Rewrite/Marks.h"
#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace gpuidx;

static constexpr unsigned BlockSizes[] = {256, 128, 512, 1024};
static constexpr double MostCost = 200;

namespace {

class ReductionGrain {
public:
  ReductionGrain(Version &D, const Tree &Whole, bool Merges, bool AnyOrder)
      : D(D), F(D.kernel()), Program(D.program()), T(Program.target()),
        Whole(Whole), Op(*Whole.Op), Merges(Merges), AnyOrder(AnyOrder),
        WarpSize(T.warpSize(F)) {}

  Refusal run(unsigned Grain);

private:
  bool chooseLayout(IndexAnalysis &Analysis, unsigned Grain);
  bool mayLeave(BasicBlock *From) const;
  Refusal check(Lanes &L);
  IdMap idsFor(IRBuilderBase &B, Value *Id);
  Value *combine(IRBuilderBase &B, SmallVector<Value *> Values,
                 ArrayRef<unsigned> Order);
  Value *oneByOne(IRBuilderBase &B, Value *First);
  Value *acrossWarp(IRBuilderBase &B, Value *V, Value *Lane);
  Value *throughMemory(IRBuilderBase &B, PHINode &Partial, Value *Lane,
                       BasicBlock *Done);
  void emit(Lanes &L, const VectorAccesses &Vectors);

  Version &D;
  Function &F;
  LaunchProgram &Program;
  const Target &T;
  const Tree &Whole;
  Combiner Op;
  /// Whether the lanes are global ids, and not the threads of one block.
  bool Merges, AnyOrder;
  unsigned WarpSize;

  CallInst *Marker = nullptr;
  std::optional<IdValues> Ids;
  SmallVector<BasicBlock *> Original, Before;
  LaneShape Shape;
  /// The lowest bit of an id that tells lanes apart, and how many do in a row.
  unsigned LaneBit = 0, LaneBits = 0;
  /// The order in which to combine: bits of a lane's number, then of a
  /// thread's.
  SmallVector<unsigned> RegisterOrder, ShuffleOrder;
  Value *Warp = nullptr;
};

} // namespace

bool ReductionGrain::chooseLayout(IndexAnalysis &Analysis, unsigned Grain) {
  unsigned Levels = Log2_32(Grain);
  unsigned Run = std::clamp<uint64_t>(
      bit_floor(VectorBytes / std::max<uint64_t>(largestElement(Analysis), 1)),
      1, Grain);
  if (AnyOrder) {
    // Each vector load of a warp is of one contiguous piece.
    for (unsigned Lane = 0; Lane < Grain; ++Lane)
      Shape.Offsets.push_back(Lane % Run + Lane / Run * Run * WarpSize);
    Shape.Run = Run, LaneBits = Log2_32(Run);
    append_range(RegisterOrder, seq(Levels));
    append_range(ShuffleOrder, seq(Log2_32(WarpSize)));
    return true;
  }
  ArrayRef<uint8_t> First = ArrayRef(Whole.Bits).take_front(Levels);
  LaneBit = *min_element(First), LaneBits = Levels;
  if (*max_element(First) != LaneBit + Levels - 1)
    return false;
  for (unsigned Lane = 0; Lane < Grain; ++Lane)
    Shape.Offsets.push_back(Lane << LaneBit);
  Shape.Run = LaneBit ? 1 : Run;
  for (unsigned Bit : First)
    RegisterOrder.push_back(Bit - LaneBit);
  for (unsigned Bit : drop_begin(Whole.Bits, Levels))
    ShuffleOrder.push_back(Bit < LaneBit ? Bit : Bit - Levels);
  return true;
}

/// Whether a thread at From may return without getting to the tree.
bool ReductionGrain::mayLeave(BasicBlock *From) const {
  df_iterator_default_set<BasicBlock *> Seen;
  Seen.insert(Shape.End);
  return any_of(depth_first_ext(From, Seen), [](BasicBlock *Block) {
    return isa<ReturnInst>(Block->getTerminator());
  });
}

Refusal ReductionGrain::check(Lanes &L) {
  if (L.failure())
    return L.failure();
  if (!allContiguous(L))
    return remark::nograin::StridedAxis;
  for (BasicBlock *Block : Before) {
    const TailTest *Test = L.tailTest(Block);
    // All threads of the block must get to the tree, or none. Past a tail test
    // they may differ, and a lane that left would take the later ones with it.
    if (Test && mayLeave(Block))
      return remark::nograin::EarlyReturn;
    auto *Compare =
        Test ? dyn_cast<ICmpInst>(
                   cast<BranchInst>(Block->getTerminator())->getCondition())
             : nullptr;
    if (!Compare || !L.fallsOnce(Compare) || D.options().MinThreads == 1)
      continue;
    D.G.setPurpose(purpose::LongAxis);
    for (Value *Side : Compare->operands())
      if (std::optional<NodeId> Length = L.analysis().node(Side))
        if (!D.G.require(Polynomial::variable(*Length) -
                             Polynomial::variable(D.Block[0]),
                         Interval::atLeast(1), Assume::Anything))
          return remark::nograin::ShortAxis;
  }
  return {};
}

/// The values of the kernel's ids for the original thread Id, which counts
/// within the grid if blocks merge and within the block otherwise.
IdMap ReductionGrain::idsFor(IRBuilderBase &B, Value *Id) {
  IdMap Map;
  auto Add = [&](Value *V, Value *Narrow) {
    Map.emplace_back(V, B.CreateZExt(Narrow, V->getType()));
  };
  if (Merges) {
    for (Value *V : Ids->Global)
      Add(V, Id);
    return Map;
  }
  for (Value *V : Ids->Thread)
    Add(V, Id);
  for (Value *V : Ids->Block)
    Add(V, Warp);
  for (Value *V : Ids->Global)
    if (T.builtin(*V))
      Add(V, B.CreateAdd(B.CreateMul(Warp, B.getInt32(1U << Whole.Bits.size())),
                         Id));
  return Map;
}

Value *ReductionGrain::combine(IRBuilderBase &B, SmallVector<Value *> Values,
                               ArrayRef<unsigned> Order) {
  unsigned Done = 0;
  for (unsigned Bit : Order) {
    Done |= 1U << Bit;
    for (unsigned Lane = 0; Lane < Values.size(); ++Lane)
      if (!(Lane & Done))
        Values[Lane] = Op.emit(B, Values[Lane], Values[Lane | 1U << Bit]);
  }
  return Values[0];
}

/// A copy of the code before the tree for each lane, where B is.
Value *ReductionGrain::oneByOne(IRBuilderBase &B, Value *First) {
  Value *Leaf = Marker->getArgOperand(0);
  SmallVector<Value *> Values;
  for (unsigned Offset : Shape.Offsets) {
    Value *Id = B.CreateAdd(First, B.getInt32(Offset));
    BasicBlock *Computed = BasicBlock::Create(F.getContext(), "lane.value", &F);
    ValueToValueMapTy Map;
    for (auto [Holder, V] : idsFor(B, Id))
      Map[Holder] = V;
    Map[Shape.End] = Computed;
    copyBlocks(Before, Map);
    // Code that the finish shares, such as an error's, is not reached from it.
    for (BasicBlock *Block : Before)
      for (PHINode &Phi : cast<BasicBlock>(Map[Block])->phis())
        Phi.removeIncomingValueIf(
            [&](unsigned N) { return Phi.getIncomingBlock(N) == Computed; },
            /*DeletePHIIfEmpty=*/false);
    auto *Start = cast<BasicBlock>(Map[Before.front()]);
    Value *V = Map.count(Leaf) ? static_cast<Value *>(Map[Leaf]) : Leaf;
    if (!Merges) {
      B.CreateBr(Start);
      B.SetInsertPoint(Computed);
      Values.push_back(V);
      continue;
    }
    BasicBlock *Next = BasicBlock::Create(F.getContext(), "lane.end", &F);
    PHINode *Either = PHINode::Create(V->getType(), 2, "", Next);
    Either->addIncoming(V, Computed);
    Either->addIncoming(Op.identity(V->getType()), B.GetInsertBlock());
    Value *Threads = LaunchNodes::placeholder(
        B, Program.wrapping(threadsInX(Program), 32), 32);
    B.CreateCondBr(B.CreateICmpULT(Id, Threads), Start, Next);
    BranchInst::Create(Next, Computed);
    B.SetInsertPoint(Next);
    Values.push_back(Either);
  }
  return combine(B, Values, RegisterOrder);
}

Value *ReductionGrain::acrossWarp(IRBuilderBase &B, Value *V, Value *Lane) {
  Type *Ty = V->getType(), *Bits = B.getIntNTy(Ty->getPrimitiveSizeInBits());
  for (unsigned Bit : ShuffleOrder) {
    Value *Own = B.CreateBitCast(V, Bits),
          *Other = Constant::getNullValue(Bits);
    for (unsigned Shift = 0; Shift < Bits->getIntegerBitWidth(); Shift += 32) {
      Value *Word =
          B.CreateZExtOrTrunc(B.CreateLShr(Own, Shift), B.getInt32Ty());
      Word = B.CreateZExtOrTrunc(T.shuffleXor(B, Word, Lane, 1U << Bit), Bits);
      Other = B.CreateOr(B.CreateShl(Word, Shift), Other);
    }
    V = Op.emit(B, V, B.CreateBitCast(Other, Ty));
  }
  return V;
}

/// The same without shuffles, for lane 0 alone, where it leaves B. A barrier is
/// for the whole block, so warps that would have returned come to it too.
Value *ReductionGrain::throughMemory(IRBuilderBase &B, PHINode &Partial,
                                     Value *Lane, BasicBlock *Done) {
  Type *Ty = Partial.getType();
  // A vector of odd integers does not lie in memory as an array does.
  if (Ty->isIntegerTy())
    Ty = B.getIntNTy(bit_ceil(std::max(Ty->getIntegerBitWidth(), 8U)));
  PHINode *Arrived = B.CreatePHI(B.getInt1Ty(), 2, "arrived");
  for (BasicBlock *From : Partial.blocks())
    Arrived->addIncoming(B.getTrue(), From);
  for (BasicBlock &Block : F)
    if (isa_and_nonnull<ReturnInst>(Block.getTerminator()) && &Block != Done &&
        !is_contained(Original, &Block)) {
      ReplaceInstWithInst(Block.getTerminator(),
                          BranchInst::Create(Partial.getParent()));
      Partial.addIncoming(Constant::getNullValue(Partial.getType()), &Block);
      Arrived->addIncoming(B.getFalse(), &Block);
    }
  auto *Array = ArrayType::get(Ty, Merges ? *max_element(BlockSizes)
                                          : 1U << Whole.Bits.size());
  auto *Partials = new GlobalVariable(
      *F.getParent(), Array, false, GlobalValue::InternalLinkage,
      UndefValue::get(Array), "partials", nullptr, GlobalValue::NotThreadLocal,
      Target::SharedAddressSpace);
  constexpr unsigned Run = 4;
  Partials->setAlignment(Align(Run * F.getDataLayout().getTypeAllocSize(Ty)));
  Value *Own =
      B.CreateInBoundsGEP(Ty, Partials, T.readWide(B, {Builtin::ThreadId, 0}));
  B.CreateStore(B.CreateZExt(&Partial, Ty), Own);
  T.barrier(B);
  BasicBlock *Gather = BasicBlock::Create(F.getContext(), "gather", &F);
  B.CreateCondBr(B.CreateAnd(Arrived, B.CreateIsNull(Lane)), Gather, Done);
  B.SetInsertPoint(Gather);
  SmallVector<Value *> Values;
  for (unsigned N = 0; N < WarpSize; N += Run) {
    Value *Vector = B.CreateAlignedLoad(
        FixedVectorType::get(Ty, Run), B.CreateConstInBoundsGEP1_64(Ty, Own, N),
        Partials->getAlign());
    for (unsigned Part = 0; Part < Run; ++Part)
      Values.push_back(B.CreateTrunc(B.CreateExtractElement(Vector, Part),
                                     Partial.getType()));
  }
  return combine(B, Values, ShuffleOrder);
}

void ReductionGrain::emit(Lanes &L, const VectorAccesses &Vectors) {
  auto Block = [&](StringRef Name) {
    return BasicBlock::Create(F.getContext(), Name, &F);
  };
  BasicBlock *Entry =
      BasicBlock::Create(F.getContext(), "grain", &F, Original.front());
  BasicBlock *Exists = Block("exists"), *Fast = Block("together"),
             *Slow = Block("apart"), *Combined = Block("combined"),
             *Idle = Block("idle"), *Done = Block("done");
  for (BasicBlock *Last : {Idle, Done})
    ReturnInst::Create(F.getContext(), Last);

  IRBuilder<> B(Entry);
  Value *Own = readGlobalId(B, Program);
  Value *Lane = B.CreateAnd(Own, WarpSize - 1, "lane");
  Warp = B.CreateLShr(Own, Log2_32(WarpSize), "warp");
  Value *Zeroth = Merges ? B.CreateMul(Warp, B.getInt32(WarpSize * L.count()))
                         : B.getInt32(0);
  Value *Below = B.CreateAnd(Lane, maskTrailingOnes<uint32_t>(LaneBit));
  Value *Above = B.CreateShl(B.CreateLShr(Lane, LaneBit), LaneBit + LaneBits);
  Value *First = B.CreateAdd(B.CreateOr(Above, Below), Zeroth, "first");
  Polynomial Count =
      Merges ? threadsInX(Program) : Polynomial::variable(D.Grid[0]);
  Value *Limit = LaunchNodes::placeholder(B, Program.wrapping(Count, 32), 32);
  B.CreateCondBr(B.CreateICmpULT(Merges ? Zeroth : Warp, Limit), Exists, Idle);
  B.SetInsertPoint(Exists);
  Value *Last = B.CreateAdd(First, B.getInt32(Shape.Offsets.back()));
  B.CreateCondBr(Merges ? B.CreateICmpULT(Last, Limit) : B.getTrue(), Fast,
                 Slow);

  PHINode *Partial = PHINode::Create(Marker->getType(), 2, "partial", Combined);
  auto Arrive = [&](Value *V) {
    Partial->addIncoming(V, B.GetInsertBlock());
    B.CreateBr(Combined);
  };
  B.SetInsertPoint(Fast);
  Jam Together(L, Vectors, idsFor(B, First));
  B.SetInsertPoint(Together.emit(
      Fast, [&](BranchInst &, IRBuilderBase &At) { At.CreateBr(Slow); }));
  SmallVector<Value *> Values;
  for (unsigned N = 0; N < L.count(); ++N)
    Values.push_back(Together.lane(Marker->getArgOperand(0), N));
  Arrive(combine(B, Values, RegisterOrder));
  B.SetInsertPoint(Slow);
  Arrive(oneByOne(B, First));

  // Lane 0 runs the whole kernel as thread 0; what it does not need dies.
  B.SetInsertPoint(Combined);
  ValueToValueMapTy Map;
  Value *Total = T.canShuffle(F) ? acrossWarp(B, Partial, Lane)
                                 : throughMemory(B, *Partial, Lane, Done);
  Map[Marker] = Whole.Extra ? Op.emit(B, Total, Whole.Extra) : Total;
  for (auto [Holder, V] : idsFor(B, Zeroth))
    Map[Holder] = V;
  copyBlocks(Original, Map);
  cast<BasicBlock>(Map[Shape.End])->front().eraseFromParent();
  B.CreateCondBr(B.CreateIsNull(Lane), cast<BasicBlock>(Map[Original.front()]),
                 Done);
}

Refusal ReductionGrain::run(unsigned Grain) {
  Marker = findMarker(F);
  if (!Marker || D.cost().Usual.Instructions > MostCost)
    return remark::nograin::EnoughWork;
  if (!requireEnoughThreads(D, Grain))
    return remark::nograin::LaunchTooSmall;
  Shape.End = SplitBlock(Marker->getParent(), Marker->getIterator());
  Shape.Global = Merges;
  {
    IndexAnalysis Analysis(F, D.G, Assume::IfLikely),
        Strict(F, D.G, Assume::Nothing);
    Ids.emplace(Strict);
    if (Merges && (!Ids->OnlyGlobal || Ids->Global.empty()))
      return remark::nograin::IndexNotGlobal;
    if (!Merges && !T.canRead(F, {Builtin::GlobalId, 0}) &&
        !(T.canRead(F, {Builtin::BlockId, 0}) &&
          T.canRead(F, {Builtin::ThreadId, 0})))
      return remark::nograin::GridPosition;
    if (!Merges)
      append_range(Shape.Ids, Ids->Thread);
    copy_if(Ids->Global, std::back_inserter(Shape.Ids),
            [&](Value *V) { return Merges || T.builtin(*V); });
    if (!chooseLayout(Analysis, Grain))
      return remark::nograin::UnevenTree;
    for (BasicBlock &Block : F) {
      Original.push_back(&Block);
      if (!Analysis.dominators().dominates(Shape.End, &Block))
        Before.push_back(&Block);
    }

    Lanes L(Analysis, Shape);
    if (Refusal Why = check(L))
      return Why;
    std::optional<VectorAccesses> Vectors =
        Shape.Run > 1 ? requireVectors(L) : VectorAccesses();
    if (!Vectors)
      return remark::nograin::Misaligned;
    emit(L, *Vectors);
  }
  removeDeadCode(F);
  shrinkGrid(D, Grain);
  return {};
}

bool gpuidx::threadsCooperate(Function &F, const Target &T) {
  return any_of(instructions(F),
                [&](Instruction &I) { return isCooperative(I, T); });
}

/// Merged blocks leave the size a variable, so that the global id keeps its
/// form. They must be several: a lone block may update its own input, and its
/// warps would then race.
static bool requireBlocks(Version &D, ArrayRef<unsigned> Sizes, bool Merges) {
  LaunchProgram &Program = D.program();
  D.G.setPurpose(purpose::BlockSize);
  NodeId Any = Program.constant(0, 1);
  for (unsigned Size : Sizes)
    Any = Program.binary(
        Opcode::Or, Any,
        Program.binary(Opcode::Equal, D.Block[0], Program.constant(Size)));
  auto Is = [&](unsigned Dim, Int Size) {
    return D.G.require(Polynomial::variable(D.Block[Dim]), {Size, Size},
                       Assume::Anything);
  };
  if (!Is(1, 1) || !Is(2, 1) ||
      !(Merges ? D.G.requireTrue(Any) : Is(0, Sizes[0])))
    return false;
  D.G.setPurpose(purpose::SeveralBlocks);
  return !Merges || D.G.require(Polynomial::variable(D.Grid[0]),
                                Interval::atLeast(2), Assume::Anything);
}

/// Narrows and grains a version whose tree is cut.
static Refusal rebuild(Version &D, const Cut &Kernel, ArrayRef<unsigned> Sizes,
                       unsigned Grain, bool Merges) {
  if (Refusal Why = D.take(Step::Axis, [&]() -> Refusal {
        if (!requireBlocks(D, Sizes, Merges))
          return remark::nograin::BlockSize;
        followThreadsAxis(D);
        return std::nullopt;
      }))
    return Why;
  D.Arrays = {UINT32_MAX, /*AlongThreads=*/true};
  return D.take(Step::Grain, [&] {
    return ReductionGrain(D, Kernel.Whole, Merges, Kernel.AnyOrder).run(Grain);
  });
}

/// One warp for each block, with the tree rebuilt.
static std::vector<Version> grainTree(const Version &Base) {
  const Target &T = Base.target();
  std::vector<Version> Made;
  if (!T.canShuffle(Base.kernel()) && !T.reducesInSharedMemory()) {
    Base.refuse(remark::nograin::Shuffle, "warp");
    return Made;
  }

  std::vector<std::tuple<Version, Cut, unsigned>> Cuts;
  bool Known = false;
  for (unsigned Size : BlockSizes) {
    if (Size > Base.program().limits().Block[0])
      continue;
    Version D = Base.fork("warp" + Twine(Size));
    Cut Kernel{};
    Refusal Why =
        D.take(Step::Cut, [&] { return cutReduction(D, Size, Kernel); });
    Known |= Why != remark::nograin::BlockSize;
    if (!Why)
      Cuts.emplace_back(std::move(D), Kernel, Size);
  }
  if (!Known)
    Base.refuse(remark::nograin::UnknownTree, "warp");

  SmallVector<unsigned> Merging;
  for (auto &[D, Kernel, Size] : Cuts)
    if (Kernel.Merges && Kernel.isLike(std::get<Cut>(Cuts.front())))
      Merging.push_back(Size);
  if (!Merging.empty()) {
    uint64_t Wanted = Base.options().Grain;
    unsigned Grain = bit_floor(
        std::min<uint64_t>(Wanted ? Wanted : LargestGrain, LargestGrain));
    auto &[First, Kernel, Size] = Cuts.front();
    Version D = First.fork();
    D.Suffix = Base.suffixWith("reduce" + Twine(Grain));
    if (rebuild(D, Kernel, Merging, Grain, /*Merges=*/true))
      Merging.clear();
    else
      Made.push_back(std::move(D));
  }
  for (auto &[Bare, Kernel, Size] : Cuts) {
    if (Kernel.EachWarp || is_contained(Merging, Size))
      continue;
    unsigned Grain = Size / T.warpSize(Bare.kernel());
    if (Grain <= 1 || Grain > LargestGrain)
      Bare.refuse(remark::nograin::ManyWarps);
    else if (Version D = Bare.fork();
             !rebuild(D, Kernel, Size, Grain, /*Merges=*/false))
      Made.push_back(std::move(D));
  }
  return Made;
}

std::vector<Version> gpuidx::grainReduction(const Version &Base) {
  std::vector<Version> Made;
  if (threadsCooperate(Base.kernel(), Base.target()))
    Made = grainTree(Base);
  if (Made.empty())
    if (std::optional<Version> D = grainNeighbours(Base))
      Made.push_back(std::move(*D));
  return Made;
}
