//===- Device.h - From a vendor's figures to a plan's card ------*- C++ -*-===//
//
// The runtime and the harness both use this, so they choose alike on any GPU.
// python/gpuidx/_device.py follows describeCUDA.
//
//===----------------------------------------------------------------------===//

#ifndef GPUIDX_RUNTIME_DEVICE_H
#define GPUIDX_RUNTIME_DEVICE_H

#include "gpuidx/Plan/Time.h"
#include "gpuidx/runtime.h"
#include <algorithm>

namespace gpuidx {

/// C, with what is known of D in place of its own figures.
inline plan::Card cardFor(const gpuidx_device &D, plan::Card C) {
  auto Set = [](uint32_t &Field, uint64_t Value) {
    if (Value)
      Field = std::min<uint64_t>(Value, plan::MaxCardField);
  };
  // A smaller card of an architecture has about that much less bandwidth.
  uint64_t Share = uint64_t{C.GigabytesPerSecond} * D.multiprocessors;
  Set(C.GigabytesPerSecond,
      D.gigabytes_per_second
          ? D.gigabytes_per_second
          : (Share + C.Multiprocessors - 1) / C.Multiprocessors);
  Set(C.Multiprocessors, D.multiprocessors);
  Set(C.Threads, D.threads);
  Set(C.Blocks, D.blocks);
  Set(C.Registers, D.registers);
  Set(C.Megahertz, D.megahertz);
  C.IsCPU |= D.is_cpu != 0;
  return C;
}

/// 0, for not known, in place of what no card can have.
inline uint32_t plausible(int64_t Figure) {
  return Figure > 0 && Figure <= plan::MaxCardField ? Figure : 0;
}

/// Read gives an attribute, or 0. The driver and the runtime number them alike.
template <typename Callable> gpuidx_device describeCUDA(Callable Read) {
  enum {
    ClockRate = 13,
    MultiProcessorCount = 16,
    Integrated = 18,
    MemoryClockRate = 36,
    GlobalMemoryBusWidth = 37,
    MaxThreadsPerMultiProcessor = 39,
    MaxRegistersPerMultiprocessor = 82,
    MaxBlocksPerMultiprocessor = 106,
  };
  gpuidx_device D{sizeof(D)};
  D.multiprocessors = plausible(Read(MultiProcessorCount));
  D.threads = plausible(Read(MaxThreadsPerMultiProcessor));
  D.blocks = plausible(Read(MaxBlocksPerMultiprocessor));
  D.registers = plausible(Read(MaxRegistersPerMultiprocessor));
  D.megahertz = plausible(Read(ClockRate) / 1000);
  // The clock is in kilohertz, with two transfers a tick. Memory that is shared
  // with the host has no such rule.
  if (!Read(Integrated))
    D.gigabytes_per_second = plausible(int64_t{Read(MemoryClockRate)} *
                                       Read(GlobalMemoryBusWidth) / 4'000'000);
  return D;
}

/// HIP's figures for blocks and registers are not a compute unit's limits, and
/// its memory clock does not say how many transfers a tick has.
inline gpuidx_device describeHIP(int Multiprocessors, int ThreadsEach,
                                 int WarpSize, int Kilohertz) {
  // On RDNA it counts pairs of compute units, unless it is told not to. One
  // unit holds at most 1280 threads.
  int64_t Units = WarpSize == 32 && ThreadsEach > 1280 ? 2 : 1;
  gpuidx_device D{sizeof(D)};
  D.multiprocessors = plausible(Multiprocessors * Units);
  D.threads = plausible(ThreadsEach / Units);
  D.megahertz = plausible(Kilohertz / 1000);
  return D;
}

} // namespace gpuidx

#endif
