//===- Guard.h - Conditions on launch values --------------------*- C++ -*-===//

#ifndef GPUIDX_ANALYSIS_GUARD_H
#define GPUIDX_ANALYSIS_GUARD_H

#include "gpuidx/Analysis/LaunchProgram.h"
#include <utility>

namespace gpuidx {

/// How far a proof may go in adding conditions to a guard.
enum class Assume {
  Nothing,
  IfLikely, ///< Those that hold in LaunchProgram's sample launches.
  Anything  ///< The caller knows that the requirement is a natural one.
};

/// A growing conjunction of conditions "a node lies in an interval", and what
/// follows from it. On the host any expression may be a condition. On the
/// device a requirement is strengthened to a few tests that are cheap.
class Guard {
public:
  struct Condition {
    NodeId Value;
    Interval Range;
    llvm::StringRef Purpose;
  };

  explicit Guard(LaunchProgram &Program);

  LaunchProgram &program() const { return *Program; }
  bool onHost() const { return Program->site() == Site::Host; }

  /// Records what holds in every launch, and so needs no test.
  void know(NodeId Id, Interval Range);
  /// From now on, a condition is likely only if it is so with Id negative too.
  void doubtSign(NodeId Id) { AnySign.push_back(Id); }
  /// Labels the conditions that are added from now on. Returns the old label.
  llvm::StringRef setPurpose(llvm::StringRef Text) {
    return std::exchange(Purpose, Text);
  }

  /// The values that are possible when the guard holds.
  Interval range(NodeId Id);
  Interval range(const Polynomial &P);

  /// Whether P lies in Range when the guard holds, after adding conditions if
  /// that is allowed. Nothing is added on failure.
  bool require(const Polynomial &P, Interval Range, Assume How);
  bool implies(const Polynomial &P, Interval Range) {
    return require(P, Range, Assume::Nothing);
  }
  /// Makes a one-bit node true.
  bool requireTrue(NodeId Id) {
    return require(Polynomial::variable(Id), {-1, -1}, Assume::Anything);
  }

  /// \name Bounds that are not polynomials. Each is one new variable at most.
  /// @{
  Polynomial minimum(const Polynomial &P, const Polynomial &Q);
  Polynomial maximum(const Polynomial &P, const Polynomial &Q);
  /// floor(P / max(Divisor, 1)).
  Polynomial quotient(const Polynomial &P, const Polynomial &Divisor);
  Polynomial choice(NodeId Condition, const Polynomial &P, const Polynomial &Q);
  /// @}

  /// Counts the changes so far; rollBack undoes those made after a mark.
  size_t mark() const { return Log.size(); }
  void rollBack(size_t Mark);
  /// Names the present conditions. What was proved under them may be cached
  /// with the stamp, and used for as long as none of them is rolled back.
  struct Stamp {
    size_t Mark;
    uint64_t Serial;
  };
  Stamp stamp() const { return {mark(), Log.empty() ? 0 : Log.back().Serial}; }
  bool stillHolds(Stamp S) const {
    return S.Mark == 0 ||
           (S.Mark <= mark() && Log[S.Mark - 1].Serial == S.Serial);
  }
  /// The node that change number Mark was about.
  NodeId changedAt(size_t Mark) const { return Log[Mark].Added.Value; }

  bool isConditionOn(NodeId Id) const { return Assumed.count(Id); }
  /// One for each node, in the order of first use.
  llvm::SmallVector<Condition> conditions() const;
  std::string describe() const;

private:
  struct Change {
    Condition Added;
    std::optional<Interval> Before;
    uint64_t Serial;
  };
  /// The operands of a node made by minimum, maximum, quotient or choice.
  using Operands = std::pair<Polynomial, Polynomial>;

  Interval computeRange(NodeId Id);
  Interval recorded(NodeId Id) const;
  bool restrict(NodeId Id, Interval Range);
  Polynomial combine(Opcode Op, const Polynomial &P, const Polynomial &Q,
                     NodeId Condition = 0);
  bool isLikely(const Polynomial &NonNegative);
  bool ensureNonNegative(const Polynomial &P, Assume How, unsigned Depth);
  bool testDirectly(const Polynomial &P);
  bool splitOperator(const Polynomial &P, Variable V, Assume How,
                     unsigned Depth);
  bool testCheaply(const Polynomial &P);
  bool restrictCheaply(NodeId Id, Interval Needed);

  LaunchProgram *Program;
  llvm::StringRef Purpose;
  llvm::DenseMap<NodeId, Interval> Given, Assumed, Ranges;
  std::map<NodeId, Operands> Operators;
  llvm::SmallVector<NodeId, 2> AnySign;
  std::vector<Change> Log;
  uint64_t ChangesEverMade = 0;
};

} // namespace gpuidx

#endif
