//===- Arithmetic.h - What each opcode of a plan computes -------*- C++ -*-===//
//
// The one definition, shared by the planner's constant folding and by the
// evaluator. It is total: no operand traps or is undefined behaviour.
//
//===----------------------------------------------------------------------===//

#ifndef GPUIDX_PLAN_ARITHMETIC_H
#define GPUIDX_PLAN_ARITHMETIC_H

#include "gpuidx/Plan/Plan.h"
#include <algorithm>

namespace gpuidx::plan {

/// Bits is 1 to 64.
constexpr int64_t signExtend(uint64_t Value, unsigned Bits) {
  return static_cast<int64_t>(Value << (64 - Bits)) >> (64 - Bits);
}

/// Bits is 0 to 64.
constexpr uint64_t lowBits(uint64_t Value, uint64_t Bits) {
  return Bits >= 64 ? Value : Value & ((uint64_t{1} << Bits) - 1);
}

/// A NaN in both widths. The device must then compute the value itself.
constexpr int64_t NoFloat = -1;

namespace detail {

uint64_t computeFloat(Opcode Op, bool Doubles, int64_t A, int64_t B);

constexpr uint64_t clampDivisor(int64_t D) {
  return std::clamp<int64_t>(D, 1, int64_t{1} << 31);
}

constexpr unsigned ceilLog2(uint64_t D) {
  return 63 - __builtin_clzll(2 * D - 1);
}

/// The result of an opcode, right in its low Bits bits.
[[gnu::always_inline]] inline uint64_t compute(Opcode Op, unsigned Bits,
                                               int64_t Immediate, int64_t A,
                                               int64_t B, int64_t C) {
  const uint64_t X = lowBits(A, Bits), Y = lowBits(B, Bits);
  const uint64_t WideA = A, WideB = B;
  const bool Lost = A == Overflow || B == Overflow;
  int64_t Exact = 0;
  switch (Op) {
  case Opcode::Constant:
    return Immediate;
  case Opcode::Argument:
  case Opcode::Grid:
  case Opcode::Block:
  case Opcode::Resident:
  case Opcode::Convert:
    return A;
  case Opcode::Add:
    return WideA + WideB;
  case Opcode::Sub:
    return WideA - WideB;
  case Opcode::Mul:
    return WideA * WideB;
  case Opcode::UDiv:
    return Y ? X / Y : 0;
  case Opcode::SDiv:
    return B == -1 ? -WideA : B ? A / B : 0;
  case Opcode::URem:
    return Y ? X % Y : 0;
  case Opcode::SRem:
    return B == -1 || B == 0 ? 0 : A % B;
  case Opcode::Shl:
    return Y < Bits ? X << Y : 0;
  case Opcode::LShr:
    return Y < Bits ? X >> Y : 0;
  case Opcode::AShr:
    return Y < Bits ? A >> Y : 0;
  case Opcode::And:
    return A & B;
  case Opcode::Or:
    return A | B;
  case Opcode::Xor:
    return A ^ B;
  case Opcode::SMin:
  case Opcode::ExactMin: // Overflow is the least value.
    return std::min(A, B);
  case Opcode::SMax:
    return std::max(A, B);
  case Opcode::UMin:
    return std::min(X, Y);
  case Opcode::UMax:
    return std::max(X, Y);
  case Opcode::Equal:
    return A == B;
  case Opcode::SignedLess:
    return A < B;
  case Opcode::UnsignedLess:
    return WideA < WideB;
  case Opcode::Select:
    return A ? B : C;
  case Opcode::LowBits:
    return lowBits(A, Immediate);
  case Opcode::ExactAdd:
    return Lost || __builtin_add_overflow(A, B, &Exact) ? Overflow : Exact;
  case Opcode::ExactMul:
    return Lost || __builtin_mul_overflow(A, B, &Exact) ? Overflow : Exact;
  case Opcode::ExactMax:
    return Lost ? Overflow : std::max(A, B);
  case Opcode::ExactDiv: {
    int64_t D = std::max<int64_t>(B, 1);
    return Lost ? Overflow : A / D - (A % D < 0);
  }
  case Opcode::MagicShift:
    return ceilLog2(clampDivisor(A));
  case Opcode::MagicMultiplier: {
    uint64_t D = clampDivisor(A);
    return ((uint64_t{1} << (31 + ceilLog2(D))) + D - 1) / D;
  }
  case Opcode::PopCount:
    return __builtin_popcountll(X);
  case Opcode::LeadingZeros:
    return X ? __builtin_clzll(X) - (64 - Bits) : Bits;
  case Opcode::WideMultiplier: {
    uint64_t D = std::max<int64_t>(A, 1);
    return uint64_t(((__uint128_t{1} << (63 + ceilLog2(D))) + D - 1) / D);
  }
  case Opcode::FloatAdd:
  case Opcode::FloatMul:
  case Opcode::FloatDiv:
  case Opcode::FloatSqrt:
  case Opcode::FloatOf:
  case Opcode::FloatResize:
    return computeFloat(Op, Bits == 64, A, B);
  }
  return 0;
}

} // namespace detail

/// The value of N, given the values of its operands; unused ones are ignored.
/// For a leaf other than a constant, A is what was read from the launch.
inline int64_t apply(const Node &N, int64_t A, int64_t B, int64_t C) {
  return signExtend(detail::compute(N.Op, N.Bits, N.Immediate, A, B, C),
                    N.Bits);
}

} // namespace gpuidx::plan

#endif
