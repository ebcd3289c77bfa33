//===- Plan.h - A launch plan in memory -------------------------*- C++ -*-===//
//
// For each kernel, a straight-line program over the launch's arguments, grid
// and block. It picks a variant and computes that variant's geometry and extra
// parameter. Every operation is total, so evaluation cannot trap.
//
//===----------------------------------------------------------------------===//

#ifndef GPUIDX_PLAN_PLAN_H
#define GPUIDX_PLAN_PLAN_H

#include "gpuidx/Plan/Time.h"
#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace gpuidx::plan {

/// The result of exact arithmetic that does not fit 64 bits.
constexpr int64_t Overflow = INT64_MIN;

enum class Opcode : uint8_t {
#define OPCODE(Number, Name, ...) Name,
#include "gpuidx/Plan/Opcodes.def"
};

#define OPCODE(Number, Name, ...) static_assert(Opcode::Name == Opcode(Number));
#include "gpuidx/Plan/Opcodes.def"

/// What a node's Immediate is.
enum class ImmediateKind : uint8_t {
  None,
  Value,          ///< The node's own.
  ArgumentOffset, ///< The node is Bits / 8 bytes there, of parameter A.
  GridDimension,  ///< The node is the number of blocks in it.
  BlockDimension, ///< The node is the number of threads a block in it.
  BitCount        ///< 0 to 64.
};

/// A row of Opcodes.def.
struct OpcodeInfo {
  static constexpr uint8_t Any = 0;
  const char *Spelling, *Infix;
  uint8_t Operands, Bits;
  ImmediateKind Immediate;
};

inline constexpr auto Opcodes = [] {
  constexpr uint8_t Any = OpcodeInfo::Any;
  return std::array{
#define OPCODE(Number, Name, Spelling, Infix, Operands, Bits, Immediate)       \
  OpcodeInfo{Spelling, Infix, Operands, Bits, ImmediateKind::Immediate},
#include "gpuidx/Plan/Opcodes.def"
  };
}();

constexpr const OpcodeInfo &info(Opcode Op) { return Opcodes[uint8_t(Op)]; }
constexpr unsigned operandCount(Opcode Op) { return info(Op).Operands; }

/// The position of a node in its kernel's list. Operands come before users.
using NodeId = uint32_t;

/// Its value is an int64_t, sign-extended from Bits. So a one-bit "true" is -1.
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

/// In a variant's name, it follows the name of the kernel.
constexpr const char *VariantInfix = "__gpuidx_";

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
  /// If this is known, the variant is passed over in a launch in which the cost
  /// model expects the original, or a plainer variant, to be faster.
  Work Cost;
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
  /// Whether nothing that the kernel does can depend on how its threads form
  /// blocks. A launch that leaves that to the driver may then get a variant.
  bool IgnoresBlocks = false;
  /// A launch that is empty or beyond these, as given or as a variant would
  /// have it, is left as it is, and so fails as it would without a plan.
  Limits Legal;
  /// The original's, and the card to choose for: the largest of the
  /// architecture, until the runtime is told of another.
  Work Cost;
  Card On;
};

struct Plan {
  /// Every kernel of the module, also those without variants.
  std::vector<Kernel> Kernels;
};

} // namespace gpuidx::plan

#endif
