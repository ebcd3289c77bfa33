//===- Plan.h - A launch plan in memory -------------------------*- C++ -*-===//
//
// For each kernel, a straight-line program over the launch's arguments, grid
// and block. It picks a variant and computes that variant's geometry and extra
// parameter. Every operation is total, so evaluation cannot trap.
//
//===----------------------------------------------------------------------===//

#ifndef GPUIDX_PLAN_PLAN_H
#define GPUIDX_PLAN_PLAN_H

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace gpuidx::plan {

/// The result of exact arithmetic that does not fit 64 bits.
constexpr int64_t Overflow = INT64_MIN;

/// Every value is an int64_t, sign-extended from its node's width. So the
/// one-bit value "true" is -1. The numbers are part of the stored format.
enum class Opcode : uint8_t {
  Constant = 0, ///< Immediate.
  Argument = 1, ///< Bits / 8 bytes at offset Immediate of parameter A.
  Grid = 2,     ///< Blocks in dimension Immediate; 64 bits.
  Block = 3,    ///< Threads a block in dimension Immediate; 64 bits.

  // As in LLVM IR without flags, on nodes A and B, at the node's width.
  // Division by zero, and a shift by the width or more, give 0. Signed division
  // by -1 is wrapping negation, with remainder 0.
  Add = 4,
  Sub = 5,
  Mul = 6,
  UDiv = 7,
  SDiv = 8,
  URem = 9,
  SRem = 10,
  Shl = 11,
  LShr = 12,
  AShr = 13,
  And = 14,
  Or = 15,
  Xor = 16,
  SMin = 17,
  SMax = 18,
  UMin = 19,
  UMax = 20,

  // One bit wide; they compare the sign-extended values of A and B.
  Equal = 21,
  SignedLess = 22,
  UnsignedLess = 23,

  Select = 24,  ///< A != 0 ? B : C.
  Convert = 25, ///< A, truncated or sign-extended to the node's width.
  LowBits = 26, ///< The low Immediate bits of A, zero-extended.

  // Arithmetic on bounds, 64 bits wide. The result is Overflow if an operand is
  // Overflow or the true result does not fit.
  ExactAdd = 27,
  ExactMul = 28,
  ExactMin = 29,
  ExactMax = 30,
  ExactDiv = 31, ///< floor(A / max(B, 1)).

  // With d = A clamped to [1, 2^31]: for 0 <= x < 2^31,
  // x / d = mulhi(2x, MagicMultiplier) >> MagicShift. Both are 32 bits wide.
  MagicShift = 32,      ///< s = ceil(log2 d).
  MagicMultiplier = 33, ///< ceil(2^(31+s) / d).
};

/// The position of a node in its kernel's list. Operands come before users.
using NodeId = uint32_t;

struct Node {
  Opcode Op = Opcode::Constant;
  uint8_t Bits = 64; ///< 1 to 64.
  NodeId A = 0, B = 0, C = 0;
  int64_t Immediate = 0;
};

/// Holds if Min <= value <= Max. Min is above Overflow.
struct Condition {
  NodeId Value;
  int64_t Min, Max;
  /// What it is there for, in a few words: "dense source", "enough threads".
  std::string Purpose;
};

/// Bytes of the extra parameter: the low Size bytes of a node, little-endian.
struct Field {
  NodeId Value;
  uint32_t Offset;
  uint8_t Size; ///< 4 or 8.
};

/// The largest extra parameter, in bytes.
constexpr uint32_t MaxExtraSize = 512;
/// The most nodes and variants of a kernel, and conditions of a variant.
constexpr uint32_t MaxNodes = 8192, MaxVariants = 64, MaxConditions = 1024;
/// The longest Purpose, in bytes.
constexpr uint32_t MaxPurposeSize = 255;

/// A kernel that may stand in for the original when all its conditions hold.
/// It takes the original's arguments, and after them, if ExtraSize is not zero,
/// one by-value block of that size, aligned to 8 (on AIR, one more buffer).
struct Variant {
  std::string Name;
  std::vector<Condition> Conditions;
  std::array<NodeId, 3> Grid{}, Block{};
  uint32_t ExtraSize = 0;
  std::vector<Field> Extra;
  /// Original threads whose work one thread does.
  uint32_t Grain = 1;
};

/// One entry of the argument array. On AIR the entries are the buffers, in the
/// order of the kernel's parameters, and an entry points at a buffer's bytes.
struct Parameter {
  std::string Name;
  /// Bytes behind the entry; 0 for an AIR buffer that the plan never reads.
  uint32_t Size = 0;
};

/// The largest legal launch. The defaults are CUDA's.
struct Limits {
  std::array<uint64_t, 3> Block{1024, 1024, 64};
  std::array<uint64_t, 3> Grid{INT32_MAX, 65535, 65535};
  /// Of grid times block, in each dimension.
  std::array<uint64_t, 3> Global{UINT64_MAX, UINT64_MAX, UINT64_MAX};
  /// Threads in one block.
  uint32_t Threads = 1024;
};

struct Kernel {
  std::string Name;
  std::vector<Parameter> Parameters;
  std::vector<Node> Nodes;
  /// In order of preference. If none applies, the launch is left as it is.
  std::vector<Variant> Variants;
  /// On AIR, the buffer slot of the extra parameter; otherwise -1.
  int32_t ExtraSlot = -1;
  /// A launch that is empty or beyond these, as given or as a variant would
  /// have it, is left as it is, and so fails as it would without a plan.
  Limits Legal;
};

struct Plan {
  /// Every kernel of the module, also those without variants.
  std::vector<Kernel> Kernels;
};

} // namespace gpuidx::plan

#endif
