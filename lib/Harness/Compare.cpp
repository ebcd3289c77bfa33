//===- Compare.cpp - Compare what two runs left in memory -----------------===//

#include "gpuidx/Harness/Compare.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include <cmath>
#include <cstring>

using namespace llvm;
using namespace gpuidx;
using namespace gpuidx::harness;

std::string Difference::describe(const Launch &L) const {
  const harness::Buffer &B = L.Buffers[Buffer];
  auto Show = [&](uint64_t Bits) {
    std::string Text = B.Type.format(Bits);
    return B.Type.isFloat() ? Text + " (0x" + utohexstr(Bits, true) + ")"
                            : Text;
  };
  return "buffer '" + B.Name + "', element " + std::to_string(Element) +
         ": expected " + Show(Expected) + ", got " + Show(Actual);
}

/// How many steps between neighbouring floats lead from A to B.
static uint64_t ulpDistance(ScalarType Type, uint64_t A, uint64_t B) {
  uint64_t Sign = uint64_t(1) << (Type.Size * 8 - 1);
  uint64_t X = A & ~Sign, Y = B & ~Sign;
  return (A ^ B) & Sign ? X + Y : AbsoluteDifference(X, Y);
}

static bool closeEnough(ScalarType Type, uint64_t A, uint64_t B, uint64_t Ulp,
                        uint64_t &Worst) {
  if (!Type.isFloat())
    return false;
  bool NanA = std::isnan(Type.toDouble(A)), NanB = std::isnan(Type.toDouble(B));
  if (NanA || NanB)
    return Ulp && NanA && NanB;
  uint64_t Distance = ulpDistance(Type, A, B);
  Worst = std::max(Worst, Distance);
  return Ulp && Distance <= Ulp;
}

static std::vector<Range> writtenElements(const Launch &L, const Memory &M,
                                          unsigned Index) {
  const Buffer &B = L.Buffers[Index];
  std::optional<std::vector<Range>> Ranges = M.written(Index);
  if (!Ranges)
    return {{0, B.Count}};
  for (Range &R : *Ranges)
    R = {R.Begin / B.Type.Size, divideCeil(R.End, B.Type.Size)};
  return coalesce(std::move(*Ranges));
}

static bool covers(ArrayRef<Range> Ranges, uint64_t Element) {
  const Range *R =
      partition_point(Ranges, [&](Range R) { return R.End <= Element; });
  return R != Ranges.end() && R->Begin <= Element;
}

namespace {

struct Comparer {
  const Launch &L;
  const Memory &Expected, &Actual;
  const CompareOptions &Options;
  Comparison Result;
  std::vector<uint8_t> Want, Got, Initial;
  /// The elements of the current buffer that each side wrote.
  std::vector<Range> Left, Right;

  Error compareBuffer(unsigned Index);
  Error comparePiece(unsigned Index, uint64_t First, uint64_t Count);
};

} // namespace

Error Comparer::compareBuffer(unsigned Index) {
  constexpr uint64_t PieceElements = 1 << 20;
  Left = writtenElements(L, Expected, Index);
  Right = writtenElements(L, Actual, Index);
  std::vector<Range> Either = Left;
  append_range(Either, Right);
  for (Range R : coalesce(std::move(Either)))
    for (uint64_t At = R.Begin; At < R.End; At += PieceElements)
      if (Error E =
              comparePiece(Index, At, std::min(PieceElements, R.End - At)))
        return E;
  return Error::success();
}

Error Comparer::comparePiece(unsigned Index, uint64_t First, uint64_t Count) {
  ScalarType Type = L.Buffers[Index].Type;
  for (std::vector<uint8_t> *Bytes : {&Want, &Got, &Initial})
    Bytes->resize(Count * Type.Size);
  if (Error E = Expected.read(Index, First * Type.Size, Want))
    return E;
  if (Error E = Actual.read(Index, First * Type.Size, Got))
    return E;
  Result.Compared += Count;
  // One changed element answers the question, and making contents takes time.
  if (!Result.Changed) {
    L.fill(Index, First * Type.Size, Initial);
    Result.Changed = Want != Initial;
  }
  if (Want == Got)
    return Error::success();

  for (uint64_t I = 0; I < Count; ++I) {
    uint64_t A = 0, B = 0;
    std::memcpy(&A, &Want[I * Type.Size], Type.Size);
    std::memcpy(&B, &Got[I * Type.Size], Type.Size);
    if (A == B)
      continue;
    if (Options.OnlyWrittenByBoth &&
        !(covers(Left, First + I) && covers(Right, First + I))) {
      --Result.Compared;
      ++Result.Skipped;
      continue;
    }
    if (closeEnough(Type, A, B, Options.Ulp, Result.WorstUlp))
      continue;
    if (Result.Different++ == 0)
      Result.First = {Index, First + I, A, B};
  }
  return Error::success();
}

Expected<Comparison> harness::compare(const Launch &L, const Memory &Expected,
                                      const Memory &Actual,
                                      const CompareOptions &Options) {
  Comparer C{L, Expected, Actual, Options};
  for (unsigned Index = 0; Index < L.Buffers.size(); ++Index)
    if (Error E = C.compareBuffer(Index))
      return E;
  return C.Result;
}
