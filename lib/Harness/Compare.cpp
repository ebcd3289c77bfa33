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

static std::vector<Range> intersect(ArrayRef<Range> A, ArrayRef<Range> B) {
  std::vector<Range> Result;
  while (!A.empty() && !B.empty()) {
    Range Common{std::max(A[0].Begin, B[0].Begin),
                 std::min(A[0].End, B[0].End)};
    if (Common.Begin < Common.End)
      Result.push_back(Common);
    ArrayRef<Range> &Earlier = A[0].End < B[0].End ? A : B;
    Earlier = Earlier.drop_front();
  }
  return Result;
}

static uint64_t length(ArrayRef<Range> Ranges) {
  uint64_t Sum = 0;
  for (Range R : Ranges)
    Sum += R.End - R.Begin;
  return Sum;
}

namespace {

struct Comparer {
  const Launch &L;
  const Memory &Expected, &Actual;
  const CompareOptions &Options;
  Comparison Result;
  std::vector<uint8_t> Want, Got, Initial;

  Error compareBuffer(unsigned Index);
  Error comparePiece(unsigned Index, uint64_t First, uint64_t Count);
};

} // namespace

Error Comparer::compareBuffer(unsigned Index) {
  constexpr uint64_t PieceElements = 1 << 20;
  std::vector<Range> Left = writtenElements(L, Expected, Index);
  std::vector<Range> Right = writtenElements(L, Actual, Index);
  std::vector<Range> Ranges = Left;
  append_range(Ranges, Right);
  Ranges = coalesce(std::move(Ranges));
  if (Options.OnlyWrittenByBoth) {
    uint64_t Either = length(Ranges);
    Ranges = intersect(Left, Right);
    Result.Skipped += Either - length(Ranges);
  }
  for (Range R : Ranges)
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
    if (A == B || closeEnough(Type, A, B, Options.Ulp, Result.WorstUlp))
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
