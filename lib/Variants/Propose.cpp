//===- Propose.cpp - Which variants a kernel could have -------------------===//
//
// Each specialization (a rank, cheap exponents, short loops, or none) has a
// family of variants. This file puts the families in order.
//
//===----------------------------------------------------------------------===//

#include "Propose.h"
#include "Family.h"
#include "Loops.h"
#include "Specialize.h"
#include "gpuidx/Rewrite/Marks.h"
#include "gpuidx/Rewrite/Quotients.h"

using namespace llvm;
using namespace gpuidx;

/// Arrays with more axes are rare.
static constexpr unsigned UsualRanks = 4;

/// For the launches that fail the guard of Small, a simplified version, by
/// their divisions. The others may have a 32-bit copy in the kernel itself.
static std::optional<Candidate> proposeHuge(const Version &Small,
                                            const Cost &Original) {
  Engine &E = Small.engine();
  LaunchProgram &P = E.Program;
  if (!E.Opts.Div || !Small.Suffix.empty() ||
      none_of(divisionsOf(Small.kernel()),
              [](BinaryOperator *I) { return I->getType()->isIntegerTy(64); }))
    return std::nullopt;
  NodeId Fits = P.constant(-1, 1);
  for (const Guard::Condition &C : Small.G.conditions())
    if (C.Purpose == purpose::Division)
      Fits = P.binary(Opcode::And, Fits, P.isWithin(C.Value, C.Range));
  Version V(E, Assume::Nothing);
  V.Suffix = "huge";
  if (wasTakenBack(V) || V.take(Step::Specialize, [&] {
        V.G.setPurpose(purpose::LargeDividends);
        return V.G.requireTrue(P.negation(Fits)) &&
                       planHugeDivisions(V.kernel(), V.G)
                   ? Refusal()
                   : remark::variants::WouldNotPay;
      }))
    return std::nullopt;
  V.advance(Step::Narrow);
  Cost Own = V.cost();
  Own.Usual.Bytes = Original.Usual.Bytes,
  Own.Usual.Waits = Original.Usual.Waits;
  if (!pays(Own, Original, V.G, E.Card) ||
      !paysClearly(Own, Original, E.Card)) {
    V.refuse(remark::variants::WouldNotPay);
    return std::nullopt;
  }
  return Candidate{std::move(V), Fallback, Own};
}

/// Keeps those of Once that are clearly lighter than what would take their
/// launches. Estimates count several rounds, so they get that one's, scaled.
static void addOnce(std::vector<Candidate> Once,
                    std::vector<Candidate> &General) {
  constexpr float MostShare = 0.88F;
  std::ptrdiff_t Next = 0;
  for (Candidate &C : Once) {
    auto Like = find_if(General, [&](const Candidate &Other) {
      auto [Before, After] = StringRef(C.Variant.Suffix).split("once_");
      return (Before + After).str() == Other.Variant.Suffix;
    });
    bool StandsBy = C.Variant.Grain == 1 &&
                    isLongOnlyInX(C.Variant.kernel(), C.Variant.target()) &&
                    any_of(General, [](const Candidate &Other) {
                      return Other.Variant.Grain > 1;
                    });
    float Share =
        Like == General.end() ? 0 : C.Estimate.Light / Like->Estimate.Light;
    if (StandsBy || Share > MostShare) {
      C.Variant.refuse(remark::variants::WouldNotPay);
      continue;
    }
    if (Like != General.end())
      C.Estimate.Usual.Instructions = Like->Estimate.Usual.Instructions * Share;
    else
      Like = find_if(General, [&](const Candidate &Other) {
        return C.Variant.Grain > 1 || Other.Variant.Grain == 1;
      });
    C.Priority += LaterFamily;
    Next = std::max(Next, Like - General.begin());
    General.insert(General.begin() + Next++, std::move(C));
  }
}

static void append(std::vector<Candidate> &To, std::vector<Candidate> More) {
  std::move(More.begin(), More.end(), std::back_inserter(To));
}

/// Base's own family, those for its usual loops and scales before it, and those
/// for negative shifts and huge launches after it.
static std::vector<Candidate> proposeAround(Version Base,
                                            const Cost &Original) {
  std::vector<Candidate> All;
  for (Version &V : specializeWindows(Base))
    append(All, proposeFamily(std::move(V), Scope::Gathers, Original));
  // A window's variants have dropped their grid-stride loops already.
  std::optional<Version> Once =
      All.empty() ? specializeCoveringGrid(Base) : std::nullopt;
  for (auto Specialize : {specializeIdleRounds, specializeScales})
    if (std::optional<Version> V = Specialize(Base))
      append(All, proposeFamily(std::move(*V), Scope::Gathers, Original));
  std::vector<Candidate> Signed;
  if (std::optional<Version> V = specializeNegativeShifts(Base))
    Signed = proposeFamily(std::move(*V), Scope::Fallbacks, Original);
  Base.advance(Step::Simplify);
  std::optional<Candidate> Huge = proposeHuge(Base, Original);
  std::vector<Candidate> General =
      proposeFamily(std::move(Base), Scope::General, Original);

  // The estimate of a loop has a made-up number of rounds, and may be less.
  float Rolled = Original.Usual.Instructions;
  for (const Candidate &C : General)
    if (C.Variant.Grain == 1)
      Rolled = std::min(Rolled, C.Estimate.Usual.Instructions);
  for (Candidate &C : All)
    C.Estimate.Usual.Instructions = std::min(C.Estimate.Usual.Instructions,
                                             Rolled * float(C.Variant.Grain));
  if (Once)
    addOnce(proposeFamily(std::move(*Once), Scope::Usual, Original), General);
  append(All, std::move(General));
  append(All, std::move(Signed));
  if (Huge)
    All.push_back(std::move(*Huge));
  return All;
}

std::vector<Candidate> gpuidx::proposeVariants(Engine &E,
                                               const Cost &Original) {
  std::vector<Candidate> All;
  Version Base(E, Assume::IfLikely);
  std::vector<Version> Ranks = specializeRanks(Base);
  for (auto [N, V] : enumerate(Ranks))
    append(All, proposeFamily(std::move(V),
                              N >= UsualRanks ? Scope::Rare : Scope::Usual,
                              Original));
  if (!Ranks.empty())
    return All;
  if (std::optional<Version> Cheap = specializeExponents(Base))
    All = proposeFamily(std::move(*Cheap), Scope::Usual, Original);
  else if (std::optional<Version> Plain = specializeMultipliers(Base))
    All = proposeAround(std::move(*Plain), Original);
  if (All.empty())
    return proposeAround(std::move(Base), Original);
  append(All, proposeFamily(std::move(Base), Scope::Rare, Original));
  return All;
}
