//===- Quotients.cpp - Instruction sequences for division -----------------===//
//
// For x < 2^31, with s = ceil(log2 d) and m = ceil(2^(31+s) / d):
//
//   a constant d        mulhi(x, m) >> (s - 1)
//   a plan's d          mulhi(2x, m) >> s              d = 1 is no special case
//   any other d         z = estimate of 2^32 / d       shared and hoisted
//                       z = z + mulhi(z, -d * z)       not needed if x < 2^19
//                       q = mulhi(x, z)
//                       q + (x - q * d >= d)
//
// Proofs: constant-division, plan-magic and reciprocal-division in test/Proofs.
//
//===----------------------------------------------------------------------===//

#include "gpuidx/Rewrite/Quotients.h"
#include "gpuidx/Analysis/IndexAnalysis.h"
#include "gpuidx/Plan/Arithmetic.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace gpuidx;

/// Dividends of this many bits are divided exactly with the bare estimate.
static constexpr unsigned BitsWithoutRefinement = 19;

static void replace(Instruction *Call, Value *Quotient) {
  Call->replaceAllUsesWith(Quotient);
  Call->eraseFromParent();
}

static Value *byConstant(IRBuilderBase &B, const Target &T, Value *X,
                         uint32_t D) {
  if (D == 0 || D > INT32_MAX)
    return B.getInt32(0);
  if (isPowerOf2_32(D))
    return B.CreateLShr(X, Log2_32(D));
  if (T.prefersOwnConstantDivision())
    return B.CreateUDiv(X, B.getInt32(D));
  auto Magic = [&](Opcode Op) {
    return uint32_t(plan::apply({Op, 32}, D, 0, 0));
  };
  return B.CreateLShr(
      T.mulHigh(B, X, B.getInt32(Magic(Opcode::MagicMultiplier))),
      Magic(Opcode::MagicShift) - 1, "quotient");
}

static Value *byPlan(IRBuilderBase &B, LaunchProgram &Program, Value *X,
                     NodeId Divisor) {
  auto Magic = [&](Opcode Op) {
    return LaunchNodes::placeholder(B, Program.unary(Op, Divisor), 32);
  };
  Value *Doubled = B.CreateShl(X, 1);
  Value *High =
      Program.target().mulHigh(B, Doubled, Magic(Opcode::MagicMultiplier));
  return B.CreateLShr(High, Magic(Opcode::MagicShift), "quotient");
}

static bool isTiny(Value *X, const DataLayout &DL) {
  while (isSmallQuotient(X))
    X = cast<CallInst>(X)->getArgOperand(0);
  return computeKnownBits(X, DL).countMaxActiveBits() <= BitsWithoutRefinement;
}

/// The latest place above all of Calls that is outside every loop in which the
/// divisor does not change.
static Instruction *sharedPlace(ArrayRef<CallInst *> Calls, Value *Divisor,
                                DominatorTree &DT, LoopInfo &LI) {
  Instruction *At = Calls.front();
  for (Instruction *Call : Calls)
    At = DT.findNearestCommonDominator(At, Call);
  while (Loop *L = LI.getLoopFor(At->getParent())) {
    if (!L->isLoopInvariant(Divisor))
      break;
    At = DT[L->getHeader()]->getIDom()->getBlock()->getTerminator();
  }
  return At;
}

/// Z is at most 2^32 / D, and so close that the quotient is one short at most.
static void byReciprocal(CallInst *Call, const Target &T, Value *Z) {
  IRBuilder<> B(Call);
  Value *X = Call->getArgOperand(0), *D = Call->getArgOperand(1);
  Value *Estimate = T.mulHigh(B, X, Z);
  Value *Rest = B.CreateSub(X, B.CreateMul(Estimate, D));
  Value *Short = B.CreateICmpUGE(Rest, D);
  Value *Quotient =
      B.CreateAdd(Estimate, B.CreateZExt(Short, X->getType()), "quotient");
  // Correcting the remainder does not wait for the quotient.
  Value *Remainder =
      B.CreateSelect(Short, B.CreateSub(Rest, D), Rest, "remainder");
  for (User *Product : Call->users())
    for (User *Difference : Product->users())
      if (match(Difference,
                m_Sub(m_Specific(X), m_c_Mul(m_Specific(Call), m_Specific(D)))))
        Difference->replaceAllUsesWith(Remainder);
  replace(Call, Quotient);
}

void gpuidx::lowerQuotients(Function &F, LaunchProgram &Program, bool Expand,
                            Remarks &Report) {
  const Target &T = Program.target();
  DominatorTree DT(F);
  LoopInfo LI(DT);
  // A key may be erased on the way: one quotient can be the divisor of another.
  MapVector<Value *, SmallVector<CallInst *>> ByDivisor;
  SmallPtrSet<CallInst *, 8> Tiny;
  for (Instruction &I : instructions(F))
    if (isSmallQuotient(&I)) {
      ByDivisor[I.getOperand(1)].push_back(cast<CallInst>(&I));
      if (isTiny(I.getOperand(0), F.getDataLayout()))
        Tiny.insert(cast<CallInst>(&I));
    }

  for (auto &[Key, Calls] : ByDivisor) {
    Value *D = Calls.front()->getArgOperand(1), *Z = nullptr;
    auto *Constant = dyn_cast<ConstantInt>(D);
    std::optional<NodeId> Planned = LaunchNodes::placeholderNode(D);
    if (Expand && !Constant && !Planned) {
      IRBuilder<> B(sharedPlace(Calls, D, DT, LI));
      // It may now run where no division does, on any divisor: none traps.
      Z = T.estimateReciprocal(B, D);
      if (Z && !all_of(Calls, [&](CallInst *C) { return Tiny.contains(C); }))
        Z = B.CreateAdd(Z, T.mulHigh(B, Z, B.CreateMul(B.CreateNeg(D), Z)),
                        "reciprocal");
      if (Z)
        Report.add(remark::div::SharedReciprocal, Calls.front()->getDebugLoc(),
                   Calls.size());
    }
    for (CallInst *Call : Calls) {
      IRBuilder<> B(Call);
      Value *X = Call->getArgOperand(0);
      if (Z)
        byReciprocal(Call, T, Z);
      else if (Expand && Constant)
        replace(Call, byConstant(B, T, X, Constant->getZExtValue()));
      else if (Expand && Planned)
        replace(Call, byPlan(B, Program, X, *Planned));
      else
        replace(Call, B.CreateUDiv(X, Call->getArgOperand(1), "quotient"));
    }
  }
}

void gpuidx::expandDivision(
    BinaryOperator *I,
    function_ref<Value *(IRBuilderBase &, Value *, Value *)> Quotient) {
  Division D = *Division::match(I);
  IRBuilder<> B(I);
  // Each operand is used several times, and must be the same value each time.
  Value *X = B.CreateFreeze(D.Dividend), *Y = D.Divisor;
  auto Size = [&](Value *V) {
    return D.Signed ? B.CreateSelect(B.CreateIsNeg(V), B.CreateNeg(V), V) : V;
  };
  Value *SizeOfX = Size(X);
  Value *Result = Quotient(B, SizeOfX, Size(Y));
  if (D.Signed)
    Result = B.CreateSelect(B.CreateIsNeg(B.CreateXor(X, Y)),
                            B.CreateNeg(Result), Result);
  replace(I, D.IsRemainder ? B.CreateSub(X, B.CreateMul(Result, Y)) : Result);
}

SmallVector<BinaryOperator *> gpuidx::divisionsOf(Function &F) {
  SmallVector<BinaryOperator *> All;
  for (Instruction &I : instructions(F))
    if (I.isIntDivRem())
      All.push_back(cast<BinaryOperator>(&I));
  return All;
}

void gpuidx::erasePlaceholders(Module &M) {
  for (Function &F : make_early_inc_range(M))
    if (F.use_empty() && (F.getName() == "gpuidx.quotient" ||
                          F.getName().starts_with("gpuidx.launch.") ||
                          F.getName().starts_with("gpuidx.reduce.")))
      F.eraseFromParent();
}
