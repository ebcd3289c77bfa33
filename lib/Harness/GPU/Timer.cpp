//===- Timer.cpp - Time work with device events ---------------------------===//
//
// A sample is: overwrite a buffer larger than the cache, record an event, do
// the work, record another. Samples are queued in batches, so the device never
// waits for the host between the two events.
//
//===----------------------------------------------------------------------===//

#include "Timer.h"
#include "GPUMemory.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"
#include <cmath>
#include <numeric>

using namespace llvm;
using namespace gpuidx;
using namespace gpuidx::harness;

constexpr unsigned WarmUpRuns = 3, BatchSize = 10;
constexpr unsigned MinSamples = 20, MaxSamples = 1000;
constexpr double TargetError = 0.001, BudgetSeconds = 1;
/// Twice the 256 MiB that an MI300 has behind the L2 that it reports.
constexpr uint64_t MinFlushBytes = uint64_t(512) << 20;
constexpr uint64_t CopyBytes = uint64_t(1) << 30;

/// Scratch buffers must leave room for the kernel's own on a small card.
static Expected<Allocation> scratch(const VendorLibrary &Driver,
                                    uint64_t Bytes) {
  return Allocation::create(Driver,
                            std::min(Bytes, Driver.device().MemoryBytes / 8));
}

namespace {

class Sampler {
public:
  Sampler(const VendorLibrary &Driver, Allocation Flush)
      : Driver(Driver), Flush(std::move(Flush)) {}
  ~Sampler() {
    for (VendorLibrary::Handle Event : Events)
      consumeError(Driver.DestroyEvent(Event));
  }

  /// Appends the seconds of Count runs to Samples.
  Error sample(GPUDevice::Work Enqueue, unsigned Count,
               std::vector<double> &Samples);

private:
  Error record(unsigned Index);

  const VendorLibrary &Driver;
  Allocation Flush;
  std::vector<VendorLibrary::Handle> Events;
};

} // namespace

Error Sampler::record(unsigned Index) {
  if (Index == Events.size()) {
    VendorLibrary::Handle Event;
    if (Error E = Driver.CreateEvent(&Event, 0))
      return E;
    Events.push_back(Event);
  }
  return Driver.RecordEvent(Events[Index], nullptr);
}

Error Sampler::sample(GPUDevice::Work Enqueue, unsigned Count,
                      std::vector<double> &Samples) {
  for (unsigned I = 0; I < Count; ++I) {
    if (Error E = Driver.SetAsync(Flush.address(), I, Flush.size(), nullptr))
      return E;
    if (Error E = record(2 * I))
      return E;
    if (Error E = Enqueue())
      return E;
    if (Error E = record(2 * I + 1))
      return E;
  }
  if (Error E = Driver.finish())
    return E;
  for (unsigned I = 0; I < Count; ++I) {
    float Milliseconds;
    if (Error E = Driver.ElapsedMilliseconds(&Milliseconds, Events[2 * I],
                                             Events[2 * I + 1]))
      return E;
    Samples.push_back(Milliseconds / 1e3);
  }
  return Error::success();
}

static Timing summarize(std::vector<double> Samples) {
  sort(Samples);
  auto Quartile = [&](size_t Which) {
    return Samples[Samples.size() * Which / 4];
  };
  double Median = Quartile(2), Range = Quartile(3) - Quartile(1);
  return {Median, Median > 0 ? Range / Median : 0, unsigned(Samples.size())};
}

static bool isSettled(const std::vector<double> &Samples) {
  if (Samples.size() < MinSamples)
    return false;
  // For normal noise, the median's standard error is 0.93 IQR / sqrt(n).
  return summarize(Samples).Spread / std::sqrt(Samples.size()) <= TargetError ||
         Samples.size() >= MaxSamples ||
         std::accumulate(Samples.begin(), Samples.end(), 0.0) >= BudgetSeconds;
}

Expected<Timing> harness::timeWork(const VendorLibrary &Driver,
                                   GPUDevice::Work Enqueue) {
  Expected<Allocation> Flush =
      scratch(Driver, std::max(MinFlushBytes, 2 * Driver.device().L2Bytes));
  if (!Flush)
    return Flush.takeError();
  Sampler Clock(Driver, std::move(*Flush));
  std::vector<double> Discarded, Samples;
  if (Error E = Clock.sample(Enqueue, WarmUpRuns, Discarded))
    return E;
  while (!isSettled(Samples))
    if (Error E = Clock.sample(Enqueue, BatchSize, Samples))
      return E;
  return summarize(std::move(Samples));
}

Expected<double> harness::measureCopyBandwidth(const VendorLibrary &Driver) {
  Expected<Allocation> Both = scratch(Driver, 2 * CopyBytes);
  if (!Both)
    return Both.takeError();
  uint64_t Start = Both->address(), Half = alignDown(Both->size() / 2, 4096);
  if (Error E = Driver.SetAsync(Start, 0x5a, Half, nullptr))
    return E;
  Expected<Timing> Time = timeWork(Driver, [&] {
    return Driver.CopyAsync(Start + Half, Start, Half, nullptr);
  });
  if (!Time)
    return Time.takeError();
  return 2 * Half / Time->Seconds;
}
