//===- Spare.cpp - Stock's code, for kernels in which no pow is expanded --===//
//
// Holding pow changes how LLVM unrolls and moves the code around it, and so
// what is fused there. Whether it was worth that is known only afterwards. So
// an unheld copy of each function goes through the same passes, and replaces
// the held one unless a pow was expanded.
//
//===----------------------------------------------------------------------===//

#include "Spare.h"
#include "Calls.h"
#include "gpuidx/Target/Target.h"
#include "gpuidx/Transforms/Fusion.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;
using namespace gpuidx;

/// On a spare, with its original's name. The first is for a function that can
/// be entered otherwise than by a direct call in its module.
static constexpr StringLiteral OfEntry = "gpuidx-spare-entry",
                               OfHelper = "gpuidx-spare-helper";

using Functions = SmallSetVector<Function *, 8>;

bool gpuidx::isSpare(const Function &F) {
  return F.hasFnAttribute(OfEntry) || F.hasFnAttribute(OfHelper);
}

static Function *callerOf(const Use &U) {
  auto *Call = dyn_cast<CallBase>(U.getUser());
  return Call && Call->isCallee(&U) ? Call->getFunction() : nullptr;
}

static void addCallers(Functions &All) {
  for (size_t Next = 0; Next < All.size(); ++Next)
    for (const Use &U : All[Next]->uses())
      if (Function *Caller = callerOf(U))
        All.insert(Caller);
}

/// With a second set of callers these would be inlined less readily.
static void addPrivateCallees(Module &M, Functions &All,
                              const Functions &Library) {
  for (size_t Before = 0; std::exchange(Before, All.size()) != All.size();)
    for (Function &F : M)
      if (F.hasLocalLinkage() && !F.use_empty() && !Library.contains(&F) &&
          all_of(F.uses(), [&](Use &U) { return All.contains(callerOf(U)); }))
        All.insert(&F);
}

void gpuidx::makeSpares(Module &M, const Target &T) {
  Functions Library, Wanted;
  for (Function &F : M)
    for (CallInst *Call : powCalls(F, T))
      if (Function *Pow = Call->getCalledFunction(); !Pow->isDeclaration()) {
        Library.insert(Pow);
        Wanted.insert(&F);
      }
  addCallers(Wanted);
  addPrivateCallees(M, Wanted, Library);

  MapVector<Function *, Function *> Spares;
  for (Function *F : Wanted) {
    ValueToValueMapTy Map;
    Function *Spare = Spares[F] = CloneFunction(F, Map);
    Spare->setName("gpuidx_spare");
    bool IsEntry =
        !F->isDiscardableIfUnused() || F->hasAddressTaken() || T.isKernel(*F);
    Spare->addFnAttr(IsEntry ? OfEntry : OfHelper, F->getName());
    if (IsEntry)
      appendToCompilerUsed(M, Spare);
    if (!F->hasOptNone() && optsOut(*F))
      Spare->addFnAttr(SkipAttribute);
    for (CallInst *Call : powCalls(*Spare, T))
      settle(*Call);
  }
  for (auto [F, Spare] : Spares)
    F->replaceUsesWithIf(
        Spare, [](Use &U) { return callerOf(U) && isSpare(*callerOf(U)); });
}

static void moveBody(Function &From, Function &Into) {
  for (BasicBlock &Block : Into)
    Block.dropAllReferences();
  Into.erase(Into.begin(), Into.end());
  Into.splice(Into.end(), &From);
  for (auto [Old, New] : zip(From.args(), Into.args()))
    Old.replaceAllUsesWith(&New);
  Into.setSubprogram(From.getSubprogram());
  AttributeFuncs::mergeAttributesForInlining(Into, From);
  reopenFusions(Into);
}

/// The function that Spare is a copy of, if it is of this kind and still there.
static Function *originalOf(Function &Spare, StringRef Kind) {
  return Spare.getParent()->getFunction(
      Spare.getFnAttribute(Kind).getValueAsString());
}

bool gpuidx::resolveSpares(Module &M, ArrayRef<Function *> Expanded,
                           FunctionAnalysisManager &FAM) {
  Functions Kept(Expanded.begin(), Expanded.end());
  addCallers(Kept);
  SmallVector<Function *> Spares;
  for (Function &F : M)
    if (isSpare(F))
      Spares.push_back(&F);
  if (Spares.empty())
    return false;
  removeFromUsedLists(M, [&](Constant *C) { return is_contained(Spares, C); });

  // All of these that no other function refers to are erased.
  Functions Doomed(Spares.begin(), Spares.end());
  for (Function *Spare : Spares) {
    if (Function *Helper = originalOf(*Spare, OfHelper);
        Helper && Helper->isDiscardableIfUnused())
      Doomed.insert(Helper);
    Function *Entry = originalOf(*Spare, OfEntry);
    if (!Entry)
      continue;
    Spare->replaceAllUsesWith(Entry);
    if (!Kept.contains(Entry) && !Entry->isDeclaration()) {
      moveBody(*Spare, *Entry);
      FAM.invalidate(*Entry, PreservedAnalyses::none());
    }
  }
  auto IsUsed = [&](Function *F) {
    F->removeDeadConstantUsers();
    return any_of(F->uses(),
                  [&](Use &U) { return !Doomed.contains(callerOf(U)); });
  };
  for (auto *Used = find_if(Doomed, IsUsed); Used != Doomed.end();
       Used = find_if(Doomed, IsUsed))
    Doomed.erase(Used);
  for (Function *F : Doomed) {
    FAM.clear(*F, F->getName());
    F->dropAllReferences();
  }
  for (Function *F : Doomed)
    F->eraseFromParent();

  for (Function &F : make_filter_range(M, isSpare)) {
    F.setLinkage(GlobalValue::InternalLinkage);
    F.setName(F.getFnAttribute(F.hasFnAttribute(OfEntry) ? OfEntry : OfHelper)
                  .getValueAsString());
    F.removeFnAttr(OfEntry);
    F.removeFnAttr(OfHelper);
  }
  return true;
}
