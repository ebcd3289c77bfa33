//===- IdleRounds.cpp - Loops that test their counter for a multiple ------===//
//
//   for (k = 0; k < n; ++k)
//     if ((x - k) % d == 0) use((x - k) / d);
//
// The quotient runs with the loop, and the remainder stays zero:
//
//   for (k = x mod d, q = (x - k) / d; k < n; k += d, --q) use(q);
//
// Proof: test/Proofs/idle-rounds.smt2.
//
//===----------------------------------------------------------------------===//

#include "Loops.h"
#include "gpuidx/Analysis/IndexAnalysis.h"
#include "gpuidx/Compat.h"
#include "gpuidx/Rewrite/Marks.h"
#include "gpuidx/Rewrite/Quotients.h"
#include "gpuidx/Rewrite/Simplify.h"
#include "llvm/Analysis/InstructionSimplify.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/LoopSimplify.h"
#include "llvm/Transforms/Utils/LoopUtils.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace gpuidx;

/// Sums of two such numbers fit 32 bits.
static constexpr Interval Moderate{1 - powerOfTwo(30), powerOfTwo(30) - 1};
static constexpr unsigned MostBlocks = 32;

/// The test of a remainder for zero, if I is one of a value that changes in L.
static ICmpInst *asDivisibilityTest(Instruction &I, const Loop &L) {
  auto *Test = dyn_cast<ICmpInst>(&I);
  std::optional<Division> D =
      Test && Test->isEquality() && match(I.getOperand(1), m_Zero())
          ? Division::match(I.getOperand(0))
          : std::nullopt;
  return D && D->IsRemainder && !isa<Constant>(D->Divisor) &&
                 !L.isLoopInvariant(D->Dividend)
             ? Test
             : nullptr;
}

/// Whether a round does nothing from Block on, and hands each of Carried on as
/// it is, if Known says what Test gives for a remainder that is not zero.
static bool isIdle(BasicBlock *Block, const Loop &L,
                   DenseMap<Value *, Value *> Known,
                   ArrayRef<PHINode *> Carried, unsigned &Budget) {
  auto Of = [&](Value *V) { return Known.count(V) ? Known[V] : V; };
  if (!Budget || any_of(L, [&](Loop *Inner) { return Inner->contains(Block); }))
    return false;
  --Budget;
  for (Instruction &I : *Block) {
    if (I.mayHaveSideEffects())
      return false;
    if (isa<SelectInst, BinaryOperator>(I))
      if (Value *Simpler = simplifyInstructionWithOperands(
              &I, SmallVector<Value *>(map_range(I.operands(), Of)),
              I.getDataLayout()))
        Known.try_emplace(&I, Simpler);
  }
  if (L.isLoopLatch(Block))
    return all_of(Carried, [&](PHINode *Phi) {
      return Of(Phi->getIncomingValueForBlock(Block)) == Phi;
    });
  auto *Branch = dyn_cast<BranchInst>(Block->getTerminator());
  auto *Way = Branch && Branch->isConditional()
                  ? dyn_cast<ConstantInt>(Of(Branch->getCondition()))
                  : nullptr;
  return all_of(successors(Block), [&](BasicBlock *Next) {
    if (Way && Next != Branch->getSuccessor(Way->isZero()))
      return true;
    DenseMap<Value *, Value *> Then = Known;
    for (PHINode &Phi : Next->phis())
      Then[&Phi] = Of(Phi.getIncomingValueForBlock(Block));
    return isIdle(Next, L, Then, Carried, Budget);
  });
}

/// Whether I's block would branch on poison if I were that.
static bool isBranchedOn(Instruction &I) {
  SmallPtrSet<Value *, 8> Poisoned{&I};
  for (Instruction &Next : make_range(I.getIterator(), I.getParent()->end()))
    if (any_of(Next.operands(), [&](Use &U) {
          return Poisoned.contains(U) &&
                 (propagatesPoison(U) || Next.isIntDivRem() ||
                  isa<BranchInst>(Next));
        }))
      Poisoned.insert(&Next);
  return Poisoned.contains(I.getParent()->getTerminator());
}

/// A copy before L of a sum in its header; null if V is none.
static Value *inFirstRound(Value *V, const Loop &L, unsigned Depth = 0) {
  if (L.isLoopInvariant(V))
    return V;
  auto *I = cast<Instruction>(V);
  if (isa<PHINode>(I))
    return cast<PHINode>(I)->getIncomingValueForBlock(L.getLoopPreheader());
  if (!isa<BinaryOperator, CastInst>(I) || I->isIntDivRem() || Depth > 4)
    return nullptr;
  SmallVector<Value *, 2> Operands;
  for (Value *Operand : I->operands())
    if (!Operands.emplace_back(inFirstRound(Operand, L, Depth + 1)))
      return nullptr;
  Instruction *Copy =
      IRBuilder<>(L.getLoopPreheader()->getTerminator()).Insert(I->clone());
  copy(Operands, Copy->op_begin());
  return Copy;
}

static bool skipIdleRounds(Version &V, Loop &L, ICmpInst &Test,
                           ScalarEvolution &SE) {
  // Threads that met in one round would now be in different ones.
  if (!asDivisibilityTest(Test, L) || any_of(L.blocks(), [](BasicBlock *Block) {
        return any_of(*Block, [](Instruction &I) {
          return isa<CallBase>(I) && cast<CallBase>(I).isConvergent();
        });
      }))
    return false;
  auto *Remainder = cast<Instruction>(Test.getOperand(0));
  Division D = *Division::match(Remainder);
  BasicBlock *Before = L.getLoopPreheader(), *Head = L.getHeader(),
             *Latch = L.getLoopLatch(), *Exit = L.getExitBlock();
  auto *Dividend = dyn_cast<SCEVAddRecExpr>(SE.getSCEV(D.Dividend));
  const SCEV *Count = SE.getBackedgeTakenCount(&L);
  // The dividend's first value is now needed in every case.
  auto *Defined = cast<Instruction>(D.Dividend);
  if (!Before || !Exit || L.getExitingBlock() != Latch ||
      isa<SCEVCouldNotCompute>(Count) || !Dividend ||
      Dividend->getLoop() != &L || !isa<BranchInst>(Latch->getTerminator()) ||
      Exit->getSinglePredecessor() != Latch || Defined->getParent() != Head ||
      !isBranchedOn(*Defined) || !L.isLoopInvariant(D.Divisor) ||
      Remainder->getType()->getIntegerBitWidth() < 32)
    return false;
  bool Rises = Dividend->getStepRecurrence(SE)->isOne();
  SmallVector<std::pair<PHINode *, ConstantInt *>> Counters;
  SmallVector<PHINode *> Carried;
  for (PHINode &Phi : Head->phis())
    if (ConstantInt *Step; match(Phi.getIncomingValueForBlock(Latch),
                                 m_Add(m_Specific(&Phi), m_ConstantInt(Step))))
      Counters.emplace_back(&Phi, Step);
    else
      Carried.push_back(&Phi);
  auto CarriedTo = [&](PHINode &Result) {
    return find_if(Carried, [&](PHINode *Phi) {
      return Phi->getIncomingValueForBlock(Latch) == Result.getIncomingValue(0);
    });
  };
  unsigned Budget = MostBlocks;
  SCEVExpander Expander = compat::expander<SCEVExpander>(SE);
  if ((!Rises && !Dividend->getStepRecurrence(SE)->isAllOnesValue()) ||
      any_of(Exit->phis(),
             [&](PHINode &Result) {
               return CarriedTo(Result) == Carried.end();
             }) ||
      !isIdle(Head, L,
              {{&Test,
                ConstantInt::getBool(Test.getType(), Test.getPredicate() ==
                                                         ICmpInst::ICMP_NE)}},
              Carried, Budget) ||
      !Expander.isSafeToExpand(Count))
    return false;

  Value *First = inFirstRound(Defined, L),
        *Last = Expander.expandCodeFor(Count, nullptr, Before->getTerminator());
  {
    IndexAnalysis Analysis(V.kernel(), V.G, V.How);
    V.G.setPurpose(purpose::Division);
    if (!First || !Analysis.node(D.Divisor) ||
        !(Last->getType()->isIntegerTy(32) ||
          Last->getType()->isIntegerTy(64)) ||
        !Analysis.attempt([&] {
          return V.G.require(Polynomial::variable(*Analysis.node(D.Divisor)),
                             {1, Moderate.Hi}, Assume::Anything) &&
                 Analysis.isWithin(First, Moderate, Before) &&
                 Analysis.isWithin(Last, Moderate, Before) &&
                 (Analysis.isWithin(Last, {0, Moderate.Hi}, Before) ||
                  (Analysis.node(Last) &&
                   V.G.require(Polynomial::variable(*Analysis.node(Last)),
                               {0, Moderate.Hi}, Assume::Anything))) &&
                 (D.Signed || Analysis.isSmall(D, Remainder->getParent()));
        }))
      return false;
  }
  SE.forgetLoop(&L);

  // Rounds are numbered from 0. The first that is not idle is Ahead mod Step.
  IRBuilder<> B(Before->getTerminator());
  Type *Int32 = B.getInt32Ty();
  Value *Step = B.CreateTrunc(D.Divisor, Int32),
        *Ahead = B.CreateTrunc(Rises ? B.CreateNeg(First) : First, Int32);
  Last = B.CreateTrunc(Last, Int32);
  Value *Rest = B.CreateSRem(Ahead, Step), *Short = B.CreateIsNeg(Rest);
  Value *Start =
      B.CreateSelect(Short, B.CreateAdd(Rest, Step), Rest, "first.round");
  Value *Floor =
      B.CreateSub(B.CreateSDiv(Ahead, Step), B.CreateZExt(Short, Int32));
  Value *Initial = Rises ? B.CreateNeg(Floor) : Floor;
  B.CreateCondBr(B.CreateICmpSLE(Start, Last), Head, Exit);
  Before->getTerminator()->eraseFromParent();
  for (PHINode &Result : Exit->phis())
    Result.addIncoming((*CarriedTo(Result))->getIncomingValueForBlock(Before),
                       Before);

  auto AddCounter = [&](Value *From, Value *By, StringRef Name) {
    PHINode *Phi = PHINode::Create(Int32, 2, Name, Head->begin());
    Phi->addIncoming(From, Before);
    Phi->addIncoming(IRBuilder<>(Latch->getTerminator()).CreateAdd(Phi, By),
                     Latch);
    return Phi;
  };
  PHINode *Round = AddCounter(Start, Step, "round"),
          *Quotient =
              AddCounter(Initial, B.getInt32(Rises ? 1 : -1), "running");
  auto *Again = cast<BranchInst>(Latch->getTerminator());
  B.SetInsertPoint(Again);
  Again->setCondition(B.CreateICmp(
      Again->getSuccessor(0) == Head ? ICmpInst::ICMP_SLE : ICmpInst::ICMP_SGT,
      Round->getIncomingValueForBlock(Latch), Last));
  B.SetInsertPoint(Head, Head->getFirstInsertionPt());
  for (auto [Phi, By] : Counters)
    Phi->replaceAllUsesWith(B.CreateAdd(
        Phi->getIncomingValueForBlock(Before),
        B.CreateMul(B.CreateZExtOrTrunc(Round, Phi->getType()), By)));
  Value *Exact = B.CreateSExt(Quotient, Remainder->getType());
  for (BinaryOperator *I : divisionsOf(V.kernel()))
    if (std::optional<Division> Own = Division::match(I);
        Own && L.contains(I) && I->getOperand(0) == Remainder->getOperand(0) &&
        Own->Divisor == D.Divisor &&
        (Own->Signed ||
         (!D.Signed && V.engine()
                           .FAM.getResult<DominatorTreeAnalysis>(V.kernel())
                           .dominates(Remainder, I))))
      I->replaceAllUsesWith(
          Own->IsRemainder ? Constant::getNullValue(I->getType()) : Exact);
  Remainder->replaceAllUsesWith(Constant::getNullValue(Remainder->getType()));
  // Unrolling would divide to count the rounds.
  L.setLoopAlreadyUnrolled();
  return true;
}

static ICmpInst *findTest(LoopInfo &LI,
                          const SmallPtrSetImpl<ICmpInst *> &Tried) {
  for (Loop *L : LI.getLoopsInPreorder())
    for (BasicBlock *Block : L->blocks())
      for (Instruction &I : *Block)
        if (ICmpInst *Test =
                LI.getLoopFor(Block) == L ? asDivisibilityTest(I, *L) : nullptr;
            Test && !Tried.contains(Test))
          return Test;
  return nullptr;
}

std::optional<Version> gpuidx::specializeIdleRounds(const Version &Base) {
  SmallPtrSet<ICmpInst *, 4> Tried;
  if (LoopInfo LI{DominatorTree(Base.kernel())}; !findTest(LI, Tried))
    return std::nullopt;
  Version V = Base.fork("skip");
  Function &F = V.kernel();
  FunctionAnalysisManager &FAM = V.engine().FAM;
  if (V.take(Step::Specialize, [&]() -> Refusal {
        simplifyUnderGuard(F, V.G, V.How, V.Report);
        for (Refusal Why = remark::variants::UnknownRounds;;
             FAM.clear(F, F.getName())) {
          auto &DT = FAM.getResult<DominatorTreeAnalysis>(F);
          auto &LI = FAM.getResult<LoopAnalysis>(F);
          auto &SE = FAM.getResult<ScalarEvolutionAnalysis>(F);
          ICmpInst *Test = findTest(LI, Tried);
          if (!Test) {
            FAM.clear(F, F.getName());
            return Why;
          }
          Tried.insert(Test);
          Loop *L = LI.getLoopFor(Test->getParent());
          simplifyLoop(L, &DT, &LI, &SE, nullptr, nullptr,
                       /*PreserveLCSSA=*/false);
          formLCSSARecursively(*L, DT, &LI, &SE);
          if (skipIdleRounds(V, *L, *Test, SE))
            Why.reset();
        }
      }))
    return std::nullopt;
  return V;
}
