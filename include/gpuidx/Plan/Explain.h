//===- Explain.h - Why a launch gets the variant it gets --------*- C++ -*-===//

#ifndef GPUIDX_PLAN_EXPLAIN_H
#define GPUIDX_PLAN_EXPLAIN_H

#include "gpuidx/Plan/Evaluator.h"

namespace gpuidx::plan {

/// The value of every node of K. No argument that K reads may be null.
std::vector<int64_t> evaluateAll(const Kernel &K, const void *const *Arguments,
                                 const Geometry &Shape);

struct Explanation {
  /// What Evaluator::choose returns.
  int Chosen = Original;
  struct Refusal {
    /// The variant, or the kernel itself if none could be considered.
    std::string Name;
    /// "dense source: strides[8] - dims[0] is 5, not 0".
    std::string Reason;
  };
  /// One for each variant that was preferred to the chosen one.
  std::vector<Refusal> Refusals;
};

Explanation explain(const Kernel &K, const void *const *Arguments,
                    const Geometry &Shape);

} // namespace gpuidx::plan

#endif
