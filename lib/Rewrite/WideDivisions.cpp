//===- WideDivisions.cpp - Planned division of an unbounded value ---------===//
//
// An index that is loaded from memory has no bound. In 32 bits, with
// s = ceil(log2 d) and m = floor(2^32 * (2^s - d) / d) + 1, for any x:
//
//   t = mulhi(x, m);   x / d = (t + ((x - t) >> min(s, 1))) >> max(s - 1, 0)
//
// In 64 bits each thread tests its own dividend, as the back ends do, but then
// multiplies where they would divide. Where dividends are expected to be large,
// all that are not negative pass, and take a 64-bit multiplier.
//
//===----------------------------------------------------------------------===//

#include "gpuidx/Analysis/IndexAnalysis.h"
#include "gpuidx/Rewrite/Marks.h"
#include "gpuidx/Rewrite/Quotients.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace gpuidx;

static void divide32(BinaryOperator *I, NodeId Divisor, LaunchProgram &P) {
  NodeId D = P.convert(Divisor, 64), One = P.constant(1);
  NodeId Shift = P.convert(P.unary(Opcode::MagicShift, D), 64);
  NodeId Excess = P.binary(Opcode::Sub, P.binary(Opcode::Shl, One, Shift), D);
  NodeId Multiplier = P.binary(
      Opcode::Add,
      P.binary(Opcode::UDiv, P.binary(Opcode::Shl, Excess, P.constant(32)), D),
      One);
  NodeId First = P.binary(Opcode::SMin, Shift, One);
  expandDivision(I, [&](IRBuilderBase &B, Value *X, Value *) {
    auto Get = [&](NodeId Id) {
      return LaunchNodes::placeholder(B, P.convert(Id, 32), 32);
    };
    Value *High = P.target().mulHigh(B, X, Get(Multiplier));
    Value *Rest = B.CreateSub(X, High);
    Value *Sum = B.CreateAdd(B.CreateLShr(Rest, Get(First)), High);
    return B.CreateLShr(Sum, Get(P.binary(Opcode::Sub, Shift, First)));
  });
}

PHINode *gpuidx::bypass(IRBuilderBase &B, Instruction *I, Value *Usual) {
  Instruction *Fast, *Slow;
  SplitBlockAndInsertIfThenElse(
      Usual, I->getIterator(), &Fast, &Slow,
      MDBuilder(B.getContext()).createLikelyBranchWeights());
  B.SetInsertPoint(I);
  PHINode *Result = B.CreatePHI(I->getType(), 2);
  I->replaceAllUsesWith(Result);
  I->moveBefore(*Slow->getParent(), Slow->getIterator());
  Result->addIncoming(I, Slow->getParent());

  B.SetInsertPoint(Fast);
  return Result;
}

static void divide64(BinaryOperator *I, NodeId Divisor, LaunchProgram &P) {
  // With a divisor that is too large, no dividend is small enough.
  NodeId Usable =
      P.binary(Opcode::UnsignedLess, Divisor, P.constant(INT64_C(1) << 31));
  NodeId Limit = P.select(Usable, P.constant(INT64_C(1) << 31), P.constant(0));
  IRBuilder<> B(I);
  Value *X = B.CreateFreeze(I->getOperand(0));
  PHINode *Result =
      bypass(B, I, B.CreateICmpULT(X, LaunchNodes::placeholder(B, Limit, 64)));
  Value *Low = B.CreateTrunc(X, B.getInt32Ty());
  Value *D = LaunchNodes::placeholder(B, P.convert(Divisor, 32), 32);
  Value *Answer = smallQuotient(B, Low, D);
  if (Division::match(I)->IsRemainder)
    Answer = B.CreateSub(Low, B.CreateMul(Answer, D));
  Result->addIncoming(B.CreateZExt(Answer, I->getType()), B.GetInsertBlock());
}

void gpuidx::planWideDivisions(Function &F, Guard &G) {
  DominatorTree DT(F);
  LaunchNodes Nodes(F, G.program(), DT);
  SmallVector<std::pair<BinaryOperator *, NodeId>> Divisions;
  G.setPurpose(purpose::Division);
  for (Instruction &I : instructions(F)) {
    if (!I.isIntDivRem() || isa<Constant>(I.getOperand(1)) || Nodes.node(&I))
      continue;
    std::optional<NodeId> Divisor = Nodes.node(I.getOperand(1));
    if (Divisor && (I.getType()->isIntegerTy(64) ||
                    (I.getType()->isIntegerTy(32) &&
                     G.require(Polynomial::variable(*Divisor), Unsigned31,
                               Assume::Anything))))
      Divisions.emplace_back(cast<BinaryOperator>(&I), *Divisor);
  }
  for (auto [I, Divisor] : Divisions)
    (I->getType()->isIntegerTy(32) ? divide32 : divide64)(I, Divisor,
                                                          G.program());
}

bool gpuidx::planHugeDivisions(Function &F, Guard &G) {
  LaunchProgram &P = G.program();
  struct Planned {
    BinaryOperator *I;
    NodeId Divisor;
    bool NotNegative;
  };
  SmallVector<Planned> Divisions;
  G.setPurpose(purpose::NonZeroDivisor);
  {
    IndexAnalysis Analysis(F, G, Assume::Nothing);
    for (BinaryOperator *I : divisionsOf(F))
      if (std::optional<NodeId> Divisor = Analysis.node(I->getOperand(1));
          Divisor && I->getType()->isIntegerTy(64) && !Analysis.node(I) &&
          !P.constantValue(*Divisor) &&
          G.require(Polynomial::variable(*Divisor), Interval::atLeast(0),
                    Assume::Anything))
        Divisions.push_back({I, *Divisor, false});
    for (Planned &D : Divisions)
      D.NotNegative = Analysis.isWithin(D.I->getOperand(0), {0, INT64_MAX},
                                        D.I->getParent());
  }
  for (auto [I, Divisor, NotNegative] : Divisions) {
    IRBuilder<> B(I);
    auto Get = [&](NodeId Id) { return LaunchNodes::placeholder(B, Id, 64); };
    Value *X = I->getOperand(0);
    bool IsRemainder = Division::match(I)->IsRemainder;
    PHINode *Result = bypass(
        B, I,
        NotNegative ? B.getTrue() : B.CreateIsNotNeg(X = B.CreateFreeze(X)));
    NodeId Zeros = P.unary(
        Opcode::LeadingZeros,
        P.binary(Opcode::Sub, P.binary(Opcode::SMax, Divisor, P.constant(1)),
                 P.constant(1)));
    Value *Doubled = B.CreateShl(X, 1);
    Value *High = P.target().mulHigh(
        B, Doubled, Get(P.unary(Opcode::WideMultiplier, Divisor)));
    Value *Answer = B.CreateLShr(
        High, Get(P.binary(Opcode::Sub, P.constant(64), Zeros)), "quotient");
    if (IsRemainder)
      Answer = B.CreateSub(X, B.CreateMul(Answer, Get(Divisor)), "remainder");
    Result->addIncoming(Answer, B.GetInsertBlock());
  }
  return !Divisions.empty();
}
