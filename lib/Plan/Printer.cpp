//===- Printer.cpp - A plan as text for people ----------------------------===//

#include "gpuidx/Plan/Printer.h"
#include "gpuidx/Plan/Arithmetic.h"
#include <cstdio>

using namespace gpuidx;
using namespace gpuidx::plan;
using std::to_string;

namespace {

/// `describe` expands as many levels as fit this many characters.
constexpr size_t DescriptionSize = 100;
constexpr unsigned MaxDepth = 5;

std::string parameterName(const Kernel &K, size_t Index) {
  const std::string &Name = K.Parameters[Index].Name;
  return Name.empty() ? "arg" + to_string(Index) : Name;
}

std::string immediate(const Kernel &K, const Node &N) {
  switch (info(N.Op).Immediate) {
  case ImmediateKind::None:
    return N.Op == Opcode::Resident ? info(N.Op).Spelling : "";
  case ImmediateKind::Value:
    return to_string(apply(N, 0, 0, 0));
  case ImmediateKind::ArgumentOffset:
    if (K.Parameters[N.A].Size == N.Bits / 8U)
      return parameterName(K, N.A);
    return parameterName(K, N.A) + "[" + to_string(N.Immediate) + ":" +
           to_string(N.Immediate + N.Bits / 8) + "]";
  case ImmediateKind::GridDimension:
  case ImmediateKind::BlockDimension:
    return std::string(info(N.Op).Spelling) + "." + "xyz"[N.Immediate];
  case ImmediateKind::BitCount:
    return ", " + to_string(N.Immediate);
  }
  return "";
}

std::string expression(const Kernel &K, NodeId Id, unsigned Depth,
                       bool UnderOperator = false);

std::string operandList(const Kernel &K, const Node &N, unsigned Depth) {
  const NodeId Operands[] = {N.A, N.B, N.C};
  std::string Text;
  for (unsigned I = 0; I < operandCount(N.Op); ++I)
    Text += (I ? ", " : "") + expression(K, Operands[I], Depth);
  return Text + immediate(K, N);
}

std::string expression(const Kernel &K, NodeId Id, unsigned Depth,
                       bool UnderOperator) {
  const Node &N = K.Nodes[Id];
  if (operandCount(N.Op) == 0)
    return immediate(K, N);
  if (Depth == 0)
    return "%" + to_string(Id);
  const OpcodeInfo &S = info(N.Op);
  if (!*S.Infix)
    return (N.Op == Opcode::Convert ? "i" + to_string(N.Bits) : S.Spelling) +
           "(" + operandList(K, N, Depth - 1) + ")";
  std::string Text = expression(K, N.A, Depth - 1, true) + " " + S.Infix + " " +
                     expression(K, N.B, Depth - 1, true);
  return UnderOperator ? "(" + Text + ")" : Text;
}

std::string sizes(const Kernel &K, const std::array<NodeId, 3> &Ids) {
  return describe(K, Ids[0]) + ", " + describe(K, Ids[1]) + ", " +
         describe(K, Ids[2]);
}

std::string printCost(const char *Indent, const Work &W) {
  char Text[160] = "";
  if (W.Instructions > 0)
    std::snprintf(Text, sizeof(Text),
                  "%scost: %.1f instructions, %.1f bytes, %.1f waits, %u "
                  "registers\n",
                  Indent, W.Instructions, W.Bytes, W.Waits, W.Registers);
  return Text;
}

std::string printVariant(const Kernel &K, const Variant &V) {
  std::string Text = "  variant " + V.Name + "\n";
  for (const Condition &C : V.Conditions)
    Text += "    if " + describe(K, C.Value) + " is " +
            describeRange(C.Min, C.Max) + "  (" + C.Purpose + ")\n";
  Text += "    grid " + sizes(K, V.Grid) + "\n";
  Text += "    block " + sizes(K, V.Block) + "\n";
  Text += "    grain " + to_string(V.Grain) + "\n";
  Text += printCost("    ", V.Cost);
  if (V.ExtraSize)
    Text += "    extra: " + to_string(V.ExtraSize) + " bytes\n";
  for (const Field &F : V.Extra)
    Text += "    extra[" + to_string(F.Offset) + ":" +
            to_string(F.Offset + F.Size) + "] = " + describe(K, F.Value) + "\n";
  return Text;
}

} // namespace

std::string plan::describe(const Kernel &K, NodeId Id) {
  for (unsigned Depth = MaxDepth; Depth > 1; --Depth)
    if (std::string Text = expression(K, Id, Depth);
        Text.size() <= DescriptionSize)
      return Text;
  return expression(K, Id, 1);
}

std::string plan::describeRange(int64_t Min, int64_t Max) {
  if (Min == Max)
    return to_string(Min);
  if (Min == Overflow + 1)
    return Max == INT64_MAX ? "within 64 bits" : "at most " + to_string(Max);
  if (Max == INT64_MAX)
    return "at least " + to_string(Min);
  return "in [" + to_string(Min) + ", " + to_string(Max) + "]";
}

std::string plan::print(const Kernel &K) {
  std::string Text = "kernel " + K.Name + "\n";
  for (size_t I = 0; I < K.Parameters.size(); ++I)
    Text += "  parameter " + parameterName(K, I) + ": " +
            to_string(K.Parameters[I].Size) + " bytes\n";
  Text += printCost("  ", K.Cost);
  if (K.IgnoresBlocks)
    Text += "  ignores how its threads form blocks\n";
  if (K.ExtraSlot >= 0)
    Text += "  extra buffer slot " + to_string(K.ExtraSlot) + "\n";
  for (NodeId Id = 0; Id < K.Nodes.size(); ++Id)
    if (const Node &N = K.Nodes[Id]; operandCount(N.Op))
      Text += "  %" + to_string(Id) + " = " + info(N.Op).Spelling + " i" +
              to_string(N.Bits) + " " + operandList(K, N, 0) + "\n";
  for (const Variant &V : K.Variants)
    Text += printVariant(K, V);
  return K.Variants.empty() ? Text + "  no variants\n" : Text;
}
