//===- Launches.cpp - Launches for a random kernel ------------------------===//
//
// Buffers are sparse and terabytes wide, with the pointer in the middle, so
// that hardly any stride leaves them. Of a large grid, only the blocks at its
// ends, at the last element and at 2^31 and 2^32 run.
//
//===----------------------------------------------------------------------===//

#include "Kernel.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MathExtras.h"
#include <numeric>

using namespace llvm;
using namespace gpuidx;
using namespace gpuidx::fuzz;
using namespace gpuidx::harness;

constexpr uint64_t MaxWholeLaunch = 2048, BufferBytes = uint64_t(1) << 43,
                   SmallBufferBytes = 1 << 17;

static bool loopsAlongRows(const Kernel &K) {
  return K.Covering == Kernel::BlockForRow || K.Covering == Kernel::WarpForRow;
}

static void drawRows(Random &R, const Kernel &K, Sample &S) {
  bool InWarp = K.Covering == Kernel::WarpForRow;
  S.Extents[0] = R.oneOf({4, 8, 32, 64, 72, 128, 136, 264}) *
                     (InWarp ? 1 : R.between(1, 2)) +
                 R.oneOf({0, 0, 0, 0, 0, 0, 1, 2, -1});
  S.Extents[1] = R.percent(8) ? int64_t(1) << R.oneOf({16, 22, 24})
                              : R.between(1, InWarp ? 7 : 2);
  for (unsigned Dim = 0; Dim < K.Rank; ++Dim)
    if (K.FixedExtents[Dim])
      S.Extents[Dim] = K.FixedExtents[Dim];
}

static void drawExtents(Random &R, const Kernel &K, Sample &S) {
  bool Large =
      !K.WholeLaunchesOnly && !S.Small &&
      R.percent(K.Shape.empty() || K.Leaning == Kernel::Huge ? 55 : 30);
  int64_t Left = R.between(1, 700);
  if (Large)
    Left = int64_t(1) << R.oneOf({19, 22, 23, 24, 28, 29, 30, 30, 31, 31, 31,
                                  32, 32, 33})
                      << (K.Leaning == Kernel::Huge ? 3 : 0);
  for (unsigned Dim = 0; Dim + 1 < K.Rank; ++Dim) {
    int64_t Extent = R.oneOf({1, 2, 3, 4, 5, 7, 8, 16, 17, 32, 33});
    // Vectors need rows that are multiples of them.
    if (!K.Shape.empty() && !Dim && R.percent(40))
      Extent = R.oneOf({8, 16, 24, 32, 64});
    if (Dim >= 2 && K.Rank > ArrayRank)
      Extent = R.between(1, 3);
    if (Large && R.percent(60)) {
      Extent = int64_t(1) << R.between(1, std::max(1u, Log2_64(Left)));
      Extent += R.between(-1, 1);
    }
    S.Extents[Dim] = K.FixedExtents[Dim] ? K.FixedExtents[Dim] : Extent;
    Left = std::max<int64_t>(1, Left / S.Extents[Dim]);
  }
  S.Extents[K.Rank - 1] = Left + R.oneOf({0, 0, -1, 1});
}

Sample fuzz::drawSample(Random &R, const Kernel &K) {
  Sample S{R.next(), {}, {}};
  S.Extents.fill(1);
  S.Small = K.Target == Family::SPIRV && R.percent(45);
  (loopsAlongRows(K) ? drawRows : drawExtents)(R, K, S);
  for (int N = R.oneOf({0, 0, 0, 1, 1, 2}) / (K.Shape.empty() ? 1 : 2); N;
       --N) {
    unsigned Index = R.between(0, K.Inputs.size() - 1);
    S.Overrides[Index] = R.edge();
  }
  return S;
}

namespace {

/// Draws the same numbers whatever a sample's extents and overrides are.
class Realizer {
public:
  Realizer(const Kernel &K, const Sample &S) : K(K), S(S), R(S.Seed) {}
  Launch realize();
  /// Of each input, once that is done.
  std::map<unsigned, int64_t> Values;

private:
  struct Layout {
    std::array<uint64_t, MaxRank> Extents, Strides;
  };
  const Layout &layoutOf(unsigned Source);
  uint64_t valueOf(const Input &In);
  std::string describe(const Member &M);
  bool isSmall() const {
    return S.Small && volume(L.Grid) <= MaxWholeLaunch / volume(L.Block);
  }
  void chooseGeometry();
  void chooseRange();
  void chooseBlocks();

  const Kernel &K;
  const Sample &S;
  Random R;
  Launch L;
  uint64_t Count = 1, Rounds = 1;
  std::map<unsigned, Layout> Layouts;
};

} // namespace

const Realizer::Layout &Realizer::layoutOf(unsigned Source) {
  auto [Entry, IsNew] = Layouts.try_emplace(Source);
  Layout &Shape = Entry->second;
  if (!IsNew)
    return Shape;
  enum { Dense, Permuted, Broadcast, Padded, Reversed, Gapped, Far };
  int Kind = R.oneOf({Dense, Dense, Dense, Permuted, Permuted, Broadcast,
                      Broadcast, Padded, Reversed, Gapped});
  if (K.Leaning == Kernel::Gapped && R.percent(75))
    Kind = Gapped;
  if (K.Leaning == Kernel::Far && R.percent(80))
    Kind = R.oneOf({Reversed, Far});
  unsigned Gap = R.between(1, std::max(K.Rank - 1, 1u));
  unsigned Rotation = Kind == Permuted ? R.between(1, K.Rank) : 0;
  Shape.Extents.fill(1);
  Shape.Strides.fill(0);
  uint64_t Step = Kind == Padded ? R.oneOf({1, 1, 2, 3}) : 1;
  for (unsigned I = 0; I < K.Rank; ++I) {
    unsigned Dim = (I + Rotation) % K.Rank;
    bool Odd = R.percent(50);
    if (Kind == Broadcast && Odd)
      continue;
    if (Kind == Gapped && I == Gap)
      Step += R.oneOf({1, 4, 4, 8, 100});
    // The last row starts near a limit of 32 bits, or past it.
    if (Kind == Far && I == Gap)
      Step = (uint64_t(1) << R.oneOf({29, 31, 31, 32, 35})) /
                 std::max<int64_t>(S.Extents[Dim] - 1, 1) +
             R.oneOf({0, 0, 1, -1});
    Shape.Extents[Dim] = S.Extents[Dim] + (Kind == Padded && Odd);
    Shape.Strides[Dim] = Kind == Reversed && Odd ? -Step : Step;
    Step *= Shape.Extents[Dim];
  }
  return Shape;
}

uint64_t Realizer::valueOf(const Input &In) {
  switch (In.What) {
  case Input::Count:
    return Count;
  case Input::Extent:
    return S.Extents[In.Dim];
  case Input::SourceExtent:
    return layoutOf(In.Source).Extents[In.Dim];
  case Input::Keep:
    return layoutOf(In.Source).Extents[In.Dim] != 1;
  case Input::Stride:
    return layoutOf(In.Source).Strides[In.Dim];
  case Input::Rank:
    return K.Rank;
  case Input::Rounds:
    return Rounds;
  case Input::Small:
    return R.oneOf({1, 2, 3, 3, 4, 5, 7, 9});
  case Input::Free:
    return R.percent(75) ? R.between(-2, 100) : R.edge();
  case Input::Listed:
  case Input::Real:
    return R.percent(85) ? In.Usual[S.Seed / 4 % In.Usual.size()]
                         : R.elementOf(In.Usual);
  }
  llvm_unreachable("unknown role");
}

std::string Realizer::describe(const Member &M) {
  if (M.Input >= 0) {
    const Input &In = K.Inputs[M.Input];
    uint64_t Value = valueOf(In);
    if (auto Found = S.Overrides.find(M.Input); Found != S.Overrides.end())
      Value = Found->second;
    Values[M.Input] = Value;
    if (ScalarType Type{ScalarType::Float, uint8_t(In.Bits / 8)};
        In.What == Input::Real)
      return Type.name() + ":" + Type.format(Value & maxUIntN(In.Bits));
    return "i" + utostr(In.Bits) + ":" +
           itostr(SignExtend64(Value * In.Unit, In.Bits));
  }
  if (M.SharedBytes)
    return "u64:" + utostr(M.SharedBytes);
  std::string Start = "buf:" + M.Element.name() + ":";
  if (M.Holds == Member::Total)
    return Start + "1";
  uint64_t Elements =
      (isSmall() ? SmallBufferBytes : BufferBytes) / M.Element.Size;
  unsigned Skew = R.percent(12) ? R.between(1, 3) : 0;
  std::string Text =
      Start + utostr(Elements) + ":start=" + utostr(Elements / 2 + Skew);
  if (M.Holds == Member::Indices)
    return Text + R.oneOf({":random=0..9", ":random=-3..3",
                           ":random=2147483640..2147483647"});
  return M.Element.Size < 4 || M.Element.isFloat()
             ? Text
             : Text + ":random=-1000000..1000000";
}

void Realizer::chooseGeometry() {
  bool IsCuda = K.Target == Family::NVPTX;
  auto Blocks = [&](uint64_t Elements, unsigned Dim, uint64_t PerThread) {
    uint64_t Limit = UINT32_MAX / L.Block[Dim];
    if (K.Target == Family::SPIRV)
      Limit = UINT32_MAX;
    if (IsCuda)
      Limit = Dim ? UINT16_MAX : INT32_MAX;
    Limit = std::min(Limit, K.MaxThreads / L.Block[Dim]);
    if (K.WholeLaunchesOnly)
      Limit = MaxWholeLaunch / L.Block[Dim];
    uint64_t Spare = R.percent(12) ? R.between(1, 3) : 0;
    Elements = std::clamp<int64_t>(Elements, 1, int64_t(1) << 42);
    return std::min(Limit,
                    divideCeil(Elements, L.Block[Dim] * PerThread) + Spare);
  };
  if (!K.Blocks.empty())
    L.Block = R.elementOf(K.Blocks);
  else
    L.Block[0] = K.FixedBlock
                     ? K.FixedBlock
                     : R.oneOf({32, 32, 32, 64, 64, 128, 1, 7, 48, 256});
  auto From = [&](unsigned Dim) {
    return std::accumulate(S.Extents.begin() + Dim, S.Extents.end(),
                           uint64_t(1), std::multiplies());
  };
  // A grid that may be smaller is a fraction, or is short by one element.
  auto Cover = [&](uint64_t Elements, unsigned Dim) {
    if (!K.HasGridStride || R.percent(K.MostlyCovered ? 70 : 15))
      return Blocks(Elements, Dim, K.PerThread);
    if (R.percent(K.MostlyCovered ? 50 : 10))
      return Blocks((Elements - 1) / L.Block[Dim] * L.Block[Dim], Dim, 1);
    return Blocks(Elements, Dim, R.oneOf({2, 3, 4, 5, 9}));
  };
  uint64_t PerRow = alignTo(S.Extents[0], L.Block[0]),
           Warps = volume(L.Block) /
                   (IsCuda || K.Target == Family::SPIRV ? 32 : 64);
  if (K.Covering == Kernel::Rows)
    L.Grid[0] = Cover(From(1) * PerRow, 0);
  else if (K.Covering == Kernel::Tiles) {
    uint64_t Tiles = 1;
    for (unsigned Dim = 0; Dim < K.Axes; ++Dim)
      Tiles *= divideCeil(Dim + 1 < K.Axes ? S.Extents[Dim] : From(Dim),
                          K.Tile[Dim]);
    L.Grid[0] = Cover((Tiles - R.percent(10)) * L.Block[0], 0);
  } else if (loopsAlongRows(K))
    L.Grid[0] = Cover(
        divideCeil(From(1), K.Covering == Kernel::WarpForRow ? Warps : 1) *
            L.Block[0],
        0);
  else
    for (unsigned Dim = 0; Dim < K.Axes; ++Dim)
      L.Grid[Dim] = Cover(K.Axes == 1        ? Count
                          : Dim + 1 < K.Axes ? S.Extents[Dim]
                                             : From(Dim),
                          Dim);
  Rounds = std::min<uint64_t>(
      divideCeil(Count, uint64_t(L.Grid[0]) * L.Block[0]), 16);
}

/// Two launches in three are plain grids, since only those get variants.
void Realizer::chooseRange() {
  Random Own(S.Seed + 1);
  NDRange &Range = L.OpenCL;
  Range.SubGroup = Own.percent(60) ? 32 : Own.oneOf({1, 4, 7, 8, 16, 64, 128});
  if (Own.percent(17))
    for (unsigned Dim = 0; Dim < K.Axes; ++Dim) {
      uint64_t Edge = uint64_t(1) << Own.oneOf({31, 31, 32, 32, 63});
      Range.Offset[Dim] = Own.percent(S.Small ? 65 : 25)
                              ? Own.between(0, 70)
                              : Edge + Own.oneOf({0, 1, -1, -5, -40, -300});
    }
  // Otherwise most threads would be past the end.
  if (Own.percent(70))
    Count += Range.Offset[0];
  bool AnySize = !K.FixedBlock && K.Covering == Kernel::Flat;
  Range.AnyBlock = Own.percent(S.Small ? 20 : 0) && AnySize && isSmall();
  if (Own.percent(Range.AnyBlock ? 30 : 12))
    for (unsigned Dim = 0; Dim < K.Axes; ++Dim)
      Range.Missing[Dim] = Own.next() % L.Block[Dim];
  if (!Range.AnyBlock)
    return;
  // As a launch file has it.
  for (unsigned Dim = 0; Dim < 3; ++Dim)
    L.Grid[Dim] = L.Grid[Dim] * L.Block[Dim] - Range.Missing[Dim];
  L.Block = {1, 1, 1};
  Range.Missing = {};
}

void Realizer::chooseBlocks() {
  if (isSmall())
    return;
  uint64_t All = volume(L.Grid), PerBlock = L.Block[0] * K.PerThread;
  if (All <= MaxWholeLaunch / volume(L.Block)) {
    L.Blocks = {{0, All}};
    return;
  }
  std::vector<uint64_t> Chosen{0, All - 1, R.next() % All};
  uint64_t Edge = uint64_t(1) << R.oneOf({31, 31, 32, 24});
  for (uint64_t Element : {Count - 1, Edge - 1, Edge})
    Chosen.push_back((Element - L.OpenCL.Offset[0]) / PerBlock % All);
  for (uint64_t Block : Chosen)
    L.Blocks.push_back({Block, Block + 1});
  L.Blocks = coalesce(std::move(L.Blocks));
}

Launch Realizer::realize() {
  L.Kernel = Kernel::Name;
  L.Seed = R.next() % 1000;
  for (int64_t Extent : S.Extents)
    Count *= Extent;
  // The grid mostly follows a count that was replaced.
  for (auto [Index, Value] : S.Overrides)
    if (K.Inputs[Index].What == Input::Count && S.Seed % 4)
      Count = Value;
  chooseGeometry();
  if (K.Target == Family::SPIRV)
    chooseRange();
  for (const Kernel::Argument &A : K.Arguments) {
    SmallVector<std::string> Members;
    for (const Member &M : A.Members)
      Members.push_back(describe(M));
    std::string Text = join(Members, ",");
    cantFail(L.addArgument(A.IsStruct ? "{" + Text + "}" : Text));
  }
  chooseBlocks();
  return std::move(L);
}

Launch fuzz::realize(const Kernel &K, const Sample &S) {
  return Realizer(K, S).realize();
}

int64_t fuzz::valueOf(const Kernel &K, const Sample &S, unsigned Input) {
  Realizer Once(K, S);
  Once.realize();
  return Once.Values[Input];
}
