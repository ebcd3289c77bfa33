//===- Tally.h - Count what the random kernels exercise ---------*- C++ -*-===//

#ifndef GPUIDX_TOOLS_FUZZ_TALLY_H
#define GPUIDX_TOOLS_FUZZ_TALLY_H

#include "Kernel.h"
#include "gpuidx/Driver/Driver.h"
#include <set>

namespace gpuidx::fuzz {

/// How often things happened, by their descriptions.
using Counts = std::map<std::string, uint64_t>;

/// Adds one kernel and its launches to the counts.
class Tally {
public:
  Tally(const Kernel &K, Counts &Totals) : K(K), Totals(Totals) {}

  void countRewrites(llvm::Module &Optimized, const driver::Outcome &Details);
  void countChoice(const plan::Variant &V);
  void countRange(const harness::NDRange &Range);

private:
  const Kernel &K;
  Counts &Totals;
  /// Of each variant, by its name.
  std::map<std::string, std::set<std::string>> Traits;
};

} // namespace gpuidx::fuzz

#endif
