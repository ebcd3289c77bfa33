//===- Stopwatch.cpp - Timing launches without waiting --------------------===//
//
// No lock is held during a call of the GPU runtime. Such a call can block
// behind a kernel that is itself waiting for another thread's launch.
//
//===----------------------------------------------------------------------===//

#include "Stopwatch.h"
#include "../GrowingList.h"

using namespace gpuidx;
using namespace gpuidx::launch;

using Pairs = std::list<EventPair>;

struct launch::EventPool {
  EventPool(const Vendor &V, int Device) : V(V), Device(Device) {}

  /// The first of a list, if it has one.
  Pairs take(Pairs &From);
  /// An idle pair, or a new one, or none.
  Pairs takeIdle();
  void put(Pairs &Into, Pairs &Taken);
  /// Ends a pair's sample, if it has one, and makes it idle.
  void finish(Pairs &Taken, std::optional<float> Microseconds);
  void collect(bool PassesUnready);
  /// Destroying needs the device to be current, and no error to be pending.
  void forgetEvents(bool Destroys);

  const Vendor &V;
  const int Device;
  std::mutex Lock;
  /// The other pairs are with a thread.
  Pairs Idle, Running;
  size_t Made = 0;
};

static GrowingList<EventPool> Pools;

static auto isOf(const Vendor &V, int Device) {
  return [&V, Device](const EventPool &P) {
    return &P.V == &V && P.Device == Device;
  };
}

Pairs EventPool::take(Pairs &From) {
  std::lock_guard Guard(Lock);
  Pairs Taken;
  if (!From.empty())
    Taken.splice(Taken.end(), From, From.begin());
  return Taken;
}

Pairs EventPool::takeIdle() {
  Pairs Taken = take(Idle);
  std::lock_guard Guard(Lock);
  if (Taken.empty() && Made < Stopwatch::MaxPairs) {
    Taken.emplace_back();
    ++Made;
  }
  return Taken;
}

void EventPool::put(Pairs &Into, Pairs &Taken) {
  std::lock_guard Guard(Lock);
  Into.splice(Into.end(), Taken);
}

void EventPool::finish(Pairs &Taken, std::optional<float> Microseconds) {
  if (std::shared_ptr<Trial> For = std::move(Taken.front().For))
    For->record(Taken.front().Version, Microseconds);
  put(Idle, Taken);
}

static Status poll(const Vendor &V, const EventPair &P, float &Milliseconds) {
  if (!V.IsAlive(P.Owner))
    return 1;
  // CUDA's manual asks for a query first.
  if (Status Failure = V.EventQuery ? V.EventQuery(P.Stop) : 0)
    return Failure;
  return V.EventElapsedTime(&Milliseconds, P.Start, P.Stop);
}

void EventPool::collect(bool PassesUnready) {
  size_t Left;
  {
    std::lock_guard Guard(Lock);
    Left = Running.size();
  }
  if (!Left)
    return;
  RelaxedCapture Relaxed(V);
  for (Pairs Taken; Relaxed && Left-- && !(Taken = take(Running)).empty();) {
    float Milliseconds = 0;
    Status Failure = poll(V, Taken.front(), Milliseconds);
    if (Failure == NotReady) {
      // It goes last, so that a stream that is stuck holds up no other.
      put(Running, Taken);
      if (!PassesUnready)
        return;
    } else if (Failure || !(Milliseconds > 0)) {
      finish(Taken, std::nullopt);
    } else {
      finish(Taken, Milliseconds * 1000);
    }
  }
}

void EventPool::forgetEvents(bool Destroys) {
  for (Pairs Taken; !(Taken = take(Running)).empty();)
    finish(Taken, std::nullopt);
  for (Pairs Taken; !(Taken = take(Idle)).empty();) {
    const EventPair &P = Taken.front();
    for (Event Old : {P.Start, P.Stop})
      if (Old && Destroys && V.IsAlive(P.Owner) && V.EventDestroy(Old))
        V.GetLastError();
    std::lock_guard Guard(Lock);
    --Made;
  }
}

const char *Stopwatch::prepare() {
  if (!V.EventCreate || !V.EventRecord || !V.EventElapsedTime)
    return "the runtime has no events";
  Pool = Pools.find(isOf(V, Device));
  if (!Pool)
    Pool = &Pools.add(isOf(V, Device), V, Device);
  Held = Pool->takeIdle();
  if (Held.empty())
    return "all events of the device were in use";

  RelaxedCapture Relaxed(V);
  // The null stream is not captured, but is refused while another stream is.
  int Capture = 0;
  if (!Relaxed || V.StreamIsCapturing(On, &Capture) || Capture)
    return "a capture was in the way";
  std::optional<Context> Current = V.CurrentContext();
  if (!Current)
    return "the runtime did not name its context";
  EventPair &P = Held.front();
  if (P.Start && P.Owner.Id != Current->Id) {
    if (V.IsAlive(P.Owner))
      return "the device has several contexts";
    P = {}; // The events went with theirs.
  }
  P.Owner = *Current;
  for (Event *Needed : {&P.Start, &P.Stop})
    if (!*Needed && V.EventCreate(Needed)) {
      *Needed = nullptr;
      return "the runtime refused to make an event";
    }
  return nullptr;
}

void Stopwatch::assign(std::shared_ptr<Trial> For, int Version) {
  Held.front().For = std::move(For);
  Held.front().Version = Version;
}

bool Stopwatch::mark(Event EventPair::*Which) {
  if (!V.EventRecord(Held.front().*Which, On))
    return true;
  V.GetLastError();
  return false;
}

void Stopwatch::start() {
  HasStarted = !Held.empty() && Held.front().For && mark(&EventPair::Start);
}

void Stopwatch::stop() {
  if (HasStarted && mark(&EventPair::Stop))
    Pool->put(Pool->Running, Held);
}

Stopwatch::~Stopwatch() {
  if (!Held.empty())
    Pool->finish(Held, std::nullopt);
}

void Stopwatch::collect() {
  if (EventPool *Known = Pools.find(isOf(V, Device)))
    Known->collect(/*PassesUnready=*/false);
}

void launch::collectAllTimes() {
  Pools.forEach([](EventPool &Pool) {
    if (!Pool.V.PeekAtLastError())
      Pool.collect(/*PassesUnready=*/true);
  });
}

void launch::prepareForReset(const Vendor &V) {
  Pools.forEach([&](EventPool &Pool) {
    if (&Pool.V != &V)
      return;
    // With an error pending nothing may be asked, so any device may be meant.
    int Device = V.PeekAtLastError() ? -1 : V.DeviceOf(nullptr);
    if (Device == Pool.Device)
      Pool.collect(/*PassesUnready=*/true);
    if (Device == Pool.Device || Device < 0)
      Pool.forgetEvents(/*Destroys=*/Device >= 0 && V.EventDestroy);
  });
}
