//===- CostModel.cpp - Estimates for choosing between versions ------------===//

#include "gpuidx/Rewrite/CostModel.h"
#include "Paths.h"
#include "gpuidx/Rewrite/Registers.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace gpuidx;

/// The rounds of a loop. Grid-stride loops often have only a few.
static constexpr double FewRounds = 4, ManyRounds = 256;
/// What a back end takes beyond the values that the IR shows.
static constexpr unsigned SpareRegisters = 8;
/// The made-up launches have blocks of this size, and a long one this many
/// times the threads that the card holds.
static constexpr unsigned BlockThreads = 256, LongLaunch = 256;

/// Shares of an estimate: one worth having in a variant, one worth changing the
/// kernel for, and one beyond the estimate's usual error.
static constexpr double SmallShare = 0.03, FairShare = 0.05, SureShare = 0.12;
/// Two spellings of one loop differ by this much in the estimate.
static constexpr double Noise = 0.07;

Cost Cost::plus(double Instructions) const {
  Cost Sum = *this;
  for (float *Figure : {&Sum.Usual.Instructions, &Sum.Light, &Sum.Heavy})
    *Figure += float(Instructions);
  return Sum;
}

double Cost::time(const plan::Card &On, uint64_t Threads) const {
  return plan::estimateTime(On, Usual, Threads / BlockThreads / Grain,
                            BlockThreads);
}

Cost gpuidx::estimateCost(Function &F, LaunchProgram &Program) {
  Paths Ways(F, Program);
  plan::Work Usual = Ways.longest(FewRounds, FewRounds);
  // Arguments and a plan's values are read where they are needed.
  Usual.Registers = SpareRegisters + estimateRegisters(F, [&](const Value *V) {
                      return Ways.isGiven(V);
                    });
  return {Usual, Ways.shortest().Instructions,
          Ways.longest(ManyRounds, FewRounds).Instructions};
}

double gpuidx::estimateGuardCost(const LaunchProgram &Program,
                                 ArrayRef<Guard::Condition> Conditions) {
  if (Program.site() == Site::Host)
    return 0;
  TargetCosts Costs = Program.target().costs();
  double Cost = 0;
  SmallSetVector<NodeId, 16> Parts;
  for (const Guard::Condition &C : Conditions) {
    Cost += 1.5 + (C.Range.Lo != 0);
    Parts.insert(C.Value);
  }
  for (size_t N = 0; N < Parts.size(); ++N) {
    const plan::Node &Part = Program[Parts[N]];
    SmallVector<NodeId, 3> Operands = Program.operands(Parts[N]);
    if (Operands.size() > 1)
      Cost += 1;
    if (Part.Op == Opcode::Mul && !Program.constantValue(Part.B))
      Cost += Costs.GuardMultiply;
    Parts.insert(Operands.begin(), Operands.end());
  }
  return Cost ? Cost + Costs.GuardBranch : 0;
}

bool gpuidx::pays(const Cost &New, const Cost &Instead, const Guard &G,
                  const plan::Card &On) {
  uint64_t Threads = LongLaunch * On.residentThreads();
  double Time = New.time(On, Threads), Before = Instead.time(On, Threads);
  if (Time > Before)
    return false;
  // A variant leaves the kernel as it is, so it may save less.
  double Least = G.onHost() ? 2 : 4;
  auto Saves = [&](double Mine, double Other, double Share) {
    Mine /= New.Grain, Other /= Instead.Grain;
    return Other - Mine >= std::max(Least / New.Grain, Share * Other);
  };
  auto Usually = [&](double Share) {
    return Saves(New.Usual.Instructions, Instead.Usual.Instructions, Share);
  };
  if (New.Grain > Instead.Grain) {
    bool MoreInFlight =
        New.Usual.Waits < Instead.Usual.Waits * float(New.Grain);
    return (MoreInFlight && Time <= (1 - SmallShare) * Before) ||
           (Usually(MoreInFlight ? SmallShare : SureShare) &&
            Saves(New.Heavy, Instead.Heavy, MoreInFlight ? 0 : SureShare));
  }
  if (G.onHost() || G.conditions().empty())
    return Usually(G.onHost() ? SmallShare : FairShare) &&
           New.Heavy <= (1 + Noise) * Instead.Heavy;
  // Every launch pays for a guard, so every launch must gain. Beside a second
  // copy a loop is unrolled otherwise, which costs registers as often as not.
  TargetCosts Costs = G.program().target().costs();
  double Share = Costs.LeastShareSavedByGuard;
  // Beside the copy, all of the original may run but what it would have saved.
  if (Costs.FlattensBranches && !Instead.hasLongLoops() && !Usually(0.5))
    return false;
  return Usually(Share) && Saves(New.Light, Instead.Light, 0) &&
         Saves(New.Heavy, Instead.Heavy,
               Instead.hasLongLoops() ? 2.5 * Share : 0);
}

bool gpuidx::paysClearly(const Cost &New, const Cost &Instead,
                         const plan::Card &On) {
  uint64_t Threads = LongLaunch * On.residentThreads();
  return New.Usual.Instructions <=
             (1 - SureShare) * Instead.Usual.Instructions ||
         (New.Heavy <= (1 - FairShare) * Instead.Heavy &&
          New.time(On, Threads) <= (1 - FairShare) * Instead.time(On, Threads));
}

bool gpuidx::paysAsStandBy(Cost New, Cost Instead, const plan::Card &On) {
  constexpr double Share = 0.08;
  for (Cost *Of : {&New, &Instead})
    Of->Usual.Instructions = Of->Light;
  // In a launch of one block, only a thread's own latency counts.
  return any_of(
      std::array<uint64_t, 2>{BlockThreads, LongLaunch * On.residentThreads()},
      [&](uint64_t Threads) {
        return New.time(On, Threads) <= (1 - Share) * Instead.time(On, Threads);
      });
}

bool gpuidx::paysInOneRound(const Cost &New, const Cost &Instead,
                            double Overhead) {
  return Instead.Usual.Instructions - New.Usual.Instructions >=
         FewRounds * Overhead;
}

bool gpuidx::hasIndexWork(Function &F) {
  unsigned Work = 0;
  for (Instruction &I : instructions(F)) {
    if (I.isIntDivRem())
      return true;
    bool Wide = I.getType()->isIntegerTy(64);
    if (Wide && isa<BinaryOperator, PHINode, SelectInst>(I))
      Work += I.getOpcode() == Instruction::Mul ? 2 : 1;
    Work += Wide && isa<ZExtInst, SExtInst>(I) &&
            isa<BinaryOperator>(I.getOperand(0));
  }
  return Work >= 6;
}
