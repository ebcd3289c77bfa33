//===- Slabs.cpp - Lanes along the last axis of a grid of tiles -----------===//
//
// A kernel may get its tile's coordinates from a flat grid, by dividing:
//
//   x = b % nx,   y = b / nx % ny,   z = b / (nx * ny)
//
// Blocks that are a multiple of nx * ny apart differ in z alone, and by a
// launch value. As lanes of one thread they share every division. Proof:
// test/Proofs/runs.smt2.
//
//===----------------------------------------------------------------------===//

#include "Slabs.h"
#include "gpuidx/Rewrite/Marks.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace gpuidx;

/// At most one thread in so many may lack its last lane, since such a thread
/// runs the others one by one.
static constexpr Int ThreadsPerTail = 8;

std::optional<Polynomial::Term> gpuidx::divisorOf(Instruction &I,
                                                  IndexAnalysis &Analysis) {
  const APInt *C;
  if (!I.getType()->isIntegerTy(32))
    return std::nullopt;
  if (match(&I, m_LShr(m_Value(), m_APInt(C))) && C->ult(31))
    return Polynomial::Term{{}, powerOfTwo(C->getZExtValue())};
  if (match(&I, m_And(m_Value(), m_LowBitMask(C))) && C->countr_one() < 31)
    return Polynomial::Term{{}, powerOfTwo(C->countr_one())};
  if (!isSmallQuotient(&I))
    return std::nullopt;
  Polynomial By = Analysis.form(I.getOperand(1), 32);
  if (By.hasAtoms() || By.terms().size() != 1 || By.terms()[0].Coefficient < 0)
    return std::nullopt;
  return By.terms()[0];
}

std::optional<Polynomial> gpuidx::blocksPerLayer(IndexAnalysis &Analysis,
                                                 const IdValues &Ids) {
  Polynomial Layer = 1;
  // Each value is the block's id, divided by so much.
  SmallVector<std::pair<Value *, Polynomial>> Pending;
  for (Value *Id : Ids.Block)
    Pending.emplace_back(Id, 1);
  while (!Pending.empty()) {
    auto [V, Before] = Pending.pop_back_val();
    for (User *By : V->users()) {
      auto &I = *cast<Instruction>(By);
      std::optional<Polynomial::Term> Divisor = divisorOf(I, Analysis);
      if (!Divisor || I.getOperand(0) != V)
        continue;
      Polynomial Whole = Before * Polynomial(*Divisor);
      if (!Whole.isValid())
        return std::nullopt;
      if (Whole.dividedBy(Layer.terms()[0]))
        Layer = Whole;
      if (I.getOpcode() != Instruction::And)
        Pending.emplace_back(&I, Whole);
    }
  }
  return Layer == 1 ? std::nullopt : std::optional(Layer);
}

std::optional<Polynomial>
gpuidx::requireSlabs(Version &D, const Polynomial &Layer, unsigned Grain) {
  LaunchProgram &P = D.program();
  Polynomial Grid = Polynomial::variable(D.Grid[0]), Round = Layer * Grain;
  Polynomial Slab = Layer * Polynomial::variable(P.binary(
                                Opcode::UDiv, P.wrapping(Grid + Round - 1, 64),
                                P.wrapping(Round, 64)));
  Polynomial Spare = Slab * Grain - Grid;
  auto Require = [&](const Polynomial &Of, Interval Range) {
    return D.G.require(Of, Range, Assume::Anything);
  };
  D.G.setPurpose(purpose::ManyLayers);
  if (!Require(Slab, {1, SlabsSpan / Grain}) ||
      !Require(Spare, Interval::atLeast(0)) ||
      !Require(D.options().MinThreads == 1 ? Grid - Slab
                                           : Slab - Spare * ThreadsPerTail,
               Interval::atLeast(0)))
    return std::nullopt;
  return Slab;
}
