//===- Specialize.cpp - Fixing launch values that shape control flow ------===//
//
//   for (d = 0; d < rank; ++d) { offset += i % shape[d] * stride[d]; ... }
//
// Here shape[d] is no launch value. With the rank fixed the loop unrolls, and
// it becomes one.
//
//===----------------------------------------------------------------------===//

#include "Specialize.h"
#include "gpuidx/Analysis/IndexAnalysis.h"
#include "gpuidx/Rewrite/Cleanup.h"
#include "gpuidx/Rewrite/Marks.h"
#include "gpuidx/Rewrite/Quotients.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/InstCombine/InstCombine.h"
#include "llvm/Transforms/Scalar/LoopPassManager.h"
#include "llvm/Transforms/Scalar/LoopUnrollPass.h"
#include "llvm/Transforms/Scalar/SROA.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace gpuidx;

static constexpr unsigned HighestRank = 6;

/// Whether L divides by the elements of an argument, or of a copy of one.
static bool dividesByShape(const Loop &L, LaunchValues &Launch) {
  for (BasicBlock *Block : L.blocks())
    for (Instruction &I : *Block) {
      Value *Divisor = I.isIntDivRem() ? I.getOperand(1) : nullptr;
      while (isa_and_nonnull<CastInst, FreezeInst>(Divisor))
        Divisor = cast<Instruction>(Divisor)->getOperand(0);
      auto *Load = dyn_cast_or_null<LoadInst>(Divisor);
      if (Load && !L.isLoopInvariant(Load->getPointerOperand()) &&
          (Launch.loadsArgument(Load) ||
           isa<AllocaInst>(getUnderlyingObject(Load->getPointerOperand()))))
        return true;
    }
  return false;
}

/// The one argument that V is computed from.
static std::optional<NodeId> soleArgument(LaunchProgram &Program, NodeId Id) {
  while (Program[Id].Op != Opcode::Argument) {
    SmallVector<NodeId, 3> Operands = Program.operands(Id);
    erase_if(Operands,
             [&](NodeId Of) { return Program.constantValue(Of).has_value(); });
    if (Operands.size() != 1)
      return std::nullopt;
    Id = Operands[0];
  }
  return Id;
}

static std::optional<NodeId> findRank(const Version &Base) {
  Function &F = Base.kernel();
  FunctionAnalysisManager &FAM = Base.engine().FAM;
  LaunchProgram &Program = Base.program();
  DominatorTree DT(F);
  LoopInfo LI(DT);
  LaunchValues Launch(F, Program.target());
  LaunchNodes Nodes(F, Program, DT);
  std::optional<NodeId> Rank;
  auto Consider = [&](const Value *V) {
    if (std::optional<NodeId> Id = Nodes.node(V); Id && !Rank)
      Rank = soleArgument(Program, *Id);
  };
  for (Loop *L : LI.getLoopsInPreorder()) {
    if (!L->isInnermost() || !dividesByShape(*L, Launch))
      continue;
    ScalarEvolution SE(F, FAM.getResult<TargetLibraryAnalysis>(F),
                       FAM.getResult<AssumptionAnalysis>(F), DT, LI);
    const SCEV *Trips = SE.getBackedgeTakenCount(L);
    if (!isa<SCEVCouldNotCompute>(Trips))
      SCEVExprContains(Trips, [&](const SCEV *Part) {
        if (auto *Unknown = dyn_cast<SCEVUnknown>(Part))
          Consider(Unknown->getValue());
        return false;
      });
  }
  FAM.clear(F, F.getName());

  // The loop may have been unrolled to the largest rank, with a test before the
  // division of each axis.
  MapVector<Value *, unsigned> Tests;
  for (Instruction &I : instructions(F)) {
    auto *Compare = dyn_cast<ICmpInst>(&I);
    auto *Limit = Compare ? dyn_cast<ConstantInt>(I.getOperand(1)) : nullptr;
    if (!Limit || Limit->getValue().ugt(HighestRank))
      continue;
    for (User *By : I.users())
      if (auto *Branch = dyn_cast<BranchInst>(By))
        if (any_of(successors(Branch), [](BasicBlock *Next) {
              return any_of(*Next,
                            [](Instruction &J) { return J.isIntDivRem(); });
            }))
          Tests[I.getOperand(0)] |= 1U << Limit->getZExtValue();
  }
  for (auto [V, Limits] : Tests)
    if (popcount(Limits) >= 3)
      Consider(V);
  return Rank;
}

void gpuidx::replacePinned(Version &D) {
  DominatorTree DT(D.kernel());
  LaunchNodes Nodes(D.kernel(), D.program(), DT);
  auto Fix = [&](Value &V) {
    std::optional<NodeId> Id =
        V.getType()->isIntegerTy() ? Nodes.node(&V) : std::nullopt;
    if (Interval Range = Id ? D.G.range(*Id) : Interval(); Range.Lo == Range.Hi)
      V.replaceAllUsesWith(
          ConstantInt::getSigned(V.getType(), int64_t(Range.Lo)));
  };
  for_each(D.kernel().args(), Fix);
  for_each(instructions(D.kernel()), Fix);
}

static Refusal fixRank(Version &D, NodeId Rank, unsigned Value) {
  D.G.setPurpose(purpose::Rank);
  if (!D.G.require(Polynomial::variable(Rank), {Value, Value},
                   Assume::Anything))
    return remark::variants::RankImpossible;
  Function &F = D.kernel();
  FunctionAnalysisManager &FAM = D.engine().FAM;
  DominatorTree DT(F);
  LoopInfo LI(DT);
  LaunchValues Launch(F, D.program().target());
  for (Loop *L : LI.getLoopsInPreorder())
    if (L->isInnermost() && dividesByShape(*L, Launch))
      L->setLoopID(makePostTransformationMetadata(
          F.getContext(), L->getLoopID(), {"llvm.loop.unroll."},
          {MDNode::get(
              F.getContext(),
              MDString::get(F.getContext(), "llvm.loop.unroll.full"))}));
  replacePinned(D);
  tidy(F, FAM, /*Thorough=*/true);
  FunctionPassManager Passes;
  Passes.addPass(createFunctionToLoopPassAdaptor(LoopFullUnrollPass()));
  Passes.addPass(SROAPass(SROAOptions::PreserveCFG));
  Passes.run(F, FAM);
  tidy(F, FAM, /*Thorough=*/true);

  // A rank beyond the end of the argument leaves loads that are not its fields.
  LaunchValues Now(F, D.target());
  if (any_of(instructions(F), [&](Instruction &I) {
        return Now.loadsArgument(&I) && !Now.slice(&I);
      }))
    return remark::variants::RankTooHigh;
  return std::nullopt;
}

std::vector<Version> gpuidx::specializeRanks(const Version &Base) {
  std::vector<Version> Made;
  std::optional<NodeId> Rank = findRank(Base);
  if (!Rank)
    return Made;
  for (unsigned Value = 1; Value <= HighestRank; ++Value) {
    Version D = Base.fork("rank" + Twine(Value));
    Refusal Why =
        D.take(Step::Specialize, [&] { return fixRank(D, *Rank, Value); });
    if (Why == remark::variants::RankTooHigh)
      return Made;
    if (!Why)
      Made.push_back(std::move(D));
  }
  Base.refuse(remark::variants::RankTooHigh, "rank" + Twine(HighestRank + 1));
  return Made;
}

static Refusal fixExponents(Version &D) {
  D.G.setPurpose(purpose::SmallExponent);
  DominatorTree DT(D.kernel());
  LaunchNodes Nodes(D.kernel(), D.program(), DT);
  size_t Before = D.G.mark();
  for (BasicBlock &Block : D.kernel()) {
    auto *Branch = dyn_cast<BranchInst>(Block.getTerminator());
    MDNode *Side = Branch && Branch->isConditional()
                       ? Branch->getMetadata(CheapPowMetadata)
                       : nullptr;
    std::optional<NodeId> Id =
        Side ? Nodes.node(Branch->getCondition()) : std::nullopt;
    if (!Id)
      continue;
    bool Taken = mdconst::extract<ConstantInt>(Side->getOperand(0))->isZero();
    if (D.G.requireTrue(Taken ? *Id : D.program().negation(*Id)))
      Branch->setCondition(ConstantInt::getBool(Block.getContext(), Taken));
  }
  return D.G.mark() == Before ? remark::variants::ExponentOnDevice : Refusal();
}

std::optional<Version> gpuidx::specializeExponents(const Version &Base) {
  if (none_of(Base.kernel(), [&](BasicBlock &Block) {
        return Block.getTerminator()->hasMetadata(CheapPowMetadata);
      }))
    return std::nullopt;
  Version D = Base.fork("pow");
  if (D.take(Step::Specialize, [&] { return fixExponents(D); }))
    return std::nullopt;
  return D;
}

std::optional<Version> gpuidx::specializeNegativeShifts(const Version &Base) {
  LaunchProgram &P = Base.program();
  SmallSetVector<NodeId, 2> Shifts;
  Guard Unchanged = Base.G;
  IndexAnalysis Analysis(Base.kernel(), Unchanged, Assume::Nothing);
  for (BinaryOperator *I : divisionsOf(Base.kernel())) {
    std::optional<Division> D = Division::match(I);
    if (!D || !D->Signed || Analysis.node(I) || !Analysis.node(D->Divisor) ||
        isa<Constant>(D->Divisor))
      continue;
    Polynomial Added = Analysis.form(D->Dividend).launchPart();
    for (const Polynomial::Term &T : Added.terms())
      if (T.Coefficient > 0 && T.Factors.size() == 1 &&
          P[T.Factors[0]].Op == Opcode::Argument)
        Shifts.insert(T.Factors[0]);
  }
  // An extent, as in (x + w) % w, is never negative.
  for (BinaryOperator *I : divisionsOf(Base.kernel()))
    if (std::optional<NodeId> Divisor = Analysis.node(I->getOperand(1)))
      Shifts.remove(*Divisor);
  if (Shifts.empty())
    return std::nullopt;
  Version D = Base.fork("signed");
  NodeId Any = P.constant(0, 1);
  for (NodeId Shift : Shifts) {
    D.G.doubtSign(Shift);
    Any = P.binary(
        Opcode::Or, Any,
        P.binary(Opcode::SignedLess, Shift, P.constant(0, P[Shift].Bits)));
  }
  D.G.setPurpose(purpose::NegativeShifts);
  if (!D.G.requireTrue(Any))
    return std::nullopt;
  return D;
}
