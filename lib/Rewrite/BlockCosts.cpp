//===- BlockCosts.cpp - What each block of a kernel does ------------------===//
//
// The figures are machine instructions, read off sm_90 and gfx942 code.
//
// A rewrite gets no credit for what LLVM does anyway. So what a loop does not
// change is counted outside it, and a sum of multiples of its counters as the
// one addition that strength reduction leaves.
//
//===----------------------------------------------------------------------===//

#include "BlockCosts.h"
#include "gpuidx/Analysis/IndexAnalysis.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/CodeMetrics.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/KnownBits.h"
#include <set>

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace gpuidx;

static bool isExtended(const Value *V) {
  const APInt *C;
  return isa<ZExtInst, SExtInst>(V) ||
         match(V, m_And(m_Value(), m_SpecificInt(UINT32_MAX))) ||
         (match(V, m_APInt(C)) && C->isSignedIntN(33));
}

/// Whether I becomes a choice of registers, and no instruction.
static bool onlyMoves(const Instruction &I) {
  return isa<PHINode, TruncInst, ZExtInst, FreezeInst, BitCastInst,
             AddrSpaceCastInst, ExtractValueInst, ExtractElementInst,
             InsertElementInst, ShuffleVectorInst>(I);
}

static unsigned wordsOf(const Value &V) {
  Type *Ty = V.getType();
  return Ty->isIntegerTy() ? divideCeil(Ty->getIntegerBitWidth(), 32) : 1;
}

namespace {

/// How a value changes in the loops around it.
struct Motion {
  /// That of the innermost loop which changes it.
  unsigned Depth = 0;
  /// Whether each round of that loop adds the same to it.
  bool Steps = false;
};

class Estimator {
public:
  Estimator(const LaunchProgram &Program, LaunchNodes &Nodes,
            const DominatorTree &DT, const LoopInfo &LI)
      : Program(Program), Nodes(Nodes), DT(DT), LI(LI) {}

  BlockCosts run(Function &F);

private:
  bool isLaunchValue(Value *V) { return Nodes.node(V).has_value(); }
  void charge(Instruction &I, size_t Depth, double Instructions) {
    auto &ByDepth = Costs[I.getParent()].Instructions;
    ByDepth[std::min(Depth, ByDepth.size() - 1)] += Instructions;
  }
  Motion motionOf(Instruction &I);
  double of(Instruction &I);
  double ofStepping(Instruction &I);
  double division(Instruction &I, const Division &D);
  const Value *bufferOf(Instruction &I);
  void addMemory(BasicBlock &Block);

  const LaunchProgram &Program;
  LaunchNodes &Nodes;
  const DominatorTree &DT;
  const LoopInfo &LI;
  BlockCosts Costs;
  DenseMap<const Value *, Motion> Motions;
  std::set<std::pair<Value *, Value *>> Divisions;
  SmallPtrSet<Value *, 8> Reciprocals;
  /// The waits in each block and in those that dominate it.
  DenseMap<const BasicBlock *, unsigned> WaitsUpTo;
  /// That count for the loaded values which their own block did not wait for.
  DenseMap<const Value *, unsigned> InFlight;
};

} // namespace

static bool isCounter(PHINode &Phi, const LoopInfo &LI) {
  return LI.isLoopHeader(Phi.getParent()) &&
         any_of(Phi.incoming_values(), [&](Value *Next) {
           return match(Next, m_c_Add(m_Specific(&Phi), m_Value()));
         });
}

/// Whether I steps if its operands do, or do not change.
static bool isLinear(Instruction &I, unsigned ChangingOperands) {
  if (auto *GEP = dyn_cast<GetElementPtrInst>(&I))
    return !GEP->hasAllConstantIndices();
  if (isa<ZExtInst, SExtInst>(I)) {
    auto *Of = dyn_cast<OverflowingBinaryOperator>(I.getOperand(0));
    return Of && Of->hasNoSignedWrap();
  }
  if (I.getOpcode() == Instruction::Mul || I.getOpcode() == Instruction::Shl)
    return ChangingOperands == 1;
  return isa<TruncInst>(I) || I.getOpcode() == Instruction::Add ||
         I.getOpcode() == Instruction::Sub;
}

Motion Estimator::motionOf(Instruction &I) {
  unsigned Own = LI.getLoopDepth(I.getParent());
  if (!Own || isLaunchValue(&I))
    return {};
  if (auto *Phi = dyn_cast<PHINode>(&I))
    return {Own, isCounter(*Phi, LI)};
  if (I.mayReadOrWriteMemory() || I.getType()->isVoidTy())
    return {Own};
  Motion Result;
  for (Value *Operand : I.operands())
    Result.Depth =
        std::max(Result.Depth, std::min(Motions.lookup(Operand).Depth, Own));
  unsigned Changing = 0, Stepping = 0;
  for (Value *Operand : I.operands())
    if (Motion M = Motions.lookup(Operand); M.Depth >= Result.Depth)
      ++Changing, Stepping += M.Steps;
  Result.Steps = Result.Depth && Stepping == Changing && isLinear(I, Changing);
  return Result;
}

double Estimator::division(Instruction &I, const Division &D) {
  bool Wide = I.getType()->isIntegerTy(64);
  if (!Divisions.emplace(D.Dividend, D.Divisor).second)
    return Wide ? 4 : 1;
  if (match(D.Divisor, m_Power2()))
    return (D.Signed ? 4 : 1) * (Wide ? 2 : 1);
  bool Small = isSmallQuotient(&I);
  if (isa<Constant>(D.Divisor))
    return Small ? 2 : (Wide ? 11 : 3) + (D.Signed ? 2 : 0) * (Wide ? 3 : 1);
  bool Uniform = isLaunchValue(D.Divisor);
  if (Uniform && Program.site() == Site::Host)
    return Small ? 3 : 10;
  if (Wide) {
    TargetCosts Costs = Program.target().costs();
    // Back ends skip the division of a small value by a larger one, and a
    // thread's id is often divided by its block's width.
    constexpr double SkippedDivision = 5;
    if (Value *Id; !D.Signed && match(D.Dividend, m_ZExt(m_Value(Id))))
      if (std::optional<Builtin> Which = Program.target().builtin(*Id);
          Which && Which->What == Builtin::ThreadId)
        return SkippedDivision;
    KnownBits Known = computeKnownBits(D.Dividend, I.getDataLayout());
    return Known.countMaxActiveBits() > 32 ? Costs.WideDivision
                                           : Costs.WideDivisionOfSmall;
  }
  // A CPU divides one lane at a time.
  if (TargetCosts Costs = Program.target().costs();
      Costs.FlattensBranches && !Small)
    return Costs.WideDivision / 2;
  // Back ends share and hoist a 32-bit reciprocal, as we do.
  constexpr double Reciprocal = 7;
  double Cost = Small ? 5 : D.Signed ? 19 : 9;
  if (Reciprocals.insert(D.Divisor).second)
    charge(I, Motions.lookup(D.Divisor).Depth, Reciprocal);
  return Cost;
}

double Estimator::of(Instruction &I) {
  if (LaunchNodes::placeholderNode(&I))
    return 0.75;
  if (Program.site() == Site::Host && isLaunchValue(&I))
    return 0;
  if (std::optional<Division> D = Division::match(&I))
    return division(I, *D);
  if (auto *GEP = dyn_cast<GetElementPtrInst>(&I))
    return count_if(GEP->indices(),
                    [](Value *V) { return !isa<Constant>(V); }) *
           (isExtended(GEP->getOperand(GEP->getNumIndices())) ? 1.25 : 2);
  if (onlyMoves(I) || isa<AssumeInst>(I) || I.isDebugOrPseudoInst() ||
      I.isLifetimeStartOrEnd() || isExtended(&I))
    return isa<SExtInst>(I) ? 0.5 : 0;
  if (auto *Branch = dyn_cast<BranchInst>(&I))
    return Branch->isConditional();
  if (isa<LoadInst>(I) && isLaunchValue(&I))
    return 0;
  // Outside loops a CPU makes gathers, which unrolling a window would multiply.
  constexpr double Gather = 6;
  if (isa<LoadInst>(I) && !I.getType()->isVectorTy() &&
      Program.target().costs().FlattensBranches && bufferOf(I) &&
      !LI.getLoopFor(I.getParent()))
    return Gather;
  if (auto *Call = dyn_cast<CallInst>(&I))
    if (double Library = Program.target().costOfCall(*Call))
      return Library;

  unsigned Words = wordsOf(isa<ICmpInst>(I) ? *I.getOperand(0) : I);
  if (I.getOpcode() == Instruction::Mul && Words == 2)
    return 3 - isExtended(I.getOperand(0)) - isExtended(I.getOperand(1));
  if (I.getOpcode() == Instruction::Mul && Words > 2)
    return 2 * Words;
  // An add after a multiply is one instruction with it.
  if (match(&I, m_c_Add(m_OneUse(m_Mul(m_Value(), m_Value())), m_Value())))
    return 0.25 * Words;
  return Words;
}

/// In each round. Only what the rest of the loop uses is kept up to date.
double Estimator::ofStepping(Instruction &I) {
  bool Inner = all_of(I.users(), [&](User *By) {
    return !isa<PHINode>(By) && Motions.lookup(By).Steps;
  });
  return Inner ? 0 : I.getType()->isPointerTy() ? 1.5 : wordsOf(I);
}

/// What I accesses, if that may be in global memory and is no argument.
const Value *Estimator::bufferOf(Instruction &I) {
  const Value *Pointer = getLoadStorePointerOperand(&I);
  if (auto *Update = dyn_cast<AtomicRMWInst>(&I))
    Pointer = Update->getPointerOperand();
  if (!Pointer || isLaunchValue(&I))
    return nullptr;
  const Value *Object = getUnderlyingObject(Pointer);
  auto *Whole = dyn_cast<Argument>(Object);
  bool Near = isa<AllocaInst>(Object) ||
              Object->getType()->getPointerAddressSpace() ==
                  Target::SharedAddressSpace ||
              (Whole && Program.target().constantBytes(*Whole)) ||
              Program.target().builtin(I);
  return Near ? nullptr : Object;
}

void Estimator::addMemory(BasicBlock &Block) {
  BlockCost &Cost = Costs[&Block];
  // The waits after which each value is there.
  DenseMap<const Value *, unsigned> Ready;
  SmallPtrSet<const Value *, 4> Buffers;
  unsigned Most = 0, LastStore = 0;
  DomTreeNode *Above = DT[&Block]->getIDom();
  unsigned Before = Above ? WaitsUpTo[Above->getBlock()] : 0;
  auto IsInFlight = [&](Value *V) {
    auto Found = InFlight.find(V);
    return Found != InFlight.end() && Found->second >= Before;
  };
  for (Instruction &I : Block) {
    unsigned After = 0;
    for (Value *Operand : I.operands())
      After = std::max<unsigned>(
          {After, Ready.lookup(Operand), IsInFlight(Operand)});
    if (!onlyMoves(I))
      Most = std::max(Most, After);
    const Value *Buffer = bufferOf(I);
    // Neighbours in one buffer are mostly other threads' elements.
    if (Buffer && Buffers.insert(Buffer).second)
      Cost.Bytes += Block.getDataLayout().getTypeStoreSize(
          isa<StoreInst>(I) ? getLoadStoreType(&I) : I.getType());
    if (Buffer && I.mayWriteToMemory()) {
      Cost.Stores |= !isa<GlobalVariable>(Buffer);
      LastStore = std::max(LastStore, After);
    }
    Ready[&I] =
        Buffer && isa<LoadInst>(I) ? std::max(After, LastStore) + 1 : After;
  }
  Cost.Waits = Most;
  WaitsUpTo[&Block] = Before + Most;
  for (Instruction &I : Block)
    if (Ready[&I] > Most)
      InFlight[&I] = Before + Most;
}

BlockCosts Estimator::run(Function &F) {
  // What only an assume uses is never emitted.
  AssumptionCache Assumes(F);
  SmallPtrSet<const Value *, 16> Free;
  CodeMetrics::collectEphemeralValues(&F, &Assumes, Free);
  ReversePostOrderTraversal<Function *> Blocks(&F);
  for (BasicBlock *Block : Blocks)
    for (Instruction &I : *Block)
      if (Motion M = motionOf(I); M.Depth)
        Motions[&I] = M;
  for (BasicBlock *Block : Blocks) {
    addMemory(*Block);
    for (Instruction &I : *Block) {
      if (Free.contains(&I) || isa<PHINode>(I))
        continue;
      Motion M = Motions.lookup(&I);
      // Strength reduction computes the first value before the loop.
      charge(I, M.Depth - M.Steps, of(I));
      if (M.Steps)
        charge(I, M.Depth, ofStepping(I));
    }
  }
  return std::move(Costs);
}

BlockCosts gpuidx::estimateBlocks(Function &F, const LaunchProgram &Program,
                                  LaunchNodes &Nodes, const DominatorTree &DT,
                                  const LoopInfo &LI) {
  return Estimator(Program, Nodes, DT, LI).run(F);
}
