//===- Stopwatch.cpp - Time queued work with CUDA's or HIP's events -------===//

#include "VendorLibrary.h"

using namespace llvm;
using namespace gpuidx::harness;

namespace {

class EventStopwatch final : public Stopwatch {
public:
  explicit EventStopwatch(VendorLibrary &Driver) : Driver(Driver) {}
  ~EventStopwatch() override;

  Error lap(function_ref<Error()> Enqueue, Lap &Result) override;
  Expected<double> finish() override;

private:
  Error record(size_t Event);
  Expected<double> secondsBetween(size_t Start, size_t Stop) const;

  VendorLibrary &Driver;
  /// Two for each lap. They are kept for later ones.
  std::vector<VendorLibrary::Handle> Events;
  std::vector<Lap *> Laps;
};

} // namespace

std::unique_ptr<Stopwatch> VendorLibrary::stopwatch() {
  return std::make_unique<EventStopwatch>(*this);
}

EventStopwatch::~EventStopwatch() {
  for (VendorLibrary::Handle Event : Events)
    consumeError(Driver.DestroyEvent(Event));
}

Error EventStopwatch::record(size_t Event) {
  if (Event == Events.size()) {
    VendorLibrary::Handle New;
    if (Error E = Driver.CreateEvent(&New, 0))
      return E;
    Events.push_back(New);
  }
  return Driver.RecordEvent(Events[Event], nullptr);
}

Error EventStopwatch::lap(function_ref<Error()> Enqueue, Lap &Result) {
  size_t Start = 2 * Laps.size();
  if (Error E = record(Start))
    return E;
  if (Error E = Enqueue())
    return E;
  if (Error E = record(Start + 1))
    return E;
  Laps.push_back(&Result);
  return Driver.hasReached(Events[Start]).moveInto(Result.WasHostLate);
}

Expected<double> EventStopwatch::secondsBetween(size_t Start,
                                                size_t Stop) const {
  float Milliseconds;
  if (Error E = Driver.ElapsedMilliseconds(&Milliseconds, Events[Start],
                                           Events[Stop]))
    return E;
  return Milliseconds / 1e3;
}

Expected<double> EventStopwatch::finish() {
  std::vector<Lap *> Done = std::exchange(Laps, {});
  if (Error E = Driver.finish())
    return E;
  for (size_t I = 0; I < Done.size(); ++I)
    if (Error E = secondsBetween(2 * I, 2 * I + 1).moveInto(Done[I]->Seconds))
      return E;
  return secondsBetween(0, 2 * Done.size() - 1);
}
