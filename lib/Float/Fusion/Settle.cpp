//===- Settle.cpp - Making stock's fusions the only ones ------------------===//
//
//   fadd contract (fmul contract a, b), c  -->  fma(a, b, c)    if stock fuses
//                                          -->  fadd (fmul a, b), c   otherwise
//
// With `reassoc` stock's bits depend on more than that, and are not matched.
// Such a sum is fused by a rule of our own where stock's choice is not known,
// and the flag is dropped, so that the versions still agree with each other.
//
//===----------------------------------------------------------------------===//

#include "../Pow/Calls.h"
#include "Stock.h"
#include "gpuidx/Rewrite/Remarks.h"
#include "gpuidx/Target/Fusing.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace gpuidx;

/// On a function until SealFusionPass: settled, not known, or not looked at.
static constexpr StringLiteral State = "gpuidx-fusion", Settled = "settled",
                               Unknown = "unknown", Open = "open";

static StringRef stateOf(const Function &F) {
  return F.getFnAttribute(State).getValueAsString();
}

bool gpuidx::isUnsettled(const Function &F) {
  return stateOf(F) == Unknown || stateOf(F) == Open;
}

void gpuidx::reopenFusions(Function &F) {
  if (stateOf(F) == Settled)
    F.removeFnAttr(State);
}

static bool ignoresFlags(const Function &F, const TargetMachine *BackEnd) {
  return (BackEnd && BackEnd->Options.AllowFPOpFusion == FPOpFusion::Fast) ||
         F.getFnAttribute("unsafe-fp-math").getValueAsBool();
}

namespace {

/// The freedom that a back end has in one function.
class Freedom {
public:
  Freedom(const Function &F, const gpuidx::Target &T,
          const TargetMachine *BackEnd)
      : IgnoresFlags(ignoresFlags(F, BackEnd)) {
    for (const Instruction &I : instructions(F)) {
      HasSum |= (isSum(I) && contracts(I)) || T.fusing().hidesSum(I);
      HasProduct |= (I.getOpcode() == Instruction::FMul && contracts(I)) ||
                    T.fusing().hidesProduct(I);
      Reorders |= isa<BinaryOperator>(I) && isa<FPMathOperator>(I) &&
                  (I.hasAllowReassoc() || I.hasAllowReciprocal());
      Reorders |= T.fusing().joinsRoot(I).has_value();
      HasDot |= T.fusing().mayBecomeDot(I) && contracts(I);
    }
  }

  bool contracts(const Instruction &I) const {
    return IgnoresFlags || I.hasAllowContract();
  }
  bool mayFuse() const { return HasDot || (HasSum && HasProduct); }

  /// Our own rule: the product in the sum's block that has the fewest uses.
  int likelyChoice(Instruction &Sum) const {
    Instruction *Best = nullptr;
    int Choice = StockChoices::Apart;
    for (int Side : {0, 1})
      if (Instruction *P = productIn(Sum.getOperand(Side));
          P && contracts(Sum) && contracts(*P) &&
          P->getParent() == Sum.getParent() && P->getType() == Sum.getType() &&
          (!Best || P->getNumUses() < Best->getNumUses()))
        Best = P, Choice = Side;
    return Choice;
  }

  bool IgnoresFlags, HasSum = false, HasProduct = false, HasDot = false,
                     Reorders = false;
};

} // namespace

/// Two values whose exact product is the one in V.
static std::pair<Value *, Value *> factors(IRBuilderBase &B, Value *V) {
  auto *I = cast<Instruction>(V);
  if (I->getOpcode() == Instruction::FMul)
    return {I->getOperand(0), I->getOperand(1)};
  auto [X, Y] = factors(B, I->getOperand(0));
  auto Wrap = [&](Value *Factor) {
    Instruction *Copy = I->clone();
    Copy->dropPoisonGeneratingFlags();
    Copy->setOperand(0, Factor);
    return B.Insert(Copy);
  };
  return {Wrap(X), isa<UnaryOperator>(I) ? Y : Wrap(Y)};
}

static Value *emitFused(IRBuilderBase &B, bool Subtracts, int Side,
                        Value *Product, Value *Addend) {
  auto [X, Y] = factors(B, Product);
  if (Value *&Negated = Side ? X : Addend; Subtracts)
    Negated = B.CreateFNeg(Negated);
  return B.CreateIntrinsic(Addend->getType(), Intrinsic::fma, {X, Y, Addend});
}

static void fuse(Instruction &Sum, int Side) {
  IRBuilder<> B(&Sum);
  Value *Fused = emitFused(B, Sum.getOpcode() == Instruction::FSub, Side,
                           Sum.getOperand(Side), Sum.getOperand(!Side));
  Fused->takeName(&Sum);
  Sum.replaceAllUsesWith(Fused);
}

/// (a * b + c * d) + e  -->  a * b + (c * d + e), as back ends do.
static bool fuseChain(Instruction &Sum) {
  Value *Outer, *Addend, *Inner;
  if (!Sum.hasAllowReassoc() ||
      !match(&Sum,
             m_c_FAdd(m_CombineAnd(m_Value(Outer),
                                   m_Intrinsic<Intrinsic::fma>(
                                       m_Value(), m_Value(), m_Value(Inner))),
                      m_Value(Addend))) ||
      !Outer->hasOneUse() || !match(Inner, m_FMul(m_Value(), m_Value())))
    return false;
  IRBuilder<> B(&Sum);
  Instruction *Moved = cast<Instruction>(Outer)->clone();
  Moved->setOperand(2, emitFused(B, false, 0, Inner, Addend));
  Sum.replaceAllUsesWith(B.Insert(Moved));
  return true;
}

/// Returns whether anything was fused.
static bool applyChoices(Function &F, const Freedom &Free,
                         const StockChoices &Choices) {
  // Fusing one sum changes the operands and the uses that others go by.
  SmallVector<std::tuple<Instruction *, int, bool>> Sums;
  for (Instruction &I : instructions(F))
    if (auto Known = Choices.Fused.find(&I); Known != Choices.Fused.end())
      Sums.emplace_back(&I, Known->second, true);
    else if (isSum(I))
      Sums.emplace_back(&I, Free.likelyChoice(I), false);
  SmallVector<WeakTrackingVH> Replaced;
  for (auto [Sum, Side, IsKnown] : Sums) {
    if (Side != StockChoices::Apart)
      fuse(*Sum, Side);
    else if (IsKnown || !Free.contracts(*Sum) || !fuseChain(*Sum))
      continue;
    Replaced.emplace_back(Sum);
  }
  bool Any = !Replaced.empty();
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(Replaced);
  return Any;
}

/// Fusing shortens a loop, and LLVM might then unroll one that stock leaves to
/// the assembler, at a cost in registers.
static void keepRolled(Function &F, const StockChoices &Choices) {
  DominatorTree DT(F);
  LoopInfo LI(DT);
  for (Instruction &I : instructions(F))
    if (auto Known = Choices.Fused.find(&I);
        Known != Choices.Fused.end() && Known->second != StockChoices::Apart &&
        !Choices.Repeated.contains(&I))
      if (Loop *L = LI.getLoopFor(I.getParent());
          L && L->isInnermost() && !hasUnrollTransformation(L))
        addStringMetadataToLoop(L, "llvm.loop.unroll.runtime.disable", 1);
}

static void dropFreedom(Function &F, const gpuidx::Target &T) {
  // A reduction's grain reads the flag, as leave to reorder its tree.
  bool Cooperates = any_of(instructions(F), [&](Instruction &I) {
    return T.cooperation(I).has_value();
  });
  settleDivisions(F, T);
  for (Instruction &I : instructions(F))
    if (isa<BinaryOperator>(I) && isa<FPMathOperator>(I) &&
        I.getOpcode() != Instruction::FDiv) {
      I.setHasAllowContract(false);
      I.setHasAllowReassoc(Cooperates && I.hasAllowReassoc());
    }
}

static bool decline(Function &F, Instruction *At, StringRef Why) {
  Remarks()
      .add(remark::kernel::FusionUnknown, At ? At->getDebugLoc() : DebugLoc(),
           Why)
      .emit(F);
  return false;
}

/// Whether stock's bits can be matched in F, or need not be. Reports it if not.
static bool isKnown(Function &F, const Freedom &Free,
                    const StockChoices &Choices, bool Asked) {
  if (Free.HasDot)
    return decline(F, nullptr,
                   "the back end may make one dot product of two sums");
  bool Reassociates = false;
  for (Instruction &I : instructions(F)) {
    if (!isSum(I))
      continue;
    Reassociates |= I.hasAllowReassoc();
    if (I.hasAllowReassoc() || !Free.contracts(I) || Choices.Fused.count(&I))
      continue;
    return decline(
        F, &I,
        Asked
            ? "the back end does not fuse this sum in one way that can be kept"
            : "the vendor's compiler chooses what to fuse with this sum");
  }
  return Reassociates || !Choices.LeftToAssembler.contains(&F) ||
         decline(F, nullptr, "the vendor's assembler chooses what to fuse");
}

PreservedAnalyses SettleFusionPass::run(Module &M, ModuleAnalysisManager &) {
  const gpuidx::Target *T = gpuidx::Target::of(M);
  if (!T)
    return PreservedAnalyses::all();
  SmallVector<std::pair<Function *, Freedom>> Chosen;
  SmallVector<Function *> Asked;
  bool CanAsk =
      Stock.BackEnd && !Stock.IsOther && !T->fusing().isLeftToDriver();
  for (Function *F : to_vector(make_pointer_range(M))) {
    if (F->isDeclaration() || optsOut(*F) || stateOf(*F) == Settled ||
        stateOf(*F) == Unknown || (F->isDefTriviallyDead() && !T->isKernel(*F)))
      continue;
    Freedom Free(*F, *T, Stock.BackEnd);
    if (!Wanted(*F, *T)) {
      if (Free.mayFuse() || Free.Reorders)
        F->addFnAttr(State, Open);
      continue;
    }
    Chosen.emplace_back(F, Free);
    if (Free.mayFuse() && CanAsk)
      Asked.push_back(F);
  }

  StockChoices Choices;
  if (!Asked.empty())
    Choices = askStock(Asked, *T, Stock);
  for (auto &[F, Free] : Chosen)
    if (Free.mayFuse() && !CanAsk)
      addPlainChoices(*F, *T, Free.IgnoresFlags, Choices);
  for (auto &[F, Free] : Chosen)
    F->addFnAttr(State, !Free.mayFuse() || isKnown(*F, Free, Choices, CanAsk)
                            ? Settled
                            : Unknown);
  bool Changed = false;
  for (auto &[F, Free] : Chosen) {
    if (stateOf(*F) != Settled)
      continue;
    // The library's pow is yet to be inlined, and its sums with it.
    if (any_of(powCalls(*F, *T), [](CallInst *Call) {
          return isUnsettled(*Call->getCalledFunction());
        })) {
      decline(*F, nullptr, "what is fused in the library's pow is not known");
      F->addFnAttr(State, Unknown);
      continue;
    }
    if (Free.mayFuse() && CanAsk)
      keepRolled(*F, Choices);
    applyChoices(*F, Free, Choices);
    dropFreedom(*F, *T);
    Changed |= Free.HasSum || Free.HasProduct || Free.Reorders;
  }
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}

PreservedAnalyses SealFusionPass::run(Module &M, ModuleAnalysisManager &) {
  bool Changed = false;
  for (Function &F : M) {
    if (stateOf(F) == Settled) {
      const gpuidx::Target &T = *gpuidx::Target::of(M);
      for (Instruction &I : make_early_inc_range(instructions(F)))
        if (!isSum(I) ||
            !all_of(I.operands(), IsaPred<Constant, Argument, LoadInst>))
          T.fusing().keepRounded(I, ignoresFlags(F, Stock.BackEnd));
      Changed = true;
    }
    F.removeFnAttr(State);
  }
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}

bool gpuidx::mayFuse(const Module &M, const TargetMachine *BackEnd) {
  const gpuidx::Target *T = gpuidx::Target::of(M);
  bool HasSum = false, HasProduct = false;
  for (const Function &F : M)
    if (T) {
      Freedom Free(F, *T, BackEnd);
      HasSum |= Free.HasSum, HasProduct |= Free.HasProduct;
    }
  return HasSum && HasProduct;
}

StringSet<> gpuidx::fuseAsBackEnd(Module &M, TargetMachine *BackEnd) {
  StringSet<> Names;
  const gpuidx::Target *T = gpuidx::Target::of(M);
  if (!T)
    return Names;
  SmallVector<Function *> Asked;
  for (Function &F : M)
    if (Freedom(F, *T, BackEnd).mayFuse())
      Asked.push_back(&F);
  StockChoices Choices;
  if (!Asked.empty() && BackEnd)
    Choices = askStock(Asked, *T, {BackEnd});
  Choices.Fused.insert(Choices.Likely.begin(), Choices.Likely.end());
  for (Function *F : Asked)
    if (applyChoices(*F, Freedom(*F, *T, BackEnd), Choices))
      Names.insert(F->getName());
  return Names;
}

void gpuidx::sealAll(Module &M, const TargetMachine *BackEnd) {
  if (const gpuidx::Target *T = gpuidx::Target::of(M))
    for (Function &F : M)
      for (Instruction &I : make_early_inc_range(instructions(F)))
        T->fusing().keepRounded(I, ignoresFlags(F, BackEnd));
}
