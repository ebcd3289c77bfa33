//===- LowBits.cpp - The 32-bit twin of an integer ------------------------===//
//
// The low half of a sum, product, bitwise operation, left shift, select or phi
// depends on the low halves alone. A division, right shift, minimum or maximum
// needs operands that fit. Flags are dropped: the twin may wrap where the
// original does not. Proof: test/Proofs/narrowing.smt2.
//
//===----------------------------------------------------------------------===//

#include "LowBits.h"
#include "gpuidx/Rewrite/Simplify.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace gpuidx;

static constexpr unsigned DeepestTwin = 256;

void LowBits::moveAfter(IRBuilderBase &B, Value *V) {
  if (auto *I = dyn_cast<Instruction>(V)) {
    B.SetInsertPoint(*I->getInsertionPointAfterDef());
    B.SetCurrentDebugLocation(I->getDebugLoc());
  } else {
    B.SetInsertPointPastAllocas(&Analysis.function());
  }
}

void LowBits::moveAfterTwin(IRBuilderBase &B, Value *V, Value *Twin) {
  bool Later = isa<Instruction>(Twin) &&
               Analysis.dominators().dominates(V, cast<Instruction>(Twin));
  moveAfter(B, Later ? Twin : V);
}

Value *LowBits::division(IRBuilderBase &B, Instruction &I, const Division &D) {
  bool Unsigned = Proves([&] { return Analysis.isSmall(D, I.getParent()); });
  if (!Unsigned &&
      !Proves([&] { return isSmallSigned(Analysis, D, I.getParent()); }))
    return nullptr;
  Value *X = of(D.Dividend), *Y = of(D.Divisor);
  if (Unsigned && Analysis.isBelowTwice(Analysis.extended(D.Dividend, false),
                                        Analysis.extended(D.Divisor, false))) {
    Value *Wraps = B.CreateICmpUGE(X, Y, "wraps");
    return D.IsRemainder ? B.CreateSelect(Wraps, B.CreateSub(X, Y), X)
                         : B.CreateZExt(Wraps, X->getType());
  }
  Value *Size =
      Unsigned ? X : B.CreateBinaryIntrinsic(Intrinsic::abs, X, B.getFalse());
  Value *Result = smallQuotient(B, Size, Y);
  if (!Unsigned)
    Result = B.CreateSelect(B.CreateIsNeg(X), B.CreateNeg(Result), Result);
  return D.IsRemainder ? B.CreateSub(X, B.CreateMul(Result, Y), "remainder")
                       : Result;
}

/// Null where the low half needs the high half of an operand.
Value *LowBits::structural(IRBuilderBase &B, Instruction &I) {
  if (std::optional<Division> D = Division::match(&I))
    return isSmallQuotient(&I) ? nullptr : division(B, I, *D);
  if (!I.getType()->isIntegerTy(64))
    return isa<TruncInst>(I) && I.getOperand(0)->getType()->isIntegerTy(64)
               ? of(I.getOperand(0))
               : nullptr;
  auto Fit = [&](Interval Range, unsigned Operands) {
    return Proves([&] {
      return all_of(seq(Operands), [&](unsigned N) {
        return Analysis.isWithin(I.getOperand(N), Range, I.getParent());
      });
    });
  };
  auto Operand = [&](unsigned N) { return of(I.getOperand(N)); };
  auto Binary = [&](Instruction::BinaryOps Op) {
    Value *X = Operand(0);
    return B.CreateBinOp(Op, X, Operand(1), I.getName() + ".lo");
  };

  if (isa<ZExtInst, SExtInst>(I))
    return I.getOperand(0)->getType()->getIntegerBitWidth() >= 32
               ? Operand(0)
               : B.CreateIntCast(I.getOperand(0), B.getInt32Ty(),
                                 isa<SExtInst>(I));
  if (auto *MinMax = dyn_cast<MinMaxIntrinsic>(&I)) {
    if (!Fit(MinMax->isSigned() ? Signed32 : Unsigned32, 2))
      return nullptr;
    Value *X = Operand(0);
    return B.CreateBinaryIntrinsic(MinMax->getIntrinsicID(), X, Operand(1));
  }
  if (auto *Phi = dyn_cast<PHINode>(&I)) {
    PHINode *Twin = PHINode::Create(B.getInt32Ty(), Phi->getNumIncomingValues(),
                                    I.getName() + ".lo", Phi->getIterator());
    Opaques[Phi] = Twin;
    // LLVM's analyses may look at the twin before it is finished.
    for (BasicBlock *From : Phi->blocks())
      Twin->addIncoming(PoisonValue::get(Twin->getType()), From);
    for (unsigned N = 0; N < Phi->getNumIncomingValues(); ++N)
      Twin->setIncomingValue(N, Operand(N));
    return Twin;
  }

  Value *X;
  uint64_t Shift = 64;
  match(&I, m_Shift(m_Value(), m_ConstantInt(Shift)));
  switch (I.getOpcode()) {
  case Instruction::Add:
  case Instruction::Sub:
  case Instruction::Mul:
  case Instruction::And:
  case Instruction::Or:
  case Instruction::Xor:
    return Binary(cast<BinaryOperator>(I).getOpcode());
  case Instruction::Shl:
    return Shift < 32 ? Binary(Instruction::Shl) : nullptr;
  case Instruction::AShr:
    if (Shift == 32 &&
        match(I.getOperand(0), m_Shl(m_Value(X), m_SpecificInt(32))))
      return of(X);
    if (Shift < 32 && Fit(Signed32, 1))
      return Binary(Instruction::AShr);
    [[fallthrough]];
  case Instruction::LShr:
    return Shift < 32 && Fit(Unsigned32, 1) ? Binary(Instruction::LShr)
                                            : nullptr;
  case Instruction::Select:
    X = Operand(1);
    return B.CreateSelect(I.getOperand(0), X, Operand(2), I.getName() + ".lo");
  default:
    return nullptr;
  }
}

Value *LowBits::opaque(Value *V) {
  if (Value *Twin = Opaques.lookup(V))
    return Twin;
  SaveAndRestore Deeper(Depth, Depth + 1);
  IRBuilder<> B(V->getContext());
  moveAfter(B, V);
  auto *I = dyn_cast<Instruction>(V);
  Value *Twin = I && Depth < DeepestTwin ? structural(B, *I) : nullptr;
  if (Twin && isa<BinaryOperator, PHINode, SelectInst>(V) &&
      !I->isIntDivRem() && !I->isShift() && isa<Instruction>(Twin))
    Twins.emplace_back(V, Twin);
  if (!Twin)
    Twin = B.CreateTrunc(V, B.getInt32Ty(), V->getName() + ".lo");
  // A cycle through a phi may have made a twin meanwhile; either will do.
  return Opaques[V] = Twin;
}

std::optional<Polynomial> LowBits::betterForm(const Polynomial &Form) {
  auto Divisions = [&](const Polynomial &P) {
    return count_if(P.atoms(), [&](Variable V) {
      Atom::Kind What = Analysis.atom(V).What;
      return What == Atom::Quotient || What == Atom::Remainder;
    });
  };
  bool OnHost = Analysis.guard().onHost();
  if (!OnHost && Divisions(Form) == 0)
    return std::nullopt;
  Polynomial Expanded = Linear.expand(Form);
  // The device would have to compute the coefficients, so it rebuilds an index
  // only if that cancels all its divisions.
  if (Expanded.isValid() &&
      (OnHost || (Divisions(Expanded) == 0 && Expanded.degree() <= 2)))
    return Expanded;
  return std::nullopt;
}

Value *LowBits::of(Value *V) {
  if (Value *Twin = Known.lookup(V))
    return Twin;
  if (auto *C = dyn_cast<Constant>(V))
    return IRBuilder<>(V->getContext())
        .CreateTrunc(C, Type::getInt32Ty(V->getContext()));
  std::optional<Polynomial> Form = betterForm(Analysis.form(V, 32));
  Value *Twin;
  if (Form) {
    IRBuilder<> B(V->getContext());
    moveAfter(B, V);
    Twin = Linear.emit(B, *Form);
  } else {
    Twin = opaque(V);
  }
  return Known[V] = Twin;
}

void LowBits::dropTwinsOfSurvivors() {
  for (auto &[Wide, Twin] : Twins) {
    if (!Wide || !Twin)
      continue;
    IRBuilder<> B(Wide->getContext());
    moveAfter(B, Wide);
    Twin->replaceAllUsesWith(B.CreateTrunc(Wide, B.getInt32Ty()));
  }
}
