//===- Timer.cpp - Time columns in turn, cold and warm --------------------===//
//
// A round takes one sample of each column, and is queued as a whole:
//
//   cold   reset, flush,              [ launch ]        [ read the clock ]
//   warm   reset, flush..., launch,   [ launch... ]     [ read the clock ]
//
// The brackets are events. A flush overwrites a buffer larger than the cache.
// It also keeps the device busy while the host queues what follows, which is
// all that it is for in a warm sample.
//
// A CPU has one kind of sample, without the flush and the reading. Its launches
// take a hundred times as long, so it makes do with fewer.
//
//===----------------------------------------------------------------------===//

#include "Timer.h"
#include "ClockWatch.h"
#include "GPUMemory.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"
#include <cmath>

using namespace llvm;
using namespace gpuidx;
using namespace gpuidx::harness;

constexpr unsigned WarmUpRounds = 3, MinSamples = 20, MaxSamples = 1000;
constexpr double TargetError = 0.001, SecondsPerColumn = 1;
constexpr unsigned CPUWarmUpRounds = 1, FewestCPUSamples = 8;
constexpr double CPUSecondsPerColumn = 0.5;
/// Events resolve about 0.5 us, so a warm sample repeats a shorter launch.
constexpr double ShortestWarmSample = 200e-6;
constexpr unsigned MaxRepeats = 16;
/// Each time that the host is late for a warm sample, its flushes are doubled.
constexpr unsigned MaxFlushes = 64, MaxTimesLate = 12;
/// Twice the 256 MiB that an MI300 has behind the L2 that it reports.
constexpr uint64_t MinFlushBytes = uint64_t(512) << 20;
constexpr uint64_t CopyBytes = uint64_t(1) << 30, CPUCopyBytes = 64 << 20;

/// Scratch buffers must leave room for the kernel's own on a small card.
static Expected<Allocation> scratch(Queue &Driver, uint64_t Bytes) {
  return Allocation::create(Driver,
                            std::min(Bytes, Driver.device().MemoryBytes / 8));
}

/// A Williams design: in 2 * Count rounds, each column has each place twice and
/// follows each other column twice. Every second round mirrors the one before,
/// which cancels a steady drift.
static size_t columnAt(size_t Place, size_t Round, size_t Count) {
  if (Round % 2)
    Place = Count - 1 - Place;
  size_t Zigzag = Place % 2 ? (Place + 1) / 2 : Count - Place / 2;
  return (Zigzag + Round / 2) % Count;
}

static Error repeat(unsigned Times, function_ref<Error()> Enqueue) {
  for (unsigned I = 0; I < Times; ++I)
    if (Error E = Enqueue())
      return E;
  return Error::success();
}

namespace {

/// One column's samples, either cold or warm.
struct Series {
  const Work &Enqueue;
  bool IsWarm = false;
  unsigned Repeats = 1, TimesLate = 0;
  /// The seconds of one launch, in ascending order.
  std::vector<double> Samples;

  void add(const Lap &Run) {
    if (IsWarm && Run.WasHostLate) {
      ++TimesLate;
      return;
    }
    double Seconds = Run.Seconds / Repeats;
    Samples.insert(upper_bound(Samples, Seconds), Seconds);
  }
  unsigned flushes() const { return std::min(1U << TimesLate, MaxFlushes); }
  /// As for a library that waits for the device in each call.
  bool isAbandoned() const { return TimesLate == MaxTimesLate; }

  double quartile(size_t Which) const {
    return Samples[Samples.size() * Which / 4];
  }
  double median() const { return quartile(2); }
  double spread() const {
    return median() > 0 ? (quartile(3) - quartile(1)) / median() : 0;
  }
  bool isSettled(bool IsOutOfTime) const {
    if (isAbandoned() || Samples.size() < MinSamples)
      return isAbandoned();
    // For normal noise, the median's standard error is 0.93 IQR / sqrt(n).
    return IsOutOfTime || Samples.size() >= MaxSamples ||
           spread() / std::sqrt(Samples.size()) <= TargetError;
  }
};

/// What a round measured, in the order of the columns.
struct Round {
  std::vector<Lap> Runs, Readings;
  double Seconds = 0;
};

class Sampler {
public:
  Sampler(Queue &Driver, const Spinner *Spin, Work Reset)
      : Driver(Driver), Reset(std::move(Reset)), Watch(Driver.stopwatch()) {
    if (Spin)
      Clock.emplace(*Spin, *Watch, Driver.device().Card.Told.megahertz);
  }

  /// Warms up, and takes rounds until all are settled.
  Error sample(MutableArrayRef<Series> All);
  std::optional<Throttling> throttling() const {
    return Clock ? Clock->report() : std::nullopt;
  }

private:
  Error allocateFlush();
  Error enqueueSample(const Series &S, Lap &Run);
  Expected<Round> runRound(ArrayRef<Series> All, size_t Number);

  Queue &Driver;
  std::optional<Allocation> Flush;
  uint8_t FlushValue = 0;
  Work Reset;
  std::unique_ptr<Stopwatch> Watch;
  std::optional<ClockWatch> Clock;
};

} // namespace

Error Sampler::allocateFlush() {
  if (Flush || Driver.device().isCPU())
    return Error::success();
  Expected<Allocation> New =
      scratch(Driver, std::max(MinFlushBytes, 2 * Driver.device().L2Bytes));
  if (!New)
    return New.takeError();
  Flush.emplace(std::move(*New));
  return Error::success();
}

Error Sampler::enqueueSample(const Series &S, Lap &Run) {
  if (Error E = Reset())
    return E;
  if (Error E = repeat(Flush ? S.flushes() : 0, [&] {
        return Driver.set(Flush->address(), ++FlushValue, Flush->size());
      }))
    return E;
  if (S.IsWarm)
    if (Error E = S.Enqueue())
      return E;
  return Watch->lap([&] { return repeat(S.Repeats, S.Enqueue); }, Run);
}

Expected<Round> Sampler::runRound(ArrayRef<Series> All, size_t Number) {
  Round R;
  R.Runs.resize(All.size());
  R.Readings.reserve(All.size());
  Lap Start;
  if (Error E = Watch->lap([] { return Error::success(); }, Start))
    return E;
  for (size_t Place = 0; Place < All.size(); ++Place) {
    size_t I = columnAt(Place, Number, All.size());
    if (All[I].isAbandoned())
      continue;
    if (Error E = enqueueSample(All[I], R.Runs[I]))
      return E;
    if (Clock)
      if (Error E = Clock->read(R.Readings.emplace_back()))
        return E;
  }
  if (Error E = Watch->finish().moveInto(R.Seconds))
    return E;
  return R;
}

Error Sampler::sample(MutableArrayRef<Series> All) {
  const bool IsCPU = Driver.device().isCPU();
  if (Error E = allocateFlush())
    return E;
  if (Clock)
    if (Error E = Clock->wake())
      return E;
  for (unsigned Number = 0; Number < (IsCPU ? CPUWarmUpRounds : WarmUpRounds);
       ++Number)
    if (Error E = runRound(All, Number).takeError())
      return E;

  double SecondsLeft =
      (IsCPU ? CPUSecondsPerColumn : SecondsPerColumn) * All.size();
  auto IsSettled = [&](const Series &S) {
    return S.isSettled(SecondsLeft <= 0);
  };
  // Only a whole cycle of orders favours no column.
  for (size_t Number = 0;
       Number % (2 * All.size()) || !all_of(All, IsSettled);) {
    Expected<Round> R = runRound(All, Number);
    if (!R)
      return R.takeError();
    Expected<bool> IsKept = Clock ? Clock->accept(R->Readings) : true;
    if (!IsKept)
      return IsKept.takeError();
    if (!*IsKept)
      continue;
    for (auto [S, Run] : zip(All, R->Runs))
      if (!S.isAbandoned())
        S.add(Run);
    SecondsLeft -= R->Seconds;
    ++Number;
    // Each pair of rounds cancels a drift.
    if (IsCPU && SecondsLeft <= 0 && Number >= FewestCPUSamples &&
        Number % 2 == 0)
      break;
  }
  return Error::success();
}

/// The same for all columns, so that the events' own cost is too.
static unsigned warmRepeats(ArrayRef<Series> Cold) {
  double Shortest = ShortestWarmSample;
  for (const Series &S : Cold)
    Shortest = std::min(Shortest, S.median());
  return std::ceil(ShortestWarmSample /
                   std::max(Shortest, ShortestWarmSample / MaxRepeats));
}

Expected<std::vector<Timing>> harness::timeColumns(Queue &Driver,
                                                   const Spinner *Spin,
                                                   ArrayRef<Work> Columns,
                                                   const Work &Reset) {
  Sampler Rounds(Driver, Spin, Reset);
  std::vector<Series> Cold, Warm;
  for (const Work &Enqueue : Columns)
    Cold.push_back({Enqueue});
  if (Error E = Rounds.sample(Cold))
    return E;
  for (const Work &Enqueue : Columns)
    Warm.push_back({Enqueue, /*IsWarm=*/true, warmRepeats(Cold)});
  if (!Driver.device().isCPU())
    if (Error E = Rounds.sample(Warm))
      return E;

  std::vector<Timing> Result;
  for (auto [C, W] : zip(Cold, Warm)) {
    Result.push_back({C.median(), C.spread(), unsigned(C.Samples.size()),
                      std::nullopt, Rounds.throttling()});
    if (W.Samples.size() >= MinSamples)
      Result.back().WarmSeconds = W.median();
  }
  return Result;
}

Expected<double> harness::measureCopyBandwidth(Queue &Driver,
                                               const Spinner *Spin) {
  const bool IsCPU = Driver.device().isCPU();
  Expected<Allocation> Both =
      scratch(Driver, 2 * (IsCPU ? CPUCopyBytes : CopyBytes));
  if (!Both)
    return Both.takeError();
  uint64_t Start = Both->address(), Half = alignDown(Both->size() / 2, 4096);
  if (Error E = Driver.set(Start, 0x5a, Half))
    return E;
  Work Copy = [&] { return Driver.copy(Start + Half, Start, Half); };
  Series Cold{Copy};
  Sampler Rounds(Driver, Spin, [] { return Error::success(); });
  if (Error E = Rounds.sample(Cold))
    return E;
  return 2 * Half / Cold.median();
}
