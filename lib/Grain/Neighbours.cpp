//===- Neighbours.cpp - A thread for neighbours in a block ----------------===//
//
// For a reduction whose tree cannot be cut out, as when threads loop over a row
// first, combine several times, or all use the result. The lanes of a thread
// are neighbours in the block, and run the whole kernel together:
//
//   a loop's accumulator   one for each lane, fed by vector loads
//   a barrier              one for all of them
//   a shuffle              between registers, or between fewer threads
//
// Every lane does what its thread did, so every sum keeps its order.
//
//===----------------------------------------------------------------------===//

#include "Neighbours.h"
#include "Accesses.h"
#include "Axis.h"
#include "Shuffles.h"
#include "gpuidx/Grain/Grain.h"
#include "gpuidx/Rewrite/Cleanup.h"
#include "gpuidx/Rewrite/Copying.h"
#include "gpuidx/Rewrite/Marks.h"
#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace gpuidx;

static constexpr unsigned MostRegisters = 64;
/// Past this, a thread's shuffles would be between fewer than four threads.
static constexpr unsigned LargestRun = 8;

/// The blocks that only some threads of a group may be in at one time. A group
/// is a block, or if Warp is not 0, so many neighbours in x.
static SmallPtrSet<BasicBlock *, 16> divergentBlocks(IndexAnalysis &Analysis,
                                                     unsigned Warp) {
  Function &F = Analysis.function();
  const Target &T = Analysis.program().target();
  PostDominatorTree Joins = joinsOf(F);
  IdValues Ids(Analysis);
  auto NumbersWarps = [&](Instruction &I) {
    Value *Id;
    uint64_t Shift;
    if (!Warp || !match(&I, m_Shr(m_Value(Id), m_ConstantInt(Shift))) ||
        Shift < Log2_32(Warp))
      return false;
    // Warps may be numbered from 1.
    if (Value *Own; match(Id, m_Add(m_Value(Own), m_SpecificInt(Warp))))
      Id = Own;
    return is_contained(Ids.Thread, Id) || is_contained(Ids.Global, Id);
  };
  SmallSetVector<Instruction *, 32> Differ;
  for (Instruction &I : instructions(F)) {
    std::optional<Builtin> Which = T.builtin(I);
    if (Which ? Which->What == Builtin::ThreadId && (!Warp || !Which->Dim)
              : isa<AllocaInst>(I) ||
                    (T.cooperation(I) && !I.getType()->isVoidTy()))
      Differ.insert(&I);
  }
  SmallPtrSet<BasicBlock *, 16> Apart;
  for (size_t N = 0; N < Differ.size(); ++N) {
    Instruction *I = Differ[N];
    for (User *By : I->users())
      if (!NumbersWarps(*cast<Instruction>(By)))
        Differ.insert(cast<Instruction>(By));
    // No barrier or shuffle waits for a thread that has ended.
    if (!I->isTerminator() || (I->getNumSuccessors() == 2 && mayLeave(*I)))
      continue;
    BasicBlock *Join = joinAfter(I->getParent(), Joins);
    df_iterator_default_set<BasicBlock *> Seen;
    if (Join)
      for (PHINode &Phi : Join->phis())
        Differ.insert(&Phi);
    Seen.insert(Join);
    for (BasicBlock *Next : successors(I))
      for (BasicBlock *Block : depth_first_ext(Next, Seen))
        if (Apart.insert(Block).second)
          for (Instruction &Inside : *Block)
            Differ.insert(&Inside);
  }
  return Apart;
}

static Refusal whyNotNeighbours(Function &F, const Target &T) {
  if (!T.allowsSmallerBlocks(F))
    return remark::nograin::FixedBlock;
  for (Instruction &I : instructions(F)) {
    if (std::optional<Cooperation> With = T.cooperation(I)) {
      if (With->What == Cooperation::Other || With->What == Cooperation::WarpId)
        return remark::nograin::UnknownTree;
      if (With->Data && !T.canShuffle(F))
        return remark::nograin::Shuffle;
      continue;
    }
    if (Refusal Why = whyNotInLanes(I, T, /*SharesMemory=*/true))
      return Why;
  }
  return whyBoundToThread(F, T);
}

/// A smaller block changes the global ids, and what they are in each lane
/// follows only from the thread's own id.
static void splitGlobalIds(Version &D) {
  const Target &T = D.target();
  if (!T.allowsSmallerBlocks(D.kernel()))
    return;
  for (Instruction &I : make_early_inc_range(instructions(D.kernel()))) {
    std::optional<Builtin> Which = T.builtin(I);
    if (!Which || Which->What != Builtin::GlobalId)
      continue;
    IRBuilder<> B(&I);
    Value *Block = T.readWide(B, {Builtin::BlockId, Which->Dim});
    Value *Before = B.CreateMul(
        Block, LaunchNodes::placeholder(B, D.Block[Which->Dim], 64));
    Value *Id =
        B.CreateAdd(Before, T.readWide(B, {Builtin::ThreadId, Which->Dim}));
    I.replaceAllUsesWith(B.CreateTrunc(Id, I.getType()));
    I.eraseFromParent();
  }
}

/// Requires rows of whole warps, where a lane's id follows from the thread's.
static Refusal requireWarps(Version &D, unsigned Grain) {
  Function &F = D.kernel();
  LaunchProgram &P = D.program();
  const Target &T = D.target();
  unsigned Warp = T.warpSize(F);
  for (Instruction &I : make_early_inc_range(instructions(F)))
    if (std::optional<Cooperation> With = T.cooperation(I)) {
      IRBuilder<> B(&I);
      if (With->What == Cooperation::LaneId)
        I.replaceAllUsesWith(
            B.CreateAnd(T.read(B, {Builtin::ThreadId, 0}), Warp - 1));
      else if (With->What == Cooperation::WarpSize)
        I.replaceAllUsesWith(B.getInt32(Warp));
    }
  tidy(F, D.engine().FAM, /*Thorough=*/false);
  Polynomial Block = 1, Grid = 1;
  for (unsigned Dim = 0; Dim < 3; ++Dim) {
    Block = Block * Polynomial::variable(D.Block[Dim]);
    Grid = Grid * Polynomial::variable(D.Grid[Dim]);
  }
  auto IsMultiple = [&](const Polynomial &Size, unsigned Of) {
    return D.G.require(
        Polynomial::variable(
            P.binary(Opcode::And, P.wrapping(Size, 64), P.constant(Of - 1))),
        {0, 0}, Assume::Anything);
  };
  D.G.setPurpose(purpose::WholeWarps);
  if (!IsMultiple(Polynomial::variable(D.Block[0]), Warp) ||
      !IsMultiple(Block, Warp * Grain))
    return remark::nograin::SmallBlocks;
  // No multiprocessor loses a block, and as many bytes are in flight as before.
  D.G.setPurpose(purpose::FullCard);
  uint64_t Asked = D.options().MinThreads;
  Polynomial Least = Asked ? Polynomial(Int(Asked))
                           : Polynomial::variable(P.residentThreads());
  return D.G.require(Block * Grid - Least, Interval::atLeast(0),
                     Assume::Anything)
             ? Refusal()
             : remark::nograin::LaunchTooSmall;
}

/// All threads run the same shuffles, so one that none needs can go.
static void dropUnusedShuffles(Function &F, const Target &T) {
  for (bool Again = true; std::exchange(Again, false); removeDeadCode(F))
    for (Instruction &I : make_early_inc_range(instructions(F)))
      if (std::optional<Cooperation> With =
              I.use_empty() ? T.cooperation(I) : std::nullopt;
          With && !I.getType()->isVoidTy()) {
        I.eraseFromParent();
        Again = true;
      }
}

static Refusal emitNeighbours(Version &D, unsigned Grain) {
  Function &F = D.kernel();
  const Target &T = D.target();
  unsigned Warp = T.warpSize(F);
  IndexAnalysis Analysis(F, D.G, Assume::IfLikely),
      Strict(F, D.G, Assume::Nothing);
  LaneShape Shape;
  append_range(Shape.Offsets, seq(Grain));
  append_range(Shape.Ids, IdValues(Strict).Thread);
  Shape.Run = Grain, Shape.Global = false, Shape.Rows = Shape.Cooperates = true;
  D.AlignsSharedMemory = Shape.AlignedSharedMemory = mayAlignSharedMemory(F);
  Lanes L(Analysis, Shape);
  if (L.failure())
    return L.failure();

  SmallPtrSet<BasicBlock *, 16> InBlock = divergentBlocks(Strict, 0),
                                InWarp = divergentBlocks(Strict, Warp);
  std::map<Instruction *, LaneShuffle> Shuffles;
  for (Instruction &I : instructions(F)) {
    std::optional<Cooperation> With = T.cooperation(I);
    if (!With)
      continue;
    // Warps that met at different barriers would now be parts of one warp.
    if (L.isInDetour(I.getParent()) ||
        (With->What != Cooperation::Fence &&
         (With->Data ? InWarp : InBlock).contains(I.getParent())))
      return remark::nograin::UnevenBarrier;
    if (!With->Data)
      continue;
    std::optional<LaneShuffle> Known =
        LaneShuffle::match(*With, Warp, Grain, T);
    if (!Known)
      return remark::nograin::UnknownTree;
    Shuffles.emplace(&I, *Known);
  }
  std::optional<VectorAccesses> Vectors = requireVectors(L);
  if (!Vectors)
    return remark::nograin::NotContiguous;

  BasicBlock *Entry =
      BasicBlock::Create(F.getContext(), "grain", &F, &F.front());
  IRBuilder<> B(Entry);
  Value *Own = T.read(B, {Builtin::ThreadId, 0}),
        *First = B.CreateMul(Own, B.getInt32(Grain), "first", true, true);
  IdMap FirstLane;
  for (Value *Id : Shape.Ids)
    FirstLane.emplace_back(Id, B.CreateZExt(First, Id->getType()));
  Jam Together(L, *Vectors, FirstLane);
  Together.Shuffle = [&](IRBuilderBase &At, Instruction &I) {
    Jam::PerLane Data;
    for (unsigned Lane = 0; Lane < Grain; ++Lane)
      Data.push_back(Together.lane(T.cooperation(I)->Data, Lane));
    return Shuffles.at(&I).emit(At, Data, Own, !InBlock.contains(I.getParent()),
                                T);
  };
  Together.emit(Entry, nullptr);
  return std::nullopt;
}

bool gpuidx::loopsAlongRows(Function &F, LaunchProgram &Program) {
  Guard G(Program);
  IndexAnalysis Analysis(F, G, Assume::IfLikely);
  return any_of(countersFromThread(Analysis), [&](const auto &Counter) {
    return Counter.second.cofactor(Analysis.idAtom({Builtin::BlockId, 0})) !=
           Polynomial::variable(Program.size({Builtin::BlockSize, 0}));
  });
}

std::optional<Version> gpuidx::grainNeighbours(const Version &Base) {
  Guard G = Base.G;
  IndexAnalysis Analysis(Base.kernel(), G, Assume::Nothing);
  uint64_t Asked = Base.options().Grain;
  unsigned Grain = bit_floor(std::min<uint64_t>(
      Asked ? Asked
            : std::min<uint64_t>(
                  VectorBytes / std::max<uint64_t>(largestElement(Analysis), 1),
                  4),
      LargestRun));
  Version D = Base.fork("block" + Twine(Grain));
  if (D.take(Step::Axis,
             [&]() -> Refusal {
               if (Grain <= 1)
                 return remark::nograin::WideElements;
               splitGlobalIds(D);
               if (Refusal Why = requireWarps(D, Grain))
                 return Why;
               followThreadsAxis(D, /*LaterAxesToo=*/true);
               countFromZero(D);
               return whyNotNeighbours(D.kernel(), D.target());
             }) ||
      D.take(Step::Grain, [&]() -> Refusal {
        if (Refusal Why = emitNeighbours(D, Grain))
          return Why;
        hoistLocalArrays(D.kernel());
        removeDeadCode(D.kernel());
        // Most lanes turn out never to be the one that a branch singles out.
        tidy(D.kernel(), D.engine().FAM, /*Thorough=*/true);
        dropUnusedShuffles(D.kernel(), D.target());
        bool Fits = D.ownRegisters() <= MostRegisters && D.fitsRegisters();
        return Asked || Fits ? Refusal() : remark::nograin::Registers;
      }))
    return std::nullopt;
  shrinkBlock(D, Grain);
  return D;
}
