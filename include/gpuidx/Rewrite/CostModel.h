//===- CostModel.h - Estimates for choosing between versions ----*- C++ -*-===//
//
// Reads from IR what a thread does, and asks the model of Plan/Time.h what that
// is worth. docs/choosing.md has the rules.
//
//===----------------------------------------------------------------------===//

#ifndef GPUIDX_REWRITE_COSTMODEL_H
#define GPUIDX_REWRITE_COSTMODEL_H

#include "gpuidx/Analysis/Guard.h"

namespace gpuidx {

/// What a thread of one version does. Trip counts and flags come with the
/// launch, so there is a figure for each of three made-up launches.
struct Cost {
  /// Loops have a few rounds, and each branch goes its longer way.
  plan::Work Usual;
  /// The instructions if loops have one round, and all that may be is skipped.
  float Light = 0;
  /// The instructions if loops have many rounds.
  float Heavy = 0;
  unsigned Grain = 1;

  /// Whether it loops over global memory, so that a launch may be heavy.
  bool hasLongLoops() const { return Heavy > Usual.Instructions; }
  Cost plus(double Instructions) const;
  /// Seconds on a card for what Threads threads of the original do.
  double time(const plan::Card &On, uint64_t Threads) const;
};

Cost estimateCost(llvm::Function &F, LaunchProgram &Program);

/// The instructions for testing some conditions, which is free on the host.
double estimateGuardCost(const LaunchProgram &Program,
                         llvm::ArrayRef<Guard::Condition> Conditions);

/// Whether a version with the guard G is worth its code in a long launch: it
/// must not take longer, and must save time or issue slots.
bool pays(const Cost &New, const Cost &Instead, const Guard &G,
          const plan::Card &On);

/// Whether a version that serves few launches, and `pays`, does so by enough.
bool paysClearly(const Cost &New, const Cost &Instead, const plan::Card &On);

/// Whether a version without a grain is still worth its code if a grain takes
/// its long launches. It must then save time, and not only issue slots.
bool paysAsStandBy(Cost New, Cost Instead, const plan::Card &On);

/// Whether a version saves Overhead instructions even if the loop around all of
/// its work has one round.
bool paysInOneRound(const Cost &New, const Cost &Instead, double Overhead);

/// Whether F has enough index arithmetic to be worth a closer look.
bool hasIndexWork(llvm::Function &F);

} // namespace gpuidx

#endif
