//===- NVVM.cpp - NVPTX intrinsics ----------------------------------------===//
//
// They are matched by name, since the set differs between LLVM's versions.
//
//===----------------------------------------------------------------------===//

#include "PTXArithmetic.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;
using namespace gpuidx::harness;
using namespace gpuidx::harness::cpu;

Value *cpu::readPTXRegister(Translator &T, StringRef Name) {
  IRBuilder<> &B = T.B;
  auto [Base, Suffix] = Name.split('.');
  auto First = StringSwitch<std::optional<Id>>(Base)
                   .Case("tid", ThreadId)
                   .Case("ctaid", BlockId)
                   .Case("ntid", BlockSize)
                   .Case("nctaid", GridSize)
                   .Default(std::nullopt);
  if (First && (Suffix == "x" || Suffix == "y" || Suffix == "z"))
    return T.readId(*First + (Suffix[0] - 'x'));
  if (Name == "warpsize")
    return B.getInt32(T.warpSize());
  if (Name == "laneid")
    return T.laneId();
  if (Name == "warpid")
    return B.CreateLShr(T.readId(FlatId), Log2_32(T.warpSize()));
  if (Name == "dynamic_smem_size")
    return T.readId(SharedBytes);
  if (!Name.starts_with("lanemask"))
    return nullptr;
  Value *Own = B.CreateShl(B.getInt32(1), T.laneId());
  Value *Below = B.CreateSub(Own, B.getInt32(1));
  return StringSwitch<Value *>(Name.take_back(2))
      .Case("eq", Own)
      .Case("lt", Below)
      .Case("le", B.CreateOr(Below, Own))
      .Case("gt", B.CreateNot(B.CreateOr(Below, Own)))
      .Case("ge", B.CreateNot(Below))
      .Default(nullptr);
}

/// The type that a letter code stands for in a name such as "ui2f".
static std::optional<ScalarType> conversionType(StringRef Code) {
  return ScalarType::named(StringSwitch<StringRef>(Code)
                               .Case("f", "f32")
                               .Case("d", "f64")
                               .Case("i", "i32")
                               .Case("ui", "u32")
                               .Case("ll", "i64")
                               .Case("ull", "u64")
                               .Default(""));
}

static std::optional<FloatOp::Opcode> floatOpcode(StringRef Name) {
  return StringSwitch<std::optional<FloatOp::Opcode>>(Name)
      .Case("add", FloatOp::Add)
      .Case("sub", FloatOp::Sub)
      .Case("mul", FloatOp::Mul)
      .Case("div", FloatOp::Div)
      .Case("fma", FloatOp::Fma)
      .Case("rcp", FloatOp::Rcp)
      .Case("sqrt", FloatOp::Sqrt)
      .Case("rsqrt", FloatOp::Rsqrt)
      .Case("ex2", FloatOp::Exp2)
      .Case("lg2", FloatOp::Log2)
      .Case("sin", FloatOp::Sin)
      .Case("cos", FloatOp::Cos)
      .Case("tanh", FloatOp::Tanh)
      .Case("fmin", FloatOp::Min)
      .Case("fmax", FloatOp::Max)
      .Case("fabs", FloatOp::Abs)
      .Case("floor", FloatOp::Floor)
      .Case("ceil", FloatOp::Ceil)
      .Case("trunc", FloatOp::Trunc)
      .Case("round", FloatOp::Rint)
      .Case("saturate", FloatOp::Saturate)
      .Default(std::nullopt);
}

static bool applyModifier(StringRef Word, FloatOp &Op) {
  constexpr StringLiteral Roundings[] = {"rn", "rz", "rp", "rm"};
  if (const auto *Found = find(Roundings, Word); Found != std::end(Roundings))
    Op.Round = FloatOp::Rounding(Found - Roundings);
  else if (Word == "ftz")
    Op.Flush = true;
  else if (Word == "approx" || Word == "full")
    Op.Approximate = true;
  else
    return is_contained({"f", "d", "f32", "f64"}, Word);
  return true;
}

Value *cpu::translatePTXFloat(Translator &T, const BuiltinCall &Call) {
  SmallVector<StringRef> Words;
  Call.Name.split(Words, '.');
  FloatOp Op;
  auto [From, To] = Words.front().split('2');
  if (conversionType(From) && conversionType(To)) {
    Op.Op = FloatOp::Convert;
    Op.From = *conversionType(From);
    Op.To = *conversionType(To);
  } else if (floatOpcode(Words.front()) &&
             (Call.Result->isFloatTy() || Call.Result->isDoubleTy())) {
    Op.Op = *floatOpcode(Words.front());
    Op.From = Op.To = *conversionType(Call.Result->isFloatTy() ? "f" : "d");
  } else {
    return nullptr;
  }
  if (Call.Args.size() > 3 || !all_of(drop_begin(Words), [&](StringRef Word) {
        return applyModifier(Word, Op);
      }))
    return nullptr;
  return T.floatOp(Op, Call.Args);
}

/// As the PTX manual defines `shfl`.
static BuiltinResult translateShuffle(Translator &T, StringRef Mode,
                                      Value *Mask, Operands Args) {
  IRBuilder<> &B = T.B;
  Value *Lane = T.laneId(), *Operand = B.CreateAnd(Args[1], 31);
  Value *Segment = B.CreateAnd(B.CreateLShr(Args[2], 8), 31);
  Value *Within = B.CreateXor(Segment, 31);
  Value *MinLane = B.CreateAnd(Lane, Segment);
  Value *MaxLane = B.CreateOr(MinLane, B.CreateAnd(Args[2], Within));
  bool Up = Mode.starts_with("up");
  Value *Source;
  if (Up)
    Source = B.CreateSub(Lane, Operand);
  else if (Mode.starts_with("down"))
    Source = B.CreateAdd(Lane, Operand);
  else if (Mode.starts_with("bfly"))
    Source = B.CreateXor(Lane, Operand);
  else
    Source = B.CreateOr(MinLane, B.CreateAnd(Operand, Within));
  Value *Valid =
      Up ? B.CreateICmpSGE(Source, MaxLane) : B.CreateICmpSLE(Source, MaxLane);
  Value *Result = T.shuffle(Mask, Args[0], B.CreateSelect(Valid, Source, Lane));
  return Mode.ends_with("p") ? BuiltinResult({Result, Valid})
                             : resultOf(Result);
}

static Value *translateVote(Translator &T, StringRef Mode, Value *Mask,
                            Value *Vote) {
  IRBuilder<> &B = T.B;
  Value *For = T.warp(WarpOp::Ballot, Mask, Vote);
  if (Mode.starts_with("ballot"))
    return B.CreateTrunc(For, B.getInt32Ty());
  if (Mode.starts_with("any"))
    return B.CreateIsNotNull(For);
  Value *All = B.CreateIsNull(T.warp(WarpOp::Ballot, Mask, B.CreateNot(Vote)));
  return Mode.starts_with("all") ? All : B.CreateOr(All, B.CreateIsNull(For));
}

static BuiltinResult translateWarp(Translator &T, const BuiltinCall &Call) {
  IRBuilder<> &B = T.B;
  StringRef Name = Call.Name;
  Operands Args = Call.Args;
  if (Name.consume_front("shfl.sync."))
    return translateShuffle(T, Name, Args[0], Args.drop_front());
  if (Name.consume_front("shfl."))
    return translateShuffle(T, Name, nullptr, Args);
  if (Name.consume_front("vote."))
    return resultOf(translateVote(T, Name, Args.size() > 1 ? Args[0] : nullptr,
                                  Args.back()));
  if (Name == "activemask")
    return resultOf(translateVote(T, "ballot", nullptr, B.getTrue()));
  if (Name.starts_with("match.any.sync"))
    return resultOf(
        B.CreateTrunc(T.warp(WarpOp::Match, Args[0], Args[1]), Call.Result));
  if (Name == "bar.warp.sync") {
    T.warp(WarpOp::Ballot, Args[0], B.getTrue());
    return noValue();
  }
  auto Reduction = StringSwitch<std::optional<WarpOp>>(Name)
                       .Case("redux.sync.add", WarpOp::Add)
                       .Case("redux.sync.min", WarpOp::SMin)
                       .Case("redux.sync.max", WarpOp::SMax)
                       .Case("redux.sync.umin", WarpOp::UMin)
                       .Case("redux.sync.umax", WarpOp::UMax)
                       .Case("redux.sync.and", WarpOp::And)
                       .Case("redux.sync.or", WarpOp::Or)
                       .Case("redux.sync.xor", WarpOp::Xor)
                       .Default(std::nullopt);
  return resultOf(Reduction ? T.reduce(*Reduction, Args[1], Args[0]) : nullptr);
}

/// Barriers of the whole block. Those that count threads are not modelled.
static BuiltinResult translateBarrier(Translator &T, const BuiltinCall &Call) {
  IRBuilder<> &B = T.B;
  StringRef Name = Call.Name;
  bool Old = Name.starts_with("barrier0") || Name == "bar.sync";
  if (!Old && Name != "barrier.sync" &&
      !(Name.starts_with("barrier.cta.") && Name.ends_with(".all")))
    return std::nullopt;
  bool Aligned = Old || Name.contains("aligned");
  if (Call.Result->isVoidTy()) {
    T.barrier(nullptr, Aligned);
    return noValue();
  }
  Value *Counts = T.barrier(Call.Args.back(), Aligned);
  Value *Votes = B.CreateAnd(Counts, UINT32_MAX);
  if (Name.contains(".and"))
    Votes = B.CreateICmpEQ(Votes, B.CreateLShr(Counts, 32));
  else if (Name.contains(".or"))
    Votes = B.CreateIsNotNull(Votes);
  return resultOf(B.CreateZExtOrTrunc(Votes, Call.Result));
}

static Value *permuteBytes(Translator &T, Operands Args) {
  IRBuilder<> &B = T.B;
  Value *Bytes =
      B.CreateOr(T.toWord(Args[0]), B.CreateShl(T.toWord(Args[1]), 32));
  Value *Result = B.getInt32(0);
  for (unsigned I = 0; I < 4; ++I) {
    Value *Choice = T.toWord(B.CreateLShr(Args[2], 4 * I));
    Value *Byte = B.CreateTrunc(
        B.CreateLShr(Bytes, B.CreateShl(B.CreateAnd(Choice, 7), 3)),
        B.getInt8Ty());
    Byte = B.CreateSelect(B.CreateIsNull(B.CreateAnd(Choice, 8)), Byte,
                          B.CreateAShr(Byte, 7));
    Result = B.CreateOr(Result,
                        B.CreateShl(B.CreateZExt(Byte, B.getInt32Ty()), 8 * I));
  }
  return Result;
}

static Value *translateScalar(Translator &T, const BuiltinCall &Call) {
  IRBuilder<> &B = T.B;
  StringRef Name = Call.Name;
  Operands Args = Call.Args;
  if (Name.consume_front("read.ptx.sreg."))
    return readPTXRegister(T, Name);
  if (Name.consume_front("mulhi."))
    return T.mulHigh(Args[0], Args[1], !Name.starts_with("u"));
  if (Name.consume_front("mul24.")) {
    auto Low = [&](Value *V) {
      return B.CreateIntCast(B.CreateTrunc(V, B.getIntNTy(24)), V->getType(),
                             Name == "i");
    };
    return B.CreateMul(Low(Args[0]), Low(Args[1]));
  }
  if (Name == "prmt")
    return permuteBytes(T, Args);
  if (Name == "d2i.lo" || Name.starts_with("bitcast."))
    return T.fromWord(T.toWord(Args[0]), Call.Result);
  if (Name == "d2i.hi")
    return T.fromWord(B.CreateLShr(T.toWord(Args[0]), 32), Call.Result);
  if (Name == "lohi.i2d")
    return T.fromWord(
        B.CreateOr(T.toWord(Args[0]), B.CreateShl(T.toWord(Args[1]), 32)),
        Call.Result);
  if (Name == "isspacep.shared" || Name == "isspacep.local")
    return B.CreateICmpEQ(
        B.CreateLShr(Args[0], SpaceShift),
        B.getInt64(Name.ends_with("local") ? Private : Shared));
  if (Name == "isspacep.global")
    return B.CreateICmpULT(Args[0], B.getInt64(aperture(Shared)));
  if (Name.starts_with("atomic.load.inc.32"))
    return T.atomic(AtomicRMWInst::UIncWrap, Args[0], Args[1]);
  if (Name.starts_with("atomic.load.dec.32"))
    return T.atomic(AtomicRMWInst::UDecWrap, Args[0], Args[1]);
  if (Name.starts_with("atomic.add.gen."))
    return T.atomic(Call.Result->isIntegerTy() ? AtomicRMWInst::Add
                                               : AtomicRMWInst::FAdd,
                    Args[0], Args[1]);
  return translatePTXFloat(T, Call);
}

/// "f2bf16.rn" or "ff2f16x2.rz.relu" is a `cvt` of each float, the last lowest.
static BuiltinResult translateNarrowing(Translator &T,
                                        const BuiltinCall &Call) {
  auto [Stem, Modifiers] = Call.Name.split('.');
  StringRef To = StringSwitch<StringRef>(Stem)
                     .Case("f2h", "f16")
                     .Case("f2f16", "f16")
                     .Case("ff2f16x2", "f16")
                     .Case("f2bf16", "bf16")
                     .Case("ff2bf16x2", "bf16")
                     .Default("");
  if (To.empty())
    return std::nullopt;
  const std::string Opcode = ("cvt." + Modifiers + "." + To + ".f32").str();
  BuiltinResult Results = noValue();
  for (Value *Arg : reverse(Call.Args)) {
    Value *Carry = nullptr;
    Value *Word = translatePTXArithmetic(T, Opcode, T.toWord(Arg), Carry);
    if (!Word)
      return std::nullopt;
    Results->push_back(T.fromWord(Word, Call.Result));
  }
  return Results;
}

BuiltinResult cpu::translateNVVM(Translator &T, const BuiltinCall &Call) {
  if (Call.Name.starts_with("membar.") || Call.Name == "nanosleep" ||
      Call.Name.starts_with("griddepcontrol."))
    return noValue();
  if (Call.Name == "exit") {
    T.stopIf(T.B.getTrue(), Incident::Exit, "");
    return noValue();
  }
  if (BuiltinResult Result = translateBarrier(T, Call))
    return Result;
  if (BuiltinResult Result = translateWarp(T, Call))
    return Result;
  if (BuiltinResult Result = translateNarrowing(T, Call))
    return Result;
  return resultOf(translateScalar(T, Call));
}
