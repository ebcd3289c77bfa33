//===- LaunchProgram.h - Expressions of launch values -----------*- C++ -*-===//

#ifndef GPUIDX_ANALYSIS_LAUNCHPROGRAM_H
#define GPUIDX_ANALYSIS_LAUNCHPROGRAM_H

#include "gpuidx/Analysis/Polynomial.h"
#include "gpuidx/Plan/Plan.h"
#include "gpuidx/Target/Target.h"
#include <deque>
#include <map>

namespace gpuidx {

using plan::NodeId;
using plan::Opcode;

/// Where expressions of launch values will be evaluated.
enum class Site {
  Device, ///< By every thread: they must be cheap, and must not divide.
  Host    ///< Once, by a plan, for a launch of whole blocks.
};

/// Records on a kernel the user's promises about its launches, in each
/// dimension, for the limits of every LaunchProgram made later. 0 is no
/// promise.
void statePromises(llvm::Function &Kernel, uint64_t MaxGrid, uint64_t MaxBlock);
bool hasPromises(const llvm::Function &Kernel);

/// The expressions of one kernel and of all its copies, in the plan's opcodes.
/// Equal expressions get equal ids. No node refers to IR, so all stay valid
/// while the copies are rewritten.
class LaunchProgram {
public:
  /// On the device only: the parameter number of the runtime's own arguments,
  /// and the first Opcode::Grid dimension that means a size in threads.
  static constexpr NodeId HiddenParameter = 0xffff;
  static constexpr int64_t FirstGlobalSize = 3;

  LaunchProgram(const llvm::Function &Kernel, const Target &T, Site Where);

  const Target &target() const { return T; }
  Site site() const { return Where; }
  const LaunchLimits &limits() const { return Limits; }

  const plan::Node &operator[](NodeId Id) const { return Nodes[Id]; }
  std::optional<int64_t> constantValue(NodeId Id) const;
  /// The size that a Grid or Block node stands for.
  std::optional<Builtin> sizeOf(NodeId Id) const;
  llvm::SmallVector<NodeId, 3> operands(NodeId Id) const;

  NodeId constant(int64_t Value, unsigned Bits = 64);
  NodeId argument(unsigned Parameter, uint64_t Offset, unsigned Bits);
  NodeId size(Builtin Which);
  /// For the host: the threads that the card holds at once.
  NodeId residentThreads() { return intern({Opcode::Resident}); }
  /// Arithmetic at the wider operand's width, or a comparison.
  NodeId binary(Opcode Op, NodeId A, NodeId B);
  NodeId select(NodeId Condition, NodeId IfTrue, NodeId IfFalse);
  NodeId negation(NodeId Condition);
  /// A one-bit node, which is false if exact arithmetic overflowed.
  NodeId isWithin(NodeId Id, Interval Range);
  NodeId convert(NodeId A, unsigned Bits);
  NodeId zeroExtend(NodeId A, unsigned Bits);
  /// By default at the opcode's width, or else at A's.
  NodeId unary(Opcode Op, NodeId A, uint8_t Bits = plan::OpcodeInfo::Any);
  /// Id with what Replaced has for its parts. Adds those that it rebuilds.
  NodeId replace(NodeId Id, llvm::DenseMap<NodeId, NodeId> &Replaced);

  /// P modulo 2^Bits.
  NodeId wrapping(const Polynomial &P, unsigned Bits);
  /// P itself, or plan::Overflow. None if a coefficient is too large.
  std::optional<NodeId> exact(const Polynomial &P);

  /// Values in a few made-up launches of small sizes. They tell which
  /// conditions are worth guarding on, never what is correct.
  /// In each one past the first EvenSamples, some arguments dwarf the others.
  static constexpr size_t EvenSamples = 2, Ranks = 8;
  using Samples = std::array<int64_t, EvenSamples + Ranks>;
  const Samples &samples(NodeId Id) const { return Sampled[Id]; }

  /// A node in the kernel's own names, cut short if it is long.
  std::string describe(NodeId Id) const;
  const std::vector<plan::Parameter> &parameters() const { return Parameters; }

private:
  NodeId intern(plan::Node N);
  std::optional<NodeId> simplify(const plan::Node &N);
  Samples sample(const plan::Node &N);
  NodeId lower(const Polynomial &P, Opcode Add, Opcode Mul);

  const Target &T;
  Site Where;
  LaunchLimits Limits;
  std::vector<plan::Parameter> Parameters;
  std::deque<plan::Node> Nodes;
  std::deque<Samples> Sampled;
  unsigned Leaves = 0;
  /// The parameters that are as likely to be negative as not.
  llvm::SmallVector<NodeId> Offsets;
  std::map<std::tuple<Opcode, uint8_t, NodeId, NodeId, NodeId, int64_t>, NodeId>
      Known;
};

} // namespace gpuidx

#endif
