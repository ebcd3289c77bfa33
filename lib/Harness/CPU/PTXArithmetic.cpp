//===- PTXArithmetic.cpp - What one instruction of PTX computes -----------===//
//
// An instruction takes each modifier that it knows. If one is left, such as
// `.xorsign`, the instruction is unknown.
//
//===----------------------------------------------------------------------===//

#include "PTXArithmetic.h"
#include "Halves.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;
using namespace gpuidx::harness;
using namespace gpuidx::harness::cpu;

namespace {

struct Operation {
  bool take(StringRef Modifier);
  FloatOp::Rounding takeRounding(StringRef Suffix = "");
  Value *integer(unsigned N, ScalarType As);
  Value *widen(Value *Word, bool Flush);
  Value *convert();
  Value *test();
  Value *compare();
  Value *floats();
  Value *halves();
  Value *sumOrProduct();
  Value *divide();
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

static constexpr ScalarType Single{ScalarType::Float, 4},
    Double{ScalarType::Float, 8};

static std::optional<ScalarType> typeNamed(StringRef Name) {
  if (Name == "pred")
    return ScalarType::named("u8");
  if (Name.starts_with("s") ||
      (Name.starts_with("b") && !Name.starts_with("bf")))
    return ScalarType::named((Name[0] == 's' ? "i" : "u") +
                             Name.substr(1).str());
  return ScalarType::named(Name);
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

/// As a double. Only what has 32 bits is flushed.
Value *Operation::widen(Value *Word, bool Flush) {
  if (Flush && Type.Size == 4)
    Word = T.floatOp(
        {FloatOp::Convert, FloatOp::Nearest, true, false, Single, Single},
        Word);
  return convertToFloat(T, T.toWord(Word), Type, Double);
}

Value *Operation::convert() {
  if (Modifiers.empty())
    return nullptr;
  StringRef Target = Modifiers.pop_back_val();
  bool Pair = Target.consume_back("x2");
  std::optional<ScalarType> To = typeNamed(Target);
  if (!To || Words.size() != 1u + Pair || (Pair && !Type.isFloat()))
    return nullptr;
  bool Flush = take("ftz"), Saturates = take("sat");
  if (!Type.isFloat() && !To->isFloat()) {
    Value *X = integer(0, Type);
    bool Signed = To->Kind == ScalarType::Signed;
    APInt Most = APInt::getLowBitsSet(128, To->Size * 8 - Signed);
    if (Saturates)
      X = T.intrinsic(Intrinsic::smax,
                      {T.intrinsic(Intrinsic::smin, {X, B.getInt(Most)}),
                       B.getInt(Signed ? ~Most : APInt(128, 0))});
    return B.CreateIntCast(B.CreateTrunc(X, B.getIntNTy(To->Size * 8)),
                           B.getInt64Ty(), Signed);
  }
  if (!To->isFloat())
    return B.CreateIntCast(T.floatOp({FloatOp::Convert, takeRounding("i"),
                                      false, false, Double, *To},
                                     widen(Words[0], Flush)),
                           B.getInt64Ty(), To->Kind == ScalarType::Signed);

  FloatOp::Rounding Round = takeRounding();
  const bool IsHalf = To->Size == 2, IsRelu = IsHalf && take("relu"),
             IsFinite = IsHalf && take("satfinite");
  auto Convert = [&](Value *X) {
    auto Apply = [&](FloatOp::Opcode Op, ScalarType From, ScalarType As,
                     bool Flushes = false) {
      X = T.toWord(T.floatOp({Op, Round, Flushes, false, From, As}, X));
    };
    // An integer that a double does not hold must be rounded only once.
    X = Type.isFloat()
            ? widen(X, Flush)
            : convertToFloat(T, convertToFloat(T, X, Type, *To, Round), *To,
                             Double);
    for (auto [Mode, Op] : {std::pair("rni", FloatOp::Rint),
                            {"rzi", FloatOp::Trunc},
                            {"rpi", FloatOp::Ceil},
                            {"rmi", FloatOp::Floor}})
      if (is_contained(Modifiers, Mode))
        Apply(Op, Double, Double), take(Mode);
    if (Saturates)
      Apply(FloatOp::Saturate, Double, Double);
    auto Limit = [&](CmpInst::Predicate Beyond, double At) {
      Constant *Edge = ConstantFP::get(B.getDoubleTy(), At);
      X = B.CreateSelect(
          B.CreateFCmp(Beyond, T.fromWord(X, B.getDoubleTy()), Edge),
          T.toWord(Edge), X);
    };
    if (IsRelu)
      Limit(CmpInst::FCMP_OLE, 0);
    if (IsFinite) {
      const double Most =
          APFloat::getLargest(To->semantics()).convertToDouble();
      Limit(CmpInst::FCMP_OGT, Most), Limit(CmpInst::FCMP_OLT, -Most);
    }
    X = convertToFloat(T, X, Double, *To, Round);
    if (Flush && To->Size == 4)
      Apply(FloatOp::Convert, Single, Single, true);
    return X;
  };
  Value *Low = Convert(Words.back());
  return Pair ? B.CreateOr(B.CreateShl(Convert(Words[0]), 16), Low) : Low;
}

/// The second bit is for a second result.
Value *Operation::compare() {
  std::optional<Instruction::BinaryOps> Join;
  for (auto Op : {Instruction::And, Instruction::Or, Instruction::Xor})
    if (take(Instruction::getOpcodeName(Op)))
      Join = Op;
  Value *Holds = Words.size() == (Join ? 3 : 2) ? test() : nullptr;
  if (!Holds)
    return nullptr;
  Value *Both = B.CreateSelect(Holds, B.getInt64(1), B.getInt64(2));
  return Join ? B.CreateBinOp(*Join, Both, B.CreateMul(Words[2], B.getInt64(3)))
              : Both;
}

Value *Operation::test() {
  // In the order of LLVM's predicates.
  constexpr StringLiteral OfFloats[] = {"eq",  "gt",  "ge",  "lt",  "le",
                                        "ne",  "num", "nan", "equ", "gtu",
                                        "geu", "ltu", "leu", "neu"};
  bool Flush = Type.Size == 4 && take("ftz");
  if (Modifiers.empty())
    return nullptr;
  StringRef Test = Modifiers.pop_back_val();
  if (const auto *Found = find(OfFloats, Test); Type.isFloat()) {
    auto Exact = [&](Value *Word) {
      return T.fromWord(widen(Word, Flush), B.getDoubleTy());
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

Value *Operation::floats() {
  const bool Saturates = take("sat"), KeepsNaN = take("NaN");
  std::string Stem = (is_contained({"min", "max", "abs"}, Name) ? "f" : "") +
                     (Name == "mad" ? "fma" : Name.str());
  SmallVector<Value *, 3> Args(Words);
  if (Name == "neg")
    Stem = "mul", Args.push_back(B.getInt64(Type.fromDouble(-1)));
  for (StringRef Modifier : std::exchange(Modifiers, {}))
    Stem += ("." + Modifier).str();
  llvm::Type *As = Type.Size == 4 ? B.getFloatTy() : B.getDoubleTy();
  Value *X = translatePTXFloat(T, {Stem, Args, As});
  if (X && KeepsNaN)
    X = B.CreateSelect(
        B.CreateFCmpUNO(T.fromWord(Words[0], As), T.fromWord(Words.back(), As)),
        B.getInt64(Type.fromDouble(NAN)), T.toWord(X));
  return X && Saturates ? translatePTXFloat(T, {"saturate", X, As}) : X;
}

/// One or two 16-bit floats. Sums and products are fused multiply-adds.
Value *Operation::halves() {
  if (Name == "neg" || Name == "abs") {
    uint64_t Signs = take("x2") ? 0x80008000 : 0x8000;
    return Name == "neg" ? B.CreateXor(Words[0], Signs)
                         : B.CreateAnd(Words[0], ~Signs);
  }
  if (!is_contained({"add", "sub", "mul", "fma", "min", "max"}, Name) ||
      Words.size() != (Name == "fma" ? 3 : 2))
    return nullptr;
  take("rn");
  const bool Flush = Type.Kind == ScalarType::Float && take("ftz"),
             Saturates = take("sat");
  auto Flushed = [&](Value *X) {
    return Flush ? B.CreateSelect(B.CreateIsNull(B.CreateAnd(X, 0x7c00)),
                                  B.CreateAnd(X, 0x8000), X)
                 : X;
  };
  auto InDoubles = [&](FloatOp::Opcode Op, SmallVector<Value *, 3> Args) {
    for (Value *&Arg : Args)
      Arg = convertToFloat(T, Arg, Type, Double);
    Value *X =
        T.floatOp({Op, FloatOp::Nearest, false, false, Double, Double}, Args);
    return convertToFloat(T, T.toWord(X), Double, Type);
  };
  auto Number = [&](double X) { return B.getInt64(Type.fromDouble(X)); };
  Value *Result = B.getInt64(0);
  for (unsigned Shift = 0, End = take("x2") ? 32 : 16; Shift < End;
       Shift += 16) {
    SmallVector<Value *, 3> In;
    for (Value *Word : Words)
      In.push_back(Flushed(B.CreateLShr(Word, Shift)));
    Value *X;
    if (Name == "min" || Name == "max")
      X = InDoubles(Name == "min" ? FloatOp::Min : FloatOp::Max, In);
    else if (Name == "add" || Name == "sub")
      X = fuseFloats(T, In[1], Number(Name == "add" ? 1 : -1), In[0], Type);
    else
      X = fuseFloats(T, In[0], In[1], Name == "mul" ? Number(-0.0) : In[2],
                     Type);
    X = Saturates ? InDoubles(FloatOp::Saturate, {Flushed(X)}) : Flushed(X);
    Result = B.CreateOr(Result, B.CreateShl(X, Shift));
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

/// The manual leaves a zero divisor to the machine, whose code gives all ones.
Value *Operation::divide() {
  Value *X = integer(0, Type), *Y = integer(1, Type), *Zero = B.CreateIsNull(Y);
  auto Op = Name == "div" ? Instruction::UDiv : Instruction::URem;
  // The host's code has no division of 128 bits.
  auto Size = [&](Value *V) {
    return B.CreateTrunc(B.CreateSelect(B.CreateIsNeg(V), B.CreateNeg(V), V),
                         B.getInt64Ty());
  };
  Value *Result =
      B.CreateBinOp(Op, Size(X), B.CreateSelect(Zero, B.getInt64(1), Size(Y)));
  Value *Negative = B.CreateIsNeg(Name == "div" ? B.CreateXor(X, Y) : X);
  return B.CreateSelect(Zero, B.getInt64(-1),
                        B.CreateSelect(Negative, B.CreateNeg(Result), Result));
}

Value *Operation::integers() {
  if (is_contained({"add", "addc", "sub", "subc", "mul", "mad", "madc"}, Name))
    return sumOrProduct();
  Value *X = integer(0, Type);
  if (Name == "abs")
    return T.intrinsic(Intrinsic::smax, {X, B.CreateNeg(X)});
  if (Words.size() == 1)
    return Name == "not"   ? B.CreateNot(X)
           : Name == "neg" ? B.CreateNeg(X)
                           : nullptr;
  if (Name == "div" || Name == "rem")
    return divide();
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
  if (Value *Result = translatePTXBits(T, Opcode, Words))
    return Result;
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
    Result = Op.floats();
  return Op.Modifiers.empty() ? Result : nullptr;
}
