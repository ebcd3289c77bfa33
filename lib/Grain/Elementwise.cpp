//===- Elementwise.cpp - A grain for independent threads ------------------===//
//
//   if (all lanes are inside) { the lanes together, with vectors }
//   else for (each lane) { the kernel as it was }
//
// The block keeps its size and the grid shrinks, rounded up. So there may be
// lanes that stand for no original thread, and a test comes first that ends
// them. Only where consecutive threads have no global id does the block shrink.
//
// Plain accesses of different original threads change order. A conflict between
// two of them was a race already.
//
//===----------------------------------------------------------------------===//

#include "Jam.h"
#include "Slabs.h"
#include "gpuidx/Rewrite/Cleanup.h"
#include "gpuidx/Rewrite/Marks.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace gpuidx;

/// Beyond this, being a thread is a small part of a thread's cost.
static constexpr double MostCost = 400;
/// More would cost occupancy on every card.
static constexpr unsigned MostRegisters = 48;
static constexpr unsigned HalfWarp = 16;

namespace {

class ElementwiseGrain {
public:
  ElementwiseGrain(Version &D, Dealing How, unsigned Grain)
      : D(D), F(D.kernel()), Program(D.program()), T(Program.target()),
        How(How), Grain(Grain), Gap(How == Dealing::HalfWarps ? HalfWarp
                                    : How == Dealing::Strided ? T.warpSize(F)
                                                              : 1) {}

  Refusal run();

private:
  Refusal chooseIds(IndexAnalysis &Analysis, const IdValues &Ids);
  Refusal requireBlocks();
  bool mergeWithFirstTest(IdValues &Ids, NodeId Limit);
  void testId(NodeId Limit);
  LaneShape shape(const IdValues &Ids);
  Value *ownId(IRBuilderBase &B) {
    return Id == Builtin::GlobalId ? readGlobalId(B, Program)
                                   : T.read(B, {Id, 0});
  }
  Value *firstId(IRBuilderBase &B);
  void emit(Lanes &L, const VectorAccesses &Vectors);

  Version &D;
  Function &F;
  LaunchProgram &Program;
  const Target &T;
  Dealing How;
  unsigned Grain;
  /// Between the ids of two lanes.
  unsigned Gap;
  /// The id in which lanes differ.
  Builtin::Kind Id = Builtin::GlobalId;
  std::optional<Polynomial> Slab;
};

/// Runs the lanes one by one, each from the start of the kernel but with its
/// loop counters advanced.
class Tail {
public:
  Tail(const Lanes &L, Value *FirstId, ArrayRef<BasicBlock *> Original);
  void enter(IRBuilderBase &B, const Jam &Together, BranchInst &Test);

private:
  const Lanes &L;
  BasicBlock *Entry;
  /// Bit N is set if lane N has work left.
  PHINode *Remaining;
  MapVector<PHINode *, PHINode *> Advances;
};

} // namespace

Tail::Tail(const Lanes &L, Value *FirstId, ArrayRef<BasicBlock *> Original)
    : L(L) {
  Function &F = L.analysis().function();
  LLVMContext &Context = F.getContext();
  auto Block = [&](StringRef Name) {
    return BasicBlock::Create(Context, Name, &F);
  };
  Entry = Block("tail");
  BasicBlock *Head = Block("tail.lane"), *Next = Block("tail.next"),
             *Done = Block("tail.done");
  IRBuilder<> B(Entry);
  Remaining = B.CreatePHI(B.getInt32Ty(), 2, "lanes");
  LoopInfo &LI = L.analysis().loops();
  for (BasicBlock *Tested : L.blocks())
    if (Loop *Around = L.tailTest(Tested) ? LI.getLoopFor(Tested) : nullptr)
      for (PHINode &Phi : Around->getHeader()->phis())
        if (!Advances.count(&Phi))
          Advances[&Phi] = B.CreatePHI(Phi.getType(), 2, "advance");
  B.CreateBr(Head);

  B.SetInsertPoint(Head);
  PHINode *Lane = B.CreatePHI(B.getInt32Ty(), 2, "lane");
  Lane->setMetadata(TailMetadata, MDNode::get(Context, {}));
  Lane->addIncoming(B.getInt32(0), Entry);
  Value *Id = B.CreateAdd(
      FirstId,
      B.CreateMul(Lane,
                  L.emit(B, L.shape().step() * L.shape().Offsets[1], 32)));
  ValueToValueMapTy Map;
  for (Value *Holder : L.shape().Ids)
    Map[Holder] = B.CreateZExt(Id, Holder->getType());
  copyBlocks(Original, Map);
  B.CreateCondBr(B.CreateTrunc(B.CreateLShr(Remaining, Lane), B.getInt1Ty()),
                 cast<BasicBlock>(Map[Original.front()]), Next);

  for (auto [Phi, Advance] : Advances) {
    auto *Copy = cast<PHINode>(Map[Phi]);
    auto *Before = cast<BasicBlock>(
        Map[LI.getLoopFor(Phi->getParent())->getLoopPredecessor()]);
    B.SetInsertPoint(Before->getTerminator());
    Copy->setIncomingValueForBlock(
        Before, B.CreateAdd(Copy->getIncomingValueForBlock(Before), Advance));
  }
  for (BasicBlock *Part : Original)
    if (isa<ReturnInst>(Part->getTerminator()))
      ReplaceInstWithInst(cast<BasicBlock>(Map[Part])->getTerminator(),
                          BranchInst::Create(Next));

  B.SetInsertPoint(Next);
  Value *Following = B.CreateAdd(Lane, B.getInt32(1));
  Lane->addIncoming(Following, Next);
  Instruction *Again = B.CreateCondBr(
      B.CreateICmpULT(Following, B.getInt32(L.count())), Head, Done);
  Again->setMetadata(
      LLVMContext::MD_loop,
      makePostTransformationMetadata(
          Context, nullptr, {},
          {MDNode::get(Context,
                       MDString::get(Context, "llvm.loop.unroll.disable"))}));
  ReturnInst::Create(Context, Done);
}

void Tail::enter(IRBuilderBase &B, const Jam &Together, BranchInst &Test) {
  BasicBlock *Tested = Test.getParent();
  Loop *Around = L.analysis().loops().getLoopFor(Tested);
  unsigned Stay = L.tailTest(Tested)->Stay;
  // At a latch the round is over, and only some lanes go on to the next.
  bool AtLatch = Around && Test.getSuccessor(Stay) == Around->getHeader();
  Value *Mask = B.getInt32(AtLatch ? 0 : maskTrailingOnes<uint32_t>(L.count()));
  for (unsigned Lane = 0; AtLatch && Lane < L.count(); ++Lane) {
    Value *Bit = B.getInt32(1U << Lane), *None = B.getInt32(0);
    Mask = B.CreateOr(B.CreateSelect(Together.lane(Test.getCondition(), Lane),
                                     Stay ? None : Bit, Stay ? Bit : None),
                      Mask);
  }
  Remaining->addIncoming(Mask, B.GetInsertBlock());
  for (auto [Phi, Advance] : Advances) {
    Value *Moved = Constant::getNullValue(Phi->getType());
    if (Around && Phi->getParent() == Around->getHeader()) {
      Value *Now = AtLatch ? Phi->getIncomingValueForBlock(Tested) : Phi;
      Value *Start =
          Phi->getIncomingValueForBlock(Around->getLoopPredecessor());
      Moved = B.CreateSub(Together.lane(Now, 0), Together.lane(Start, 0));
    }
    Advance->addIncoming(Moved, B.GetInsertBlock());
  }
  B.CreateBr(Entry);
}

/// Most kernels start with `if (id < n)`; then the host lowers n.
bool ElementwiseGrain::mergeWithFirstTest(IdValues &Ids, NodeId Limit) {
  IndexAnalysis Analysis(F, D.G, Assume::Nothing);
  auto *Branch = dyn_cast<BranchInst>(F.front().getTerminator());
  auto *Compare = Branch && Branch->isConditional()
                      ? dyn_cast<ICmpInst>(Branch->getCondition())
                      : nullptr;
  if (!Compare || Compare->isEquality() ||
      any_of(F.front(), [&](Instruction &I) {
        // Lanes that stand for no thread will run this block too.
        auto *Call = dyn_cast<CallInst>(&I);
        return hasEffect(I, T) || I.isIntDivRem() ||
               (isa<LoadInst, StoreInst>(I) && !T.builtin(I) &&
                !LaunchValues(F, T).slice(&I)) ||
               (Call && !Call->isInlineAsm() &&
                !Call->getCalledFunction()->isDeclaration());
      }))
    return false;
  unsigned IdSide = Analysis.node(Compare->getOperand(0)).has_value();
  Value *Id = Compare->getOperand(IdSide);
  std::optional<NodeId> Bound = Analysis.node(Compare->getOperand(!IdSide));
  ICmpInst::Predicate Predicate =
      IdSide ? Compare->getSwappedPredicate() : Compare->getPredicate();
  bool Below = ICmpInst::isLT(Predicate);
  BasicBlock *Beyond = Branch->getSuccessor(Below);
  if (!Bound || !is_contained(Ids.Global, Id) ||
      !Id->getType()->isIntegerTy(32) ||
      !(Below || ICmpInst::isGE(Predicate)) ||
      !isa<ReturnInst>(Beyond->getFirstNonPHIOrDbg()))
    return false;
  // Ids are below 2^31, so they compare alike as signed and as unsigned.
  NodeId Lower = Program.binary(
      Compare->isSigned() ? Opcode::SMin : Opcode::UMin, *Bound, Limit);
  IRBuilder<> B(Branch);
  Branch->setCondition(
      B.CreateICmp(Below ? ICmpInst::ICMP_SLT : ICmpInst::ICMP_SGE, Id,
                   LaunchNodes::placeholder(B, Lower, 32)));
  return true;
}

/// Ends the lanes whose id is Limit or more, before they do anything.
void ElementwiseGrain::testId(NodeId Limit) {
  BasicBlock *Body = &F.front();
  auto *Entry = BasicBlock::Create(F.getContext(), "exists", &F, Body),
       *Done = BasicBlock::Create(F.getContext(), "beyond", &F);
  ReturnInst::Create(F.getContext(), Done);
  IRBuilder<> B(Entry);
  B.CreateCondBr(
      B.CreateICmpSLT(ownId(B), LaunchNodes::placeholder(B, Limit, 32)), Body,
      Done);
}

LaneShape ElementwiseGrain::shape(const IdValues &Ids) {
  LaneShape Shape;
  for (unsigned Lane = 0; Lane < Grain; ++Lane)
    Shape.Offsets.push_back(Lane * Gap);
  Shape.Slab = Slab;
  Shape.Run = How >= Dealing::Strided ? 1 : Grain;
  Shape.Rows = How == Dealing::Rows;
  Shape.Global = Id != Builtin::ThreadId;
  append_range(Shape.Ids, Id == Builtin::GlobalId  ? Ids.Global
                          : Id == Builtin::BlockId ? Ids.Block
                                                   : Ids.Thread);
  return Shape;
}

Value *ElementwiseGrain::firstId(IRBuilderBase &B) {
  Value *Own = ownId(B);
  if (Slab)
    return Own;
  Value *Scaled = B.CreateMul(Own, B.getInt32(Grain), "first", true, true);
  if (Gap == 1)
    return Scaled;
  Value *InWarp = B.CreateAnd(Own, Gap - 1);
  return B.CreateAdd(B.CreateMul(InWarp, B.getInt32(1 - Grain)), Scaled,
                     "first");
}

void ElementwiseGrain::emit(Lanes &L, const VectorAccesses &Vectors) {
  SmallVector<BasicBlock *> Original(make_pointer_range(F));
  BasicBlock *Entry =
      BasicBlock::Create(F.getContext(), "grain", &F, Original.front());
  IRBuilder<> B(Entry);
  Value *First = firstId(B);
  IdMap FirstLane;
  for (Value *Id : L.shape().Ids)
    FirstLane.emplace_back(Id, B.CreateZExt(First, Id->getType()));
  Tail OneByOne(L, First, Original);
  Jam Together(L, Vectors, FirstLane);
  Together.emit(Entry, [&](BranchInst &Test, IRBuilderBase &At) {
    OneByOne.enter(At, Together, Test);
  });
}

Refusal ElementwiseGrain::chooseIds(IndexAnalysis &Analysis,
                                    const IdValues &Ids) {
  if (Ids.OnlyGlobal)
    return Ids.Global.empty() || How == Dealing::Slabs
               ? remark::nograin::IndexNotGlobal
               : Refusal();
  Gap = 1;
  Id = How < Dealing::Strided ? Builtin::ThreadId : Builtin::BlockId;
  // Rows take all that vectors would, unless the arrays are known to be dense.
  if ((How == Dealing::Vectors && !D.Arrays.Dense) ||
      How == Dealing::HalfWarps ||
      (Id == Builtin::BlockId ? Ids.Block : Ids.Thread).empty() ||
      any_of(Ids.Global, [&](Value *V) { return T.builtin(*V).has_value(); }))
    return remark::nograin::IndexNotGlobal;
  if (Id == Builtin::ThreadId && !T.allowsSmallerBlocks(F))
    return remark::nograin::FixedBlock;
  if (How != Dealing::Slabs)
    return std::nullopt;
  if (std::optional<Polynomial> Layer = blocksPerLayer(Analysis, Ids))
    Slab = requireSlabs(D, *Layer, Grain);
  return Slab ? Refusal() : remark::nograin::LaunchTooSmall;
}

/// A warp's lanes must lie in one row of the block, and a block that shrinks
/// must do so evenly and keep a whole warp.
Refusal ElementwiseGrain::requireBlocks() {
  bool Shrinks = Id == Builtin::ThreadId;
  if (Gap == 1 && !Shrinks)
    return std::nullopt;
  unsigned Warp = T.warpSize(F);
  D.G.setPurpose(Shrinks                     ? purpose::WholeRows
                 : How == Dealing::HalfWarps ? purpose::HalfWarps
                                             : purpose::WholeWarps);
  NodeId Spare = Program.binary(Opcode::And, D.Block[0],
                                Program.constant((Shrinks ? Grain : Warp) - 1));
  if (How == Dealing::HalfWarps)
    Spare = Program.binary(Opcode::Xor, D.Block[0], Program.constant(HalfWarp));
  Polynomial Threads = 1;
  for (NodeId Size : D.Block)
    Threads = Threads * Polynomial::variable(Size);
  return D.G.require(Polynomial::variable(Spare), {0, 0}, Assume::Anything) &&
                 (!Shrinks || D.options().MinThreads == 1 ||
                  D.G.require(Threads, Interval::atLeast(Warp * Grain),
                              Assume::Anything))
             ? Refusal()
             : remark::nograin::SmallBlocks;
}

Refusal ElementwiseGrain::run() {
  {
    IndexAnalysis Analysis(F, D.G, Assume::Nothing);
    IdValues Ids(Analysis);
    if (Refusal Why = chooseIds(Analysis, Ids))
      return Why;
    if (!requireEnoughThreads(D, Grain,
                              Slab || Id == Builtin::ThreadId
                                  ? std::nullopt
                                  : canStretchGrid(D, Grain)))
      return remark::nograin::LaunchTooSmall;
    NodeId Limit = Program.wrapping(Id == Builtin::BlockId
                                        ? Polynomial::variable(D.Grid[0])
                                        : threadsInX(Program),
                                    32);
    if (Id == Builtin::BlockId ||
        (Id == Builtin::GlobalId && !mergeWithFirstTest(Ids, Limit)))
      testId(Limit);
  }
  if (Refusal Why = requireBlocks())
    return Why;

  {
    IndexAnalysis Analysis(F, D.G, Assume::IfLikely);
    IndexAnalysis Strict(F, D.G, Assume::Nothing);
    Lanes L(Analysis, shape(IdValues(Strict)));
    if (L.failure())
      return L.failure();
    if (Id != Builtin::ThreadId && !L.tailTest(&F.front()))
      return remark::nograin::BoundsCheck;
    if (How == Dealing::Rows && Id == Builtin::GlobalId && !L.usesRows())
      return remark::nograin::NotContiguous;
    std::optional<VectorAccesses> Vectors =
        How >= Dealing::Strided ? VectorAccesses() : requireVectors(L);
    if (!Vectors)
      return remark::nograin::NotContiguous;
    emit(L, *Vectors);
  }
  hoistLocalArrays(F);
  removeDeadCode(F);
  if (Slab)
    D.Grid[0] = Program.wrapping(*Slab, 64), D.Grain = Grain;
  else if (Id == Builtin::ThreadId)
    shrinkBlock(D, Grain);
  else
    shrinkGrid(D, Grain);
  return {};
}

static Refusal whyNotElementwise(const Version &D) {
  const Target &T = D.target();
  for (Instruction &I : instructions(D.kernel()))
    if (Refusal Why = whyNotInLanes(I, T))
      return Why;
  if (D.cost().Usual.Instructions > MostCost)
    return remark::nograin::EnoughWork;
  return whyBoundToThread(D.kernel(), T);
}

static bool mayHaveRows(Function &F) {
  return count_if(instructions(F), IsaPred<ICmpInst>) > 1 ||
         any_of(instructions(F), [](Instruction &I) {
           return isSmallQuotient(&I) || (I.getType()->isIntegerTy(32) &&
                                          (I.getOpcode() == Instruction::And ||
                                           I.getOpcode() == Instruction::LShr));
         });
}

std::optional<Version> gpuidx::grainElementwise(const Version &Narrow,
                                                Dealing How) {
  static constexpr const char *Words[] = {"vec", "rows", "grain", "half",
                                          "slab"};
  StringRef Word = Words[unsigned(How)];
  const Options &Opts = Narrow.options();
  if (Refusal Why = whyNotElementwise(Narrow)) {
    Narrow.refuse(*Why, Word);
    return std::nullopt;
  }
  Guard G = Narrow.G;
  IndexAnalysis Analysis(Narrow.kernel(), G, Assume::Nothing);
  uint64_t Element = std::max<uint64_t>(largestElement(Analysis), 1);
  if (How == Dealing::Rows && !mayHaveRows(Narrow.kernel()) &&
      IdValues(Analysis).OnlyGlobal)
    return std::nullopt;
  if (How == Dealing::Slabs && !blocksPerLayer(Analysis, IdValues(Analysis)))
    return std::nullopt;
  // Scalar loads need more in flight than vectors to fill the memory pipes.
  uint64_t Chosen =
      How >= Dealing::Strided
          ? std::clamp<uint64_t>(2 * VectorBytes / Element, 1, 4) *
                (Element <= 2 ? 2 : 1)
          : VectorBytes / Element;
  unsigned Grain = bit_floor(
      std::min<uint64_t>(Opts.Grain ? Opts.Grain : Chosen, LargestGrain));

  if (Grain <= 1)
    Narrow.refuse(remark::nograin::WideElements, Word);
  for (; Grain > 1; Grain /= 2) {
    Version D = Narrow.fork(Word + Twine(Grain));
    if (D.take(Step::Grain,
               [&] { return ElementwiseGrain(D, How, Grain).run(); }))
      break;
    if (Opts.Grain || (D.ownRegisters() <= MostRegisters && D.fitsRegisters()))
      return D;
    D.refuse(remark::nograin::Registers);
  }
  return std::nullopt;
}
