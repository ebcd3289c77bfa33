//===- Shapes.cpp - The recent shapes of a kernel -------------------------===//
//
// Launches of one shape should take the same time, so a shape includes the
// integer arguments. A plan has no types, but pointers and floats give
// themselves away by their size when read as integers. A counter does not: it
// is found out when it has filled the table with shapes that do not come again.
//
// Only times depend on all this. Two shapes may share a key, since a version's
// conditions are checked at every launch.
//
//===----------------------------------------------------------------------===//

#include "Shapes.h"
#include "gpuidx/Plan/Arithmetic.h"
#include <algorithm>
#include <cstring>
#include <unordered_set>

using namespace gpuidx;
using namespace gpuidx::launch;

/// Device addresses and normal doubles are above the one, and normal floats,
/// whether positive or negative, above the other.
static constexpr int64_t BelowPointers = int64_t{1} << 32,
                         BelowFloats = 1 << 23;

static uint64_t mix(uint64_t Seed, uint64_t Value) {
  constexpr uint64_t GoldenRatio = 0x9e3779b97f4a7c15;
  uint64_t Bits = (Seed + 1) * GoldenRatio + Value;
  for (int Round = 0; Round < 2; ++Round)
    Bits = (Bits ^ Bits >> 32) * GoldenRatio;
  return Bits ^ Bits >> 32;
}

uint64_t Shapes::Size::hash(void **Arguments) const {
  const auto *Bytes = static_cast<const char *>(Arguments[Parameter]);
  if (IsIgnored || !Bytes)
    return 0;
  uint64_t Raw = 0;
  std::memcpy(&Raw, Bytes + Offset, Bits / 8);
  int64_t Value = plan::signExtend(Raw, Bits);
  return Value > -Limit && Value < Limit
             ? mix(uint64_t{Parameter} << 32 | Offset, Value)
             : 0;
}

Shapes::Shapes(const plan::Kernel &K) : Variants(K.Variants.size()) {
  std::vector<bool> IsRead(K.Parameters.size());
  for (const plan::Node &N : K.Nodes)
    if (N.Op == plan::Opcode::Argument) {
      Sizes.push_back({N.A, uint32_t(N.Immediate), N.Bits, BelowPointers});
      IsRead[N.A] = true;
    }
  // A trip count or a flag need not appear in any index. Larger parameters
  // have padding, and those of two bytes are mostly floats.
  for (uint32_t I = 0; I < K.Parameters.size(); ++I)
    if (uint32_t Bytes = K.Parameters[I].Size;
        !IsRead[I] && (Bytes == 1 || Bytes == 4 || Bytes == 8))
      Sizes.push_back(
          {I, 0, Bytes * 8, Bytes == 4 ? BelowFloats : BelowPointers});
}

std::shared_ptr<Trial> Shapes::find(const Outline &O, void **Arguments,
                                    Totals &Sum) {
  uint64_t Key = mix(mix(O.Kind, O.Expected), O.SharedBytes);
  for (unsigned D = 0; D < 3; ++D)
    Key = mix(Key, uint64_t{O.Given.Grid[D]} << 32 | O.Given.Block[D]);
  for (const Size &S : Sizes)
    Key += S.hash(Arguments);
  if (auto Known = ByKey.find(Key); Known != ByKey.end()) {
    Recent.splice(Recent.begin(), Recent, Known->second);
    return Recent.front().Versions;
  }
  if (Recent.size() == Capacity) {
    makeRoom(Sum);
    return find(O, Arguments, Sum); // That may have changed the key.
  }

  // All that can throw comes before the two containers are joined.
  std::list<Entry> New{
      {Key, {}, std::make_shared<Trial>(Variants, O.Expected)}};
  for (const Size &S : Sizes)
    New.front().Parts.push_back(S.hash(Arguments));
  ByKey.emplace(Key, New.begin());
  Recent.splice(Recent.begin(), New);
  ++AddedSinceReview;
  return Recent.front().Versions;
}

void Shapes::makeRoom(Totals &Sum) {
  size_t Keep = Capacity - 1;
  if (AddedSinceReview >= Capacity && !Recent.back().Versions->hasEnded()) {
    AddedSinceReview = 0;
    if (ignoreRestlessSizes())
      Keep = 0;
  }
  for (; Recent.size() > Keep; Recent.pop_back()) {
    Recent.back().Versions->addTo(Sum);
    ByKey.erase(Recent.back().Key);
  }
}

/// Leaves out the sizes with the most values, as many as it takes to make four
/// shapes one. If it is the grid that varies that never happens, and all stay.
bool Shapes::ignoreRestlessSizes() {
  auto CountValues = [&](auto ValueOf) {
    std::unordered_set<uint64_t> Values;
    for (const Entry &E : Recent)
      Values.insert(ValueOf(E));
    return Values.size();
  };
  std::vector<std::pair<size_t, size_t>> Ranked;
  Ranked.reserve(Sizes.size());
  for (size_t I = 0; I < Sizes.size(); ++I)
    Ranked.emplace_back(CountValues([&](const Entry &E) { return E.Parts[I]; }),
                        I);
  std::sort(Ranked.rbegin(), Ranked.rend());

  for (size_t Count = 1; Count <= Ranked.size(); ++Count) {
    auto KeyWithout = [&](const Entry &E) {
      uint64_t Key = E.Key;
      for (size_t I = 0; I < Count; ++I)
        Key -= E.Parts[Ranked[I].second];
      return Key;
    };
    if (CountValues(KeyWithout) > Capacity / 4)
      continue;
    for (size_t I = 0; I < Count; ++I)
      Sizes[Ranked[I].second].IsIgnored = true;
    return true;
  }
  return false;
}

void Shapes::addTo(Totals &Sum) const {
  for (const Entry &E : Recent)
    E.Versions->addTo(Sum);
  for (const Size &S : Sizes)
    if (S.IsIgnored)
      Sum.Ignored.insert(S.Parameter);
}
