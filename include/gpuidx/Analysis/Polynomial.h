//===- Polynomial.h - Intervals and polynomials over integers ---*- C++ -*-===//

#ifndef GPUIDX_ANALYSIS_POLYNOMIAL_H
#define GPUIDX_ANALYSIS_POLYNOMIAL_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include <cstdint>
#include <optional>

namespace gpuidx {

/// Wide enough for every 64-bit value, signed or not, and for sums of them.
using Int = __int128;

constexpr Int powerOfTwo(unsigned N) { return Int(1) << N; }
constexpr bool fitsInt64(Int N) { return N > INT64_MIN && N <= INT64_MAX; }
constexpr Int floorDivide(Int N, Int Positive) {
  return N / Positive - (N % Positive < 0);
}

/// The integers from Lo to Hi, both included. An end at Infinity is open.
struct Interval {
  static constexpr Int Infinity = powerOfTwo(120);
  Int Lo = -Infinity, Hi = Infinity;

  static constexpr Interval ofType(unsigned Bits, bool Signed) {
    return Signed ? Interval{-powerOfTwo(Bits - 1), powerOfTwo(Bits - 1) - 1}
                  : Interval{0, powerOfTwo(Bits) - 1};
  }
  static constexpr Interval atLeast(Int N) { return {N, Infinity}; }
  static constexpr Interval atMost(Int N) { return {-Infinity, N}; }

  bool contains(Interval R) const { return Lo <= R.Lo && R.Hi <= Hi; }
  bool isEmpty() const { return Lo > Hi; }
  Interval intersect(Interval R) const {
    return {std::max(Lo, R.Lo), std::min(Hi, R.Hi)};
  }
  Interval unite(Interval R) const {
    return {std::min(Lo, R.Lo), std::max(Hi, R.Hi)};
  }
  Interval operator+(Interval R) const;
  Interval operator*(Interval R) const;
};

constexpr Interval Unsigned31 = Interval::ofType(31, false);
constexpr Interval Unsigned32 = Interval::ofType(32, false);
constexpr Interval Signed32 = Interval::ofType(32, true);

/// A node of a LaunchProgram, or from FirstAtom on, a value that differs
/// between threads (see IndexAnalysis).
using Variable = uint32_t;
constexpr Variable FirstAtom = 1U << 30;
constexpr bool isAtom(Variable V) { return V >= FirstAtom; }

/// A polynomial in canonical form, so equal ones compare equal. One that grows
/// too large becomes invalid, and so does all that is computed from it.
class Polynomial {
public:
  struct Term {
    llvm::SmallVector<Variable, 4> Factors; ///< Sorted; empty for the constant.
    Int Coefficient;
    bool operator==(const Term &T) const {
      return Coefficient == T.Coefficient && Factors == T.Factors;
    }
    bool operator<(const Term &T) const {
      return Factors != T.Factors ? Factors < T.Factors
                                  : Coefficient < T.Coefficient;
    }
  };

  Polynomial(Int Constant = 0);
  explicit Polynomial(Term T);
  static Polynomial variable(Variable V) { return Polynomial(Term{{V}, 1}); }
  static Polynomial invalid();

  bool isValid() const { return Valid; }
  llvm::ArrayRef<Term> terms() const { return Terms; }
  bool isZero() const { return Valid && Terms.empty(); }
  std::optional<Int> asConstant() const;
  std::optional<Variable> asVariable() const;
  Int constantTerm() const;
  unsigned degree() const;

  /// Every variable, once, in increasing order.
  llvm::SmallVector<Variable> variables() const;
  llvm::SmallVector<Variable> atoms() const;
  bool hasAtoms() const;
  /// The terms without an atom.
  Polynomial launchPart() const;
  /// The C for which this is C * V plus terms without V.
  Polynomial cofactor(Variable V) const;
  /// Replaces V, which must not be squared anywhere.
  Polynomial substitute(Variable V, const Polynomial &Value) const;
  /// The quotient, if Divisor divides every term.
  std::optional<Polynomial> dividedBy(const Term &Divisor) const;
  /// The same modulo 2^Bits, with coefficients near zero.
  Polynomial wrapped(unsigned Bits) const;

  friend Polynomial operator+(const Polynomial &P, const Polynomial &Q);
  friend Polynomial operator*(const Polynomial &P, const Polynomial &Q);
  friend Polynomial operator-(const Polynomial &P) { return P * -1; }
  friend Polynomial operator-(const Polynomial &P, const Polynomial &Q) {
    return P + -Q;
  }
  bool operator==(const Polynomial &P) const {
    return Valid && P.Valid && Terms == P.Terms;
  }
  bool operator!=(const Polynomial &P) const { return !(*this == P); }
  bool operator<(const Polynomial &P) const { return Terms < P.Terms; }

private:
  void canonicalize();

  llvm::SmallVector<Term, 2> Terms;
  bool Valid = true;
};

} // namespace gpuidx

#endif
