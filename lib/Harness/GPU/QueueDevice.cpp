//===- QueueDevice.cpp - What the devices of all drivers share ------------===//

#include "QueueDevice.h"
#include "GPUMemory.h"
#include "Timer.h"

using namespace llvm;
using namespace gpuidx::harness;

Expected<std::unique_ptr<Memory>> QueueDevice::allocate(const Launch &L) {
  return GPUMemory::create(*Driver, L);
}

Error QueueDevice::run(const Work &Enqueue, const Memory &Buffers) {
  if (Error E = Enqueue())
    return E;
  if (Error E = Driver->finish())
    return E;
  return static_cast<const GPUMemory &>(Buffers).checkMargins();
}

Expected<double> QueueDevice::copyBandwidth() {
  return measureCopyBandwidth(*Driver, spinner());
}

Expected<std::vector<Timing>> QueueDevice::time(ArrayRef<Work> Columns,
                                                Memory &Buffers) {
  auto &Shared = static_cast<GPUMemory &>(Buffers);
  Expected<std::vector<Allocation>> Saved = Shared.save();
  if (!Saved)
    return Saved.takeError();
  return timeColumns(*Driver, spinner(), Columns,
                     [&] { return Shared.restore(*Saved); });
}

Expected<RunReport> QueueProgram::run(const Dispatch &D, Memory &Buffers) {
  Expected<Work> Enqueue = launcher(D);
  if (!Enqueue)
    return Enqueue.takeError();
  if (Error E = Owner.run(*Enqueue, Buffers))
    return E;
  return RunReport();
}

Expected<Work> QueueProgram::launcher(const Dispatch &D) {
  if (!D.Blocks.empty())
    return createStringError("a GPU runs every block of a launch; chosen "
                             "blocks need --device=cpu");
  return prepare(D);
}

Error QueueProgram::checkBlock(const Dispatch &D, uint64_t Limit) const {
  if (volume(D.Block) <= Limit)
    return Error::success();
  return createStringError(
      "the block has " + Twine(volume(D.Block)) + " threads, but kernel '" +
      D.Kernel + "' allows at most " + Twine(Limit) + " on " + Owner.name());
}
