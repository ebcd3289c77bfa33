//===- AMDGCN.cpp - AMDGPU intrinsics -------------------------------------===//

#include "Translator.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;
using namespace gpuidx::harness;
using namespace gpuidx::harness::cpu;

static Value *translateLaunchValue(Translator &T, StringRef Name) {
  IRBuilder<> &B = T.B;
  if (Name.consume_front("workitem.id."))
    return T.readId(ThreadId + (Name[0] - 'x'));
  if (Name.consume_front("workgroup.id."))
    return T.readId(BlockId + (Name[0] - 'x'));
  return StringSwitch<Value *>(Name)
      .Case("dispatch.ptr", B.getInt64(slotAddress(Static, DispatchPacketSlot)))
      .Case("kernarg.segment.ptr",
            B.getInt64(slotAddress(Static, ParameterSlot)))
      .Case("implicitarg.ptr", B.getInt64(T.implicitArguments()))
      .Case("wavefrontsize", B.getInt32(T.warpSize()))
      .Default(nullptr);
}

static Value *translateWave(Translator &T, const BuiltinCall &Call) {
  IRBuilder<> &B = T.B;
  StringRef Name = Call.Name;
  Operands Args = Call.Args;
  if (Name.starts_with("mbcnt.")) {
    Value *Below = B.CreateSub(B.CreateShl(B.getInt64(1), T.toWord(T.laneId())),
                               B.getInt64(1));
    Below = B.CreateTrunc(B.CreateLShr(Below, Name.ends_with("hi") ? 32 : 0),
                          B.getInt32Ty());
    return B.CreateAdd(
        T.intrinsic(Intrinsic::ctpop, {B.CreateAnd(Args[0], Below)}), Args[1]);
  }
  if (Name == "ds.bpermute")
    return T.shuffle(nullptr, Args[1],
                     B.CreateAnd(B.CreateLShr(Args[0], 2), T.warpSize() - 1));
  if (Name.starts_with("readlane"))
    return T.shuffle(nullptr, Args[0], B.CreateAnd(Args[1], T.warpSize() - 1));
  if (Name.starts_with("readfirstlane"))
    return T.reduce(WarpOp::First, nullptr, Args[0]);
  if (Name.starts_with("ballot."))
    return B.CreateTrunc(T.warp(WarpOp::Ballot, nullptr, Args[0]), Call.Result);
  if (Name.starts_with("icmp.") || Name.starts_with("fcmp.")) {
    auto Test = CmpInst::Predicate(cast<ConstantInt>(Args[2])->getZExtValue());
    if (Name[0] == 'i' ? CmpInst::isIntPredicate(Test)
                       : CmpInst::isFPPredicate(Test))
      return B.CreateTrunc(
          T.warp(WarpOp::Ballot, nullptr, B.CreateCmp(Test, Args[0], Args[1])),
          Call.Result);
  }
  return nullptr;
}

static Value *translateInteger(Translator &T, const BuiltinCall &Call) {
  IRBuilder<> &B = T.B;
  auto [Op, Rest] = Call.Name.split('.');
  if ((Op == "mul" || Op == "mulhi") && Rest.substr(1).starts_with("24")) {
    auto Low = [&, Signed = Rest[0] == 'i'](Value *V) {
      return B.CreateIntCast(B.CreateTrunc(V, B.getIntNTy(24)), B.getInt64Ty(),
                             Signed);
    };
    Value *Product = B.CreateMul(Low(Call.Args[0]), Low(Call.Args[1]));
    return B.CreateTrunc(B.CreateLShr(Product, Op == "mul" ? 0 : 32),
                         Call.Result);
  }
  if (Call.Name == "is.shared" || Call.Name == "is.private")
    return B.CreateICmpEQ(B.CreateLShr(Call.Args[0], SpaceShift),
                          B.getInt64(Rest == "shared" ? Shared : Private));
  return nullptr;
}

static Value *translateFloat(Translator &T, const BuiltinCall &Call) {
  IRBuilder<> &B = T.B;
  StringRef Name = Call.Name.split('.').first;
  Operands Args = Call.Args;
  if (Name == "fmed3") {
    Value *Low = B.CreateMinNum(Args[0], Args[1]);
    Value *High = B.CreateMaxNum(Args[0], Args[1]);
    return B.CreateMaxNum(Low, B.CreateMinNum(High, Args[2]));
  }
  if (Name == "frexp" && !Args[0]->getType()->isHalfTy()) {
    Value *Parts = B.CreateIntrinsic(
        Intrinsic::frexp, {Args[0]->getType(), B.getInt32Ty()}, {Args[0]});
    return B.CreateExtractValue(Parts, Call.Name.starts_with("frexp.exp"));
  }
  if (Name == "class" && isa<ConstantInt>(Args[1]))
    return B.createIsFPClass(
        Args[0], cast<ConstantInt>(Args[1])->getZExtValue() & fcAllFlags);

  auto Opcode = StringSwitch<std::optional<FloatOp::Opcode>>(Name)
                    .Case("rcp", FloatOp::Rcp)
                    .Case("rsq", FloatOp::Rsqrt)
                    .Case("sqrt", FloatOp::Sqrt)
                    .Case("exp2", FloatOp::Exp2)
                    .Case("log", FloatOp::Log2)
                    .Default(std::nullopt);
  bool Single = Call.Result->isFloatTy();
  if (!Opcode || Call.Name.count('.') != 1 ||
      (!Single && !Call.Result->isDoubleTy()))
    return nullptr;
  ScalarType Type{ScalarType::Float, uint8_t(Single ? 4 : 8)};
  return T.floatOp({*Opcode, FloatOp::Nearest, /*Flush=*/Single,
                    /*Approximate=*/true, Type, Type},
                   Args);
}

BuiltinResult cpu::translateAMDGCN(Translator &T, const BuiltinCall &Call) {
  StringRef Name = Call.Name;
  if (is_contained({"s.waitcnt", "s.sleep", "s.setprio", "sched.barrier"},
                   Name))
    return noValue();
  if (Name == "s.barrier")
    T.barrier(nullptr, /*Aligned=*/true);
  else if (Name == "wave.barrier")
    T.warp(WarpOp::Ballot, nullptr, T.B.getTrue());
  else if (Name == "endpgm")
    T.stopIf(T.B.getTrue(), Incident::Exit, "");
  else if (Value *Known = translateLaunchValue(T, Name))
    return resultOf(Known);
  else if (Value *Wave = translateWave(T, Call))
    return resultOf(Wave);
  else if (Value *Integer = translateInteger(T, Call))
    return resultOf(Integer);
  else
    return resultOf(translateFloat(T, Call));
  return noValue();
}
