//===- Format.cpp - A plan as bytes ---------------------------------------===//
//
// A fixed header, then LEB128 numbers and counted strings. docs/plans.md gives
// the grammar. The reader only takes the bytes apart; Validate.cpp judges them.
//
//===----------------------------------------------------------------------===//

#include "gpuidx/Plan/Format.h"
#include <algorithm>
#include <limits>
#include <map>
#include <tuple>

using namespace gpuidx;
using namespace gpuidx::plan;

namespace {

constexpr std::string_view Magic = "\x89GPUIDX\n";
constexpr size_t VersionAt = 8, SizeAt = 12, ChecksumAt = 16, HeaderSize = 20;
/// A variant's name repeats at most this much of its kernel's, which bounds the
/// memory that a small file can claim.
constexpr size_t MaxSharedPrefix = 4096;
/// A thread's work is stored in these parts of a unit.
constexpr double WorkScale = 16;

constexpr std::array<uint32_t, 256> makeChecksumTable() {
  std::array<uint32_t, 256> Table{};
  for (uint32_t Byte = 0; Byte < 256; ++Byte) {
    uint32_t Value = Byte;
    for (unsigned Bit = 0; Bit < 8; ++Bit)
      Value = Value & 1 ? (Value >> 1) ^ 0xedb88320 : Value >> 1;
    Table[Byte] = Value;
  }
  return Table;
}

void appendWord(std::string &Bytes, uint32_t Word) {
  for (unsigned I = 0; I < 4; ++I)
    Bytes += static_cast<char>(Word >> (8 * I));
}

uint32_t wordAt(std::string_view Bytes, size_t At) {
  uint32_t Word = 0;
  for (unsigned I = 0; I < 4; ++I)
    Word |= uint32_t{static_cast<uint8_t>(Bytes[At + I])} << (8 * I);
  return Word;
}

class Writer {
public:
  explicit Writer(uint32_t Version) : HasFlags(Version >= 3) {}

  std::string Bytes;

  void number(uint64_t Value) {
    for (; Value >= 0x80; Value >>= 7)
      Bytes += static_cast<char>(Value | 0x80);
    Bytes += static_cast<char>(Value);
  }

  void kernel(const Kernel &K) {
    text(K.Name);
    signedNumber(K.ExtraSlot);
    if (HasFlags)
      number(K.IgnoresBlocks);
    for (const auto *Limit : {&K.Legal.Block, &K.Legal.Grid, &K.Legal.Global})
      for (uint64_t Value : *Limit)
        number(Value);
    number(K.Legal.Threads);
    for (auto Field : CardFields)
      number(K.On.*Field);
    work(K.Cost);
    number(K.Parameters.size());
    for (const Parameter &P : K.Parameters) {
      text(P.Name);
      number(P.Size);
    }
    number(K.Nodes.size());
    for (const Node &N : K.Nodes)
      node(N);
    Conditions.clear();
    number(K.Variants.size());
    for (const Variant &V : K.Variants)
      variant(K, V);
  }

private:
  const bool HasFlags;
  using ConditionKey = std::tuple<NodeId, int64_t, int64_t, std::string_view>;
  std::map<ConditionKey, size_t> Conditions;
  std::map<std::string_view, size_t> Purposes;

  void signedNumber(int64_t Value) {
    number((static_cast<uint64_t>(Value) << 1) ^ (Value >> 63));
  }

  void text(std::string_view Text) {
    number(Text.size());
    Bytes += Text;
  }

  /// Writes Item's position in Table. Returns whether it is new there, in which
  /// case its definition must follow.
  template <typename T>
  bool reference(std::map<T, size_t> &Table, const T &Item) {
    auto [Entry, IsNew] = Table.try_emplace(Item, Table.size());
    number(Entry->second);
    return IsNew;
  }

  void work(const Work &W) {
    for (float Amount : {W.Instructions, W.Bytes, W.Waits})
      number(uint64_t(Amount * WorkScale));
    number(W.Registers);
  }

  void node(const Node &N) {
    number(static_cast<uint8_t>(N.Op));
    number(N.Bits);
    const NodeId Operands[] = {N.A, N.B, N.C};
    for (unsigned I = 0; I < operandCount(N.Op); ++I)
      number(Operands[I]);
    if (info(N.Op).Immediate == ImmediateKind::ArgumentOffset)
      number(N.A);
    if (info(N.Op).Immediate != ImmediateKind::None)
      signedNumber(N.Immediate);
  }

  void condition(const Condition &C) {
    if (!reference(Conditions, ConditionKey(C.Value, C.Min, C.Max, C.Purpose)))
      return;
    number(C.Value);
    signedNumber(C.Min);
    signedNumber(C.Max);
    if (reference(Purposes, std::string_view(C.Purpose)))
      text(C.Purpose);
  }

  void variant(const Kernel &K, const Variant &V) {
    auto Differs = std::mismatch(V.Name.begin(), V.Name.end(), K.Name.begin(),
                                 K.Name.end());
    size_t Shared =
        std::min<size_t>(Differs.first - V.Name.begin(), MaxSharedPrefix);
    number(Shared);
    text(std::string_view(V.Name).substr(Shared));
    number(V.Grain);
    work(V.Cost);
    number(V.Conditions.size());
    for (const Condition &C : V.Conditions)
      condition(C);
    for (const auto *Sizes : {&V.Grid, &V.Block})
      for (NodeId Id : *Sizes)
        number(Id);
    number(V.ExtraSize);
    number(V.Extra.size());
    for (const Field &F : V.Extra) {
      number(F.Value);
      number(F.Offset);
      number(F.Size);
    }
  }
};

/// After a fault it reads only zeros, so callers check once, at the end.
class Reader {
public:
  Reader(std::string_view Bytes, uint32_t Version)
      : Rest(Bytes), HasCosts(Version >= 2), HasFlags(Version >= 3) {}

  std::optional<Plan> plan() {
    Plan P;
    list(P.Kernels, [&](Kernel &K) { kernel(K); });
    if (Failed || !Rest.empty())
      return std::nullopt;
    return P;
  }

private:
  std::string_view Rest;
  bool HasCosts, HasFlags, Failed = false;
  std::vector<Condition> Conditions;
  std::vector<std::string> Purposes;

  uint64_t fail() {
    Failed = true;
    Rest = {};
    return 0;
  }

  uint64_t number(uint64_t Max = UINT64_MAX) {
    uint64_t Value = 0;
    for (unsigned Shift = 0; Shift < 64 && !Rest.empty(); Shift += 7) {
      uint8_t Byte = Rest.front();
      Rest.remove_prefix(1);
      if (Shift == 63 && Byte > 1)
        break;
      Value |= uint64_t{Byte & 0x7fU} << Shift;
      if (Byte < 0x80)
        return Value <= Max ? Value : fail();
    }
    return fail();
  }

  template <typename T> void read(T &Value) {
    Value = number(std::numeric_limits<T>::max());
  }

  int64_t signedNumber() {
    uint64_t Value = number();
    return (Value >> 1) ^ -(Value & 1);
  }

  std::string text(uint64_t MaxSize = UINT64_MAX) {
    uint64_t Size = number(MaxSize);
    if (Size > Rest.size())
      Size = fail();
    std::string Text(Rest.substr(0, Size));
    Rest.remove_prefix(Size);
    return Text;
  }

  /// Grows Items one by one, so that a false count claims no memory.
  template <typename T, typename ReadItem>
  void list(std::vector<T> &Items, ReadItem Read) {
    for (uint64_t Count = number(); Count && !Failed; --Count)
      Read(Items.emplace_back());
  }

  template <typename T, typename Define>
  T reference(std::vector<T> &Table, Define Definition) {
    uint64_t Index = number(Table.size());
    if (Index == Table.size())
      Table.push_back(Definition());
    return Table[Index];
  }

  void work(Work &W) {
    for (float *Amount : {&W.Instructions, &W.Bytes, &W.Waits})
      *Amount = float(double(number()) / WorkScale);
    read(W.Registers);
  }

  void node(Node &N) {
    N.Op = static_cast<Opcode>(number(Opcodes.size() - 1));
    read(N.Bits);
    NodeId *Operands[] = {&N.A, &N.B, &N.C};
    for (unsigned I = 0; I < operandCount(N.Op); ++I)
      read(*Operands[I]);
    if (info(N.Op).Immediate == ImmediateKind::ArgumentOffset)
      read(N.A);
    if (info(N.Op).Immediate != ImmediateKind::None)
      N.Immediate = signedNumber();
  }

  Condition newCondition() {
    Condition C{};
    read(C.Value);
    C.Min = signedNumber();
    C.Max = signedNumber();
    C.Purpose = reference(Purposes, [&] { return text(MaxPurposeSize); });
    return C;
  }

  void variant(const Kernel &K, Variant &V) {
    V.Name = K.Name.substr(0, number(std::min(K.Name.size(), MaxSharedPrefix)));
    V.Name += text();
    read(V.Grain);
    if (HasCosts)
      work(V.Cost);
    list(V.Conditions, [&](Condition &C) {
      C = reference(Conditions, [&] { return newCondition(); });
    });
    for (auto *Sizes : {&V.Grid, &V.Block})
      for (NodeId &Id : *Sizes)
        read(Id);
    read(V.ExtraSize);
    list(V.Extra, [&](Field &F) {
      read(F.Value);
      read(F.Offset);
      read(F.Size);
    });
  }

  void kernel(Kernel &K) {
    K.Name = text();
    int64_t Slot = signedNumber();
    K.ExtraSlot = static_cast<int32_t>(Slot);
    if (K.ExtraSlot != Slot)
      fail();
    if (HasFlags)
      read(K.IgnoresBlocks);
    for (auto *Limit : {&K.Legal.Block, &K.Legal.Grid, &K.Legal.Global})
      for (uint64_t &Value : *Limit)
        read(Value);
    read(K.Legal.Threads);
    if (HasCosts) {
      for (auto Field : CardFields)
        read(K.On.*Field);
      work(K.Cost);
    }
    list(K.Parameters, [&](Parameter &P) {
      P.Name = text();
      read(P.Size);
    });
    list(K.Nodes, [&](Node &N) { node(N); });
    Conditions.clear();
    list(K.Variants, [&](Variant &V) { variant(K, V); });
  }
};

} // namespace

uint32_t plan::checksum(std::string_view Bytes) {
  static constexpr std::array<uint32_t, 256> Table = makeChecksumTable();
  uint32_t Sum = UINT32_MAX;
  for (uint8_t Byte : Bytes)
    Sum = Table[(Sum ^ Byte) & 0xff] ^ (Sum >> 8);
  return ~Sum;
}

std::string plan::encode(const Plan &P) {
  // Variants' names hold a hash of these bytes, and older runtimes read them.
  const bool HasFlags =
      std::any_of(P.Kernels.begin(), P.Kernels.end(),
                  [](const Kernel &K) { return K.IgnoresBlocks; });
  const uint32_t Version = HasFlags ? 3 : 2;
  Writer Body(Version);
  Body.number(P.Kernels.size());
  for (const Kernel &K : P.Kernels)
    Body.kernel(K);
  std::string Bytes(Magic);
  appendWord(Bytes, Version);
  appendWord(Bytes, Body.Bytes.size());
  appendWord(Bytes, checksum(Body.Bytes));
  return Bytes + Body.Bytes;
}

std::optional<Plan> plan::decode(std::string_view Bytes, DecodeError &Error) {
  auto Refuse = [&](DecodeError::Kind What, std::string Message) {
    Error = {What, std::move(Message)};
    return std::nullopt;
  };
  auto Corrupt = [&](const std::string &Why) {
    return Refuse(DecodeError::Corrupt, "the plan is corrupt: " + Why);
  };

  if (Bytes.substr(0, Magic.size()) != Magic.substr(0, Bytes.size()))
    return Refuse(DecodeError::NotAPlan, "not a gpuidx plan");
  if (Bytes.size() < HeaderSize)
    return Refuse(DecodeError::Truncated,
                  "the plan is truncated: its header is incomplete");
  uint32_t Version = wordAt(Bytes, VersionAt);
  if (Version > FormatVersion)
    return Refuse(DecodeError::TooNew,
                  "the plan has format version " + std::to_string(Version) +
                      ", but this gpuidx reads up to version " +
                      std::to_string(FormatVersion));
  if (Version == 0)
    return Corrupt("its format version is 0");

  std::string_view Body = Bytes.substr(HeaderSize);
  uint64_t Size = wordAt(Bytes, SizeAt);
  if (Body.size() < Size)
    return Refuse(DecodeError::Truncated,
                  "the plan is truncated: it has " +
                      std::to_string(Bytes.size()) + " of " +
                      std::to_string(HeaderSize + Size) + " bytes");
  if (Body.size() > Size)
    return Corrupt("there are bytes after its end");
  if (checksum(Body) != wordAt(Bytes, ChecksumAt))
    return Corrupt("its checksum does not match");

  std::optional<Plan> Result = Reader(Body, Version).plan();
  if (!Result)
    return Corrupt("its contents do not follow the format");
  if (std::string Fault = validate(*Result); !Fault.empty())
    return Corrupt(Fault);
  return Result;
}
