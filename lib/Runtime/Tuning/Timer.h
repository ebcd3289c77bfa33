//===- Timer.h - What the tuner needs of a clock ----------------*- C++ -*-===//

#ifndef GPUIDX_LIB_RUNTIME_TUNING_TIMER_H
#define GPUIDX_LIB_RUNTIME_TUNING_TIMER_H

#include "Trial.h"
#include <memory>

namespace gpuidx::launch {

/// Can time one launch.
class Timer {
public:
  /// Records the times of earlier launches that have come in.
  virtual void collect() {}
  /// Gets ready for a sample. Returns why it cannot, or null.
  virtual const char *prepare() { return nullptr; }
  /// Takes over a sample that has been reserved. It is recorded once its time
  /// has come in, or as lost. Only after `prepare`.
  virtual void assign(std::shared_ptr<Trial> For, int Version) = 0;

protected:
  ~Timer() = default;
};

} // namespace gpuidx::launch

#endif
