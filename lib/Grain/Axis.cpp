//===- Axis.cpp - The axis along which a block reduces --------------------===//

#include "Axis.h"
#include "gpuidx/Rewrite/Cleanup.h"
#include "gpuidx/Rewrite/Layouts.h"
#include "gpuidx/Rewrite/Marks.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace gpuidx;

/// One of the operands of a maximum, or the host's choice between them. Null if
/// the maximum must stay.
static Value *settle(Instruction &Max, IndexAnalysis &Analysis,
                     bool LaterAxesToo) {
  auto Moves = [&](unsigned Side) {
    return followsThreads(Analysis, Analysis.form(Max.getOperand(Side)));
  };
  if (Moves(0) == Moves(1))
    return nullptr;
  Value *Threads = Max.getOperand(Moves(1)), *Blocks = Max.getOperand(Moves(0));
  if (Analysis.node(Blocks))
    return nullptr;
  bool LaterAxis = all_of(Analysis.form(Threads).atoms(), [&](Variable V) {
    return Analysis.atom(V).What == Atom::Quotient;
  });
  auto Lead = [&](Value *Winner, Value *Loser) {
    Polynomial Least = Analysis.valueBounds(Winner, true, Max.getParent()).Lo;
    return Least - Analysis.valueBounds(Loser, true, Max.getParent()).Hi;
  };
  Guard &G = Analysis.guard();
  if (!LaterAxis || !LaterAxesToo) {
    if (LaterAxis)
      std::swap(Threads, Blocks);
    return G.require(Lead(Threads, Blocks), Interval::atLeast(0),
                     Assume::Anything)
               ? Threads
               : nullptr;
  }
  LaunchProgram &P = G.program();
  std::optional<NodeId> OfThreads = P.exact(Lead(Threads, Blocks)),
                        OfBlocks = P.exact(Lead(Blocks, Threads));
  if (!OfThreads || !OfBlocks ||
      !G.require(
          Polynomial::variable(P.binary(Opcode::SMax, *OfThreads, *OfBlocks)),
          Interval::atLeast(0), Assume::Anything))
    return nullptr;
  IRBuilder<> B(&Max);
  return B.CreateSelect(
      LaunchNodes::placeholder(
          B, P.binary(Opcode::SignedLess, *OfBlocks, P.constant(0)), 1),
      Threads, Blocks);
}

void gpuidx::followThreadsAxis(Version &D, bool LaterAxesToo) {
  {
    IndexAnalysis Analysis(D.kernel(), D.G, Assume::IfLikely);
    D.G.setPurpose(purpose::ContiguousAxis);
    SmallVector<std::pair<Instruction *, WeakTrackingVH>> Settled;
    for (Instruction &I : instructions(D.kernel())) {
      auto *Max = dyn_cast<MinMaxIntrinsic>(&I);
      Value *Simpler = nullptr;
      if (Max && Max->getIntrinsicID() == Intrinsic::smax &&
          IndexAnalysis::isIndexType(I.getType()) && Analysis.attempt([&] {
            return (Simpler = settle(I, Analysis, LaterAxesToo));
          }))
        Settled.emplace_back(&I, Simpler);
    }
    for (auto &[Max, Simpler] : Settled)
      Max->replaceAllUsesWith(Simpler);
  }
  removeDeadCode(D.kernel());
}

SmallVector<std::pair<PHINode *, Polynomial>>
gpuidx::countersFromThread(IndexAnalysis &Analysis) {
  SmallVector<std::pair<PHINode *, Polynomial>> Counters;
  Variable Thread = Analysis.idAtom({Builtin::ThreadId, 0});
  for (Loop *L : Analysis.loops().getLoopsInPreorder())
    for (PHINode &Phi : L->getHeader()->phis()) {
      BasicBlock *Before = L->getLoopPredecessor();
      if (!Before || !IndexAnalysis::isIndexType(Phi.getType()))
        continue;
      Polynomial Start =
          Analysis.form(Phi.getIncomingValueForBlock(Before), 32);
      if (Start.cofactor(Thread) == 1)
        Counters.emplace_back(&Phi, Start);
    }
  return Counters;
}

void gpuidx::countFromZero(Version &D) {
  IndexAnalysis Analysis(D.kernel(), D.G, Assume::IfLikely);
  for (const auto &[Phi, Start] : countersFromThread(Analysis)) {
    if (Phi->getNumIncomingValues() != 2 || Start.constantTerm() != 1)
      continue;
    Value *One = ConstantInt::get(Phi->getType(), 1);
    Instruction *Old = BinaryOperator::CreateAdd(
        Phi, One, "from.one", Phi->getParent()->getFirstInsertionPt());
    Phi->replaceAllUsesWith(Old);
    Old->setOperand(0, Phi);
    for (Use &In : Phi->incoming_values())
      In.set(IRBuilder<>(Phi->getIncomingBlock(In)->getTerminator())
                 .CreateSub(In, One));
  }
}
