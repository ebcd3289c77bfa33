//===- OpenCLMath.cpp - OpenCL's builtins that only compute ---------------===//

#include "Halves.h"
#include "OpenCL.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include <cmath>

using namespace llvm;
using namespace gpuidx::harness;
using namespace gpuidx::harness::cpu;

/// The number of type F that is farthest from Exact in the direction of Error,
/// within so many ULP of it.
template <typename F>
static double moved(long double Exact, long double Ulps, int Error) {
  F Nearest = Exact;
  if (!Error || !std::isnormal(Nearest))
    return Nearest;
  // At a power of two OpenCL's ULP is the smaller one.
  long double Size = std::fabs(Exact),
              Ulp = std::ldexp(1.0L, std::ilogb(std::nextafter(Size, 0.0L)) +
                                         1 - std::numeric_limits<F>::digits),
              Limit = Size + Error * Ulps * Ulp;
  F Result = Limit;
  if (Error > 0 ? Result > Limit : Result < Limit)
    Result = std::nextafter(Result, std::fabs(Nearest));
  return std::isnormal(Result) ? std::copysign(Result, Nearest) : Nearest;
}

static double quotient(Thread *T, double X, double Y) {
  return moved<float>(X / Y, 2.5, T->Options->ApproxError);
}

static double root(Thread *T, double X) {
  return moved<float>(std::sqrt(X), 3, T->Options->ApproxError);
}

template <typename F> static double reciprocalRoot(Thread *T, double X) {
  return moved<F>(1 / std::sqrt(static_cast<long double>(X)), 2,
                  T->Options->ApproxError);
}

Value *cpu::estimateInOpenCL(Translator &T, FloatOp::Opcode Op, Operands Args) {
  IRBuilder<> &B = T.B;
  Type *Own = Args[0]->getType();
  if (!Own->isFloatTy() && (Op != FloatOp::Rsqrt || !Own->isDoubleTy()))
    return nullptr;
  SmallVector<Value *, 2> Wide;
  for (Value *Arg : Args)
    Wide.push_back(B.CreateFPExt(Arg, B.getDoubleTy()));
  Value *Result = Op == FloatOp::Div
                      ? T.callHost(quotient, Wide)
                      : T.callHost(Op == FloatOp::Sqrt ? root
                                   : Own->isFloatTy()  ? reciprocalRoot<float>
                                                       : reciprocalRoot<double>,
                                   Wide);
  return B.CreateFPTrunc(Result, Own);
}

/// X, whose sign bit counts, as the nearest number that To can hold.
static Value *saturate(Translator &T, Value *X, Type *To, bool Signed) {
  unsigned Width = To->getIntegerBitWidth(),
           Wide = X->getType()->getIntegerBitWidth();
  APInt Least = Signed ? APInt::getSignedMinValue(Width).sext(Wide)
                       : APInt::getZero(Wide),
        Most = APInt::getLowBitsSet(Wide, Width - Signed);
  X = T.intrinsic(Intrinsic::smax, {X, T.B.getInt(Least)});
  return T.B.CreateTrunc(T.intrinsic(Intrinsic::smin, {X, T.B.getInt(Most)}),
                         To);
}

static Value *translateInteger(Translator &T, const OpenCLCall &Call,
                               Operands Args) {
  IRBuilder<> &B = T.B;
  StringRef Name = Call.Name;
  bool Signed = Call.Signed;
  Value *X = Args[0];
  Type *Own = X->getType();
  unsigned Width = Own->getIntegerBitWidth();
  if (Args.size() == 1) {
    if (Name == "abs")
      return Signed ? T.intrinsic(Intrinsic::abs, {X, B.getFalse()}) : X;
    if (Name == "clz" || Name == "ctz")
      return T.intrinsic(Name == "clz" ? Intrinsic::ctlz : Intrinsic::cttz,
                         {X, B.getFalse()});
    if (Name == "popcount" || Name == "BitCount")
      return T.intrinsic(Intrinsic::ctpop, X);
    return Name == "BitReverse" ? T.intrinsic(Intrinsic::bitreverse, X)
                                : nullptr;
  }

  Value *Y = Args[1];
  auto Min = Signed ? Intrinsic::smin : Intrinsic::umin,
       Max = Signed ? Intrinsic::smax : Intrinsic::umax;
  // No product and sum of these can overflow.
  auto Wide = [&](Value *V) {
    return B.CreateIntCast(V, B.getIntNTy(4 * Width), Signed);
  };
  auto Product24 = [&] {
    auto Low = [&](Value *V) {
      return B.CreateIntCast(B.CreateZExtOrTrunc(V, B.getIntNTy(24)), Own,
                             Signed);
    };
    return B.CreateMul(Low(X), Low(Y));
  };
  if (Args.size() == 3) {
    if (Name == "clamp")
      return T.intrinsic(Min, {T.intrinsic(Max, {X, Y}), Args[2]});
    if (Name == "mad24" || Name == "mad_hi")
      return B.CreateAdd(
          Name == "mad24" ? Product24() : T.mulHigh(X, Y, Signed), Args[2]);
    if (Name == "mad_sat")
      return saturate(T,
                      B.CreateAdd(B.CreateMul(Wide(X), Wide(Y)), Wide(Args[2])),
                      Own, Signed);
    return nullptr;
  }
  if (Name == "min" || Name == "max")
    return T.intrinsic(Name == "min" ? Min : Max, Args);
  if (Name == "add_sat" || Name == "sub_sat")
    return saturate(T,
                    Name == "add_sat" ? B.CreateAdd(Wide(X), Wide(Y))
                                      : B.CreateSub(Wide(X), Wide(Y)),
                    Own, Signed);
  if (Name == "abs_diff")
    return B.CreateSub(T.intrinsic(Max, Args), T.intrinsic(Min, Args));
  if (Name == "hadd" || Name == "rhadd") {
    Value *Sum = B.CreateAdd(B.CreateAdd(Wide(X), Wide(Y)),
                             B.getIntN(4 * Width, Name == "rhadd"));
    return B.CreateTrunc(B.CreateLShr(Sum, 1), Own);
  }
  if (Name == "upsample")
    return B.CreateOr(
        B.CreateShl(B.CreateZExt(X, B.getIntNTy(2 * Width)), Width),
        B.CreateZExt(Y, B.getIntNTy(2 * Width)));
  if (Name == "rotate")
    return T.intrinsic(Intrinsic::fshl, {X, X, Y});
  if (Name == "mul24")
    return Product24();
  return Name == "mul_hi" ? T.mulHigh(X, Y, Signed) : nullptr;
}

/// An i1.
static Value *translateTest(IRBuilder<> &B, StringRef Name, Operands Args) {
  if (Args.size() == 2) {
    auto Test = StringSwitch<CmpInst::Predicate>(Name)
                    .Case("isequal", CmpInst::FCMP_OEQ)
                    .Case("isnotequal", CmpInst::FCMP_UNE)
                    .Case("isgreater", CmpInst::FCMP_OGT)
                    .Case("isgreaterequal", CmpInst::FCMP_OGE)
                    .Case("isless", CmpInst::FCMP_OLT)
                    .Case("islessequal", CmpInst::FCMP_OLE)
                    .Case("islessgreater", CmpInst::FCMP_ONE)
                    .EndsWith("unordered", CmpInst::FCMP_UNO)
                    .EndsWith("ordered", CmpInst::FCMP_ORD)
                    .Default(CmpInst::FCMP_FALSE);
    return Test ? B.CreateFCmp(Test, Args[0], Args[1]) : nullptr;
  }
  if (Name.starts_with("signbit"))
    return B.CreateIsNeg(B.CreateBitCast(
        Args[0], B.getIntNTy(Args[0]->getType()->getScalarSizeInBits())));
  FPClassTest Classes = StringSwitch<FPClassTest>(Name)
                            .Case("isnan", fcNan)
                            .Case("isinf", fcInf)
                            .Case("isfinite", fcFinite)
                            .Case("isnormal", fcNormal)
                            .Default(fcNone);
  return Classes ? B.createIsFPClass(Args[0], Classes) : nullptr;
}

static Value *translateFloat(Translator &T, const OpenCLCall &Call,
                             Operands Args, bool OneType) {
  IRBuilder<> &B = T.B;
  StringRef Name = Call.Name;
  if (!Name.consume_front("native_"))
    Name.consume_front("half_");
  Name.consume_back("_common");
  Value *X = Args[0], *One = ConstantFP::get(X->getType(), 1);
  auto Is = [&](size_t Count, std::initializer_list<StringRef> Names) {
    return OneType && Args.size() == Count && is_contained(Names, Name);
  };
  auto Math = [&](StringRef Function, Operands Of) {
    return evaluateOnHost(T, {Function, Of, X->getType()});
  };
  if (Is(1, {"sqrt", "rsqrt"}))
    if (Value *Root = estimateInOpenCL(
            T, Name == "sqrt" ? FloatOp::Sqrt : FloatOp::Rsqrt, Args))
      return Root;
  if (Is(1, {"recip"}) || Is(2, {"divide"}))
    return estimateInOpenCL(T, FloatOp::Div,
                            {Args.size() == 1 ? One : X, Args.back()});
  if (Is(2, {"min", "max"}))
    return Math(Name == "min" ? "fmin" : "fmax", Args);
  if (Is(3, {"clamp", "fclamp"}))
    return Math("fmin", {Math("fmax", Args.drop_back()), Args[2]});
  if (Is(3, {"mix"}))
    return Math("fma", {B.CreateFSub(Args[1], X), Args[2], X});
  if (Is(2, {"step"}))
    return B.CreateUIToFP(B.CreateFCmpUGE(Args[1], X), X->getType());
  if (Is(1, {"sign"}))
    return B.CreateSelect(B.CreateFCmpONE(X, ConstantFP::get(X->getType(), 0)),
                          Math("copysign", {One, X}),
                          B.CreateSelect(B.CreateFCmpUNO(X, X),
                                         ConstantFP::get(X->getType(), 0), X));
  return Math(Name == "mad" ? "fma" : Name, Args);
}

/// `convert_TYPE[_sat][_rt?]`, and SPIR-V's conversions with such a postfix.
static Value *translateConversion(Translator &T, const OpenCLCall &Call,
                                  Value *X) {
  StringRef Name = Call.Name, To = Call.Postfix;
  bool FromSigned = Call.Signed, ToSigned;
  if (Name.consume_front("convert_")) {
    To = Name;
    ToSigned = !To.starts_with("u");
  } else if (Name.contains("Convert") && !Name.contains("Ptr") &&
             !Name.contains("INTEL")) {
    FromSigned = Name == "SConvert" || Name.contains("STo");
    ToSigned = Name == "SConvert" || Name.ends_with("ToS");
  } else {
    return nullptr;
  }
  auto Describe = [](Type *Of, bool Signed) {
    return ScalarType{Of->isFloatingPointTy() ? ScalarType::Float
                      : Signed                ? ScalarType::Signed
                                              : ScalarType::Unsigned,
                      uint8_t(Of->getScalarSizeInBits() / 8)};
  };
  ScalarType From = Describe(X->getType(), FromSigned),
             Into = Describe(Call.Result, ToSigned);
  if (!is_contained({1, 2, 4, 8}, From.Size) ||
      !is_contained({1, 2, 4, 8}, Into.Size))
    return nullptr;
  FloatOp::Rounding Round =
      StringSwitch<FloatOp::Rounding>(To)
          .EndsWith("_rte", FloatOp::Nearest)
          .EndsWith("_rtz", FloatOp::Zero)
          .EndsWith("_rtp", FloatOp::Up)
          .EndsWith("_rtn", FloatOp::Down)
          .Default(Into.isFloat() ? FloatOp::Nearest : FloatOp::Zero);
  if (Into.isFloat())
    return T.fromWord(convertToFloat(T, T.toWord(X), From, Into, Round),
                      Call.Result);
  if (From.isFloat())
    return T.floatOp(
        {FloatOp::Convert, Round, false, false, {ScalarType::Float, 8}, Into},
        T.B.CreateFPExt(X, T.B.getDoubleTy()));
  if (!To.contains("_sat") && !Name.starts_with("Sat"))
    return T.B.CreateIntCast(X, Call.Result, FromSigned);
  return saturate(T, T.B.CreateIntCast(X, T.B.getInt128Ty(), FromSigned),
                  Call.Result, ToSigned);
}

Value *cpu::translateOpenCLLane(Translator &T, const OpenCLCall &Call,
                                Operands Args) {
  IRBuilder<> &B = T.B;
  Type *Own = Args[0]->getType();
  bool OneType = all_of(Args, [&](Value *V) { return V->getType() == Own; });
  if (Args.size() > 3)
    return nullptr;
  if (Value *Converted =
          Args.size() == 1 ? translateConversion(T, Call, Args[0]) : nullptr)
    return Converted;
  // In a vector, truth is the sign bit.
  if (Call.Name == "select" && Args.size() == 3 && Args[1]->getType() == Own &&
      Args[2]->getType()->isIntegerTy())
    return B.CreateSelect(Call.Lanes > 1 ? B.CreateIsNeg(Args[2])
                                         : B.CreateIsNotNull(Args[2]),
                          Args[1], Args[0]);
  if (Call.Name == "bitselect" && Args.size() == 3 && OneType) {
    Value *X = T.toWord(Args[0]);
    Value *Changes = B.CreateXor(X, T.toWord(Args[1]));
    return T.fromWord(B.CreateXor(X, B.CreateAnd(Changes, T.toWord(Args[2]))),
                      Own);
  }
  if (Own->isIntegerTy())
    return OneType ? translateInteger(T, Call, Args) : nullptr;
  if (!Call.Result->isIntegerTy())
    return translateFloat(T, Call, Args, OneType);
  Value *Holds = OneType ? translateTest(B, Call.Name.lower(), Args) : nullptr;
  return Holds ? B.CreateIntCast(Holds, Call.Result,
                                 Call.Lanes > 1 && isLower(Call.Name[0]))
               : nullptr;
}
