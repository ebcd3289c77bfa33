//===- Compare.h - Compare what two runs left in memory ---------*- C++ -*-===//

#ifndef GPUIDX_HARNESS_COMPARE_H
#define GPUIDX_HARNESS_COMPARE_H

#include "gpuidx/Harness/Device.h"

namespace gpuidx::harness {

/// The default tolerance for a kernel in which pow was rewritten.
constexpr uint64_t PowUlp = 8;

struct CompareOptions {
  /// At 0 floats must have the same bits. Above, any two NaNs are equal too.
  uint64_t Ulp = 0;
  /// Skips the differences in elements that only one side wrote, where the
  /// device can tell.
  bool OnlyWrittenByBoth = false;
};

struct Difference {
  unsigned Buffer;
  uint64_t Element, Expected, Actual;

  /// "buffer 'out', element 5: expected 1.5, got 2".
  std::string describe(const Launch &L) const;
};

struct Comparison {
  uint64_t Compared = 0, Different = 0, Skipped = 0; ///< In elements.
  /// Whether the expected side changed any of them. If not, the comparison
  /// shows little.
  bool Changed = false;
  /// The largest distance between two floats that are not NaN.
  uint64_t WorstUlp = 0;
  std::optional<Difference> First;

  bool same() const { return Different == 0; }
};

/// Compares all buffers of L, a piece at a time.
llvm::Expected<Comparison> compare(const Launch &L, const Memory &Expected,
                                   const Memory &Actual,
                                   const CompareOptions &Options);

} // namespace gpuidx::harness

#endif
