//===- Driver.h - A random kernel as SPIR-V, on an OpenCL driver -*- C++
//-*-===//

#ifndef GPUIDX_TOOLS_FUZZ_DRIVER_H
#define GPUIDX_TOOLS_FUZZ_DRIVER_H

#include "Tally.h"
#include "gpuidx/Harness/GPUDevice.h"

namespace gpuidx::fuzz {

/// Optimizes K and writes it as SPIR-V, which spirv-val must accept. With
/// FromBinary, the optimizer's input is stock SPIR-V too.
llvm::Expected<driver::Product> writeSPIRV(const Kernel &K,
                                           const driver::OptimizeOptions &How,
                                           bool FromBinary);

/// What a plan is told of the device for L.
harness::CardFacts cardFor(const harness::Launch &L);

/// Whether every driver must give L the CPU device's results, if it is defined.
bool suitsDriver(const Kernel &K, const harness::Launch &L);

/// That SPIR-V on a driver, which compiles it when it is first needed.
class DriverTrial {
public:
  DriverTrial(const Kernel &K, driver::Product Written, harness::GPUDevice &On,
              Counts &Totals)
      : K(K), Written(std::move(Written)), On(On), Totals(Totals) {}

  /// Fails unless L leaves Wanted, in place and as the plan would have it.
  llvm::Error check(harness::Launch L, const harness::Memory &Wanted);

private:
  const Kernel &K;
  driver::Product Written;
  harness::GPUDevice &On;
  Counts &Totals;
  std::unique_ptr<harness::Program> Code;
};

} // namespace gpuidx::fuzz

#endif
