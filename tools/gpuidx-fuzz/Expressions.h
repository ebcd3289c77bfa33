//===- Expressions.h - Index arithmetic in a front end's style --*- C++ -*-===//

#ifndef GPUIDX_TOOLS_FUZZ_EXPRESSIONS_H
#define GPUIDX_TOOLS_FUZZ_EXPRESSIONS_H

#include "Emitter.h"

namespace gpuidx::fuzz {

/// Each kernel has one style, from which single operations now and then stray.
/// Flags are set without proof, as a front end sets them; a launch in which the
/// original uses poison is discarded.
class Expressions {
public:
  Expressions(Random &R, Emitter &E);

  /// Of an index.
  const unsigned Bits;
  const bool Signed;

  Val number(int64_t Value) const { return constant(Bits, Value); }
  /// An input, at the width of an index whatever its own.
  Val input(Input In);
  /// An input that is usually one of these.
  Val listed(std::vector<int64_t> Usual);
  /// X is known not to be negative.
  Val fromId(const Val &X);

  Val add(const Val &X, const Val &Y) { return flagged("add", X, Y); }
  Val sub(const Val &X, const Val &Y) { return flagged("sub", X, Y); }
  Val mul(const Val &X, const Val &Y) { return flagged("mul", X, Y); }
  Val less(const Val &X, const Val &Y);
  std::pair<Val, Val> divRem(const Val &X, const Val &Y);
  std::pair<Val, Val> flooring(const Val &X, const Val &Y);
  /// Python's negative index.
  Val wrapAround(const Val &X, const Val &Extent);
  Array element(const Array &A, const Val &Index, bool InBytes = false);

  /// Adds the results of that many random operations to Pool; returns the last.
  Val scramble(std::vector<Val> &Pool, unsigned Steps);
  Val condition(const std::vector<Val> &Pool);

private:
  Val flagged(llvm::StringRef Opcode, const Val &X, const Val &Y);
  std::pair<Val, Val> truncating(const Val &X, const Val &Y, bool IsSigned);
  Val operand(const std::vector<Val> &Pool, unsigned Width);
  Val randomDivision(const std::vector<Val> &Pool, const Val &X);
  Val randomOperation(const std::vector<Val> &Pool);

  Random &R;
  Emitter &E;
  enum Division { Plain, Checked, Floor, ZeroGivesZero } const Dividing;
  /// Chances in a hundred.
  const unsigned FlagChance, StrayChance;
  const bool InBounds;
};

} // namespace gpuidx::fuzz

#endif
