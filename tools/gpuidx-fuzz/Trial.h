//===- Trial.h - Optimize one random kernel, and launch it ------*- C++ -*-===//

#ifndef GPUIDX_TOOLS_FUZZ_TRIAL_H
#define GPUIDX_TOOLS_FUZZ_TRIAL_H

#include "Driver.h"
#include "Tamper.h"
#include "gpuidx/Harness/CPUDevice.h"

namespace gpuidx::fuzz {

struct TrialResult {
  Kernel Generated;
  /// What gpuidx-opt and gpuidx-run need to optimize it in the same way.
  std::string Flags;
  int ApproxError = 0;
  /// Those in which the original is well defined; the last is the failing one.
  std::vector<harness::Launch> Launches;
  /// Empty if all went well.
  std::string Failure;
  /// Whether a kernel crashed the OpenCL driver, which then fails every call.
  bool LostDriver = false;
};

struct TrialOptions {
  /// Empty for the target's default. With "spirv", all kernels are SPIR-V's.
  std::string Arch;
  Bug Planted = Bug::None;
  /// Whether gpuidx's passes are off.
  bool Stock = false;
  /// Whether each kernel is also written as SPIR-V, and where that then runs.
  bool Writes = false;
  harness::GPUDevice *OpenCL = nullptr;
};

Kernel kernelOf(uint64_t Seed, const TrialOptions &Setup);

/// Everything follows from Seed.
TrialResult runTrial(uint64_t Seed, const TrialOptions &Setup,
                     harness::CPUDevice &CPU, Counts &Totals);

} // namespace gpuidx::fuzz

#endif
