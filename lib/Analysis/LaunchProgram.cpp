//===- LaunchProgram.cpp - Expressions of launch values -------------------===//

#include "gpuidx/Analysis/LaunchProgram.h"
#include "gpuidx/Plan/Arithmetic.h"
#include "gpuidx/Plan/Printer.h"
#include "llvm/IR/Operator.h"

using namespace llvm;
using namespace gpuidx;
using plan::Node;

static constexpr StringLiteral PromisedGrid = "gpuidx-max-grid";
static constexpr StringLiteral PromisedBlock = "gpuidx-max-block";

void gpuidx::statePromises(Function &Kernel, uint64_t MaxGrid,
                           uint64_t MaxBlock) {
  Kernel.addFnAttr(PromisedGrid, std::to_string(MaxGrid));
  Kernel.addFnAttr(PromisedBlock, std::to_string(MaxBlock));
}

bool gpuidx::hasPromises(const Function &Kernel) {
  return Kernel.hasFnAttribute(PromisedGrid);
}

/// Whether V is a shift or an offset, and no extent or stride.
static bool isOnlyAdded(const Value &V, unsigned Depth) {
  return V.getType()->isIntegerTy() && !V.use_empty() &&
         all_of(V.users(), [&](const User *By) {
           if (isa<SExtInst, FreezeInst>(By))
             return Depth < 2 && isOnlyAdded(*By, Depth + 1);
           auto *Sum = dyn_cast<AddOperator>(By);
           // With a constant it may be a limit, and with a counter a step.
           return Sum && none_of(Sum->operands(), IsaPred<Constant, PHINode>);
         });
}

LaunchProgram::LaunchProgram(const Function &Kernel, const Target &T,
                             Site Where)
    : T(T), Where(Where), Limits(T.limits(Kernel)) {
  for (const Argument &A : Kernel.args())
    if (T.isSupplied(A)) {
      // A launch pays for a guard that fails, but not for a plan's.
      if (Where == Site::Device && isOnlyAdded(A, 0))
        Offsets.push_back(Parameters.size());
      Parameters.push_back({A.hasName()
                                ? A.getName().str()
                                : "arg" + std::to_string(Parameters.size()),
                            uint32_t(T.suppliedBytes(A))});
    }
  uint64_t MaxGrid = Kernel.getFnAttributeAsParsedInteger(PromisedGrid);
  uint64_t MaxBlock = Kernel.getFnAttributeAsParsedInteger(PromisedBlock);
  for (unsigned Dim = 0; Dim < 3; ++Dim) {
    if (MaxGrid)
      Limits.Grid[Dim] = std::min(Limits.Grid[Dim], MaxGrid);
    if (MaxBlock)
      Limits.Block[Dim] = std::min(Limits.Block[Dim], MaxBlock);
  }
}

std::optional<int64_t> LaunchProgram::constantValue(NodeId Id) const {
  if (Nodes[Id].Op == Opcode::Constant)
    return Nodes[Id].Immediate;
  return std::nullopt;
}

std::optional<Builtin> LaunchProgram::sizeOf(NodeId Id) const {
  const Node &N = Nodes[Id];
  unsigned Dim = N.Immediate % FirstGlobalSize;
  if (N.Op == Opcode::Block)
    return Builtin{Builtin::BlockSize, Dim};
  if (N.Op != Opcode::Grid)
    return std::nullopt;
  return Builtin{N.Immediate == Dim ? Builtin::GridSize : Builtin::GlobalSize,
                 Dim};
}

SmallVector<NodeId, 3> LaunchProgram::operands(NodeId Id) const {
  const Node &N = Nodes[Id];
  SmallVector<NodeId, 3> Operands{N.A, N.B, N.C};
  Operands.truncate(plan::operandCount(N.Op));
  return Operands;
}

NodeId LaunchProgram::constant(int64_t Value, unsigned Bits) {
  return intern(
      {Opcode::Constant, uint8_t(Bits), 0, 0, 0, SignExtend64(Value, Bits)});
}

NodeId LaunchProgram::argument(unsigned Parameter, uint64_t Offset,
                               unsigned Bits) {
  return intern(
      {Opcode::Argument, uint8_t(Bits), Parameter, 0, 0, int64_t(Offset)});
}

NodeId LaunchProgram::size(Builtin Which) {
  if (Which.What == Builtin::BlockSize)
    return intern({Opcode::Block, 64, 0, 0, 0, Which.Dim});
  if (Which.What == Builtin::GridSize)
    return intern({Opcode::Grid, 64, 0, 0, 0, Which.Dim});
  if (Where == Site::Device)
    return intern({Opcode::Grid, 64, 0, 0, 0, FirstGlobalSize + Which.Dim});
  return binary(Opcode::Mul, size({Builtin::GridSize, Which.Dim}),
                size({Builtin::BlockSize, Which.Dim}));
}

namespace {
/// What is used of an opcode's algebra, to share nodes and to drop them.
struct Laws {
  bool Commutes = false;
  /// The second operand that leaves the first as it is.
  std::optional<int64_t> Identity;
};
} // namespace

static Laws lawsOf(Opcode Op) {
  switch (Op) {
  case Opcode::Add:
  case Opcode::Or:
  case Opcode::ExactAdd:
    return {true, 0};
  case Opcode::Mul:
  case Opcode::ExactMul:
    return {true, 1};
  case Opcode::And:
    return {true, -1};
  case Opcode::Xor:
  case Opcode::Equal:
  case Opcode::ExactMin:
  case Opcode::ExactMax:
    return {true};
  case Opcode::ExactDiv:
    return {false, 1};
  case Opcode::Constant:
  case Opcode::Argument:
  case Opcode::Grid:
  case Opcode::Block:
  case Opcode::Sub:
  case Opcode::UDiv:
  case Opcode::SDiv:
  case Opcode::URem:
  case Opcode::SRem:
  case Opcode::Shl:
  case Opcode::LShr:
  case Opcode::AShr:
  case Opcode::SMin:
  case Opcode::SMax:
  case Opcode::UMin:
  case Opcode::UMax:
  case Opcode::SignedLess:
  case Opcode::UnsignedLess:
  case Opcode::Select:
  case Opcode::Convert:
  case Opcode::LowBits:
  case Opcode::MagicShift:
  case Opcode::MagicMultiplier:
  case Opcode::Resident:
  case Opcode::PopCount:
  case Opcode::LeadingZeros:
  case Opcode::WideMultiplier:
  case Opcode::FloatAdd:
  case Opcode::FloatMul:
  case Opcode::FloatDiv:
  case Opcode::FloatSqrt:
  case Opcode::FloatOf:
  case Opcode::FloatResize:
    break;
  }
  return {};
}

NodeId LaunchProgram::binary(Opcode Op, NodeId A, NodeId B) {
  uint8_t Bits = plan::info(Op).Bits;
  if (Bits == plan::OpcodeInfo::Any)
    Bits = std::max(Nodes[A].Bits, Nodes[B].Bits);
  // A constant goes last.
  if (lawsOf(Op).Commutes && std::pair(constantValue(A).has_value(), A) >
                                 std::pair(constantValue(B).has_value(), B))
    std::swap(A, B);
  return intern({Op, Bits, A, B});
}

NodeId LaunchProgram::select(NodeId Condition, NodeId IfTrue, NodeId IfFalse) {
  return intern({Opcode::Select,
                 std::max(Nodes[IfTrue].Bits, Nodes[IfFalse].Bits), Condition,
                 IfTrue, IfFalse});
}

NodeId LaunchProgram::negation(NodeId Condition) {
  return binary(Opcode::Xor, Condition, constant(-1, 1));
}

NodeId LaunchProgram::isWithin(NodeId Id, Interval Range) {
  Range = Range.intersect({-INT64_MAX, INT64_MAX});
  NodeId Below = binary(Opcode::SignedLess, Id, constant(int64_t(Range.Lo)));
  return negation(
      binary(Opcode::Or, Below,
             binary(Opcode::SignedLess, constant(int64_t(Range.Hi)), Id)));
}

NodeId LaunchProgram::convert(NodeId A, unsigned Bits) {
  return intern({Opcode::Convert, uint8_t(Bits), A});
}

NodeId LaunchProgram::zeroExtend(NodeId A, unsigned Bits) {
  if (Nodes[A].Bits >= Bits)
    return convert(A, Bits);
  return intern({Opcode::LowBits, uint8_t(Bits), A, 0, 0, Nodes[A].Bits});
}

NodeId LaunchProgram::unary(Opcode Op, NodeId A, uint8_t Bits) {
  if (Bits == plan::OpcodeInfo::Any)
    Bits = plan::info(Op).Bits;
  return intern({Op, Bits == plan::OpcodeInfo::Any ? Nodes[A].Bits : Bits, A});
}

std::optional<NodeId> LaunchProgram::simplify(const Node &N) {
  unsigned Count = plan::operandCount(N.Op);
  if (!Count)
    return std::nullopt;
  auto Operand = [&](unsigned Position, NodeId Id) {
    return Position < Count ? constantValue(Id) : std::optional<int64_t>(0);
  };
  std::optional<int64_t> A = Operand(0, N.A), B = Operand(1, N.B),
                         C = Operand(2, N.C);
  if (A && B && C)
    return constant(plan::apply(N, *A, *B, *C), N.Bits);

  const Node &First = Nodes[N.A];
  // Exact arithmetic takes operands of any width.
  if (B && B == lawsOf(N.Op).Identity)
    return plan::info(N.Op).Bits == 64 ? N.A : convert(N.A, N.Bits);
  if (N.Op == Opcode::Select && (A || N.B == N.C))
    return convert(A == 0 ? N.C : N.B, N.Bits);
  if (N.Op == Opcode::Convert && First.Bits == N.Bits)
    return N.A;
  if (N.Op == Opcode::Convert && First.Op == N.Op &&
      First.Bits >= Nodes[First.A].Bits)
    return convert(First.A, N.Bits);
  if (N.Op == Opcode::Xor && First.Op == N.Op && First.B == N.B &&
      First.Bits == N.Bits)
    return convert(First.A, N.Bits);
  return std::nullopt;
}

LaunchProgram::Samples LaunchProgram::sample(const Node &N) {
  Samples Result;
  auto Leaf = [&](int64_t First, int64_t Second) {
    Result.fill(First);
    Result[1] = Second;
    return Result;
  };
  if (N.Op == Opcode::Constant)
    return Leaf(N.Immediate, N.Immediate);
  if (N.Op == Opcode::Grid || N.Op == Opcode::Block)
    return Leaf(64, 32);
  if (N.Op == Opcode::Resident)
    return Leaf(1, 1);
  if (N.Op == Opcode::Argument && N.Bits <= 8)
    return Leaf(1, 0);
  if (N.Op == Opcode::Argument) {
    // The even launches order the arguments oppositely, so that the difference
    // of two is negative in one. So is a + b - c, where c is the large one.
    int64_t Rank = Leaves++ % Ranks;
    Leaf(2 + Rank, 9 - Rank);
    Result[EvenSamples + Rank] = 100;
    if (is_contained(Offsets, N.A))
      Result[1] = -1;
    return Result;
  }
  for (size_t I = 0; I < Result.size(); ++I)
    Result[I] =
        plan::apply(N, Sampled[N.A][I], Sampled[N.B][I], Sampled[N.C][I]);
  return Result;
}

NodeId LaunchProgram::intern(Node N) {
  if (std::optional<NodeId> Simpler = simplify(N))
    return *Simpler;
  auto [Entry, IsNew] = Known.try_emplace(
      {N.Op, N.Bits, N.A, N.B, N.C, N.Immediate}, Nodes.size());
  if (IsNew) {
    Sampled.push_back(sample(N));
    Nodes.push_back(N);
  }
  return Entry->second;
}

NodeId LaunchProgram::replace(NodeId Id, DenseMap<NodeId, NodeId> &Replaced) {
  if (auto Found = Replaced.find(Id); Found != Replaced.end())
    return Found->second;
  plan::Node N = Nodes[Id];
  for (auto [Field, Operand] : zip(std::array{&N.A, &N.B, &N.C}, operands(Id)))
    *Field = replace(Operand, Replaced);
  NodeId New = intern(N);
  return Replaced[Id] = New;
}

/// Horner's rule on the variable that most terms share.
NodeId LaunchProgram::lower(const Polynomial &P, Opcode Add, Opcode Mul) {
  if (std::optional<Int> Constant = P.asConstant())
    return constant(int64_t(*Constant));
  if (Int Constant = P.constantTerm())
    return binary(Add, lower(P - Constant, Add, Mul),
                  constant(int64_t(Constant)));
  if (P.terms().size() == 1) {
    const Polynomial::Term &T = P.terms().front();
    NodeId Product = constant(1);
    for (Variable V : T.Factors)
      Product = binary(Mul, Product, V);
    return binary(Mul, Product, constant(int64_t(T.Coefficient)));
  }
  Variable Shared = 0;
  Polynomial Cofactor;
  for (Variable V : P.variables())
    if (Polynomial C = P.cofactor(V);
        C.terms().size() > Cofactor.terms().size())
      Shared = V, Cofactor = C;
  Polynomial With = Cofactor * Polynomial::variable(Shared), Rest = P - With;
  NodeId Product = With.terms().size() == 1
                       ? lower(With, Add, Mul)
                       : binary(Mul, lower(Cofactor, Add, Mul), Shared);
  return binary(Add, Product, lower(Rest, Add, Mul));
}

NodeId LaunchProgram::wrapping(const Polynomial &P, unsigned Bits) {
  assert(P.isValid() && !P.hasAtoms() && "not a launch value");
  Polynomial Wrapped = P.wrapped(Bits);
  std::optional<Variable> Single = Wrapped.asVariable();
  return convert(Single ? *Single : lower(Wrapped, Opcode::Add, Opcode::Mul),
                 Bits);
}

std::optional<NodeId> LaunchProgram::exact(const Polynomial &P) {
  if (!P.isValid() || any_of(P.terms(), [](const Polynomial::Term &T) {
        return !fitsInt64(T.Coefficient);
      }))
    return std::nullopt;
  return lower(P, Opcode::ExactAdd, Opcode::ExactMul);
}

std::string LaunchProgram::describe(NodeId Id) const {
  plan::Kernel Kernel;
  Kernel.Parameters = Parameters;
  Kernel.Nodes.assign(Nodes.begin(), Nodes.begin() + Id + 1);
  // The printer knows only what a plan can hold.
  for (NodeId Leaf = 0; Leaf <= Id; ++Leaf) {
    Node &N = Kernel.Nodes[Leaf];
    std::optional<Builtin> Size = sizeOf(Leaf);
    std::string Name;
    if (Size && Size->What == Builtin::GlobalSize)
      Name = std::string("threads.") + "xyz"[Size->Dim];
    else if (N.Op == Opcode::Argument && N.A == HiddenParameter)
      Name = "hidden" + std::to_string(N.Immediate);
    if (Name.empty())
      continue;
    N = {Opcode::Argument, 64, NodeId(Kernel.Parameters.size())};
    Kernel.Parameters.push_back({Name, 8});
  }
  return plan::describe(Kernel, Id);
}
