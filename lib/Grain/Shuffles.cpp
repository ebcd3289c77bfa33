//===- Shuffles.cpp - Shuffles between the lanes of threads ---------------===//
//
// The source of each original lane is worked out as a number, so any spelling
// of the selector will do. A source within the same thread needs no
// instruction.
//
//===----------------------------------------------------------------------===//

#include "Shuffles.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace gpuidx;

static constexpr unsigned DeepestSelector = 10;

/// V in one lane of any warp, in blocks whose rows are whole warps.
static Constant *inLane(Value *V, unsigned Lane, unsigned WarpSize,
                        const Target &T, unsigned Depth = 0) {
  auto *I = dyn_cast<Instruction>(V);
  if (!I || Depth > DeepestSelector)
    return dyn_cast<ConstantInt>(V);
  Value *Id;
  if (uint64_t Mask;
      PatternMatch::match(I, m_And(m_Value(Id), m_ConstantInt(Mask))) &&
      Mask < WarpSize)
    if (std::optional<Builtin> Which = T.builtin(*Id);
        Which && Which->What == Builtin::ThreadId && Which->Dim == 0)
      return ConstantInt::get(I->getType(), Lane & Mask);
  if (!isa<BinaryOperator, CastInst, ICmpInst, SelectInst>(I))
    return nullptr;
  SmallVector<Constant *, 3> Operands;
  for (Value *Operand : I->operands())
    if (!Operands.emplace_back(inLane(Operand, Lane, WarpSize, T, Depth + 1)))
      return nullptr;
  return ConstantFoldInstOperands(I, Operands, I->getDataLayout());
}

std::optional<LaneShuffle> LaneShuffle::match(const Cooperation &How,
                                              unsigned WarpSize, unsigned Grain,
                                              const Target &T) {
  SmallVector<unsigned, 64> From;
  for (unsigned Lane = 0; Lane < WarpSize; ++Lane) {
    auto *Selector =
        dyn_cast_or_null<ConstantInt>(inLane(How.Selector, Lane, WarpSize, T));
    if (!Selector || Selector->getZExtValue() / How.SelectorScale >= WarpSize)
      return std::nullopt;
    unsigned N = Selector->getZExtValue() / How.SelectorScale;
    From.push_back(How.What == Cooperation::ShuffleFrom  ? N
                   : How.What == Cooperation::ShuffleXor ? Lane ^ N
                   : Lane + N < WarpSize                 ? Lane + N
                                                         : Lane);
  }
  LaneShuffle Result;
  unsigned Width = Result.Width = WarpSize / Grain;
  for (unsigned Lane = 0; Lane < Grain; ++Lane) {
    auto Fits = [&](const Source &S) {
      return all_of(seq(Width), [&](unsigned Thread) {
        unsigned Other = S.How == Cooperation::ShuffleFrom  ? S.Amount
                         : S.How == Cooperation::ShuffleXor ? Thread ^ S.Amount
                                                            : Thread + S.Amount;
        return From[Thread * Grain + Lane] == (Thread < S.Keeps
                                                   ? Other * Grain + S.Lane
                                                   : Thread * Grain + Lane);
      });
    };
    unsigned Register = From[Lane] % Grain, Amount = From[Lane] / Grain;
    std::array<Source, 3> Patterns{
        {{Register, Cooperation::ShuffleXor, Amount, Width},
         {Register, Cooperation::ShuffleFrom, Amount, Width},
         {Register, Cooperation::ShuffleDown, Amount, Width - Amount}}};
    auto *Found = find_if(Patterns, Fits);
    if (Found == Patterns.end())
      return std::nullopt;
    Result.Sources.push_back(*Found);
  }
  return Result;
}

Jam::PerLane LaneShuffle::emit(IRBuilderBase &B, ArrayRef<Value *> Data,
                               Value *Thread, bool Together,
                               const Target &T) const {
  std::map<std::tuple<Value *, Cooperation::Kind, unsigned>, Value *> Made;
  Jam::PerLane All;
  for (auto [S, Own] : zip(Sources, Data)) {
    Value *V = Data[S.Lane];
    if (S.Amount || S.How == Cooperation::ShuffleFrom) {
      Value *&Moved = Made[{V, S.How, S.Amount}];
      if (!Moved)
        Moved = B.CreateBitCast(
            T.shuffleInRuns(B,
                            {S.How, B.CreateBitCast(V, B.getInt32Ty()),
                             B.getInt32(S.Amount)},
                            Width, Together),
            V->getType());
      V = Moved;
    }
    // Past the run's end, the shuffle gives the thread's own source.
    if (S.Keeps < Width && Data[S.Lane] != Own)
      V = B.CreateSelect(
          B.CreateICmpULT(B.CreateAnd(Thread, Width - 1), B.getInt32(S.Keeps)),
          V, Own);
    All.push_back(V);
  }
  return All;
}
