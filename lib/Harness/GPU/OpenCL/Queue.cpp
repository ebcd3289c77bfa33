//===- Queue.cpp - An OpenCL device's memory and queue --------------------===//

#include "Queue.h"
#include "CrashGuard.h"
#include "gpuidx/Harness/NDRange.h"
#include "gpuidx/Runtime/Device.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"
#include <chrono>
#include <cstring>

using namespace llvm;
using namespace gpuidx::harness;
using namespace gpuidx::harness::opencl;

CommandQueue::CommandQueue(const Library &CL, Handle Device)
    : CL(CL), Device(Device),
      HasSVM(CL.DeviceInfo.get<uint64_t>(Device, DeviceSVM) &
             CoarseGrainBuffer) {
  const auto &Info = CL.DeviceInfo;
  Facts = {Info.text(Device, DeviceName), "spirv",
           Info.get<uint64_t>(Device, DeviceCacheBytes),
           Info.get<uint64_t>(Device, DeviceMemoryBytes)};
  gpuidx_device &Told = Facts.Card.Told;
  Told.is_cpu = (Info.get<uint64_t>(Device, DeviceType) & TypeCPU) != 0;
  Told.multiprocessors =
      plausible(Info.get<uint32_t>(Device, DeviceComputeUnits));
  Told.megahertz = plausible(Info.get<uint32_t>(Device, DeviceMegahertz));
}

Expected<std::unique_ptr<CommandQueue>> CommandQueue::create(const Library &CL,
                                                             Handle Device) {
  std::unique_ptr<CommandQueue> Q(new CommandQueue(CL, Device));
  if (Error E = CL.CreateContext(nullptr, 1, &Device, nullptr, nullptr)
                    .moveInto(Q->Context))
    return E;
  if (Error E = CL.CreateQueue(Q->Context.get(), Device, ProfilingEnable)
                    .moveInto(Q->Commands))
    return E;
  return Q;
}

CommandQueue::~CommandQueue() {
  if (Commands)
    consumeError(finish());
}

Expected<uint64_t> CommandQueue::freeBytes() {
  if (Error E = finish())
    return E;
  uint64_t Left = Facts.MemoryBytes;
  for (const auto &[Start, B] : Blocks)
    Left -= std::min(Left, B.Bytes);
  return Left;
}

Expected<Queue::Address> CommandQueue::allocate(uint64_t Bytes) {
  if (auto Most = CL.DeviceInfo.get<uint64_t>(Device, DeviceMaxAllocation);
      Bytes > Most)
    return make_error<OutOfDeviceMemory>(
        "a buffer needs " + Twine(divideCeil(Bytes, 1 << 20)) + " MiB, but " +
        Facts.Name + " allows " + Twine(Most >> 20) + " MiB for one");
  Block New{Bytes};
  Address Start = NextMadeUp;
  if (HasSVM) {
    Start = Address(CL.SVMAllocate.Raw(Context.get(), ReadWrite, Bytes, 0));
    if (!Start)
      return make_error<OutOfDeviceMemory>("clSVMAlloc cannot allocate " +
                                           Twine(Bytes) + " bytes");
  } else if (Error E = CL.CreateBuffer(Context.get(), ReadWrite, Bytes, nullptr)
                           .moveInto(New.Memory)) {
    return E;
  }
  NextMadeUp += alignTo(Bytes, Buffer::Alignment);
  Blocks[Start] = New;
  return Start;
}

void CommandQueue::release(Address Start) {
  // clSVMFree does not wait for the commands that use the memory.
  if (HasSVM && !errorToBool(finish()))
    CL.SVMFree.Raw(Context.get(), asPointer(Start));
  Blocks.erase(Start);
}

Queue::Address CommandQueue::startOf(Address Inside) const {
  auto After = Blocks.upper_bound(Inside);
  if (After == Blocks.begin())
    return 0;
  const auto &[Start, B] = *std::prev(After);
  return Inside - Start < B.Bytes ? Start : 0;
}

std::pair<Handle, size_t> CommandQueue::locate(Address Inside) const {
  Address Start = startOf(Inside);
  return {Blocks.at(Start).Memory.get(), Inside - Start};
}

Expected<Object> CommandQueue::bufferFrom(Address Inside) {
  auto [Whole, Offset] = locate(Inside);
  uint32_t Bits = CL.DeviceInfo.get<uint32_t>(Device, DeviceBaseAlignmentBits);
  if (Bits && Offset * 8 % Bits)
    return createStringError(
        "a pointer that is not a multiple of " + Twine(Bits / 8) +
        " bytes into a buffer needs shared virtual memory, which " +
        Facts.Name + " lacks");
  size_t Region[] = {Offset, Blocks.at(Inside - Offset).Bytes - Offset};
  return CL.CreateSubBuffer(Whole, ReadWrite, BufferRegion, Region);
}

Error CommandQueue::upload(Address To, ArrayRef<uint8_t> From) {
  if (Error E = finish())
    return E;
  if (HasSVM)
    return enqueue(CL.SVMCopy, true, asPointer(To), From.data(), From.size());
  auto [Whole, Offset] = locate(To);
  return enqueue(CL.WriteBuffer, Whole, true, Offset, From.size(), From.data());
}

Error CommandQueue::download(MutableArrayRef<uint8_t> To, Address From) {
  if (Error E = finish(); E || To.empty())
    return E;
  if (HasSVM)
    return enqueue(CL.SVMCopy, true, To.data(), asPointer(From), To.size());
  auto [Whole, Offset] = locate(From);
  return enqueue(CL.ReadBuffer, Whole, true, Offset, To.size(), To.data());
}

Error CommandQueue::copy(Address To, Address From, uint64_t Bytes) {
  if (HasSVM)
    return enqueue(CL.SVMCopy, false, asPointer(To), asPointer(From), Bytes);
  auto [Source, SourceOffset] = locate(From);
  auto [Whole, Offset] = locate(To);
  return enqueue(CL.CopyBuffer, Source, Whole, SourceOffset, Offset, Bytes);
}

Error CommandQueue::set(Address To, uint8_t Value, uint64_t Bytes) {
  if (HasSVM)
    return enqueue(CL.SVMFill, asPointer(To), &Value, 1, Bytes);
  auto [Whole, Offset] = locate(To);
  return enqueue(CL.FillBuffer, Whole, &Value, 1, Offset, Bytes);
}

Error CommandQueue::hold() {
  if (Gate)
    return Error::success();
  if (Error E = CL.CreateUserEvent(Context.get()).moveInto(Gate))
    return E;
  Handle Event = Gate.get();
  return CL.Marker(Commands.get(), 1, &Event, nullptr);
}

Error CommandQueue::launch(Handle Kernel, const Dispatch &D) {
  // So a kernel runs only under the guard of `finish`.
  if (Error E = hold())
    return E;
  Sizes Global = globalSize(D.Grid, D.Block, D.OpenCL);
  Sizes Local{D.Block[0], D.Block[1], D.Block[2]};
  return enqueue(CL.Launch, Kernel, dimensions(Global, D.OpenCL),
                 D.OpenCL.Offset.data(), Global.data(),
                 D.OpenCL.AnyBlock ? nullptr : Local.data());
}

Error CommandQueue::runHeld() {
  Object Open = std::move(Gate);
  Handle Event;
  if (Error E = CL.Marker(Commands.get(), 0, nullptr, &Event))
    return joinErrors(std::move(E), CL.SetEventStatus(Open.get(), Complete));
  Object End = CL.ownEvent(Event);
  CrashGuard Guard;
  if (Error E = CL.SetEventStatus(Open.get(), Complete))
    return E;
  if (Error E = CL.Flush(Commands.get()))
    return E;
  auto Wake = [](Handle, int, void *) { CrashGuard::wake(); };
  if (Error E = CL.SetCallback(Event, Complete, Wake, nullptr))
    return E;
  CrashGuard::wait();
  if (int Signal = crashSignal())
    return createStringError(Twine("the kernel or its driver crashed: ") +
                             strsignal(Signal));
  return CL.Wait(1, &Event);
}

Error CommandQueue::finish() {
  if (crashSignal())
    return make_error<KernelFault>("not run, since an earlier kernel crashed");
  if (Error E = Gate ? runHeld() : CL.Finish(Commands.get()))
    return make_error<KernelFault>(toString(std::move(E)));
  return Error::success();
}

/// The laps are held back until all are queued. So the host is never late, and
/// takes no core from a CPU's kernels.
class CommandQueue::Profiler final : public Stopwatch {
public:
  explicit Profiler(CommandQueue &Q) : Q(Q) {}
  ~Profiler() override { consumeError(Q.finish()); }

  Error lap(function_ref<Error()> Enqueue, Lap &Result) override {
    if (Error E = Q.hold())
      return E;
    Q.Events = &Laps.emplace_back(&Result, std::vector<Object>()).second;
    Error E = Enqueue();
    Q.Events = nullptr;
    return E;
  }

  Expected<double> finish() override {
    auto Done = std::exchange(Laps, {});
    auto Start = std::chrono::steady_clock::now();
    if (Error E = Q.finish())
      return E;
    std::chrono::duration<double> All =
        std::chrono::steady_clock::now() - Start;
    auto Time = [&](const Object &Event, uint32_t When) {
      return Q.CL.EventTime.get<uint64_t>(Event.get(), When);
    };
    for (auto &[Result, Events] : Done)
      if (!Events.empty())
        Result->Seconds = (Time(Events.back(), CommandEnd) -
                           Time(Events.front(), CommandStart)) *
                          1e-9;
    return All.count();
  }

private:
  CommandQueue &Q;
  std::vector<std::pair<Lap *, std::vector<Object>>> Laps;
};

std::unique_ptr<Stopwatch> CommandQueue::stopwatch() {
  return std::make_unique<Profiler>(*this);
}
