//===- Rivals.cpp - Whether a variant is the fastest for a launch ---------===//
//
// The compiler orders variants for a long launch on the largest card. Another
// card, block size or number of waves can change the order, so each launch asks
// the model again. To keep that quick, a rival that another one always equals
// is left out, which usually leaves one for a grain and none for the others.
//
//===----------------------------------------------------------------------===//

#include "Rivals.h"
#include <algorithm>

using namespace gpuidx;
using namespace gpuidx::plan;

static bool implies(const Variant &V, const Condition &Wanted) {
  return std::any_of(V.Conditions.begin(), V.Conditions.end(),
                     [&](const Condition &C) {
                       return C.Value == Wanted.Value && C.Min >= Wanted.Min &&
                              C.Max <= Wanted.Max;
                     });
}

Contest::Contest(const Kernel &K, const Variant &V)
    : On(K.On), Cost(V.Cost), Grain(V.Grain) {
  if (Cost.Instructions == 0)
    return;
  for (size_t I = &V - K.Variants.data() + 1; I < K.Variants.size(); ++I) {
    const Variant &Later = K.Variants[I];
    if (Later.Grain == 1 &&
        std::all_of(Later.Conditions.begin(), Later.Conditions.end(),
                    [&](const Condition &C) { return implies(V, C); }))
      enter({int(I), Later.Cost});
  }
  enter({Original, K.Cost});
}

bool Contest::isNeverSlower(const Work &A, const Work &B) const {
  return A.Instructions <= B.Instructions && A.Bytes <= B.Bytes &&
         A.Waits <= B.Waits &&
         residentWarps(On, A.Registers) >= residentWarps(On, B.Registers);
}

void Contest::enter(const Rival &New) {
  auto Equals = [&](const Rival &R) { return isNeverSlower(R.Cost, New.Cost); };
  if (New.Cost.Instructions > 0 &&
      !(Grain == 1 && !On.IsCPU && isNeverSlower(Cost, New.Cost)) &&
      ((On.IsCPU && New.Position == Original) ||
       std::none_of(Rivals.begin(), Rivals.end(), Equals)))
    Rivals.push_back(New);
}

static uint64_t blocks(const Geometry &G) {
  return uint64_t{G.Grid[0]} * G.Grid[1] * G.Grid[2];
}

static uint32_t threads(const Geometry &G) {
  return G.Block[0] * G.Block[1] * G.Block[2];
}

double plan::timeOf(const Card &On, const Work &Cost, uint32_t Grain,
                    const Geometry &Given, const Geometry &Own) {
  // A grain that keeps its grid leaves each thread fewer rounds of its loop.
  float Share = float(blocks(Given)) * float(threads(Given)) /
                (float(blocks(Own)) * float(threads(Own)) * float(Grain));
  // A CPU makes vectors of a block's threads, but not of those with a grain.
  constexpr float Unvectorized = 3;
  float Slower = On.IsCPU && Grain > 1 ? Unvectorized : 1;
  return estimateTime(On,
                      {Cost.Instructions * Share * Slower, Cost.Bytes * Share,
                       Cost.Waits * Share, Cost.Registers},
                      blocks(Own), threads(Own));
}

/// How many times as fast as the original a variant must be by the model. A
/// grain is sure to gain only while it streams from memory, along one row. Any
/// other variant may become gathers where the original stayed scalar.
static double leadOnCPU(const Card &On, const Work &Cost, uint32_t Grain,
                        const Geometry &Own) {
  constexpr double CacheOfACore = 2 << 20, Doubt = 2.2;
  const double Bytes = double(blocks(Own)) * threads(Own) * Cost.Bytes;
  const bool Streams = Grain > 1 && threads(Own) == Own.Block[0] &&
                       Bytes > CacheOfACore * On.Multiprocessors;
  return Streams ? 1 : Doubt;
}

std::optional<int> Contest::findWinner(const Geometry &Given,
                                       const Geometry &Own) const {
  double Time = timeOf(On, Cost, Grain, Given, Own);
  const double Lead = On.IsCPU ? leadOnCPU(On, Cost, Grain, Own) : 1;
  for (const Rival &R : Rivals)
    if (estimateTime(On, R.Cost, blocks(Given), threads(Given)) <
        Time * (R.Position == Original ? Lead : 1))
      return R.Position;
  return std::nullopt;
}
