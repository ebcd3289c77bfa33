//===- IndexAnalysis.cpp - Caching, budgets and taking back ---------------===//

#include "gpuidx/Analysis/IndexAnalysis.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace gpuidx;

static constexpr StringLiteral SmallQuotientName = "gpuidx.quotient";
static constexpr unsigned DeepestQuery = 192;
static constexpr uint64_t StepsPerInstruction = 100;

Value *gpuidx::smallQuotient(IRBuilderBase &B, Value *Dividend,
                             Value *Divisor) {
  Type *Int32 = B.getInt32Ty();
  FunctionCallee Callee = B.GetInsertBlock()->getModule()->getOrInsertFunction(
      SmallQuotientName, Int32, Int32, Int32);
  auto *Declaration = cast<Function>(Callee.getCallee());
  Declaration->setDoesNotAccessMemory();
  Declaration->setDoesNotThrow();
  Declaration->setWillReturn();
  return B.CreateCall(Callee, {Dividend, Divisor}, "quotient");
}

bool gpuidx::isSmallQuotient(const Value *V) {
  auto *Call = dyn_cast<CallInst>(V);
  return Call && Call->getCalledOperand()->getName() == SmallQuotientName;
}

std::optional<Division> Division::match(const Value *V) {
  auto *I = dyn_cast<Instruction>(V);
  if (!I || !IndexAnalysis::isIndexType(V->getType()) ||
      !(I->isIntDivRem() || isSmallQuotient(I)))
    return std::nullopt;
  unsigned Op = I->getOpcode();
  return Division{I->getOperand(0), I->getOperand(1),
                  Op == Instruction::SDiv || Op == Instruction::SRem,
                  Op == Instruction::URem || Op == Instruction::SRem};
}

IndexAnalysis::IndexAnalysis(Function &F, Guard &G, Assume How)
    : F(F), G(G), How(How), DT(F), LI(DT), AC(F), LVI(&AC, &F.getDataLayout()),
      Nodes(F, G.program(), DT),
      Steps(StepsPerInstruction * (F.getInstructionCount() + 100)) {
  for (Builtin::Kind What :
       {Builtin::ThreadId, Builtin::BlockId, Builtin::GlobalId})
    for (unsigned Dim = 0; Dim < 3; ++Dim)
      Atoms.push_back({Atom::Id, nullptr, false, {What, Dim}});
}

Variable IndexAnalysis::idAtom(Builtin Which) {
  unsigned Row = Which.What == Builtin::GlobalId ? 2 : Which.What;
  return FirstAtom + 3 * Row + Which.Dim;
}

Bounds IndexAnalysis::remember(const Key &K, function_ref<Bounds()> Compute,
                               function_ref<Bounds()> GiveUp) {
  if (auto Found = Answers.find(K); Found != Answers.end())
    return Found->second;
  if (auto Found = Open.find(K); Found != Open.end()) {
    ShallowestCycle = std::min(ShallowestCycle, Found->second);
    return GiveUp();
  }
  unsigned Depth = Open.size();
  if (!Steps || Depth >= DeepestQuery)
    return GiveUp();
  --Steps;
  Open[K] = Depth;
  unsigned Outer = std::exchange(ShallowestCycle, ~0U);
  Bounds Result = Compute();
  Open.erase(K);
  if (!Result.isValid())
    Result = GiveUp();
  // An answer that gave up on an enclosing query is true, but may be better
  // once that query has finished.
  if (ShallowestCycle >= Depth) {
    Answers.insert({K, Result});
    ShallowestCycle = ~0U;
  }
  ShallowestCycle = std::min(ShallowestCycle, Outer);
  return Result;
}

bool IndexAnalysis::attempt(function_ref<bool()> Proof) {
  size_t Mark = G.mark(), Answered = Answers.size();
  if (Proof())
    return true;
  if (G.mark() != Mark) {
    G.rollBack(Mark);
    while (Answers.size() > Answered)
      Answers.pop_back();
  }
  return false;
}
