//===- OpenCL.cpp - OpenCL's ids, atomics and vector accesses -------------===//

#include "OpenCL.h"
#include "Worker.h"
#include "gpuidx/Harness/NDRange.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;
using namespace gpuidx::harness;
using namespace gpuidx::harness::cpu;

namespace {

/// An id or a size of the launch.
struct Query {
  StringLiteral InOpenCL, InSPIRV;
  uint64_t (*Answer)(const Thread &T, unsigned Dim);
  /// The answer for a dimension beyond the third; none if it takes none.
  std::optional<uint64_t> Beyond = std::nullopt;
};

} // namespace

static uint64_t fromOffset(const Thread &T, unsigned Dim) {
  return uint64_t(T.Ids[BlockId + Dim]) * T.Launch->Block[Dim] +
         T.Ids[ThreadId + Dim];
}

static Sizes globalSizes(const Thread &T) {
  return globalSize(T.Launch->Grid, T.Launch->Block, T.Launch->OpenCL);
}

static uint64_t groupThreads(const Thread &T) {
  return volume({T.Ids[BlockSize], T.Ids[BlockSize + 1], T.Ids[BlockSize + 2]});
}

template <Id First> static uint64_t idOf(const Thread &T, unsigned Dim) {
  return T.Ids[First + Dim];
}

static constexpr Query Queries[] = {
    {"get_local_id", "LocalInvocationId", idOf<ThreadId>, 0},
    {"get_group_id", "WorkgroupId", idOf<BlockId>, 0},
    {"get_local_size", "WorkgroupSize", idOf<BlockSize>, 1},
    {"get_num_groups", "NumWorkgroups", idOf<GridSize>, 1},
    {"get_global_size", "GlobalSize",
     [](const Thread &T, unsigned Dim) { return globalSizes(T)[Dim]; }, 1},
    {"get_enqueued_local_size", "EnqueuedWorkgroupSize",
     [](const Thread &T, unsigned Dim) -> uint64_t {
       return T.Launch->Block[Dim];
     },
     1},
    {"get_global_offset", "GlobalOffset",
     [](const Thread &T, unsigned Dim) { return T.Launch->OpenCL.Offset[Dim]; },
     0},
    {"get_global_id", "GlobalInvocationId",
     [](const Thread &T, unsigned Dim) {
       return T.Launch->OpenCL.Offset[Dim] + fromOffset(T, Dim);
     },
     0},
    {"get_work_dim", "WorkDim",
     [](const Thread &T, unsigned) -> uint64_t {
       return dimensions(globalSizes(T), T.Launch->OpenCL);
     }},
    {"get_local_linear_id", "LocalInvocationIndex", idOf<FlatId>},
    {"get_global_linear_id", "GlobalLinearId",
     [](const Thread &T, unsigned) {
       return (fromOffset(T, 2) * globalSizes(T)[1] + fromOffset(T, 1)) *
                  globalSizes(T)[0] +
              fromOffset(T, 0);
     }},
    {"get_sub_group_id", "SubgroupId",
     [](const Thread &T, unsigned) -> uint64_t {
       return T.Ids[FlatId] / T.Launch->WarpSize;
     }},
    {"get_sub_group_local_id", "SubgroupLocalInvocationId",
     [](const Thread &T, unsigned) -> uint64_t {
       return T.Ids[FlatId] % T.Launch->WarpSize;
     }},
    {"get_sub_group_size", "SubgroupSize",
     [](const Thread &T, unsigned) {
       uint64_t Size = T.Launch->WarpSize;
       return std::min(Size, groupThreads(T) - alignDown(T.Ids[FlatId], Size));
     }},
    {"get_max_sub_group_size", "SubgroupMaxSize",
     [](const Thread &T, unsigned) -> uint64_t { return T.Launch->WarpSize; }},
    {"get_num_sub_groups", "NumSubgroups",
     [](const Thread &T, unsigned) -> uint64_t {
       return divideCeil(groupThreads(T), T.Launch->WarpSize);
     }},
    {"get_enqueued_num_sub_groups", "NumEnqueuedSubgroups",
     [](const Thread &T, unsigned) -> uint64_t {
       return divideCeil(volume(T.Launch->Block), T.Launch->WarpSize);
     }}};

static uint64_t answer(Thread *T, uint32_t Which, uint32_t Dim) {
  const Query &Q = Queries[Which];
  return Dim < 3 ? Q.Answer(*T, Dim) : Q.Beyond.value_or(0);
}

Value *cpu::readOpenCLBuiltin(Translator &T, StringRef Name, Value *Dim) {
  bool InSPIRV = Name.consume_front("BuiltIn");
  for (auto [Which, Q] : enumerate(Queries))
    if (Name == (InSPIRV ? Q.InSPIRV : Q.InOpenCL) &&
        Q.Beyond.has_value() == (Dim != nullptr))
      return T.callHost(answer,
                        {T.B.getInt32(Which), Dim ? Dim : T.B.getInt32(0)});
  return nullptr;
}

/// Whether the first of these mangled parameters is unsigned, or points at or
/// is a vector of such.
static bool startsUnsigned(StringRef Types) {
  for (size_t Length;;)
    if (Types.consume_front("U") && !Types.consumeInteger(10, Length))
      Types = Types.substr(Length);
    else if (Types.consume_front("Dv"))
      Types = Types.split('_').second;
    else if (!Types.consume_front("P") && !Types.consume_front("V") &&
             !Types.consume_front("K"))
      return Types.find_first_of("htjmy") == 0;
}

static std::optional<OpenCLCall> decode(Translator &T, const CallInst &Call) {
  OpenCLCall Decoded;
  StringRef Name = Call.getCalledOperand()->getName();
  if (size_t Length;
      Name.consume_front("_Z") && !Name.consumeInteger(10, Length)) {
    Decoded.Signed = !startsUnsigned(Name.substr(Length));
    Name = Name.take_front(Length);
  } else if (!Name.starts_with("__spirv_")) {
    return std::nullopt;
  }
  if (Name.consume_front("__spirv_"))
    std::tie(Name, Decoded.Postfix) = Name.split("_R");
  if (Name.consume_front("ocl_"))
    Decoded.Signed = Name.consume_front("s_") || !Name.consume_front("u_");
  Decoded.Name = Name;

  auto IsPlain = [](Type *Whole) {
    Type *Lane = Whole->getScalarType();
    return Lane->isIntOrPtrTy() || Lane->isFloatingPointTy();
  };
  for (const Value *Arg : Call.args()) {
    if (!IsPlain(Arg->getType()))
      return std::nullopt;
    Scalars &Parts = Decoded.Args.emplace_back(T.get(Arg));
    if (Arg->getType()->isPointerTy())
      Parts[0].Bits =
          T.generic(Parts[0].Bits, Arg->getType()->getPointerAddressSpace());
  }
  Type *Result = Call.getType();
  if (!Result->isVoidTy() && (!IsPlain(Result) || Result->isPointerTy()))
    return std::nullopt;
  Decoded.Result = T.hostType(Result->getScalarType());
  auto *Vector = dyn_cast<FixedVectorType>(Result);
  Decoded.Lanes = Vector ? Vector->getNumElements() : !Result->isVoidTy();
  return Decoded;
}

static void useArguments(Translator &T, const OpenCLCall &Call) {
  for (const Scalars &Arg : Call.Args)
    for (Scalar S : Arg)
      T.use(S.Shadow);
}

static AtomicRMWInst::BinOp updateNamed(StringRef Name, bool Signed,
                                        bool Float) {
  using RMW = AtomicRMWInst;
  if (is_contained({"xchg", "exchange", "store", "init"}, Name))
    return RMW::Xchg;
  if (Float)
    return StringSwitch<RMW::BinOp>(Name)
        .StartsWith("add", RMW::FAdd)
        .StartsWith("sub", RMW::FSub)
        .StartsWith("min", RMW::FMin)
        .StartsWith("max", RMW::FMax)
        .Default(RMW::BAD_BINOP);
  return StringSwitch<RMW::BinOp>(Name)
      .Case("add", RMW::Add)
      .Case("sub", RMW::Sub)
      .StartsWith("inc", RMW::Add)
      .StartsWith("dec", RMW::Sub)
      .Case("min", Signed ? RMW::Min : RMW::UMin)
      .Case("max", Signed ? RMW::Max : RMW::UMax)
      .Case("and", RMW::And)
      .Case("or", RMW::Or)
      .Case("xor", RMW::Xor)
      .Default(RMW::BAD_BINOP);
}

/// Returns the call's result, or for one without, the old value.
static Value *translateAtomic(Translator &T, const OpenCLCall &Call) {
  IRBuilder<> &B = T.B;
  StringRef Name = Call.Name;
  bool Signed = Call.Signed, InSPIRV = Name.consume_front("Atomic");
  if (InSPIRV && Name.size() > 2 && isUpper(Name[1])) {
    Signed = Name[0] == 'S';
    Name = Name.drop_front();
  }
  if (!InSPIRV && !Name.consume_front("atomic_") &&
      !Name.consume_front("atom_"))
    return nullptr;
  Name.consume_front("fetch_");
  Name.consume_back("_explicit");
  std::string Lower = Name.lower();
  Name = Lower;

  Value *Address = Call.integer(0);
  if (!Address || !Address->getType()->isIntegerTy(64))
    return nullptr;
  auto IsWord = [](Type *Of) {
    return is_contained({16U, 32U, 64U}, Of->getScalarSizeInBits());
  };
  auto Exchange = [&](Value *Old, Value *New) -> Value * {
    if (!Old || !New || Old->getType() != New->getType() ||
        !IsWord(New->getType()))
      return nullptr;
    Type *Int = B.getIntNTy(New->getType()->getScalarSizeInBits());
    return T.compareExchange(Address, B.CreateBitCast(Old, Int),
                             B.CreateBitCast(New, Int));
  };
  if (Name == "cmpxchg" || Name.starts_with("compareexchange")) {
    Value *Pair = InSPIRV ? Exchange(Call.scalar(5), Call.scalar(4))
                          : Exchange(Call.scalar(1), Call.scalar(2));
    return Pair ? B.CreateExtractValue(Pair, 0) : nullptr;
  }
  if (Name.starts_with("compare_exchange_") && Call.integer(1) &&
      Call.integer(1)->getType() == Address->getType() && Call.scalar(2)) {
    Value *New = Call.scalar(2), *Expected = Call.integer(1);
    Value *Pair = Exchange(T.load(New->getType(), Expected, Align()), New);
    if (!Pair)
      return nullptr;
    T.store(B.CreateExtractValue(Pair, 0), Expected, Align());
    return B.CreateExtractValue(Pair, 1);
  }
  if (Name == "load" && IsWord(Call.Result))
    return B.CreateBitCast(
        T.atomic(AtomicRMWInst::Or, Address,
                 B.getIntN(Call.Result->getScalarSizeInBits(), 0)),
        Call.Result);

  Value *Operand = Call.scalar(InSPIRV ? 3 : 1);
  if ((Name.starts_with("inc") || Name.starts_with("dec")) &&
      Call.Result->isIntegerTy())
    Operand = ConstantInt::get(Call.Result, 1);
  if (!Operand || !IsWord(Operand->getType()))
    return nullptr;
  AtomicRMWInst::BinOp Op =
      updateNamed(Name, Signed, Operand->getType()->isFloatingPointTy());
  return Op == AtomicRMWInst::BAD_BINOP ? nullptr
                                        : T.atomic(Op, Address, Operand);
}

/// vloadN(offset, p) and vstoreN(data, offset, p), also of halves.
static std::optional<Scalars> translateVectorAccess(Translator &T,
                                                    const OpenCLCall &Call) {
  IRBuilder<> &B = T.B;
  StringRef Name = Call.Name.rtrim("0123456789n");
  bool OfHalves = Name.consume_back("_half"), Stores = Name == "vstore";
  Value *Offset = Call.integer(Stores), *Start = Call.integer(Stores + 1);
  if ((!Stores && (Name != "vload" || !Call.Lanes)) || !Offset || !Start)
    return std::nullopt;
  unsigned Lanes = Stores ? Call.Args[0].size() : Call.Lanes;
  Type *Lane = Stores ? Call.Args[0][0].Bits->getType() : Call.Result;
  Type *Element = OfHalves ? B.getHalfTy() : Lane;
  uint64_t Size = Element->getScalarSizeInBits() / 8;
  if (!isPowerOf2_64(Size) || (OfHalves && !Lane->isFloatingPointTy()))
    return std::nullopt;

  useArguments(T, Call);
  Start = B.CreateAdd(T.toWord(Start),
                      B.CreateMul(T.toWord(Offset), B.getInt64(Lanes * Size)));
  Scalars Result;
  for (unsigned I = 0; I < Lanes; ++I) {
    Value *At = B.CreateAdd(Start, B.getInt64(I * Size));
    if (Stores)
      T.store(B.CreateFPCast(Call.Args[0][I].Bits, Element), At, Align(Size));
    else
      Result.push_back(
          {B.CreateFPCast(T.load(Element, At, Align(Size)), Lane), T.clean()});
  }
  return Result;
}

/// Those that fold the lanes of vectors into one.
static std::optional<Scalars> translateFold(Translator &T,
                                            const OpenCLCall &Call) {
  IRBuilder<> &B = T.B;
  bool Any = Call.Name.equals_insensitive("any"),
       Tests = Any || Call.Name.equals_insensitive("all");
  if ((!Tests && !Call.Name.equals_insensitive("dot")) ||
      Call.Args.size() != (Tests ? 1 : 2))
    return std::nullopt;
  Scalar Total{nullptr, T.clean()};
  for (auto [X, Y] : zip(Call.Args.front(), Call.Args.back())) {
    Type *Lane = X.Bits->getType();
    if (Tests ? !Lane->isIntegerTy() || !Call.Result->isIntegerTy()
              : !Lane->isFloatingPointTy() || Lane != Y.Bits->getType())
      return std::nullopt;
    // OpenCL C tests the sign, and SPIR-V a truth value.
    Value *Term = !Tests                  ? B.CreateFMul(X.Bits, Y.Bits)
                  : isUpper(Call.Name[0]) ? B.CreateIsNotNull(X.Bits)
                                          : B.CreateIsNeg(X.Bits);
    auto Opcode = !Tests ? Instruction::FAdd
                  : Any  ? Instruction::Or
                         : Instruction::And;
    Total = {Total.Bits ? B.CreateBinOp(Opcode, Total.Bits, Term) : Term,
             T.either(Total.Shadow, T.either(X.Shadow, Y.Shadow))};
  }
  if (Tests)
    Total.Bits = B.CreateZExt(Total.Bits, Call.Result);
  return Scalars{Total};
}

static std::optional<Scalars> translateEachLane(Translator &T,
                                                const OpenCLCall &Call) {
  if (Call.Args.empty() || !Call.Lanes)
    return std::nullopt;
  Scalars Result(Call.Lanes);
  for (auto [Lane, R] : enumerate(Result)) {
    SmallVector<Value *, 3> Args;
    R.Shadow = T.clean();
    for (const Scalars &Arg : Call.Args) {
      if (Arg.size() != 1 && Arg.size() != Call.Lanes)
        return std::nullopt;
      Scalar S = Arg[Arg.size() == 1 ? 0 : Lane];
      Args.push_back(S.Bits);
      R.Shadow = T.either(R.Shadow, S.Shadow);
    }
    R.Bits = translateOpenCLLane(T, Call, Args);
    if (!R.Bits)
      return std::nullopt;
  }
  return Result;
}

static std::optional<Scalars> translateAny(Translator &T,
                                           const OpenCLCall &Call) {
  // A block runs on one host thread.
  if (Call.Name.ends_with("mem_fence") || Call.Name == "MemoryBarrier" ||
      Call.Name == "atomic_work_item_fence" || Call.Name == "prefetch")
    return Scalars();
  if (Value *Id = Call.Result->isIntegerTy()
                      ? readOpenCLBuiltin(T, Call.Name, Call.integer(0))
                      : nullptr) {
    useArguments(T, Call);
    return Scalars{{T.fromWord(Id, Call.Result), T.clean()}};
  }
  if (Value *Old = translateAtomic(T, Call)) {
    useArguments(T, Call);
    return Call.Lanes ? Scalars{{Old, T.clean()}} : Scalars();
  }
  for (auto *Translate : {translateGroupCall, translateVectorAccess,
                          translateFold, translateEachLane})
    if (std::optional<Scalars> Result = Translate(T, Call))
      return Result;
  return std::nullopt;
}

std::optional<Scalars> cpu::translateOpenCL(Translator &T,
                                            const CallInst &Call) {
  std::optional<OpenCLCall> Decoded = decode(T, Call);
  std::optional<Scalars> Result =
      Decoded ? translateAny(T, *Decoded) : std::nullopt;
  if (Result &&
      (Result->size() != Decoded->Lanes || any_of(*Result, [&](Scalar S) {
         return S.Bits->getType() != Decoded->Result;
       })))
    return std::nullopt;
  return Result;
}
