//===- Run.cpp - One launch of a translated kernel ------------------------===//

#include "Run.h"
#include "gpuidx/Harness/NDRange.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/Threading.h"
#include <mutex>
#include <thread>

using namespace llvm;
using namespace llvm::support::endian;
using namespace gpuidx::harness;
using namespace gpuidx::harness::cpu;

/// The hidden arguments of AMDGPU code objects of version 5 and later.
static void appendImplicitArguments(const Dispatch &D,
                                    std::vector<uint8_t> &Bytes) {
  constexpr size_t Size = 256, BlockCount = 0, GroupSize = 12, GridDims = 64,
                   DynamicLDSSize = 120;
  Bytes.resize(Bytes.size() + Size);
  uint8_t *Start = &Bytes[Bytes.size() - Size];
  for (size_t Dim = 0; Dim < 3; ++Dim) {
    write32le(Start + BlockCount + 4 * Dim, D.Grid[Dim]);
    write16le(Start + GroupSize + 2 * Dim, D.Block[Dim]);
  }
  write16le(Start + GridDims, 3);
  write32le(Start + DynamicLDSSize, D.SharedBytes);
}

/// An hsa_kernel_dispatch_packet_t.
static std::vector<uint8_t> dispatchPacket(const Dispatch &D) {
  constexpr size_t Size = 64, Setup = 2, GroupSize = 4, GridSize = 12;
  std::vector<uint8_t> Bytes(Size);
  write16le(&Bytes[Setup], 3);
  for (size_t Dim = 0; Dim < 3; ++Dim) {
    write16le(&Bytes[GroupSize + 2 * Dim], D.Block[Dim]);
    write32le(&Bytes[GridSize + 4 * Dim], D.Grid[Dim] * D.Block[Dim]);
  }
  return Bytes;
}

namespace {

/// The memory of a launch, other than its buffers.
class Setting {
public:
  Error prepare(const CompiledKernel &K, const Dispatch &D);
  std::vector<Object> Statics{1}, Shareds{1};

private:
  uint64_t addStatic(Translation::Variable V);
  uint64_t addShared(StringRef Name, uint64_t Size);
  Error passArgument(const CompiledKernel &K, unsigned Index,
                     const Dispatch::Value &V);

  std::deque<Translation::Variable> Storage;
};

/// Hands out blocks in order, and keeps the incidents of the earliest, so that
/// the report does not depend on the host's scheduling.
class BlockQueue {
public:
  explicit BlockQueue(std::vector<Range> Blocks) : Blocks(std::move(Blocks)) {}
  void drain(Worker &W);
  Incident Stop, Undefined;

private:
  std::optional<uint64_t> next();

  std::mutex Lock;
  std::vector<Range> Blocks;
  size_t Position = 0;
  uint64_t StopBlock = 0, UndefinedBlock = 0;
};

} // namespace

uint64_t Setting::addStatic(Translation::Variable V) {
  Translation::Variable &Kept = Storage.emplace_back(std::move(V));
  Statics.push_back({slotAddress(Static, Statics.size()), Kept.Bytes.size(),
                     Kept.Bytes.data(), nullptr, Kept.ReadOnly, Kept.Name});
  return Statics.back().Start;
}

uint64_t Setting::addShared(StringRef Name, uint64_t Size) {
  Shareds.push_back({slotAddress(Shared, Shareds.size()), Size, nullptr,
                     nullptr, false, Name});
  return Shareds.back().Start - aperture(Shared);
}

Error Setting::passArgument(const CompiledKernel &K, unsigned Index,
                            const Dispatch::Value &V) {
  const Parameter &P = K.About.Parameters[Index];
  uint8_t *Place = Statics[ParameterSlot].Host + K.About.Offsets[Index];
  uint64_t Size =
      K.Source->getParent()->getDataLayout().getTypeAllocSize(P.Type);
  uint64_t Address;
  if (P.Kind == Parameter::Shared) {
    uint64_t Bytes = 0;
    std::memcpy(&Bytes, V.Bytes.data(), std::min<size_t>(V.Bytes.size(), 8));
    Address = addShared("an argument's shared memory", Bytes);
  } else if (P.Kind == Parameter::AIRBuffer && !V.IsPointer) {
    Address = addStatic({"argument " + utostr(Index + 1), V.Bytes, P.ReadOnly});
  } else if (V.Bytes.size() == Size) {
    copy(V.Bytes, Place);
    return Error::success();
  } else {
    return createStringError("argument " + Twine(Index + 1) + " has " +
                             Twine(V.Bytes.size()) + " bytes, but kernel '" +
                             K.Source->getName() + "' expects " + Twine(Size));
  }
  std::memcpy(Place, &Address, std::min<size_t>(Size, 8));
  return Error::success();
}

Error Setting::prepare(const CompiledKernel &K, const Dispatch &D) {
  if (D.Arguments.size() != K.About.Parameters.size())
    return createStringError(
        "kernel '" + D.Kernel + "' takes " + Twine(K.About.Parameters.size()) +
        " arguments, but " + Twine(D.Arguments.size()) + " were given");
  std::vector<uint8_t> Parameters(K.About.ParameterBytes);
  appendImplicitArguments(D, Parameters);
  addStatic({"the parameters", std::move(Parameters), true});
  addStatic({"the dispatch packet", dispatchPacket(D), true});
  for (const Translation::Variable &V : K.About.Statics)
    addStatic(V);
  addShared("dynamic shared memory", D.SharedBytes);
  for (const Translation::Variable &V : K.About.Shareds)
    addShared(V.Name, V.Bytes.size());
  for (auto [Index, V] : enumerate(D.Arguments))
    if (Error E = passArgument(K, Index, V))
      return E;

  for (const Object &O : Shareds)
    if (O.Size > maxObjectSize(Shared))
      return createStringError(O.Name + " has " + Twine(O.Size) +
                               " bytes, but the most is " +
                               Twine(maxObjectSize(Shared)));
  if (Statics.size() > maxSlots(Static) || Shareds.size() > maxSlots(Shared))
    return createStringError("the kernel has too many variables");
  return Error::success();
}

std::optional<uint64_t> BlockQueue::next() {
  std::lock_guard<std::mutex> Guard(Lock);
  while (Position < Blocks.size() &&
         Blocks[Position].Begin >= Blocks[Position].End)
    ++Position;
  if (Position == Blocks.size() || Stop.What)
    return std::nullopt;
  return Blocks[Position].Begin++;
}

void BlockQueue::drain(Worker &W) {
  while (std::optional<uint64_t> Block = next()) {
    Incident Stopped = W.runBlock(*Block);
    if (!Stopped.What && !W.Undefined.What)
      continue;
    std::lock_guard<std::mutex> Guard(Lock);
    if (Stopped.What && (!Stop.What || *Block < StopBlock))
      std::tie(Stop, StopBlock) = std::tie(Stopped, *Block);
    if (W.Undefined.What && (!Undefined.What || *Block < UndefinedBlock))
      std::tie(Undefined, UndefinedBlock) = std::tie(W.Undefined, *Block);
  }
}

static std::string quote(const Instruction &I) {
  std::string Text;
  raw_string_ostream OS(Text);
  OS << I << " (@" << I.getFunction()->getName();
  if (const DILocation *Where = I.getDebugLoc())
    OS << ", " << Where->getFilename() << ':' << Where->getLine();
  OS << ')';
  return StringRef(Text).ltrim().str();
}

static std::string describe(const Incident &I, const Translation &About) {
  const Translation::Site &Site = About.Sites[I.Site];
  std::string Text = I.Message.empty() ? Site.What : I.Message;
  if (I.What == Incident::CannotRun)
    return "the CPU device cannot run " + Text +
           "\n  at: " + quote(*Site.Where);
  if (I.What == Incident::Poison && I.Message.empty())
    Text = isa<CallInst>(Site.Where) && I.OtherSite == I.Site
               ? "a call's assumption or range does not hold"
               : "poison is used";
  Text += ", in thread (" + formatDim3(I.Thread) + ") of block (" +
          formatDim3(I.Block) + ")\n  at: " + quote(*Site.Where);
  if (I.OtherSite && I.OtherSite != I.Site)
    Text += (I.What == Incident::Poison ? "\n  from: " : "\n  and: ") +
            quote(*About.Sites[I.OtherSite].Where);
  return Text;
}

static unsigned countWorkers(const CompiledKernel &K, const Dispatch &D,
                             const Buffers &Memory) {
  constexpr uint64_t ThreadsWorthAWorker = 1 << 14;
  if (K.About.OrderMatters || Memory.isSparse())
    return 1;
  uint64_t Threads = SaturatingMultiply(volume(D.Grid), volume(D.Block));
  return std::clamp<uint64_t>(Threads / ThreadsWorthAWorker, 1,
                              hardware_concurrency().compute_thread_count());
}

/// As a driver might: the largest blocks that divide the launch, x first. If
/// some are to be left out, or a grid would be too long, the stated ones stay.
static void chooseBlocks(Dispatch &D) {
  if (!D.Blocks.empty() && D.Blocks[0].End - D.Blocks[0].Begin < volume(D.Grid))
    return;
  uint32_t Room = 96;
  for (unsigned Dim = 0; Dim < 3; ++Dim) {
    uint64_t Threads = globalSize(D.Grid, D.Block, D.OpenCL)[Dim];
    uint32_t Size = Room;
    while (Threads % Size)
      --Size;
    if (!isUInt<32>(Threads / Size))
      continue;
    D.Grid[Dim] = Threads / Size;
    D.Block[Dim] = Size;
    D.OpenCL.Missing[Dim] = 0;
    Room /= Size;
  }
  D.Blocks.clear();
}

Expected<RunReport> cpu::runKernel(const CompiledKernel &K, Dispatch D,
                                   Buffers &Memory, const CPUOptions &Options,
                                   std::deque<Worker> &Workers) {
  if (Error E = checkGeometry(*K.Source, D.Grid, D.Block))
    return E;
  if (K.About.Target != Family::SPIRV)
    if (Error E = requirePlain(D.OpenCL))
      return E;
  if (D.OpenCL.AnyBlock && !K.Source->hasMetadata("reqd_work_group_size"))
    chooseBlocks(D);
  constexpr unsigned UsualSubGroup = 16;
  unsigned WarpSize = K.About.WarpSize    ? K.About.WarpSize
                      : D.OpenCL.SubGroup ? D.OpenCL.SubGroup
                                          : UsualSubGroup;
  Setting S;
  if (Error E = S.prepare(K, D))
    return E;
  Job J{K.Entry,
        S.Statics[ParameterSlot].Host,
        D.Grid,
        D.Block,
        D.SharedBytes,
        WarpSize,
        K.About.Cooperative,
        &Options,
        Memory.objects(),
        S.Statics,
        S.Shareds,
        D.OpenCL,
        K.About.Target == Family::SPIRV};

  unsigned Count = countWorkers(K, D, Memory);
  while (Workers.size() < Count)
    Workers.emplace_back();
  BlockQueue Queue(D.Blocks.empty() ? std::vector<Range>{{0, volume(D.Grid)}}
                                    : D.Blocks);
  auto Work = [&](unsigned Index) {
    Workers[Index].begin(J);
    Queue.drain(Workers[Index]);
  };
  std::vector<std::thread> Others;
  for (unsigned Index = 1; Index < Count; ++Index)
    Others.emplace_back(Work, Index);
  Work(0);
  for (std::thread &Other : Others)
    Other.join();

  if (Queue.Stop.What == Incident::CannotRun)
    return createStringError(describe(Queue.Stop, K.About));
  if (Queue.Stop.What)
    return make_error<KernelFault>(describe(Queue.Stop, K.About));
  return RunReport{Queue.Undefined.What ? describe(Queue.Undefined, K.About)
                                        : ""};
}
