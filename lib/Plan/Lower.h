//===- Lower.h - Fewer nodes for the same values ----------------*- C++ -*-===//

#ifndef GPUIDX_LIB_PLAN_LOWER_H
#define GPUIDX_LIB_PLAN_LOWER_H

#include "gpuidx/Plan/Arithmetic.h"

namespace gpuidx::plan {

/// A * B + C, as Mul and Add or as ExactMul and ExactAdd. They are never
/// stored, so their numbers just follow the format's.
constexpr auto MulAdd =
    static_cast<Opcode>(static_cast<uint8_t>(Opcode::MagicMultiplier) + 1);
constexpr auto ExactMulAdd =
    static_cast<Opcode>(static_cast<uint8_t>(MulAdd) + 1);

constexpr unsigned loweredOperandCount(Opcode Op) {
  return Op >= MulAdd ? 3 : operandCount(Op);
}

/// A kernel that makes the same choices as K. It may use the opcodes above, and
/// holds no node that its variants do not need.
Kernel lower(const Kernel &K);

} // namespace gpuidx::plan

#endif
