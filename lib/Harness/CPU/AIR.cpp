//===- AIR.cpp - Apple's builtin parameters and functions -----------------===//
//
// LLVM knows none of these, so nothing has checked their types.
//
//===----------------------------------------------------------------------===//

#include "Translator.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;
using namespace gpuidx::harness;
using namespace gpuidx::harness::cpu;

Value *cpu::readAIRBuiltin(Translator &T, StringRef Name, unsigned Dim) {
  IRBuilder<> &B = T.B;
  Name.consume_front("air.");
  auto Read = [&](Id First) { return T.readId(First + Dim); };
  auto Direct = StringSwitch<std::optional<Id>>(Name)
                    .Case("thread_position_in_threadgroup", ThreadId)
                    .Case("threadgroup_position_in_grid", BlockId)
                    .Case("threads_per_threadgroup", BlockSize)
                    .Case("dispatch_threads_per_threadgroup", BlockSize)
                    .Case("threadgroups_per_grid", GridSize)
                    .Default(std::nullopt);
  if (Direct)
    return Read(*Direct);
  if (Name == "thread_position_in_grid")
    return B.CreateAdd(B.CreateMul(Read(BlockId), Read(BlockSize)),
                       Read(ThreadId));
  if (Name == "threads_per_grid")
    return B.CreateMul(Read(GridSize), Read(BlockSize));
  if (Name == "thread_index_in_threadgroup")
    return T.readId(FlatId);
  if (Name == "thread_index_in_simdgroup")
    return T.laneId();
  Value *Width = B.getInt32(T.warpSize());
  if (Name == "threads_per_simdgroup" || Name == "thread_execution_width")
    return Width;
  if (Name == "simdgroup_index_in_threadgroup")
    return B.CreateUDiv(T.readId(FlatId), Width);
  if (!Name.ends_with("simdgroups_per_threadgroup"))
    return nullptr;
  Value *Threads =
      B.CreateMul(B.CreateMul(T.readId(BlockSize), T.readId(BlockSize + 1)),
                  T.readId(BlockSize + 2));
  return B.CreateUDiv(B.CreateAdd(Threads, B.getInt32(T.warpSize() - 1)),
                      Width);
}

static Value *translateShuffle(Translator &T, StringRef Name, Operands Args) {
  IRBuilder<> &B = T.B;
  if (Args.size() != 2 || !Args[1]->getType()->isIntegerTy())
    return nullptr;
  Value *Lane = T.laneId();
  Value *Source = B.CreateZExtOrTrunc(Args[1], Lane->getType());
  if (Name == "simd_shuffle_down")
    Source = B.CreateAdd(Lane, Source);
  else if (Name == "simd_shuffle_up")
    Source = B.CreateSub(Lane, Source);
  else if (Name == "simd_shuffle_xor")
    Source = B.CreateXor(Lane, Source);
  else if (Name != "simd_shuffle" && Name != "simd_broadcast")
    return nullptr;
  Value *Valid = B.CreateICmpULT(Source, B.getInt32(T.warpSize()));
  return T.shuffle(nullptr, Args[0], B.CreateSelect(Valid, Source, Lane));
}

static Value *translateReduction(Translator &T, StringRef Name, bool Signed,
                                 Value *V) {
  if (Name == "simd_broadcast_first")
    return T.reduce(WarpOp::First, nullptr, V);
  if (Name == "simd_sum" && V->getType()->isFloatTy())
    return T.reduce(WarpOp::FAdd, nullptr, V);
  auto Op = StringSwitch<std::optional<WarpOp>>(Name)
                .Case("simd_sum", WarpOp::Add)
                .Case("simd_min", Signed ? WarpOp::SMin : WarpOp::UMin)
                .Case("simd_max", Signed ? WarpOp::SMax : WarpOp::UMax)
                .Case("simd_and", WarpOp::And)
                .Case("simd_all", WarpOp::And)
                .Case("simd_or", WarpOp::Or)
                .Case("simd_any", WarpOp::Or)
                .Case("simd_xor", WarpOp::Xor)
                .Default(std::nullopt);
  return Op && V->getType()->isIntegerTy() ? T.reduce(*Op, nullptr, V)
                                           : nullptr;
}

/// `air.atomic.{global,local}.OP`(pointer, [value,] order, scope, volatile).
static BuiltinResult translateAtomic(Translator &T, StringRef Name, bool Signed,
                                     const BuiltinCall &Call) {
  using RMW = AtomicRMWInst;
  Operands Args = Call.Args;
  if (Args.size() < 2 || !Args[0]->getType()->isIntegerTy(64))
    return std::nullopt;
  if (Name == "load" && Call.Result->isIntegerTy())
    return resultOf(
        T.atomic(RMW::Or, Args[0], ConstantInt::get(Call.Result, 0)));
  if (Name == "store") {
    T.atomic(RMW::Xchg, Args[0], Args[1]);
    return noValue();
  }
  bool Float = Args[1]->getType()->isFloatingPointTy();
  RMW::BinOp Op = StringSwitch<RMW::BinOp>(Name)
                      .Case("xchg", RMW::Xchg)
                      .Case("add", Float ? RMW::FAdd : RMW::Add)
                      .Case("sub", Float ? RMW::FSub : RMW::Sub)
                      .Case("min", Signed ? RMW::Min : RMW::UMin)
                      .Case("max", Signed ? RMW::Max : RMW::UMax)
                      .Case("and", RMW::And)
                      .Case("or", RMW::Or)
                      .Case("xor", RMW::Xor)
                      .Default(RMW::BAD_BINOP);
  if (Op == RMW::BAD_BINOP ||
      (Float && Op != RMW::Xchg && !RMW::isFPOperation(Op)))
    return std::nullopt;
  return resultOf(T.atomic(Op, Args[0], Args[1]));
}

/// `air.convert.TO.TYPE.FROM.TYPE`, where TO and FROM are s, u or f.
static Value *translateConversion(Translator &T, ArrayRef<StringRef> Words,
                                  Value *V, Type *To) {
  if (Words.size() != 5 || To->isVoidTy())
    return nullptr;
  bool FromSigned = Words[3] == "s", ToSigned = Words[1] == "s";
  if (V->getType()->isFloatingPointTy() && To->isIntegerTy())
    return T.B.CreateIntrinsic(ToSigned ? Intrinsic::fptosi_sat
                                        : Intrinsic::fptoui_sat,
                               {To, V->getType()}, {V});
  return T.B.CreateCast(CastInst::getCastOpcode(V, FromSigned, To, ToSigned), V,
                        To);
}

static Value *translateInteger(Translator &T, StringRef Name, bool Signed,
                               Operands Args) {
  Value *X = Args.front();
  if (!X->getType()->isIntegerTy())
    return nullptr;
  if (Name == "abs")
    return Signed ? T.intrinsic(Intrinsic::abs, {X, T.B.getFalse()}) : X;
  if (Name == "clz" || Name == "ctz")
    return T.intrinsic(Name == "clz" ? Intrinsic::ctlz : Intrinsic::cttz,
                       {X, T.B.getFalse()});
  if (Name == "popcount" || Name == "reverse_bits")
    return T.intrinsic(
        Name == "popcount" ? Intrinsic::ctpop : Intrinsic::bitreverse, {X});
  if (Args.size() != 2 || Args[1]->getType() != X->getType())
    return nullptr;
  if (Name == "min")
    return T.intrinsic(Signed ? Intrinsic::smin : Intrinsic::umin, Args);
  if (Name == "max")
    return T.intrinsic(Signed ? Intrinsic::smax : Intrinsic::umax, Args);
  return Name == "mul_hi" ? T.mulHigh(X, Args[1], Signed) : nullptr;
}

BuiltinResult cpu::translateAIR(Translator &T, const BuiltinCall &Call) {
  if (Call.Name == "wg.barrier") {
    T.barrier(nullptr, /*Aligned=*/true);
    return noValue();
  }
  if (Call.Name == "simdgroup.barrier") {
    T.warp(WarpOp::Ballot, nullptr, T.B.getTrue());
    return noValue();
  }
  if (Call.Args.empty())
    return std::nullopt;

  SmallVector<StringRef> Words;
  Call.Name.split(Words, '.');
  StringRef Name = Words.front();
  bool Signed = is_contained(Words, "s");
  if (Name == "atomic" && Words.size() > 2)
    return translateAtomic(T, Words[2], Signed, Call);
  if (Name == "convert")
    return resultOf(translateConversion(T, Words, Call.Args[0], Call.Result));
  if (!Name.starts_with("simd_"))
    return resultOf(translateInteger(T, Name, Signed, Call.Args));
  return resultOf(Call.Args.size() == 1
                      ? translateReduction(T, Name, Signed, Call.Args[0])
                      : translateShuffle(T, Name, Call.Args));
}
