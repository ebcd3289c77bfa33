//===- Launch.cpp - A launch's geometry and its buffers' contents ---------===//

#include "gpuidx/Harness/Launch.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"
#include <cstring>

using namespace llvm;
using namespace gpuidx;
using namespace gpuidx::harness;

std::vector<Range> harness::coalesce(std::vector<Range> Ranges) {
  sort(Ranges, [](Range A, Range B) { return A.Begin < B.Begin; });
  std::vector<Range> Result;
  for (Range R : Ranges) {
    if (!Result.empty() && R.Begin <= Result.back().End)
      Result.back().End = std::max(Result.back().End, R.End);
    else
      Result.push_back(R);
  }
  return Result;
}

Expected<Dim3> harness::parseDim3(StringRef Text, StringRef What) {
  SmallVector<StringRef> Parts;
  Text.split(Parts, ',');
  Dim3 Size{1, 1, 1};
  bool Valid = Parts.size() <= Size.size();
  for (auto [Part, Extent] : zip(Parts, Size))
    Valid &= !Part.trim().getAsInteger(10, Extent) && Extent > 0;
  if (!Valid)
    return createStringError("the " + What + " is '" + Text +
                             "'; expected X[,Y[,Z]], each from 1 to " +
                             Twine(UINT32_MAX));
  return Size;
}

std::string harness::formatDim3(const Dim3 &Size) {
  return (Twine(Size[0]) + "," + Twine(Size[1]) + "," + Twine(Size[2])).str();
}

uint64_t harness::volume(const Dim3 &Size) {
  return SaturatingMultiply<uint64_t>(uint64_t(Size[0]) * Size[1], Size[2]);
}

Error Launch::addBlocks(StringRef Text) {
  uint64_t LastBlock = volume(Grid) - 1;
  auto Parse = [&](StringRef Number, uint64_t &Result) {
    Result = LastBlock;
    return Number == "last" ||
           (!Number.getAsInteger(10, Result) && Result <= LastBlock);
  };
  auto [From, To] = Text.split('-');
  uint64_t First, Last;
  if (!Parse(From, First) || !Parse(Text.contains('-') ? To : From, Last) ||
      Last < First)
    return createStringError("the blocks are '" + Text +
                             "'; expected N or FIRST-LAST, each from 0 to " +
                             Twine(LastBlock) + " or 'last'");
  Blocks.push_back({First, Last + 1});
  Blocks = coalesce(std::move(Blocks));
  return Error::success();
}

/// SplitMix64's finalizer. Launch files promise these very values.
static uint64_t mix(uint64_t X) {
  X = (X ^ (X >> 30)) * 0xbf58476d1ce4e5b9;
  X = (X ^ (X >> 27)) * 0x94d049bb133111eb;
  return X ^ (X >> 31);
}

namespace {

/// The elements of a Random or Iota buffer.
class ElementSource {
public:
  ElementSource(const Buffer &B, uint64_t Key) : B(B), Key(Key) {
    if (B.Type.isFloat()) {
      Low = B.Type.toDouble(B.Low);
      High = B.Type.toDouble(B.High);
    }
  }

  uint64_t operator[](uint64_t Index) const {
    if (B.Contents == Buffer::Iota)
      return B.Type.isFloat() ? B.Type.fromDouble(Index) : Index;
    uint64_t Noise = mix(Key + Index * 0x9e3779b97f4a7c15);
    if (B.Type.isFloat()) {
      double Share = (Noise >> 11) * 0x1p-53;
      return B.Type.fromDouble(Low * (1 - Share) + High * Share);
    }
    uint64_t Choices = ((B.High - B.Low) & maxUIntN(B.Type.Size * 8)) + 1;
    return B.Low + (Choices ? Noise % Choices : Noise);
  }

private:
  const Buffer &B;
  uint64_t Key;
  double Low = 0, High = 0;
};

} // namespace

void Launch::fill(unsigned Index, uint64_t Offset,
                  MutableArrayRef<uint8_t> Out) const {
  const Buffer &B = Buffers[Index];
  if (B.Contents == Buffer::Repeat) {
    size_t At = Offset % B.Pattern.size();
    for (uint8_t &Byte : Out) {
      Byte = B.Pattern[At];
      At = At + 1 == B.Pattern.size() ? 0 : At + 1;
    }
    return;
  }
  ElementSource Source(B, mix(mix(Seed) + Index));
  uint64_t Element = Offset / B.Type.Size;
  unsigned Skip = Offset % B.Type.Size;
  for (size_t Done = 0; Done < Out.size(); Skip = 0) {
    uint64_t Bits = Source[Element++];
    for (unsigned I = Skip; I < B.Type.Size && Done < Out.size(); ++I)
      Out[Done++] = Bits >> (8 * I);
  }
}
