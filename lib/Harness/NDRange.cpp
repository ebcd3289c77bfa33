//===- NDRange.cpp - Launches as OpenCL describes them --------------------===//

#include "gpuidx/Harness/NDRange.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;
using namespace gpuidx;
using namespace gpuidx::harness;

static Error parseSizes(StringRef Text, StringRef What, uint64_t Least,
                        Sizes &Result) {
  SmallVector<StringRef> Parts;
  Text.split(Parts, ',');
  Result.fill(Least);
  bool Valid = Parts.size() <= Result.size();
  for (auto [Part, Size] : zip(Parts, Result))
    Valid &= !Part.trim().getAsInteger(10, Size) && Size >= Least;
  if (!Valid)
    return createStringError("the " + What + " is '" + Text +
                             "'; expected X[,Y[,Z]], each from " +
                             Twine(Least) + " to " + Twine(UINT64_MAX));
  return Error::success();
}

static std::string formatSizes(const Sizes &Size) {
  return (Twine(Size[0]) + "," + Twine(Size[1]) + "," + Twine(Size[2])).str();
}

static Error setGlobalSize(Launch &L, StringRef Text) {
  Sizes Global;
  if (Error E = parseSizes(Text, "global size", 1, Global))
    return E;
  for (unsigned D = 0; D < 3; ++D) {
    uint64_t Blocks = divideCeil(Global[D], L.Block[D]);
    if (Blocks > UINT32_MAX)
      return createStringError("the global size '" + Text + "' is more than " +
                               Twine(UINT32_MAX) + " blocks of " +
                               formatDim3(L.Block));
    L.Grid[D] = Blocks;
    L.OpenCL.Missing[D] = Blocks * L.Block[D] - Global[D];
  }
  return Error::success();
}

Error harness::setGeometry(Launch &L, const GeometryText &Text) {
  if (Text.Grid && Text.Global)
    return createStringError("give a grid or a global size, not both");
  if (Text.Grid)
    if (Error E = parseDim3(*Text.Grid, "grid").moveInto(L.Grid))
      return E;
  L.OpenCL.AnyBlock = !Text.Block;
  if (Text.Block)
    if (Error E = parseDim3(*Text.Block, "block").moveInto(L.Block))
      return E;
  if (Text.Global)
    if (Error E = setGlobalSize(L, *Text.Global))
      return E;
  if (Text.Offset)
    if (Error E = parseSizes(*Text.Offset, "offset", 0, L.OpenCL.Offset))
      return E;
  for (auto [Offset, Size] :
       zip(L.OpenCL.Offset, globalSize(L.Grid, L.Block, L.OpenCL)))
    if (Size > UINT64_MAX - Offset)
      return createStringError(
          "the offset plus the global size does not fit 64 bits");
  return Error::success();
}

Sizes harness::globalSize(const Dim3 &Grid, const Dim3 &Block,
                          const NDRange &Range) {
  Sizes Result;
  for (unsigned D = 0; D < 3; ++D)
    Result[D] = uint64_t(Grid[D]) * Block[D] - Range.Missing[D];
  return Result;
}

unsigned harness::dimensions(const Sizes &Global, const NDRange &Range) {
  unsigned Count = 3;
  while (Count > 1 && Global[Count - 1] == 1 && !Range.Offset[Count - 1])
    --Count;
  return Count;
}

bool harness::isPlain(const NDRange &Range) {
  return Range.Offset == Sizes{} && Range.Missing == Dim3{} && !Range.AnyBlock;
}

Error harness::requirePlain(const NDRange &Range) {
  if (isPlain(Range) && !Range.SubGroup)
    return Error::success();
  return createStringError("only a SPIR-V kernel can have an offset, a partial "
                           "block, no block or a sub-group size");
}

std::string harness::describeGeometry(const Dim3 &Grid, const Dim3 &Block,
                                      const NDRange &Range) {
  std::string Text =
      Range.AnyBlock || Range.Missing != Dim3{}
          ? "global size " + formatSizes(globalSize(Grid, Block, Range))
          : "grid " + formatDim3(Grid);
  Text += Range.AnyBlock ? ", any block" : ", block " + formatDim3(Block);
  if (Range.Offset != Sizes{})
    Text += ", offset " + formatSizes(Range.Offset);
  if (Range.SubGroup)
    Text += ", sub-groups of " + std::to_string(Range.SubGroup);
  return Text;
}
