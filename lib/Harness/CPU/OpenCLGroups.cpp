//===- OpenCLGroups.cpp - What work-groups and sub-groups do together -----===//

#include "OpenCL.h"
#include "Worker.h"
#include "llvm/ADT/StringSwitch.h"
#include <cmath>
#include <cstring>

using namespace llvm;
using namespace gpuidx::harness;
using namespace gpuidx::harness::cpu;

namespace {

/// Integers travel extended to 64 bits, and floats as doubles.
struct Collective {
  /// The first three have SPIR-V's numbers.
  enum Form : uint8_t {
    Reduce,
    Inclusive,
    Exclusive,
    Broadcast,
    // Not all threads need come to these.
    Shuffle,
    Xor,
    Up,
    Down
  } How = Reduce;
  enum Operation : uint8_t { Add, Min, Max } Op = Add;
  ScalarType Type;
  uint32_t OfBlock = false;
};

/// SPIR-V's numbers.
enum Scope { Workgroup = 2, Subgroup = 3 };

} // namespace

static uint64_t combine(Collective C, uint64_t A, uint64_t B) {
  if (C.Type.isFloat()) {
    double X = bit_cast<double>(A), Y = bit_cast<double>(B);
    double Sum = C.Type.Size == 4 ? float(X + Y) : X + Y;
    return bit_cast<uint64_t>(C.Op == Collective::Add   ? Sum
                              : C.Op == Collective::Min ? std::fmin(X, Y)
                                                        : std::fmax(X, Y));
  }
  if (C.Op == Collective::Add)
    return A + B;
  bool Less =
      C.Type.Kind == ScalarType::Signed ? int64_t(A) < int64_t(B) : A < B;
  return Less == (C.Op == Collective::Min) ? A : B;
}

static uint64_t identityOf(Collective C) {
  unsigned Width = C.Type.Size * 8;
  bool Least = C.Op == Collective::Min;
  if (C.Op == Collective::Add)
    return 0;
  if (C.Type.isFloat())
    return bit_cast<uint64_t>(Least ? HUGE_VAL : -HUGE_VAL);
  if (C.Type.Kind == ScalarType::Signed)
    return Least ? maxIntN(Width) : minIntN(Width);
  return Least ? maxUIntN(Width) : 0;
}

static uint64_t collect(Thread *T, uint64_t Bytes, uint64_t Value,
                        uint32_t Operand, SiteId Site) {
  Collective C;
  std::memcpy(static_cast<void *>(&C), &Bytes, sizeof C);
  Worker::Request R{C.OfBlock ? Worker::Request::Barrier
                              : Worker::Request::SubGroup,
                    Site, /*Aligned=*/C.How < Collective::Shuffle};
  R.Value = Value;
  ArrayRef<uint64_t> All = T->Owner->exchange(*T, R);
  uint32_t Own =
      T->Ids[FlatId] % (C.OfBlock ? All.size() : T->Launch->WarpSize);
  if (C.How >= Collective::Broadcast) {
    uint32_t Source = C.How == Collective::Xor    ? Own ^ Operand
                      : C.How == Collective::Up   ? Own - Operand
                      : C.How == Collective::Down ? Own + Operand
                                                  : Operand;
    return Source < All.size() ? All[Source] : Worker::Absent;
  }
  if (C.How != Collective::Reduce)
    All = All.take_front(Own + (C.How == Collective::Inclusive));
  uint64_t Total = All.empty() ? identityOf(C) : All.front();
  for (size_t I = 1; I < All.size(); ++I)
    Total = combine(C, Total, All[I]);
  return Total;
}

static Value *emit(Translator &T, Collective C, Value *V, Value *Operand) {
  IRBuilder<> &B = T.B;
  Type *Own = V->getType();
  bool Widens = Own->isFloatingPointTy() && C.How < Collective::Broadcast;
  if (Widens)
    C.Type.Kind = ScalarType::Float;
  C.Type.Size = divideCeil(Own->getScalarSizeInBits(), 8);
  if (Widens)
    V = B.CreateFPExt(V, B.getDoubleTy());
  else if (Own->isIntegerTy() && C.Type.Kind == ScalarType::Signed)
    V = B.CreateSExtOrTrunc(V, B.getInt64Ty());
  Value *Word =
      T.callWaiting(collect, {B.getInt64(bit_cast<uint64_t>(C)), T.toWord(V),
                              Operand ? Operand : B.getInt32(0)});
  return Widens ? B.CreateFPTrunc(T.fromWord(Word, B.getDoubleTy()), Own)
                : T.fromWord(Word, Own);
}

static std::optional<uint64_t> constantAt(const OpenCLCall &Call,
                                          size_t Index) {
  if (auto *Known = dyn_cast_or_null<ConstantInt>(Call.scalar(Index)))
    return Known->getLimitedValue();
  return std::nullopt;
}

/// Sets C's scope. Returns the rest of the name in one spelling, such as
/// "shufflexor", or nothing. Data is the first argument after any scope.
static std::string findScope(const OpenCLCall &Call, Collective &C,
                             size_t &Data) {
  StringRef Name = Call.Name;
  Data = Name.consume_front("Control") || Name.consume_front("Group");
  if (Data) {
    std::optional<uint64_t> Given = constantAt(Call, 0);
    C.OfBlock = Given == Workgroup;
    if (!C.OfBlock && Given != Subgroup)
      return "";
    if (Name.consume_front("NonUniform") && !Name.starts_with("Shuffle"))
      return "";
  } else if (Name == "barrier" || Name.consume_front("work_group_")) {
    C.OfBlock = true;
  } else if (!Name.consume_front("sub_group_") &&
             !Name.consume_front("intel_sub_group_") &&
             !(Name.consume_front("Subgroup") && Name.consume_back("INTEL"))) {
    return "";
  }
  std::string Rest = Name.lower();
  erase(Rest, '_');
  return Rest;
}

std::optional<Scalars> cpu::translateGroupCall(Translator &T,
                                               const OpenCLCall &Call) {
  IRBuilder<> &B = T.B;
  Collective C;
  size_t Data;
  std::string Rest = findScope(Call, C, Data);
  StringRef Name = Rest;
  if (Name == "barrier") {
    if (C.OfBlock)
      T.barrier(nullptr, /*Aligned=*/true);
    else
      emit(T, C, B.getFalse(), nullptr);
    return Scalars();
  }
  if (Name == "all" || Name == "any") {
    if (!Call.integer(Data) || !Call.Result->isIntegerTy())
      return std::nullopt;
    C.Op = Name == "all" ? Collective::Min : Collective::Max;
    C.Type.Kind = ScalarType::Unsigned;
    T.use(Call.Args[Data][0].Shadow);
    Value *Vote = emit(T, C, B.CreateIsNotNull(Call.integer(Data)), nullptr);
    return Scalars{{B.CreateZExt(Vote, Call.Result), T.clean()}};
  }

  bool Signed = Call.Signed;
  auto How = StringSwitch<std::optional<Collective::Form>>(Name)
                 .Case("broadcast", Collective::Broadcast)
                 .Case("shuffle", Collective::Shuffle)
                 .Case("shufflexor", Collective::Xor)
                 .Case("shuffleup", Collective::Up)
                 .Case("shuffledown", Collective::Down)
                 .Default(std::nullopt);
  Value *Operand = How ? Call.integer(Data + 1) : nullptr;
  if (!How) {
    StringRef Form = Name.drop_back(std::min<size_t>(Name.size(), 3));
    // SPIR-V's name starts with the type, and the form is an argument.
    std::optional<uint64_t> Number =
        Data && is_contained({"i", "s", "u", "f"}, Form)
            ? constantAt(Call, Data++)
            : StringSwitch<std::optional<uint64_t>>(Form)
                  .Case("reduce", Collective::Reduce)
                  .Case("scaninclusive", Collective::Inclusive)
                  .Case("scanexclusive", Collective::Exclusive)
                  .Default(std::nullopt);
    Name = Name.take_back(3);
    if (!Number || *Number > Collective::Exclusive ||
        !is_contained({"add", "min", "max"}, Name))
      return std::nullopt;
    How = Collective::Form(*Number);
    Signed = Data ? Form == "s" : Signed;
    C.Op = Name == "add"   ? Collective::Add
           : Name == "min" ? Collective::Min
                           : Collective::Max;
  }
  C.How = *How;
  C.Type.Kind = Signed ? ScalarType::Signed : ScalarType::Unsigned;
  if (Call.Args.size() != Data + 1 + (Operand != nullptr) ||
      (C.How >= Collective::Broadcast && !Operand) ||
      (C.How < Collective::Broadcast && Call.Result->is16bitFPTy()))
    return std::nullopt;
  Scalars Result;
  for (Scalar S : Call.Args[Data]) {
    if (C.How < Collective::Broadcast)
      T.use(S.Shadow);
    Result.push_back({emit(T, C, S.Bits, Operand), T.clean()});
  }
  return Result;
}
