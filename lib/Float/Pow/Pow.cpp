//===- Pow.cpp - Expand pow with small exponents --------------------------===//
//
//   pow(x, 3.5)  -->  multiplies and a root
//   pow(x, y)    -->  y is small ? the same, chosen by y : pow(x, y)
//
// The second needs y to be the same in all threads, so that they branch alike.
// Results change within 2 ULP; see docs/passes/pow.md.
//
//===----------------------------------------------------------------------===//

#include "gpuidx/Float/Pow.h"
#include "Calls.h"
#include "Expansion.h"
#include "gpuidx/Analysis/LaunchValues.h"
#include "gpuidx/Float/Fusion.h"
#include "gpuidx/Float/Spare.h"
#include "gpuidx/Rewrite/Marks.h"
#include "gpuidx/Target/MathLibrary.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace gpuidx;

namespace {

enum class Form { Accurate, Plain, Logarithm, Tested };

using FunctionSet = SmallPtrSet<const Function *, 8>;

/// The functions that opt out, and all that they may call.
FunctionSet findProtected(const Module &M) {
  FunctionSet Found;
  SmallVector<const Function *> Worklist;
  auto Add = [&](const Function &F) {
    if (Found.insert(&F).second)
      Worklist.push_back(&F);
  };
  for (const Function &F : M)
    if (!F.isDeclaration() && optsOut(F))
      Add(F);
  bool SeenIndirect = false;
  while (!Worklist.empty()) {
    for (const Instruction &I : instructions(*Worklist.pop_back_val())) {
      auto *Call = dyn_cast<CallBase>(&I);
      if (!Call || Call->isInlineAsm())
        continue;
      if (auto *Callee = dyn_cast<Function>(
              Call->getCalledOperand()->stripPointerCastsAndAliases()))
        Add(*Callee);
      else if (!std::exchange(SeenIndirect, true))
        for (const Function &F : M)
          if (F.hasAddressTaken() && !Target::of(M)->isKernel(F))
            Add(F);
    }
  }
  return Found;
}

/// The exponent of each lane, if all of them are small constants.
SmallVector<SmallExponent, 4> smallLanes(const CallInst &Call) {
  auto *Y = dyn_cast<Constant>(Call.getArgOperand(1));
  auto *Vector = dyn_cast<FixedVectorType>(Call.getType());
  SmallVector<SmallExponent, 4> Lanes;
  for (unsigned I = 0; Y && I < (Vector ? Vector->getNumElements() : 1); ++I) {
    Constant *Lane = Y->getType()->isVectorTy() ? Y->getAggregateElement(I) : Y;
    std::optional<SmallExponent> Small =
        Lane ? matchSmallExponent(*Lane) : std::nullopt;
    if (!Small)
      return {};
    Lanes.push_back(*Small);
  }
  return Lanes;
}

class PowRewriter {
public:
  PowRewriter(Function &F, const Target &T, const Options &Opts, bool Protected)
      : F(F), T(T), Protected(Protected),
        OverBudget(F.getInstructionCount() > Opts.Budget) {}

  bool run(ArrayRef<CallInst *> Calls);

private:
  std::optional<Form> choose(CallInst &Call);
  Value *expandConstant(CallInst &Call, Form How);
  void expandUnderTest(CallInst &Call);
  bool useLibraryForIntrinsic(CallInst &Call);

  Function &F;
  const Target &T;
  std::optional<LaunchValues> Launch;
  bool Protected, OverBudget;
};

} // namespace

static std::nullopt_t decline(CallInst &Call, const remark::Kind &Why) {
  reportKept(Call, Why);
  return std::nullopt;
}

/// Whether all threads read V from one place, which none of them writes.
static bool isLoadedAlike(const Value *V, LaunchValues &Launch) {
  auto *Load = dyn_cast<LoadInst>(V);
  if (!Load || !Load->hasMetadata(LLVMContext::MD_invariant_load))
    return false;
  const DataLayout &DL = Load->getDataLayout();
  APInt Offset(DL.getIndexTypeSizeInBits(Load->getPointerOperandType()), 0);
  return Launch.isLaunchValue(
      Load->getPointerOperand()->stripAndAccumulateConstantOffsets(
          DL, Offset, /*AllowNonInbounds=*/true));
}

std::optional<Form> PowRewriter::choose(CallInst &Call) {
  if (Protected)
    return decline(Call, remark::pow::OptedOut);
  if (isUnsettled(F))
    return std::nullopt;
  if (OverBudget)
    return decline(Call, remark::pow::OverBudget);
  if (Call.isStrictFP() || F.hasFnAttribute(Attribute::StrictFP) ||
      Call.isNoBuiltin() || Call.isMustTailCall())
    return decline(Call, remark::pow::Pinned);
  if (T.math().isPreciseAmidFastMath(Call))
    return decline(Call, remark::pow::PreciseInFastMath);

  bool AlreadyFast = T.math().classifyPow(Call) == PowKind::Fast;
  bool Approximate = AlreadyFast || allowsApproximation(Call);
  if (!smallLanes(Call).empty())
    return Approximate ? Form::Plain : Form::Accurate;
  if (AlreadyFast)
    return decline(Call, remark::pow::AlreadyFast);
  if (Call.getType()->isVectorTy())
    return decline(Call, remark::pow::Vector);
  if (Approximate && Call.getType()->isFloatTy())
    return Form::Logarithm;

  Value *Y = Call.getArgOperand(1);
  if (isa<Constant>(Y))
    return decline(Call, remark::pow::ExponentNotSmall);
  if (!T.isKernel(F))
    return decline(Call, remark::pow::NotInKernel);
  if (!Launch)
    Launch.emplace(F, T);
  if (!Launch->isLaunchValue(Y) && !isLoadedAlike(Y, *Launch))
    return decline(Call, remark::pow::ExponentVaries);
  return Form::Tested;
}

static StringRef describe(Form How, const Target &T) {
  switch (How) {
  case Form::Accurate:
    return "with a constant exponent, within 2 ULP";
  case Form::Plain:
    return "with a constant exponent to plain multiplies, as fast math allows";
  case Form::Logarithm:
    return "to exp2(y * log2 x), as fast math allows";
  case Form::Tested:
    if (T.costs().FlattensBranches)
      return "for launches whose exponent is 0, 1, 2, 3 or 4, within 2 ULP";
    return "for launches whose exponent is an integer or half-integer from -8 "
           "to 8, within 2 ULP";
  }
  llvm_unreachable("unknown form");
}

Value *PowRewriter::expandConstant(CallInst &Call, Form How) {
  IRBuilder<> B(&Call);
  auto Emit = [&](Value *X, const SmallExponent &Y) {
    FastMathFlags Flags = Call.getFastMathFlags();
    return How == Form::Plain ? emitPlainPower(B, T, X, Y, Flags)
                              : emitAccuratePower(B, T, X, Y, Flags);
  };
  Value *X = Call.getArgOperand(0);
  SmallVector<SmallExponent, 4> Lanes = smallLanes(Call);
  if (!X->getType()->isVectorTy())
    return Emit(X, Lanes.front());
  Value *Result = PoisonValue::get(X->getType());
  for (auto [I, Y] : enumerate(Lanes)) {
    Value *Lane = Emit(B.CreateExtractElement(X, I), Y);
    Result = B.CreateInsertElement(Result, Lane, I);
  }
  return Result;
}

void PowRewriter::expandUnderTest(CallInst &Call) {
  IRBuilder<> B(&Call);
  // Where every path runs, all but the shortest would slow the library's down.
  VariableExponent Y(B, Call.getArgOperand(1), T.costs().FlattensBranches);
  BasicBlock *Head = Call.getParent();
  Instruction *CheapEnd, *LibraryEnd;
  SplitBlockAndInsertIfThenElse(Y.isSmall(), Call.getIterator(), &CheapEnd,
                                &LibraryEnd);
  BasicBlock *Tail = Call.getParent();
  CheapEnd->getParent()->setName("pow.small");
  LibraryEnd->getParent()->setName("pow.library");
  Tail->setName("pow.end");
  Head->getTerminator()->setMetadata(
      CheapPowMetadata,
      MDNode::get(B.getContext(), ConstantAsMetadata::get(B.getInt32(0))));

  B.SetInsertPoint(CheapEnd);
  Value *Cheap = emitAccuratePower(B, T, Call.getArgOperand(0), Y,
                                   Call.getFastMathFlags());
  Call.moveBefore(*LibraryEnd->getParent(), LibraryEnd->getIterator());
  settle(Call);
  B.SetInsertPoint(Tail, Tail->begin());
  PHINode *Result = B.CreatePHI(Call.getType(), 2, "pow");
  Call.replaceAllUsesWith(Result);
  Result->addIncoming(Cheap, CheapEnd->getParent());
  Result->addIncoming(&Call, LibraryEnd->getParent());
}

/// Spares the user a back end that aborts, if the module has the library's pow.
bool PowRewriter::useLibraryForIntrinsic(CallInst &Call) {
  Function *Library = F.getParent()->getFunction(T.math().libraryPowFor(Call));
  if (!Library || Library == &F ||
      Library->getFunctionType() != Call.getFunctionType())
    return false;
  Call.setCalledFunction(Library);
  Call.setCallingConv(Library->getCallingConv());
  holdIfCalleeIsHeld(Call);
  return true;
}

bool PowRewriter::run(ArrayRef<CallInst *> Calls) {
  SmallVector<std::pair<CallInst *, Form>> Rewrites;
  bool Changed = false;
  for (CallInst *Call : Calls) {
    if (std::optional<Form> How = choose(*Call)) {
      Remarks()
          .add(remark::pow::Expanded, userLocation(*Call), describe(*How, T))
          .emit(F);
      Rewrites.emplace_back(Call, *How);
    } else if (!Protected) {
      Changed |= useLibraryForIntrinsic(*Call);
    }
  }
  for (auto [Call, How] : Rewrites) {
    // In pow(x, pow(z, 0)), the first rewrite makes the exponent a constant.
    if (How == Form::Tested && !smallLanes(*Call).empty())
      How = Form::Accurate;
    if (How == Form::Tested) {
      expandUnderTest(*Call);
      useLibraryForIntrinsic(*Call);
      continue;
    }
    IRBuilder<> B(Call);
    Call->replaceAllUsesWith(
        How == Form::Logarithm
            ? emitPowerByLogarithm(B, T, Call->getArgOperand(0),
                                   Call->getArgOperand(1),
                                   Call->getFastMathFlags())
            : expandConstant(*Call, How));
    Call->eraseFromParent();
  }
  return Changed || !Rewrites.empty();
}

PreservedAnalyses PowPass::run(Module &M, ModuleAnalysisManager &AM) {
  const Target *T = Target::of(M);
  if (!T)
    return PreservedAnalyses::all();

  auto &FAM = AM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  bool Changed = inlinePowHelpers(M, *T, FAM, [&](const Function &F) {
    return !optsOut(F) && !isUnsettled(F);
  });
  FunctionSet Protected = findProtected(M);
  SmallVector<Function *> Expanded;
  for (Function &F : M) {
    SmallVector<CallInst *> Calls = powCalls(F, *T);
    // A wrapper that was inlined everywhere is not worth a remark.
    if (!Calls.empty() && (!F.isDefTriviallyDead() || T->isKernel(F)) &&
        PowRewriter(F, *T, Opts, Protected.contains(&F)).run(Calls))
      Expanded.push_back(&F);
  }
  Changed |= resolveSpares(M, Expanded, FAM) || !Expanded.empty();
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}
