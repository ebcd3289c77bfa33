//===- Simplify.cpp - Folding what a guard settles ------------------------===//

#include "gpuidx/Rewrite/Simplify.h"
#include "Spellings.h"
#include "gpuidx/Rewrite/Cleanup.h"
#include "gpuidx/Rewrite/Marks.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/InstructionSimplify.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"
#include <set>

using namespace llvm;
using namespace gpuidx;

static constexpr unsigned MostRounds = 16;
static constexpr unsigned LargestSlice = 512;

/// Gathers the instructions that V is computed by. Fails if one of them could
/// yield poison or undef even without its flags.
static bool gatherSlice(Value *V, IndexAnalysis &Analysis, LaunchValues &Launch,
                        SmallSetVector<Instruction *, 16> &Slice) {
  const Target &T = Analysis.program().target();
  SmallVector<Value *> Pending{V};
  while (!Pending.empty()) {
    Value *Next = Pending.pop_back_val();
    if (isa<ConstantInt>(Next) || Launch.slice(Next) || T.builtin(*Next) ||
        T.hiddenArgument(*Next) || LaunchNodes::placeholderNode(Next))
      continue;
    auto *I = dyn_cast<Instruction>(Next);
    if (!I || !(isa<BinaryOperator, CastInst, ICmpInst, SelectInst, PHINode,
                    MinMaxIntrinsic>(I) &&
                I->getType()->isIntegerTy())) {
      if (!isGuaranteedNotToBeUndefOrPoison(Next))
        return false;
      continue;
    }
    if (canCreateUndefOrPoison(cast<Operator>(I),
                               /*ConsiderFlagsAndMetadata=*/false) ||
        Slice.size() > LargestSlice)
      return false;
    if (Slice.insert(I))
      append_range(Pending, isa<CallInst>(I) ? cast<CallInst>(I)->args()
                                             : I->operands());
  }
  return true;
}

bool gpuidx::isWellDefined(Value *V, IndexAnalysis &Analysis) {
  LaunchValues Launch(Analysis.function(), Analysis.program().target());
  SmallSetVector<Instruction *, 16> Slice;
  return gatherSlice(V, Analysis, Launch, Slice) &&
         none_of(Slice, [](Instruction *I) {
           return I->hasPoisonGeneratingAnnotations();
         });
}

/// A freeze hides its operand's bounds, and front ends give each division its
/// own. It can go once nothing before it makes poison. A plan also needs both
/// arms of a select on a launch value defined, to turn the select into a sum.
static void removeFreezes(Function &F, Guard &G) {
  IndexAnalysis Analysis(F, G, Assume::Nothing);
  LaunchValues Launch(F, G.program().target());
  for (Instruction &I : instructions(F)) {
    auto *Select = dyn_cast<SelectInst>(&I);
    bool Uniform =
        Select && G.onHost() && Analysis.node(Select->getCondition());
    if (!I.getType()->isIntegerTy() || !(Uniform || isa<FreezeInst>(I)))
      continue;
    SmallSetVector<Instruction *, 16> Slice;
    if (!gatherSlice(Uniform ? &I : I.getOperand(0), Analysis, Launch, Slice))
      continue;
    for (Instruction *Step : Slice)
      Step->dropPoisonGeneratingAnnotations();
    if (!Uniform)
      I.replaceAllUsesWith(I.getOperand(0));
  }
}

bool gpuidx::isSmallSigned(IndexAnalysis &Analysis, const Division &D,
                           BasicBlock *Block) {
  return D.Signed && D.Dividend->getType()->getIntegerBitWidth() >= 32 &&
         Analysis.attempt([&] {
           return Analysis.isWithin(D.Dividend, {-Unsigned31.Hi, Unsigned31.Hi},
                                    Block) &&
                  Analysis.isWithin(D.Divisor, Unsigned31, Block);
         });
}

namespace {

/// Adds conditions to the guard, in one sweep over a function.
class Demands {
public:
  Demands(Function &F, Guard &G, Assume How, bool FirstRound)
      : Analysis(F, G, How), G(G), FirstRound(FirstRound) {}

  void run() {
    ReversePostOrderTraversal<Function *> Blocks(&Analysis.function());
    G.setPurpose(purpose::Division);
    for (BasicBlock *Block : Blocks)
      for (Instruction &I : *Block)
        if (std::optional<Division> D = Division::match(&I))
          if (!Analysis.node(&I))
            narrow(*D, Block);
    G.setPurpose(purpose::NonZeroDivisor);
    for (BasicBlock *Block : Blocks)
      for (Instruction &I : *Block)
        if (auto *Compare = dyn_cast<ICmpInst>(&I))
          excludeZero(*Compare);
  }

private:
  bool requireOf(Value *V, Interval Range, BasicBlock *Block) {
    std::optional<Bounds> B = Analysis.bounds(
        Analysis.form(V), V->getType()->getIntegerBitWidth(), Block);
    return B && G.require(B->Lo, Range, Assume::Anything);
  }

  void narrow(const Division &D, BasicBlock *Block) {
    if (D.Dividend->getType()->getIntegerBitWidth() < 32)
      return;
    bool Uniform = Analysis.node(D.Dividend) && Analysis.node(D.Divisor);
    // A kernel may compute an extent, such as a range's length, by dividing
    // launch values in a different way for each sign of the step. The first
    // round settles the sign, so that later ones meet only the way that is
    // taken, where an unsigned dividend is naturally small.
    if (Uniform && FirstRound) {
      if (G.program()[*Analysis.node(D.Divisor)].Op == Opcode::Argument)
        requireOf(D.Divisor, Unsigned31, Block);
      return;
    }
    if (Uniform && !D.Signed && !isa<Constant>(D.Divisor))
      requireOf(D.Dividend, Unsigned31, Block);
    if (!Analysis.isSmall(D, Block) && !isSmallSigned(Analysis, D, Block))
      return;
    if (Analysis.node(D.Divisor))
      Divisors.insert(Analysis.form(D.Divisor));
  }

  /// Front ends test a divisor for zero before they divide.
  void excludeZero(ICmpInst &Compare) {
    Value *X = Compare.getOperand(0);
    auto *C = dyn_cast<ConstantInt>(Compare.getOperand(1));
    if (!C || !IndexAnalysis::isIndexType(X->getType()) || !Analysis.node(X))
      return;
    Polynomial Tested = Analysis.form(X);
    if (Compare.isEquality())
      Tested = Tested - C->getSExtValue();
    else if (C->getValue() != (Compare.getPredicate() == ICmpInst::ICMP_SLT))
      return;
    if (!Divisors.count(Tested))
      return;
    if (std::optional<Bounds> B =
            Analysis.bounds(Tested, C->getBitWidth(), Compare.getParent()))
      G.require(B->Lo, Interval::atLeast(1), Assume::Anything);
  }

  IndexAnalysis Analysis;
  Guard &G;
  bool FirstRound;
  std::set<Polynomial> Divisors;
};

} // namespace

/// On the host, any check of launch values that leads only to a trap can be a
/// condition. It need hold only where the branches above it are taken.
static void avoidTraps(Function &F, Guard &G) {
  LaunchProgram &Program = G.program();
  DominatorTree DT(F);
  LaunchNodes Nodes(F, Program, DT);
  G.setPurpose(purpose::NoTrap);
  SmallVector<std::pair<BranchInst *, bool>> Settled;
  for (BasicBlock &Block : F) {
    auto *Branch = dyn_cast<BranchInst>(Block.getTerminator());
    std::optional<NodeId> Taken =
        Branch && Branch->isConditional() && DT[&Block]
            ? Nodes.node(Branch->getCondition())
            : std::nullopt;
    for (unsigned Side = 0; Taken && Side < 2; ++Side) {
      if (!isa<UnreachableInst>(Branch->getSuccessor(Side)->getTerminator()))
        continue;
      NodeId Traps =
          Nodes.whereReached(Block, Side ? Program.negation(*Taken) : *Taken);
      if (G.require(Polynomial::variable(Traps), {0, 0}, Assume::Anything))
        Settled.emplace_back(Branch, Side);
      break;
    }
  }
  for (auto [Branch, Outcome] : Settled)
    Branch->setCondition(ConstantInt::getBool(F.getContext(), Outcome));
}

/// Returns how many comparisons it settled.
static unsigned fold(Function &F, Guard &G, bool &Changed) {
  IndexAnalysis Analysis(F, G, Assume::Nothing);
  unsigned Settled = 0;
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&F))
    for (Instruction &I : *Block) {
      if (I.use_empty())
        continue;
      Value *Simpler = simplifyInstruction(&I, F.getDataLayout());
      // An assume must not be folded by its own evidence.
      if (auto *Compare = dyn_cast<ICmpInst>(&I); Compare && !Simpler)
        if (none_of(I.users(), IsaPred<AssumeInst>))
          if (std::optional<bool> Outcome = Analysis.decide(*Compare)) {
            Simpler = ConstantInt::getBool(I.getType(), *Outcome);
            ++Settled;
          }
      if (!Simpler)
        Simpler = simplifySignTest(I, Analysis);
      if (!Simpler)
        Simpler = simplifyExtendingMask(I, Analysis);
      if (!Simpler)
        Simpler = simplifyMaskFromOne(I);
      if (Simpler && Simpler != &I) {
        I.replaceAllUsesWith(Simpler);
        Changed = true;
      }
    }
  return Settled;
}

void gpuidx::simplifyUnderGuard(Function &F, Guard &G, Assume How,
                                Remarks &Report) {
  removeDeadCode(F);
  removeFreezes(F, G);
  if (G.onHost() && How != Assume::Nothing) {
    assumeSmallSizes(F, G);
    mergeFastPaths(F, G);
    restoreRemainders(F, G);
    chainQuotients(F, G);
    removeDeadCode(F);
    sinkSignedDivisions(F);
  }
  unsigned Settled = 0;
  for (unsigned Round = 0; Round < MostRounds; ++Round) {
    if (How != Assume::Nothing)
      Demands(F, G, How, Round == 0).run();
    bool Changed = Round == 0 && How != Assume::Nothing;
    Settled += fold(F, G, Changed);
    removeDeadCode(F);
    if (!Changed)
      break;
  }
  if (G.onHost() && How != Assume::Nothing) {
    avoidTraps(F, G);
    removeDeadCode(F);
  }
  if (Settled)
    Report.add(remark::narrow::FoldedChecks, {}, Settled);
}
