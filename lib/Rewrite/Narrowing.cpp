//===- Narrowing.cpp - Choosing what to do in 32 bits ---------------------===//
//
// Works back from a kernel's effects. Where an instruction that must stay uses
// a wide value that fits 32 bits there, it gets the extension of that value's
// twin. Wide code that nothing needs any more then dies.
//
// All proofs are made on the untouched function; uses are switched at the end.
//
//===----------------------------------------------------------------------===//

#include "gpuidx/Rewrite/Narrowing.h"
#include "Addresses.h"
#include "gpuidx/Rewrite/Cleanup.h"
#include "gpuidx/Rewrite/Layouts.h"
#include "gpuidx/Rewrite/Marks.h"
#include "gpuidx/Rewrite/Simplify.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace gpuidx;

namespace {

class Narrower {
public:
  Narrower(Function &F, Guard &G, Assume How, Remarks &Report, Layouts *Arrays)
      : F(F), G(G), Report(Report), Analysis(F, G, How), Launch(F, G),
        Low(Analysis, Launch,
            [this](function_ref<bool()> P) { return proves(P); }),
        Addresses(Analysis, Low, Report, Arrays) {
    Analysis.AnyStrides = Addresses.areWide();
    Low.linear().JoinsQuotients = !Addresses.areWide();
    Low.linear().SharesRuns = Arrays && Arrays->Runs;
    for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&F))
      for (Instruction &I : *Block)
        Original.insert(&I);
  }

  void narrowAll();
  bool narrowDivisions();
  bool metRun() { return Low.linear().MetRun; }

private:
  bool proves(function_ref<bool()> Proof, bool MayAssume = true);
  Value *division(Instruction &I);
  Value *comparison(ICmpInst &Compare);
  Value *againstLimit(ICmpInst &Compare);
  Value *settled(ICmpInst &Compare, Value *Narrow);
  Value *operand(Use &U);
  void findIndexValues();
  void keep(Value *V);
  bool apply();

  Function &F;
  Guard &G;
  Remarks &Report;
  IndexAnalysis Analysis;
  LaunchEmitter Launch;
  LowBits Low;
  AddressRewriter Addresses;

  SmallSetVector<Instruction *, 32> Original;
  /// What addresses are sums of. Only these are worth a condition.
  SmallPtrSet<Value *, 32> IndexValues;
  SmallPtrSet<Value *, 32> Kept;
  SmallVector<Instruction *> Pending;
  MapVector<Instruction *, Value *> Replacements;
  SmallVector<std::pair<Use *, Value *>> NewOperands;
};

} // namespace

/// The device takes on only tests of an argument or of the launch's size.
bool Narrower::proves(function_ref<bool()> Proof, bool MayAssume) {
  LaunchProgram &Program = G.program();
  auto IsSize = [&](NodeId Id) { return Program.sizeOf(Id).has_value(); };
  size_t Mark = G.mark();
  return Analysis.attempt([&] {
    return Proof() && all_of(seq(Mark, G.mark()), [&](size_t Change) {
             NodeId Id = G.changedAt(Change);
             return MayAssume &&
                    (G.onHost() || all_of(Program.operands(Id), IsSize));
           });
  });
}

Value *Narrower::division(Instruction &I) {
  std::optional<Division> D = Division::match(&I);
  if (!D || isSmallQuotient(&I) || I.getType()->getIntegerBitWidth() < 32 ||
      Analysis.node(&I))
    return nullptr;
  bool Unsigned = proves([&] { return Analysis.isSmall(*D, I.getParent()); });
  // Back ends divide signed 32-bit values by constants well enough.
  if (!Unsigned &&
      ((isa<Constant>(D->Divisor) && I.getType()->isIntegerTy(32)) ||
       !proves([&] { return isSmallSigned(Analysis, *D, I.getParent()); })))
    return nullptr;
  Value *Twin = Low.of(&I);
  // A twin that was made when the proof still failed cannot replace its source.
  if (auto *Cut = dyn_cast<TruncInst>(Twin); Cut && Cut->getOperand(0) == &I)
    return nullptr;
  IRBuilder<> B(I.getContext());
  Low.moveAfterTwin(B, &I, Twin);
  return Unsigned ? B.CreateZExt(Twin, I.getType(), "", /*IsNonNeg=*/true)
                  : B.CreateSExt(Twin, I.getType());
}

/// `i + 1 <= n` becomes `i < n`: the host adjusts the limit.
Value *Narrower::againstLimit(ICmpInst &Compare) {
  Value *Index = Compare.getOperand(0), *Limit = Compare.getOperand(1);
  ICmpInst::Predicate Predicate = Compare.getPredicate();
  if (Analysis.node(Index)) {
    std::swap(Index, Limit);
    Predicate = Compare.getSwappedPredicate();
  }
  if (!G.onHost() || Compare.isEquality() || !Analysis.node(Limit))
    return nullptr;
  unsigned Width = Index->getType()->getIntegerBitWidth();
  Polynomial Form = Analysis.form(Index);
  // i <= n is i < n + 1, and i > n is its negation.
  Int Inclusive = ICmpInst::isLE(Predicate) || ICmpInst::isGT(Predicate);
  Int Shift = Form.constantTerm();
  if (Shift < 0 || Shift > UINT16_MAX || (!Shift && !Inclusive))
    return nullptr;
  Polynomial Varying = Form - Shift;
  Polynomial NewLimit = Analysis.form(Limit) + Inclusive - Shift;
  Interval Room{0, Unsigned31.Hi - Shift};
  std::optional<Polynomial> Expanded = Low.betterForm(Varying);
  if (!Expanded || !proves([&] {
        return Analysis.isWithin(Varying, Width, Room, Compare.getParent()) &&
               Analysis.isWithin(
                   Limit,
                   {0, Unsigned31.Hi - std::max<Int>(Inclusive - Shift, 0)},
                   Compare.getParent());
      }))
    return nullptr;
  IRBuilder<> B(&Compare);
  bool Below = ICmpInst::isLT(Predicate) || ICmpInst::isLE(Predicate);
  return B.CreateICmp(Below ? ICmpInst::ICMP_SLT : ICmpInst::ICMP_SGE,
                      Low.linear().emit(B, *Expanded),
                      Launch.emit(NewLimit, 32));
}

Value *Narrower::comparison(ICmpInst &Compare) {
  Value *X = Compare.getOperand(0), *Y = Compare.getOperand(1);
  bool Wide = X->getType()->isIntegerTy(64);
  // In an inner loop, a rebuilt 32-bit index would only hold more registers.
  bool Rebuilt = G.onHost() && X->getType()->isIntegerTy(32) &&
                 Analysis.loops().getLoopDepth(Compare.getParent()) < 2;
  if (!(Wide || Rebuilt) || (G.onHost() && Analysis.node(&Compare)) ||
      all_of(Compare.users(), IsaPred<AssumeInst>))
    return nullptr;
  // A limit may be any number if the other side is data and not an index.
  bool MayAssume = !Compare.isEquality() || IndexValues.contains(X) ||
                   IndexValues.contains(Y) || isa<Constant>(Y);
  if (Value *Adjusted = againstLimit(Compare))
    return Adjusted;
  auto Both = [&](Interval Range, bool Assuming) {
    return proves(
        [&] {
          return Analysis.isWithin(X, Range, Compare.getParent()) &&
                 Analysis.isWithin(Y, Range, Compare.getParent());
        },
        Assuming);
  };
  // Sign extension keeps both orders; zero extension makes them one.
  ICmpInst::Predicate Predicate = Compare.getPredicate();
  if (Wide && !Both(Signed32, false)) {
    // The last step of a grid-stride loop may double its counter.
    bool Long =
        Addresses.areWide() && Analysis.loops().getLoopFor(Compare.getParent());
    bool SignedFirst = G.onHost() && !Long && MayAssume && Both(Signed32, true);
    if (!SignedFirst && Both(Unsigned32, MayAssume))
      Predicate = Compare.getUnsignedPredicate();
    else if (!SignedFirst && !Both(Signed32, MayAssume))
      return nullptr;
  }
  Value *LowX = Low.of(X), *LowY = Low.of(Y);
  return IRBuilder<>(&Compare).CreateICmp(Predicate, LowX, LowY);
}

/// What made a comparison narrow may settle it, as with a test for `i > 0`.
Value *Narrower::settled(ICmpInst &Compare, Value *Narrow) {
  std::optional<bool> Outcome;
  auto Decide = [&] {
    Outcome = Analysis.decide(Compare);
    return Outcome.has_value();
  };
  return proves(Decide, /*MayAssume=*/false)
             ? ConstantInt::getBool(Compare.getType(), *Outcome)
             : Narrow;
}

Value *Narrower::operand(Use &U) {
  auto *By = cast<Instruction>(U.getUser());
  Value *V = U.get();
  bool Multiplies = By->getOpcode() == Instruction::Mul;
  bool Computed = isa<BinaryOperator, PHINode, SelectInst, MinMaxIntrinsic>(V);
  if (!V->getType()->isIntegerTy(64) || isa<Constant, ZExtInst, SExtInst>(V) ||
      !(Computed || Multiplies) || (!Multiplies && Analysis.node(V)))
    return nullptr;
  auto *Phi = dyn_cast<PHINode>(By);
  Instruction *At = Phi ? Phi->getIncomingBlock(U)->getTerminator() : By;
  // A phi must get one value from a block that it lists twice.
  if (!Original.contains(At) ||
      (Phi && count(Phi->blocks(), At->getParent()) > 1))
    return nullptr;
  // An index must not be sign-extended: see Bias in Addresses.cpp.
  for (bool Signed : {false, true})
    if (!(Signed && IndexValues.contains(V)) &&
        proves(
            [&] {
              return Analysis.isWithin(V, Signed ? Signed32 : Unsigned32,
                                       At->getParent());
            },
            IndexValues.contains(V))) {
      Value *Twin = Low.of(V);
      return IRBuilder<>(At).CreateIntCast(Twin, V->getType(), Signed);
    }
  return nullptr;
}

void Narrower::findIndexValues() {
  SmallVector<Value *> Next;
  for (Instruction *I : Original)
    if (auto *GEP = dyn_cast<GetElementPtrInst>(I))
      append_range(Next, GEP->indices());
  while (!Next.empty()) {
    Value *V = Next.pop_back_val();
    auto *I = dyn_cast<Instruction>(V);
    if (IndexValues.insert(V).second && I &&
        (isa<PHINode, SelectInst, CastInst>(I) ||
         is_contained({Instruction::Add, Instruction::Sub, Instruction::Mul,
                       Instruction::Shl, Instruction::Or},
                      I->getOpcode())))
      append_range(Next, I->operands());
  }
}

/// Marks the original instructions that V needs.
void Narrower::keep(Value *V) {
  SmallVector<Value *> Next{V};
  while (!Next.empty()) {
    auto *I = dyn_cast<Instruction>(Next.pop_back_val());
    if (!I || !Kept.insert(I).second)
      continue;
    if (Original.contains(I))
      Pending.push_back(I);
    else
      append_range(Next, I->operands());
  }
}

bool Narrower::apply() {
  for (auto [U, V] : NewOperands)
    U->set(V);
  // A replacement may be built on another original that is replaced.
  SmallVector<std::pair<Instruction *, WeakTrackingVH>> Tracked(
      Replacements.begin(), Replacements.end());
  for (auto &[I, V] : Tracked)
    if (I != V)
      I->replaceAllUsesWith(V);
  return !Replacements.empty();
}

void Narrower::narrowAll() {
  if (!Addresses.areWide())
    findIndexValues();
  // Forward first, so that an address can be built on its bounds check's sum.
  for (Instruction *I : Original) {
    Value *New = nullptr;
    G.setPurpose(purpose::Comparison);
    if (auto *Compare = dyn_cast<ICmpInst>(I))
      New = comparison(*Compare);
    if (New && G.onHost())
      New = settled(*cast<ICmpInst>(I), New);
    G.setPurpose(purpose::Offset);
    if (auto *GEP = dyn_cast<GetElementPtrInst>(I))
      New = Addresses.rewrite(*GEP);
    if (New)
      Replacements[I] = New;
    if (!wouldInstructionBeTriviallyDead(I) && !isa<AssumeInst>(I))
      keep(I);
  }

  G.setPurpose(purpose::Index);
  while (!Pending.empty()) {
    Instruction *I = Pending.pop_back_val();
    if (Value *New = Replacements.count(I) ? Replacements[I] : division(*I)) {
      keep(Replacements[I] = New);
      continue;
    }
    if (G.onHost() && Analysis.node(I))
      continue;
    for (Use &U : I->operands()) {
      Value *New = operand(U);
      if (New)
        NewOperands.emplace_back(&U, New);
      keep(New ? New : U.get());
    }
  }

  for (Instruction *I : Original)
    if (Division::match(I) && !Analysis.node(I) &&
        I->getType()->getIntegerBitWidth() >= 32) {
      if (!Kept.contains(I) || Replacements.count(I))
        Report.add(remark::narrow::NarrowedDivision, I->getDebugLoc());
      else if (I->getType()->isIntegerTy(64))
        Report.add(remark::narrow::UnboundedDivision, I->getDebugLoc());
    }
  apply();
  removeIndexAssumes(F);
  removeDeadCode(F);
  if (!G.onHost()) {
    Low.dropTwinsOfSurvivors();
    removeDeadCode(F);
  }
}

bool Narrower::narrowDivisions() {
  for (Instruction *I : Original) {
    Value *New = division(*I);
    if (New)
      Report.add(remark::div::NarrowedDivision, I->getDebugLoc());
    // An index that was split and is joined again.
    bool Sums =
        I->getOpcode() == Instruction::Add && I->getType()->isIntegerTy(32);
    if (Sums && Low.betterForm(Analysis.form(I, 32)))
      New = Low.of(I);
    if (auto *GEP = dyn_cast<GetElementPtrInst>(I))
      New = Addresses.rewrite(*GEP);
    if (New)
      Replacements[I] = New;
  }
  bool Changed = apply();
  if (Changed) {
    removeDeadCode(F);
    Low.dropTwinsOfSurvivors();
    removeDeadCode(F);
  }
  return Changed;
}

void gpuidx::narrowIndices(Function &F, Guard &G, Assume How, Remarks &Report,
                           Layouts *Arrays) {
  Narrower Pass(F, G, How, Report, Arrays);
  Pass.narrowAll();
  if (Arrays)
    Arrays->HasRuns = Pass.metRun();
}

bool gpuidx::narrowDivisions(Function &F, Guard &G, Remarks &Report) {
  return Narrower(F, G, Assume::Nothing, Report, nullptr).narrowDivisions();
}
