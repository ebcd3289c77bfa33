//===- PTXArithmetic.cpp - What one instruction of PTX computes -----------===//
//
// An instruction takes each modifier that it knows. If one is left, such as
// `.sat`, the instruction is unknown.
//
//===----------------------------------------------------------------------===//

#include "PTXArithmetic.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;
using namespace gpuidx::harness;
using namespace gpuidx::harness::cpu;

namespace {

struct Operation {
  bool take(StringRef Modifier);
  FloatOp::Rounding takeRounding(StringRef Suffix = "");
  Value *integer(unsigned N, ScalarType As);
  Value *resizeFloat(Value *Word, ScalarType From, ScalarType To,
                     FloatOp::Rounding Round = FloatOp::Nearest);
  Value *convert();
  Value *compare();
  Value *halves();
  Value *sumOrProduct();
  Value *integers();

  Translator &T;
  IRBuilder<> &B;
  Operands Words;
  Value *&Carry;
  StringRef Name;
  SmallVector<StringRef> Modifiers;
  ScalarType Type;
};

} // namespace

static constexpr ScalarType Double{ScalarType::Float, 8};

static std::optional<ScalarType> typeNamed(StringRef Name) {
  if (Name == "pred")
    return ScalarType::named("u8");
  if (Name.starts_with("s") ||
      (Name.starts_with("b") && !Name.starts_with("bf")))
    return ScalarType::named((Name[0] == 's' ? "i" : "u") +
                             Name.substr(1).str());
  return ScalarType::named(Name);
}

static uint32_t formatOf(ScalarType Type) {
  return APFloat::SemanticsToEnum(Type.semantics());
}

static APFloat floatOf(uint64_t Bits, uint32_t Format) {
  const fltSemantics &As = APFloat::EnumToSemantics(APFloat::Semantics(Format));
  return {As, APInt(64, Bits).trunc(APFloat::getSizeInBits(As))};
}

static uint64_t resizeOnHost(uint64_t Bits, uint32_t From, uint32_t To,
                             uint32_t Round) {
  constexpr RoundingMode Modes[] = {
      RoundingMode::NearestTiesToEven, RoundingMode::TowardZero,
      RoundingMode::TowardPositive, RoundingMode::TowardNegative};
  APFloat X = floatOf(Bits, From);
  bool Inexact;
  X.convert(floatOf(0, To).getSemantics(), Modes[Round], &Inexact);
  return X.bitcastToAPInt().getZExtValue();
}

static uint64_t fuseOnHost(uint64_t X, uint64_t Y, uint64_t Z,
                           uint32_t Format) {
  APFloat Result = floatOf(X, Format);
  Result.fusedMultiplyAdd(floatOf(Y, Format), floatOf(Z, Format),
                          RoundingMode::NearestTiesToEven);
  return Result.bitcastToAPInt().getZExtValue();
}

bool Operation::take(StringRef Modifier) {
  bool Has = is_contained(Modifiers, Modifier);
  erase(Modifiers, Modifier);
  return Has;
}

FloatOp::Rounding Operation::takeRounding(StringRef Suffix) {
  for (auto [N, Mode] : enumerate(std::array{"rn", "rz", "rp", "rm"}))
    if (take(Mode + Suffix.str()))
      return FloatOp::Rounding(N);
  return FloatOp::Nearest;
}

/// An input in 128 bits, in which nothing here wraps.
Value *Operation::integer(unsigned N, ScalarType As) {
  return B.CreateIntCast(B.CreateTrunc(Words[N], B.getIntNTy(As.Size * 8)),
                         B.getInt128Ty(), As.Kind == ScalarType::Signed);
}

Value *Operation::resizeFloat(Value *Word, ScalarType From, ScalarType To,
                              FloatOp::Rounding Round) {
  return T.callHost(resizeOnHost,
                    {Word, B.getInt32(formatOf(From)), B.getInt32(formatOf(To)),
                     B.getInt32(Round)});
}

Value *Operation::convert() {
  if (Modifiers.empty())
    return nullptr;
  StringRef Target = Modifiers.pop_back_val();
  bool Pair = Target.consume_back("x2");
  std::optional<ScalarType> To = typeNamed(Target);
  if (!To || Words.size() != 1u + Pair || (Pair && !Type.isFloat()))
    return nullptr;
  if (Type.isFloat() && To->isFloat()) {
    FloatOp::Rounding Round = takeRounding();
    Value *Low = resizeFloat(Words.back(), Type, *To, Round);
    return Pair ? B.CreateOr(
                      B.CreateShl(resizeFloat(Words[0], Type, *To, Round), 16),
                      Low)
                : Low;
  }
  if (!Type.isFloat() && !To->isFloat())
    return B.CreateIntCast(
        B.CreateTrunc(integer(0, Type), B.getIntNTy(To->Size * 8)),
        B.getInt64Ty(), To->Kind == ScalarType::Signed);
  if ((Type.isFloat() ? Type : *To).Size < 4)
    return nullptr;
  return T.floatOp({FloatOp::Convert, takeRounding(Type.isFloat() ? "i" : ""),
                    take("ftz"), false, Type, *To},
                   Words);
}

Value *Operation::compare() {
  // In the order of LLVM's predicates.
  constexpr StringLiteral OfFloats[] = {"eq",  "gt",  "ge",  "lt",  "le",
                                        "ne",  "num", "nan", "equ", "gtu",
                                        "geu", "ltu", "leu", "neu"};
  if (Modifiers.empty() || Words.size() != 2)
    return nullptr;
  StringRef Test = Modifiers.pop_back_val();
  if (const auto *Found = find(OfFloats, Test); Type.isFloat()) {
    auto Exact = [&](Value *Word) {
      return T.fromWord(resizeFloat(Word, Type, Double), B.getDoubleTy());
    };
    return Found == std::end(OfFloats)
               ? nullptr
               : B.CreateFCmp(
                     CmpInst::Predicate(CmpInst::FCMP_OEQ + (Found - OfFloats)),
                     Exact(Words[0]), Exact(Words[1]));
  }
  using Entry = std::tuple<StringRef, StringRef, CmpInst::Predicate>;
  for (auto [Usual, Unsigned, Predicate] : {Entry{"eq", "eq", CmpInst::ICMP_EQ},
                                            {"ne", "ne", CmpInst::ICMP_NE},
                                            {"lt", "lo", CmpInst::ICMP_SLT},
                                            {"le", "ls", CmpInst::ICMP_SLE},
                                            {"gt", "hi", CmpInst::ICMP_SGT},
                                            {"ge", "hs", CmpInst::ICMP_SGE}})
    if (Test == Usual || Test == Unsigned)
      return B.CreateICmp(Predicate, integer(0, Type), integer(1, Type));
  return nullptr;
}

/// One or two 16-bit floats. Each operation is a fused multiply-add.
Value *Operation::halves() {
  if (!is_contained({"add", "sub", "mul", "fma"}, Name) ||
      Words.size() != (Name == "fma" ? 3 : 2))
    return nullptr;
  take("rn");
  Value *Result = B.getInt64(0);
  for (unsigned Shift = 0, End = take("x2") ? 32 : 16; Shift < End;
       Shift += 16) {
    SmallVector<Value *, 4> Args;
    for (Value *Word : Words)
      Args.push_back(B.CreateLShr(Word, Shift));
    if (Name == "mul")
      Args.push_back(B.getInt64(Type.fromDouble(-0.0)));
    else if (Name != "fma")
      Args = {Args[1], B.getInt64(Type.fromDouble(Name == "add" ? 1 : -1)),
              Args[0]};
    Args.push_back(B.getInt32(formatOf(Type)));
    Result =
        B.CreateOr(Result, B.CreateShl(T.callHost(fuseOnHost, Args), Shift));
  }
  return Result;
}

Value *Operation::sumOrProduct() {
  bool Carries = Name.consume_back("c");
  if ((Carries && !Carry) || Words.size() != (Name == "mad" ? 3 : 2))
    return nullptr;
  unsigned Bits = Type.Size * 8;
  Value *Left = integer(0, Type);
  if (Name == "mul" || Name == "mad") {
    Left = B.CreateMul(Left, integer(1, Type));
    if (take("hi"))
      Left = B.CreateLShr(Left, Bits);
    else if (Bits < 64 && take("wide"))
      Bits *= 2;
    else if (!take("lo"))
      return nullptr;
  }
  if (Name == "mul")
    return Left;
  auto Opcode = Name == "sub" ? Instruction::Sub : Instruction::Add;
  Value *Sum = B.CreateBinOp(
      Opcode, B.CreateAnd(Left, maxUIntN(Bits)),
      integer(Words.size() - 1, {ScalarType::Unsigned, uint8_t(Bits / 8)}));
  if (Carries)
    Sum = B.CreateBinOp(Opcode, Sum, Carry);
  if (take("cc"))
    Carry = B.CreateAnd(B.CreateLShr(Sum, Bits), 1);
  return Sum;
}

Value *Operation::integers() {
  if (is_contained({"add", "addc", "sub", "subc", "mul", "mad", "madc"}, Name))
    return sumOrProduct();
  Value *X = integer(0, Type);
  if (Words.size() == 1)
    return Name == "not"   ? B.CreateNot(X)
           : Name == "neg" ? B.CreateNeg(X)
                           : nullptr;
  Value *Y = integer(1, Type);
  if (Name == "min" || Name == "max")
    return T.intrinsic(Name == "min" ? Intrinsic::smin : Intrinsic::smax,
                       {X, Y});
  if (Name == "shl" || Name == "shr")
    Y = T.intrinsic(Intrinsic::umin, {integer(1, {ScalarType::Unsigned, 4}),
                                      B.getIntN(128, Type.Size * 8)});
  auto Opcode = StringSwitch<std::optional<Instruction::BinaryOps>>(Name)
                    .Case("and", Instruction::And)
                    .Case("or", Instruction::Or)
                    .Case("xor", Instruction::Xor)
                    .Case("shl", Instruction::Shl)
                    .Case("shr", Instruction::AShr)
                    .Default(std::nullopt);
  return Opcode && Words.size() == 2 ? B.CreateBinOp(*Opcode, X, Y) : nullptr;
}

Value *cpu::translatePTXArithmetic(Translator &T, StringRef Opcode,
                                   Operands Words, Value *&Carry) {
  IRBuilder<> &B = T.B;
  auto [Name, Rest] = Opcode.split('.');
  Operation Op{T, B, Words, Carry, Name};
  Rest.split(Op.Modifiers, '.');
  StringRef Last = Op.Modifiers.pop_back_val();
  if (Last.consume_back("x2"))
    Op.Modifiers.push_back("x2");
  std::optional<ScalarType> Type = typeNamed(Last);
  if (!Type || Words.empty())
    return nullptr;
  Op.Type = *Type;

  Value *Result = nullptr;
  if (Name == "mov" && Words.size() == 1)
    Result = Words[0];
  else if (Name == "selp" && Words.size() == 3)
    Result = B.CreateSelect(B.CreateIsNotNull(Words[2]), Words[0], Words[1]);
  else if (Name == "cvt")
    Result = Op.convert();
  else if (Name == "setp")
    Result = Op.compare();
  else if (!Type->isFloat())
    Result = Op.integers();
  else if (Type->Size == 2)
    Result = Op.halves();
  else
    return translatePTXFloat(
        T,
        {(is_contained({"min", "max", "abs"}, Name) ? "f" : "") + Opcode.str(),
         Words, Type->Size == 4 ? B.getFloatTy() : B.getDoubleTy()});
  return Op.Modifiers.empty() ? Result : nullptr;
}
