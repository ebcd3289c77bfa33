//===- Plans.cpp - Read a plan, and apply it to a launch ------------------===//

#include "gpuidx/Harness/Plans.h"
#include "gpuidx/Harness/NDRange.h"
#include "gpuidx/Plan/Format.h"
#include "gpuidx/Plan/NDRange.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;
using namespace gpuidx;
using namespace gpuidx::harness;

Expected<plan::Plan> harness::readPlan(StringRef Path) {
  auto File = MemoryBuffer::getFileOrSTDIN(Path);
  if (!File)
    return createFileError(Path, File.getError());
  plan::DecodeError Fault;
  if (auto Result = plan::decode((*File)->getBuffer(), Fault))
    return std::move(*Result);
  return createFileError(Path, createStringError(Fault.Message));
}

const plan::Kernel *harness::findPlanned(const plan::Plan &Plan,
                                         StringRef Kernel) {
  auto K = find_if(Plan.Kernels,
                   [&](const plan::Kernel &K) { return K.Name == Kernel; });
  return K == Plan.Kernels.end() ? nullptr : &*K;
}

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

/// As plan::makePlain.
static const char *plainGrid(const plan::Kernel &K, const Dispatch &D,
                             plan::Geometry &Shape) {
  Shape = {D.Grid, D.Block};
  if (isPlain(D.OpenCL))
    return nullptr;
  if (!D.Blocks.empty())
    return "the chosen blocks are not those of a plain grid";
  Sizes Global = globalSize(D.Grid, D.Block, D.OpenCL);
  Sizes Local{D.Block[0], D.Block[1], D.Block[2]};
  // On a device without partial blocks, the original has failed already.
  plan::GroupLimits Limits;
  Limits.AllowsPartial = true;
  return plan::makePlain(K,
                         {dimensions(Global, D.OpenCL), D.OpenCL.Offset.data(),
                          Global.data(),
                          D.OpenCL.AnyBlock ? nullptr : Local.data()},
                         Limits, Shape);
}

Expected<const plan::Variant *> harness::applyPlan(const plan::Kernel &K,
                                                   const Launch &L, Dispatch &D,
                                                   const CardFacts &On,
                                                   plan::Explanation *Why) {
  if (K.Parameters.size() != D.Arguments.size())
    return createStringError("kernel '" + K.Name + "' takes " +
                             Twine(K.Parameters.size()) + " arguments, but " +
                             Twine(D.Arguments.size()) + " were given");
  std::vector<std::vector<uint8_t>> Storage(D.Arguments.size());
  std::vector<const void *> Entries;
  for (auto [Index, P, Bytes] : enumerate(K.Parameters, Storage)) {
    Bytes = entryBytes(K, L, D, Index);
    if (Bytes.size() < P.Size)
      return createStringError("argument " + Twine(Index + 1) + " of kernel '" +
                               K.Name + "' takes " + Twine(P.Size) +
                               " bytes, but '" + L.Arguments[Index].Text +
                               "' has " + Twine(Bytes.size()));
    Entries.push_back(Bytes.data());
  }
  plan::Kernel Told = K;
  Told.On = On.over(K.On);
  plan::Geometry Shape;
  if (const char *Reason = plainGrid(Told, D, Shape)) {
    if (Why)
      *Why = {plan::Original, {{K.Name, Reason}}};
    return nullptr;
  }
  if (Why)
    *Why = plan::explain(Told, Entries.data(), Shape);
  alignas(8) uint8_t Extra[plan::MaxExtraSize] = {};
  int Chosen = plan::Evaluator(Told).choose(Entries.data(), Shape, Extra);
  if (Chosen == plan::Original)
    return nullptr;

  const plan::Variant &V = K.Variants[Chosen];
  D.Kernel = V.Name;
  D.Grid = Shape.Grid;
  D.Block = Shape.Block;
  D.OpenCL.Missing = {};
  D.OpenCL.AnyBlock = false;
  if (V.ExtraSize)
    D.Arguments.push_back({{Extra, Extra + V.ExtraSize}});
  return &V;
}
