//===- Floats.cpp - The float opcodes of a plan ---------------------------===//
//
// They run in the user's thread, whatever its float environment. Moderate
// operands make no denormal, overflow or invalid operation, so flushing and
// traps do not matter, and the rounding mode is tried first. A float's sum,
// product, quotient or root is the double's, rounded again.
//
//===----------------------------------------------------------------------===//

#include "gpuidx/Plan/Arithmetic.h"
#include <cmath>
#include <cstring>
#include <optional>

using namespace gpuidx::plan;

template <typename To, typename From> static To sameBits(From Value) {
  static_assert(sizeof(To) == sizeof(From));
  To Result;
  std::memcpy(&Result, &Value, sizeof(Result));
  return Result;
}

static std::optional<double> moderate(uint64_t Bits, bool IsDouble) {
  constexpr int64_t Reach = 60;
  uint64_t Size = lowBits(Bits, IsDouble ? 63 : 31);
  int64_t Exponent =
      IsDouble ? int64_t(Size >> 52) - 1023 : int64_t(Size >> 23) - 127;
  if (Size && (Exponent < -Reach || Exponent >= Reach))
    return std::nullopt;
  return IsDouble ? sameBits<double>(Bits) : sameBits<float>(uint32_t(Bits));
}

static bool roundsToNearest() {
  volatile double Most = 0x3p-54; // Of the last place of 1.
  return 1 + Most > 1 && -1 - Most < -1;
}

uint64_t detail::computeFloat(Opcode Op, bool Doubles, int64_t A, int64_t B) {
  auto Encode = [&](auto Value) -> uint64_t {
    return Doubles ? sameBits<uint64_t>(double(Value))
                   : sameBits<uint32_t>(float(Value));
  };
  if (!roundsToNearest())
    return NoFloat;
  if (Op == Opcode::FloatOf)
    return Encode(A);
  std::optional<double> X = moderate(A, Doubles != (Op == Opcode::FloatResize)),
                        Y = operandCount(Op) == 2 ? moderate(B, Doubles) : 1;
  if (!X || !Y || (Op == Opcode::FloatDiv && *Y == 0) ||
      (Op == Opcode::FloatSqrt && *X < 0))
    return NoFloat;
  if (Op == Opcode::FloatSqrt)
    return Encode(std::sqrt(*X));
  if (Op == Opcode::FloatDiv)
    return Encode(*X / *Y);
  return Encode(Op == Opcode::FloatAdd ? *X + *Y : *X * *Y);
}
