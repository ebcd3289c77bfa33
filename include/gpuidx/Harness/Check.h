//===- Check.h - Run two versions of a kernel and compare them --*- C++ -*-===//

#ifndef GPUIDX_HARNESS_CHECK_H
#define GPUIDX_HARNESS_CHECK_H

#include "gpuidx/Harness/Compare.h"
#include "gpuidx/Plan/Plan.h"

namespace gpuidx::harness {

/// Makes D, a binding of L, launch the variant that the plan chooses, and
/// returns that; or returns null and leaves D alone. D.Blocks is not changed.
llvm::Expected<const plan::Variant *> applyPlan(const plan::Plan &Plan,
                                                const Launch &L, Dispatch &D);

struct Verdict {
  /// What was launched, and the variant if the plan chose one.
  Dispatch Launched;
  const plan::Variant *Variant = nullptr;
  /// A fault, or undefined behaviour that the original does not have.
  std::string Fault;
  Comparison Values;
  /// Whether the original has undefined behaviour in the blocks compared.
  bool OriginalUndefined = false;

  bool passed() const { return Fault.empty() && Values.same(); }
};

/// One launch of the original kernel, to hold other versions against.
class Checker {
public:
  Checker(Device &On, Program &Original, const Launch &L)
      : On(On), Original(Original), L(L) {}

  /// Runs the original, if it has not run.
  llvm::Expected<RunReport> runOriginal() { return runOriginal(L.Blocks); }
  /// What that left.
  const Memory &expected() const { return *Results; }

  /// Runs Candidate on fresh buffers, through Plan if there is one. An error
  /// is a fault of the original, or a launch that could not be made.
  llvm::Expected<Verdict> check(Program &Candidate, const plan::Plan *Plan,
                                uint64_t Ulp);

  /// Times a version that has passed.
  llvm::Expected<Timing> time(Program &Candidate, const plan::Plan *Plan);

private:
  llvm::Expected<RunReport> runOriginal(const std::vector<Range> &Blocks);

  Device &On;
  Program &Original;
  const Launch &L;
  std::unique_ptr<Memory> Results;
  std::vector<Range> BlocksRun;
  RunReport Report;
};

} // namespace gpuidx::harness

#endif
