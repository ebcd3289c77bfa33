//===- Profiler.cpp - Timing a launch by its event ------------------------===//

#include "Profiler.h"

using namespace gpuidx;
using namespace gpuidx::opencl;

const char *opencl::tuningObstacle(_cl_command_queue *Queue) {
  const auto Properties =
      ask<uint64_t>(clGetCommandQueueInfo, Queue, QueueProperties);
  if (!(Properties & Profiling))
    return "its queue lacks CL_QUEUE_PROFILING_ENABLE";
  // A time would be that of whatever happened to share the device.
  return Properties & OutOfOrder ? "its queue is out of order" : nullptr;
}

Profiler::Sample::~Sample() {
  if (For)
    For->record(Version, Microseconds);
}

const char *Profiler::prepare() {
  Held = std::make_unique<Sample>();
  return nullptr;
}

void Profiler::assign(std::shared_ptr<launch::Trial> For, int Version) {
  Held->For = std::move(For);
  Held->Version = Version;
}

void Profiler::follow(_cl_event *Event) {
  Sample *Owned = Held.release();
  if (clSetEventCallback(Event, Complete, finish, Owned))
    Held.reset(Owned);
}

void Profiler::finish(_cl_event *Event, int32_t State, void *Owned) {
  const std::unique_ptr<Sample> S(static_cast<Sample *>(Owned));
  if (State != Complete)
    return;
  const auto Start =
      ask<uint64_t>(clGetEventProfilingInfo, Event, ProfilingCommandStart);
  const auto End =
      ask<uint64_t>(clGetEventProfilingInfo, Event, ProfilingCommandEnd);
  if (Start && End > Start)
    S->Microseconds = float(End - Start) / 1000;
}
