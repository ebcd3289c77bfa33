//===- Halves.cpp - Floats of 16 bits, without the host's help ------------===//
//
// The host's back end would call functions such as `__truncsfbf2`, which few C
// libraries have, round twice by way of a float, or use an instruction that
// flushes subnormals. So each operation is done in doubles, and APFloat rounds
// its result. A double is wide enough for that to be exact, but for an fma.
//
//===----------------------------------------------------------------------===//

#include "Halves.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/LowerAtomic.h"
#include "llvm/Transforms/Utils/ValueMapper.h"

using namespace llvm;
using namespace gpuidx::harness;
using namespace gpuidx::harness::cpu;

static Value *codeOf(IRBuilder<> &B, ScalarType Type) {
  return B.getInt32(Type.Kind << 8 | Type.Size);
}

static ScalarType typeOf(uint32_t Code) {
  return {decltype(ScalarType::Kind)(Code >> 8), uint8_t(Code)};
}

static APInt bitsOf(uint64_t Word, uint32_t Type) {
  return APInt(64, Word).trunc(typeOf(Type).Size * 8);
}

static APFloat floatOf(uint64_t Word, uint32_t Type) {
  return {typeOf(Type).semantics(), bitsOf(Word, Type)};
}

static uint64_t convertOnHost(uint64_t Word, uint32_t From, uint32_t To,
                              uint32_t Round) {
  constexpr RoundingMode Modes[] = {
      RoundingMode::NearestTiesToEven, RoundingMode::TowardZero,
      RoundingMode::TowardPositive, RoundingMode::TowardNegative};
  const bool IsFloat = typeOf(From).isFloat();
  APFloat X = IsFloat ? floatOf(Word, From) : floatOf(0, To);
  bool Inexact;
  if (IsFloat)
    X.convert(typeOf(To).semantics(), Modes[Round], &Inexact);
  else
    X.convertFromAPInt(bitsOf(Word, From),
                       typeOf(From).Kind == ScalarType::Signed, Modes[Round]);
  return X.bitcastToAPInt().getZExtValue();
}

static uint64_t fuseOnHost(uint64_t X, uint64_t Y, uint64_t Z, uint32_t Type) {
  APFloat Result = floatOf(X, Type);
  Result.fusedMultiplyAdd(floatOf(Y, Type), floatOf(Z, Type),
                          RoundingMode::NearestTiesToEven);
  return Result.bitcastToAPInt().getZExtValue();
}

Value *cpu::convertToFloat(Translator &T, Value *Word, ScalarType From,
                           ScalarType To, FloatOp::Rounding Round) {
  return T.callHost(convertOnHost, {Word, codeOf(T.B, From), codeOf(T.B, To),
                                    T.B.getInt32(Round)});
}

Value *cpu::fuseFloats(Translator &T, Value *X, Value *Y, Value *Z,
                       ScalarType Type) {
  return T.callHost(fuseOnHost, {X, Y, Z, codeOf(T.B, Type)});
}

static bool isHalf(const Value *V) { return V->getType()->is16bitFPTy(); }

static ScalarType floatType(const Type *Float) {
  return *ScalarType::named(Float->isBFloatTy()  ? "bf16"
                            : Float->isHalfTy()  ? "f16"
                            : Float->isFloatTy() ? "f32"
                                                 : "f64");
}

static Value *resize(Translator &T, Value *X, Type *To) {
  return T.fromWord(
      convertToFloat(T, T.toWord(X), floatType(X->getType()), floatType(To)),
      To);
}

/// Those that keep a NaN's payload, and those that must round only once.
static Value *withoutDoubles(Translator &T, Instruction &I) {
  IRBuilder<> &B = T.B;
  Value *X = I.getOperand(0);
  auto Word = [&](unsigned N) { return T.toWord(I.getOperand(N)); };
  auto *Call = dyn_cast<IntrinsicInst>(&I);
  const Intrinsic::ID Id = Call ? Call->getIntrinsicID() : 0;
  constexpr uint64_t Sign = 0x8000;
  if (I.getOpcode() == Instruction::FNeg)
    return B.CreateXor(Word(0), Sign);
  if (Id == Intrinsic::fabs)
    return B.CreateAnd(Word(0), ~Sign);
  if (Id == Intrinsic::copysign)
    return B.CreateOr(B.CreateAnd(Word(0), ~Sign), B.CreateAnd(Word(1), Sign));
  if (Id == Intrinsic::fma)
    return fuseFloats(T, Word(0), Word(1), Word(2), floatType(I.getType()));
  if (!isa<SIToFPInst, UIToFPInst>(I) ||
      X->getType()->getIntegerBitWidth() > 64)
    return nullptr;
  const bool Signed = isa<SIToFPInst>(I);
  return convertToFloat(T, B.CreateIntCast(X, B.getInt64Ty(), Signed),
                        *ScalarType::named(Signed ? "i64" : "u64"),
                        floatType(I.getType()));
}

/// Null if I only moves bits, or depends on its type's range.
static Value *widened(Translator &T, Instruction &I) {
  IRBuilder<> &B = T.B;
  auto *Call = dyn_cast<IntrinsicInst>(&I);
  if (isa<BitCastInst>(I) ||
      !isa<UnaryOperator, BinaryOperator, CastInst, CmpInst, IntrinsicInst>(I))
    return nullptr;
  if (Call && (I.getType()->isStructTy() ||
               Call->getIntrinsicID() == Intrinsic::is_fpclass))
    return nullptr;
  if (isa<FPExtInst, FPTruncInst>(I))
    return resize(T, I.getOperand(0), I.getType());
  if (Value *Word = withoutDoubles(T, I))
    return T.fromWord(Word, I.getType());

  SmallVector<Value *, 3> Args;
  for (Value *Arg : Call ? Call->args() : I.operands())
    Args.push_back(isHalf(Arg) ? resize(T, Arg, B.getDoubleTy()) : Arg);
  Type *Result = isHalf(&I) ? B.getDoubleTy() : I.getType();
  Value *Wide;
  if (Call)
    Wide = B.CreateIntrinsic(Result, Call->getIntrinsicID(), Args);
  else if (auto *Cast = dyn_cast<CastInst>(&I))
    Wide = B.CreateCast(Cast->getOpcode(), Args[0], Result);
  else if (auto *Compare = dyn_cast<CmpInst>(&I))
    Wide = B.CreateCmp(Compare->getPredicate(), Args[0], Args[1]);
  else
    Wide = B.CreateNAryOp(I.getOpcode(), Args);
  return isHalf(&I) ? resize(T, Wide, I.getType()) : Wide;
}

namespace {

/// The back end moves a bfloat between blocks as a float, and rounds it again.
/// So what is left of the type becomes an i16.
struct AsBits final : ValueMapTypeRemapper, ValueMaterializer {
  Type *remapType(Type *Old) override {
    SmallVector<Type *> Parts;
    for (Type *Part : Old->subtypes())
      Parts.push_back(remapType(Part));
    if (Old->isFunctionTy())
      return FunctionType::get(Parts[0], ArrayRef(Parts).drop_front(), false);
    if (Old->isStructTy())
      return StructType::get(Old->getContext(), Parts);
    return Old->isBFloatTy() ? Type::getInt16Ty(Old->getContext()) : Old;
  }

  Value *materialize(Value *Old) override {
    auto *Number = dyn_cast<ConstantFP>(Old);
    if (!Number || !Old->getType()->isBFloatTy())
      return nullptr;
    return ConstantInt::get(Old->getContext(),
                            Number->getValue().bitcastToAPInt());
  }
};

} // namespace

static void eraseBFloat(Module &Host) {
  AsBits Mapper;
  ValueToValueMapTy Map;
  SmallVector<Function *> Old;
  for (Function &F : Host)
    if (!F.isDeclaration())
      Old.push_back(&F);
  for (Function *F : Old) {
    Function *New = Function::Create(
        cast<FunctionType>(Mapper.remapType(F->getFunctionType())),
        F->getLinkage(), "", Host);
    New->takeName(F);
    New->setAttributes(F->getAttributes());
    New->splice(New->end(), F);
    for (auto [Was, Is] : zip(F->args(), New->args()))
      Map[&Was] = &Is;
    F->replaceAllUsesWith(New);
  }
  for (Function &F : Host)
    if (!F.isDeclaration())
      RemapFunction(F, Map, RF_IgnoreMissingLocals, &Mapper, &Mapper);
  for (Function *F : Old)
    F->eraseFromParent();
}

void cpu::widenHalves(Translator &T, Module &Host) {
  bool HasHalves = false;
  for (Function &F : Host) {
    // The blocks of a kernel with such an atomic run one after another.
    for (Instruction &I : make_early_inc_range(instructions(F)))
      if (auto *Update = dyn_cast<AtomicRMWInst>(&I); Update && isHalf(&I))
        lowerAtomicRMWInst(Update);
    for (Instruction &I : make_early_inc_range(instructions(F))) {
      T.B.SetInsertPoint(&I);
      if (!isHalf(&I) && none_of(I.operands(), isHalf))
        continue;
      HasHalves = true;
      if (Value *New = widened(T, I)) {
        I.replaceAllUsesWith(New);
        I.eraseFromParent();
      }
    }
  }
  if (HasHalves)
    eraseBFloat(Host);
}
