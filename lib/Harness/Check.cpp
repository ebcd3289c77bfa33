//===- Check.cpp - Run two versions of a kernel and compare them ----------===//

#include "gpuidx/Harness/Check.h"
#include "gpuidx/Plan/Evaluator.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;
using namespace gpuidx;
using namespace gpuidx::harness;

/// What the plan finds behind an entry of the argument array. On AIR that is
/// the buffer's contents, not its address.
static std::vector<uint8_t> entryBytes(const plan::Kernel &K, const Launch &L,
                                       const Dispatch &D, unsigned Index) {
  const Argument &A = L.Arguments[Index];
  if (K.ExtraSlot < 0 || !A.isPointer())
    return D.Arguments[Index].Bytes;
  const Argument::Field &Pointer = A.Fields.front();
  if (Pointer.Buffer < 0)
    return {};
  std::vector<uint8_t> Bytes(std::min<uint64_t>(
      K.Parameters[Index].Size,
      L.Buffers[Pointer.Buffer].bytes() - Pointer.Displacement));
  L.fill(Pointer.Buffer, Pointer.Displacement, Bytes);
  return Bytes;
}

Expected<const plan::Variant *>
harness::applyPlan(const plan::Plan &Plan, const Launch &L, Dispatch &D) {
  auto K = find_if(Plan.Kernels,
                   [&](const plan::Kernel &K) { return K.Name == D.Kernel; });
  if (K == Plan.Kernels.end() || K->Variants.empty())
    return nullptr;
  if (K->Parameters.size() != D.Arguments.size())
    return createStringError(
        "the plan for '" + D.Kernel + "' has " + Twine(K->Parameters.size()) +
        " parameters, but the launch has " + Twine(D.Arguments.size()));

  std::vector<std::vector<uint8_t>> Storage(D.Arguments.size());
  std::vector<const void *> Entries;
  for (auto [Index, P, Bytes] : enumerate(K->Parameters, Storage)) {
    Bytes = entryBytes(*K, L, D, Index);
    if (Bytes.size() < P.Size)
      return createStringError("the plan reads " + Twine(P.Size) +
                               " bytes of argument " + Twine(Index + 1) +
                               ", which has " + Twine(Bytes.size()));
    Entries.push_back(Bytes.data());
  }
  plan::Geometry Shape{D.Grid, D.Block};
  alignas(8) uint8_t Extra[plan::MaxExtraSize] = {};
  int Chosen = plan::Evaluator(*K).choose(Entries.data(), Shape, Extra);
  if (Chosen == plan::Original)
    return nullptr;

  const plan::Variant &V = K->Variants[Chosen];
  D.Kernel = V.Name;
  D.Grid = Shape.Grid;
  D.Block = Shape.Block;
  if (V.ExtraSize)
    D.Arguments.push_back({{Extra, Extra + V.ExtraSize}});
  return &V;
}

/// Takes a variant with fewer blocks in x to do Factor neighbours' work in
/// each. Returns the chosen blocks' variant blocks, and sets Blocks to all the
/// original ones that those stand for.
static std::vector<Range> coveringBlocks(std::vector<Range> &Blocks,
                                         uint64_t Width, uint64_t NewWidth,
                                         uint64_t Factor) {
  auto ToVariant = [&](uint64_t Block) {
    return Block / Width * NewWidth + Block % Width / Factor;
  };
  auto ToOriginal = [&](uint64_t Block) {
    return Block / NewWidth * Width +
           std::min(Block % NewWidth * Factor, Width);
  };
  std::vector<Range> Covering;
  for (Range &R : Blocks) {
    Covering.push_back({ToVariant(R.Begin), ToVariant(R.End - 1) + 1});
    R = {ToOriginal(Covering.back().Begin), ToOriginal(Covering.back().End)};
  }
  Blocks = coalesce(std::move(Blocks));
  return coalesce(std::move(Covering));
}

/// Sets D.Blocks to the variant's blocks for the original's Blocks.
static Error mapBlocks(const Launch &L, const plan::Variant &V, Dispatch &D,
                       std::vector<Range> &Blocks) {
  if (D.Grid[1] == L.Grid[1] && D.Grid[2] == L.Grid[2])
    for (uint64_t Factor = V.Grain; Factor; --Factor)
      // A grid-stride loop may keep its grid, and deal out more rounds.
      if (divideCeil(L.Grid[0], Factor) == D.Grid[0] || L.Grid == D.Grid) {
        D.Blocks = coveringBlocks(Blocks, L.Grid[0], D.Grid[0], Factor);
        return Error::success();
      }
  return createStringError(
      "cannot tell which blocks of variant '" + V.Name + "', with grid " +
      formatDim3(D.Grid) +
      ", do the work of the chosen ones; run all blocks, or use "
      "-gpuidx-grain=1");
}

Expected<RunReport> Checker::runOriginal(const std::vector<Range> &Blocks) {
  auto Same = [](Range A, Range B) {
    return A.Begin == B.Begin && A.End == B.End;
  };
  if (Results && std::equal(Blocks.begin(), Blocks.end(), BlocksRun.begin(),
                            BlocksRun.end(), Same))
    return Report;
  BlocksRun = Blocks;
  Report = {};
  for (Program *Version : {Original.asWritten(L.Kernel), &Original}) {
    if (!Version)
      continue;
    Results.reset();
    Expected<std::unique_ptr<Memory>> Buffers = On.allocate(L);
    if (!Buffers)
      return Buffers.takeError();
    Dispatch D = harness::bind(L, **Buffers);
    D.Blocks = Blocks;
    Expected<RunReport> Ran = Version->run(D, **Buffers);
    if (!Ran)
      return Ran.takeError();
    if (Report.UndefinedBehavior.empty())
      Report = *Ran;
    Results = std::move(*Buffers);
  }
  return Report;
}

Expected<Verdict> Checker::check(Program &Candidate, const plan::Plan *Plan,
                                 uint64_t Ulp) {
  Expected<std::unique_ptr<Memory>> Buffers = On.allocate(L);
  if (!Buffers)
    return Buffers.takeError();
  Verdict V{harness::bind(L, **Buffers)};
  if (Plan)
    if (Error E = applyPlan(*Plan, L, V.Launched).moveInto(V.Variant))
      return E;

  CompareOptions Options{Ulp};
  std::vector<Range> Blocks = L.Blocks;
  bool Partial =
      !Blocks.empty() && Blocks[0].End - Blocks[0].Begin < volume(L.Grid);
  if (!Partial && !Blocks.empty()) {
    V.Launched.Blocks = {{0, volume(V.Launched.Grid)}};
  } else if (Partial && V.Variant &&
             (V.Launched.Grid != L.Grid || V.Variant->Grain > 1)) {
    if (Error E = mapBlocks(L, *V.Variant, V.Launched, Blocks))
      return E;
    // A grid-stride loop may deal out its later rounds in another way.
    Options.OnlyWrittenByBoth = true;
  }
  if (Expected<RunReport> Ran = runOriginal(Blocks); !Ran)
    return Ran.takeError();

  V.OriginalUndefined = !Report.UndefinedBehavior.empty();

  Expected<RunReport> Ran = Candidate.run(V.Launched, **Buffers);
  if (Ran.errorIsA<KernelFault>()) {
    V.Fault = toString(Ran.takeError());
    return V;
  }
  if (!Ran)
    return Ran.takeError();
  if (!V.OriginalUndefined)
    V.Fault = Ran->UndefinedBehavior;
  if (Error E = compare(L, *Results, **Buffers, Options).moveInto(V.Values))
    return E;
  if (V.Values.Skipped && !V.Values.Compared && V.Fault.empty())
    V.Fault = "the chosen blocks and the variant's wrote no element in common";
  return V;
}

Expected<Timing> Checker::time(Program &Candidate, const plan::Plan *Plan) {
  Expected<std::unique_ptr<Memory>> Buffers = On.allocate(L);
  if (!Buffers)
    return Buffers.takeError();
  Dispatch D = harness::bind(L, **Buffers);
  if (Plan)
    if (Error E = applyPlan(*Plan, L, D).takeError())
      return E;
  return Candidate.time(D, **Buffers);
}
