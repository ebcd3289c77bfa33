//===- Rebase.cpp - One base for neighbouring accesses --------------------===//
//
//   p[f(i)], p[f(i) + k]   -->   a = &p[f(i)];  *a, *(a + k)
//
// The first access dominates the second, so both addresses lie in one object,
// and the step between them is `inbounds`. In global memory, an extension of a
// wrapping index is split only where it is proved not to wrap. Two addresses in
// shared memory are less than 2^31 apart, so there the low 32 bits decide.
//
//===----------------------------------------------------------------------===//

#include "gpuidx/Rewrite/Rebase.h"
#include "gpuidx/Analysis/IndexAnalysis.h"
#include "gpuidx/Rewrite/Cleanup.h"
#include "gpuidx/Rewrite/LaunchEmitter.h"
#include "gpuidx/Rewrite/Marks.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace gpuidx;

static constexpr unsigned MostAnchorsTried = 8;

namespace {

struct Access {
  Instruction *I;
  Use *Pointer;
  /// Modulo 2^32, without the terms that its neighbours share.
  Polynomial Offset;
};

/// An access that keeps its address, and those that are placed relative to it.
struct Group {
  Access Anchor;
  std::vector<std::pair<Access, Polynomial>> Members;
};

/// Strength reduction finds the neighbours among the addresses that a loop
/// steps, and chooses their bases with an eye on registers.
class SteppedAddresses {
public:
  SteppedAddresses(Function &F, IndexAnalysis &Analysis)
      : NoLibrary(Triple(F.getParent()->getTargetTriple())), Library(NoLibrary),
        Assumes(F), Evolution(F, Library, Assumes, Analysis.dominators(),
                              Analysis.loops()) {}

  bool contains(Value *Pointer) {
    return isa<SCEVAddRecExpr>(Evolution.getSCEV(Pointer));
  }

private:
  TargetLibraryInfoImpl NoLibrary;
  TargetLibraryInfo Library;
  AssumptionCache Assumes;
  ScalarEvolution Evolution;
};

class Rebaser {
public:
  Rebaser(Function &F, Guard &G, Assume How)
      : F(F), T(G.program().target()), G(G), Analysis(F, G, How) {}

  bool run(Remarks &Report);

private:
  Polynomial withCountersMerged(Polynomial Offset);
  std::optional<Polynomial> distance(const Access &From, const Access &To);
  bool isWorthIt(const Access &A, const Polynomial &Gap);
  bool join(SmallVectorImpl<Group> &Groups, const Access &A, bool ByConstant);
  unsigned rewrite(const Group &Together);

  Function &F;
  const Target &T;
  Guard &G;
  IndexAnalysis Analysis;
};

} // namespace

static Use *pointerOf(Instruction &I) {
  if (auto *Store = dyn_cast<StoreInst>(&I))
    return Store->isVolatile() ? nullptr : &I.getOperandUse(1);
  return isa<LoadInst, AtomicRMWInst>(I) && !I.isVolatile()
             ? &I.getOperandUse(0)
             : nullptr;
}

/// The space that an access will be in once generic pointers are resolved.
static unsigned addressSpaceOf(const Access &A) {
  unsigned Space = A.Pointer->get()->getType()->getPointerAddressSpace();
  return Space ? Space
               : getUnderlyingObject(*A.Pointer)
                     ->getType()
                     ->getPointerAddressSpace();
}

/// Words of arithmetic that only V needs.
static unsigned privateWork(const Value *V, unsigned Depth = 0) {
  auto *I = dyn_cast<Instruction>(V);
  if (!I || !I->hasOneUse() || Depth > 6 ||
      !isa<GetElementPtrInst, BinaryOperator, CastInst>(I))
    return 0;
  unsigned Work = I->getType()->isIntegerTy(32) ? 1 : 2;
  if (isa<CastInst>(I) || (isa<GetElementPtrInst>(I) &&
                           cast<GetElementPtrInst>(I)->hasAllConstantIndices()))
    Work = 0;
  for (const Value *Operand : I->operands())
    Work += privateWork(Operand, Depth + 1);
  return Work;
}

bool Rebaser::isWorthIt(const Access &A, const Polynomial &Gap) {
  if (std::optional<Int> Bytes = Gap.asConstant()) {
    // A base may be moved down to the lowest of its accesses.
    Int Reach = T.immediateOffsets(addressSpaceOf(A)).Max;
    return -Reach <= *Bytes && *Bytes <= Reach;
  }
  if (addressSpaceOf(A) == Target::SharedAddressSpace)
    return false;
  // A variant rebuilds the sum, whatever the kernel shares of it. Strides in
  // bytes then leave it a 64-bit addition too, which is all that a step costs.
  if (G.onHost() && !T.prefersByteOffsets() && !Gap.dividedBy({{}, 2}))
    return true;
  unsigned Terms = (Gap - Gap.constantTerm()).terms().size();
  unsigned Work = G.onHost() ? 3 : 2 * Terms + Gap.degree();
  return privateWork(*A.Pointer) > Work;
}

/// Strength reduction may have given an address a counter of its own. Modulo
/// 2^32, that follows from one that counts the loop's rounds.
Polynomial Rebaser::withCountersMerged(Polynomial Offset) {
  struct Counter {
    Polynomial First;
    Int Step;
  };
  auto AsCounter = [&](PHINode &Phi) -> std::optional<Counter> {
    Loop *L = Analysis.loops().getLoopFor(Phi.getParent());
    BasicBlock *Before, *Latch;
    if (!L || L->getHeader() != Phi.getParent() ||
        !L->getIncomingAndBackEdge(Before, Latch) ||
        !(Phi.getType()->isIntegerTy(32) || Phi.getType()->isIntegerTy(64)))
      return std::nullopt;
    auto From = [&](BasicBlock *Way) {
      return Analysis.form(Phi.getIncomingValueForBlock(Way), 32);
    };
    if (auto Step =
            (From(Latch) - Analysis.form(&Phi, 32)).wrapped(32).asConstant())
      return Counter{From(Before), *Step};
    return std::nullopt;
  };
  for (Variable V : Offset.atoms()) {
    const Atom &What = Analysis.atom(V);
    auto *Phi =
        What.What == Atom::Opaque ? dyn_cast_or_null<PHINode>(What.V) : nullptr;
    std::optional<Counter> Own = Phi ? AsCounter(*Phi) : std::nullopt;
    if (!Own)
      continue;
    for (PHINode &Other : Phi->getParent()->phis())
      if (std::optional<Counter> Unit = AsCounter(Other);
          Unit && (Unit->Step == 1 || Unit->Step == -1)) {
        Polynomial Rounds =
            (Analysis.form(&Other, 32) - Unit->First) * Unit->Step;
        if (Polynomial Merged =
                Offset.substitute(V, Own->First + Rounds * Own->Step);
            Merged.isValid())
          Offset = Merged.wrapped(32);
        break;
      }
  }
  return Offset;
}

std::optional<Polynomial> Rebaser::distance(const Access &From,
                                            const Access &To) {
  if (addressSpaceOf(To) == Target::SharedAddressSpace)
    return (To.Offset - From.Offset).wrapped(32);
  Polynomial Gap;
  if (Analysis.attempt([&] {
        Address A = Analysis.address(*From.Pointer),
                B = Analysis.address(*To.Pointer);
        Gap = (B.Offset - A.Offset)
                  .wrapped(F.getDataLayout().getIndexTypeSizeInBits(
                      A.Base->getType()));
        return A.Base == B.Base && Gap.isValid() && !Gap.hasAtoms() &&
               isWorthIt(To, Gap);
      }))
    return Gap;
  return std::nullopt;
}

bool Rebaser::join(SmallVectorImpl<Group> &Groups, const Access &A,
                   bool ByConstant) {
  for (Group &Together : MutableArrayRef(Groups).take_back(MostAnchorsTried)) {
    const Access &Anchor = Together.Anchor;
    Polynomial Gap = (A.Offset - Anchor.Offset).wrapped(32);
    if (Gap.asConstant().has_value() != ByConstant || !isWorthIt(A, Gap) ||
        !Analysis.dominators().dominates(Anchor.I, A.I))
      continue;
    if (std::optional<Polynomial> Exact = distance(Anchor, A)) {
      Together.Members.emplace_back(A, *Exact);
      return true;
    }
  }
  return false;
}

/// Makes `base + counter` a pointer that the loop steps. ptxas then shares
/// loads among the rounds that it unrolls, which it cannot once that counter is
/// narrowed and extended again.
static void stepPointer(Use &Pointer, const LoopInfo &LI) {
  Value *Base, *Offset, *First, *Step;
  BinaryOperator *Next;
  if (!match(Pointer.get(), m_PtrAdd(m_Value(Base), m_Value(Offset))) ||
      !isa<Constant>(Base) || !Offset->getType()->isIntegerTy(64))
    return;
  auto *Counter = dyn_cast<PHINode>(Offset);
  if (!Counter || !LI.isLoopHeader(Counter->getParent()) ||
      !matchSimpleRecurrence(Counter, Next, First, Step) ||
      Next->getOpcode() != Instruction::Add || !isa<ConstantInt>(Step))
    return;
  PHINode *Walk = IRBuilder<>(Counter).CreatePHI(Base->getType(), 2, "walk");
  for (auto [Way, From] : zip(Counter->incoming_values(), Counter->blocks())) {
    IRBuilder<> B(From->getTerminator());
    Walk->addIncoming(Way == Next ? B.CreatePtrAdd(Walk, Step)
                                  : B.CreatePtrAdd(Base, Way),
                      From);
  }
  Pointer.set(Walk);
}

unsigned Rebaser::rewrite(const Group &Together) {
  if (G.onHost() && !Together.Members.empty() &&
      addressSpaceOf(Together.Anchor) == Target::SharedAddressSpace)
    stepPointer(*Together.Anchor.Pointer, Analysis.loops());
  Value *Base = *Together.Anchor.Pointer;
  const DataLayout &DL = F.getDataLayout();
  unsigned Width = DL.getIndexTypeSizeInBits(Base->getType());
  Int Lowest = 0;
  for (const auto &[A, Gap] : Together.Members)
    Lowest = std::min(Lowest, Gap.asConstant().value_or(0));

  auto Members = Together.Members;
  // The lowest address may be outside the object if its access is skipped, and
  // the base of a generic access alone decides which memory that goes to.
  bool Lowered =
      Base->getType()->getPointerAddressSpace() != T.genericAddressSpace() &&
      Lowest < T.immediateOffsets(addressSpaceOf(Together.Anchor)).Min;
  if (Lowered) {
    // The freeze keeps the back end from folding the base into the offsets.
    IRBuilder<> B(Together.Anchor.I);
    Base = B.CreateFreeze(
        B.CreatePtrAdd(Base,
                       B.getIntN(Width, uint64_t(Lowest) & maxUIntN(Width))),
        "base");
    Members.emplace_back(Together.Anchor, 0);
  }
  // Not at the kernel's top, where a guard's other side would pay for it too.
  BasicBlock *Top = Together.Anchor.I->getParent();
  while (Loop *Around = Analysis.loops().getLoopFor(Top))
    Top = Analysis.dominators()[Around->getHeader()]->getIDom()->getBlock();
  LaunchEmitter Launch(*Top, G);
  unsigned Count = 0;
  for (const auto &[A, Gap] : Members) {
    Value *Old = *A.Pointer;
    APInt Here(Width, 0), There(Width, 0);
    Value *Bare = Old->stripAndAccumulateConstantOffsets(DL, Here, true);
    auto StartsAtBase = [&](Value *V) {
      auto *GEP = dyn_cast<GetElementPtrInst>(V);
      return GEP && GEP->getPointerOperand() == Base;
    };
    // Front ends often leave neighbours in this shape already.
    if (StartsAtBase(Old) || (!Gap.asConstant() && StartsAtBase(Bare)) ||
        (!Lowered &&
         Bare == Base->stripAndAccumulateConstantOffsets(DL, There, true)))
      continue;
    IRBuilder<> B(A.I);
    Polynomial Step = Lowered ? Gap - Lowest : Gap;
    Value *From = Base;
    if (!Step.asConstant() && !G.onHost()) {
      // The rows above and below share one product; the rest is an immediate.
      Polynomial Rows = Step - Step.constantTerm();
      bool Back = Rows.terms().back().Coefficient < 0;
      Value *Size = Launch.emit(Back ? -Rows : Rows, Width);
      From = B.CreatePtrAdd(Base, Back ? B.CreateNeg(Size) : Size);
      Step = Step.constantTerm();
    }
    Value *Bytes = Launch.emit(Step, Width);
    A.Pointer->set(Lowered || From != Base
                       ? B.CreatePtrAdd(From, Bytes)
                       : B.CreateInBoundsPtrAdd(From, Bytes));
    ++Count;
  }
  return Count;
}

bool Rebaser::run(Remarks &Report) {
  G.setPurpose(purpose::Neighbours);
  // Keyed by the order in which bases appear, to be the same in every run.
  DenseMap<Value *, unsigned> Bases;
  std::map<std::pair<unsigned, Polynomial>, SmallVector<Group, 1>> Families;
  std::optional<SteppedAddresses> Stepped;
  if (!G.onHost() && !Analysis.loops().empty())
    Stepped.emplace(F, Analysis);
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&F))
    for (Instruction &I : *Block) {
      Use *Pointer = pointerOf(I);
      if (!Pointer || !isa<GetElementPtrInst>(*Pointer))
        continue;
      Type *Accessed =
          isa<StoreInst>(I) ? I.getOperand(0)->getType() : I.getType();
      uint64_t Bytes = F.getDataLayout().getTypeStoreSize(Accessed);
      if (Bytes == 0 || (Bytes == 1 && !T.allowsChainedByteOffsets()))
        continue;
      Address Where = Analysis.address(*Pointer, 32);
      if (!Where.Offset.hasAtoms() || isa<AllocaInst>(Where.Base))
        continue;
      Access A{&I, Pointer, {}};
      if (addressSpaceOf(A) == Target::SharedAddressSpace)
        Where.Offset = withCountersMerged(Where.Offset);
      A.Offset = Where.Offset.launchPart();
      bool InDeviceLoop = Stepped && Analysis.loops().getLoopFor(Block);
      if (InDeviceLoop && addressSpaceOf(A) != Target::SharedAddressSpace &&
          Stepped->contains(*Pointer))
        continue;
      unsigned Base = Bases.try_emplace(Where.Base, Bases.size()).first->second;
      auto &Groups = Families[{Base, Where.Offset - A.Offset}];
      if (join(Groups, A, /*ByConstant=*/true))
        continue;
      // One that is a launch value away may have constant neighbours itself.
      if (!InDeviceLoop)
        join(Groups, A, /*ByConstant=*/false);
      Groups.push_back({A, {}});
    }

  Stepped.reset();
  bool Changed = false;
  for (auto &[Key, Groups] : Families)
    for (const Group &Together : Groups)
      if (unsigned Count = rewrite(Together)) {
        Report.add(remark::rebase::SharedBase, Together.Anchor.I->getDebugLoc(),
                   Count);
        Changed = true;
      }
  return Changed;
}

bool gpuidx::rebaseAccesses(Function &F, Guard &G, Assume How,
                            Remarks &Report) {
  bool Changed = Rebaser(F, G, How).run(Report);
  if (Changed)
    removeDeadCode(F);
  return Changed;
}

bool gpuidx::hasNeighbours(Function &F) {
  return count_if(instructions(F),
                  [](Instruction &I) { return pointerOf(I); }) >= 2;
}
