//===- Profiler.h - Timing a launch by its event ----------------*- C++ -*-===//

#ifndef GPUIDX_LIB_RUNTIME_OPENCL_PROFILER_H
#define GPUIDX_LIB_RUNTIME_OPENCL_PROFILER_H

#include "../Tuning/Timer.h"
#include "Loader.h"

namespace gpuidx::opencl {

/// Why launches on a queue are not tuned, or null.
const char *tuningObstacle(_cl_command_queue *Queue);

/// The driver reports the time by a callback. So nothing is polled, and no call
/// of OpenCL is left for the program's exit.
class Profiler final : public launch::Timer {
public:
  const char *prepare() override;
  void assign(std::shared_ptr<launch::Trial> For, int Version) override;
  bool hasSample() const { return Held && Held->For; }
  /// Takes the sample from a launch's event. Only if it `hasSample`.
  void follow(_cl_event *Event);

private:
  /// Records itself when it is destroyed.
  struct Sample {
    std::shared_ptr<launch::Trial> For;
    int Version = plan::Original;
    std::optional<float> Microseconds;
    ~Sample();
  };
  static void finish(_cl_event *Event, int32_t State, void *Owned);

  std::unique_ptr<Sample> Held;
};

} // namespace gpuidx::opencl

#endif
