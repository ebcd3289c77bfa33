//===- Stopwatch.h - Timing launches without waiting ------------*- C++ -*-===//

#ifndef GPUIDX_LIB_RUNTIME_TUNING_STOPWATCH_H
#define GPUIDX_LIB_RUNTIME_TUNING_STOPWATCH_H

#include "../Vendor.h"
#include "Timer.h"
#include <list>

namespace gpuidx::launch {

struct EventPool;

/// Two events, and the sample that they are taking.
struct EventPair {
  Event Start = nullptr, Stop = nullptr;
  Context Owner{};
  std::shared_ptr<Trial> For;
  int Version = plan::Original;
};

/// Times one launch. No error may be pending at any call, and none is left. The
/// destructor alone does not call the GPU runtime, so it may follow a failure.
class Stopwatch final : public Timer {
public:
  /// The most pairs of events that a device has.
  static constexpr size_t MaxPairs = 256;

  /// On is a stream of Device, which is the current one.
  Stopwatch(const Vendor &V, int Device, Stream On)
      : V(V), Device(Device), On(On) {}
  Stopwatch(const Stopwatch &) = delete;
  ~Stopwatch();

  /// Up to the first that the device does not have ready.
  void collect() override;
  const char *prepare() override;
  void assign(std::shared_ptr<Trial> For, int Version) override;
  /// These do nothing without a sample.
  void start();
  void stop();

private:
  bool mark(Event EventPair::*Which);

  const Vendor &V;
  const int Device;
  Stream On;
  EventPool *Pool = nullptr;
  /// One pair or none.
  std::list<EventPair> Held;
  bool HasStarted = false;
};

/// Records the times that any device has ready, unless an error is pending.
void collectAllTimes();
/// Collects what it can of the current device, and gives up its events.
void prepareForReset(const Vendor &V);

} // namespace gpuidx::launch

#endif
