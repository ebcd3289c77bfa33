//===- Report.h - What gpuidx-run found, as text or JSON --------*- C++ -*-===//

#ifndef GPUIDX_TOOLS_RUN_REPORT_H
#define GPUIDX_TOOLS_RUN_REPORT_H

#include "gpuidx/Harness/Check.h"

namespace gpuidx::run {

struct VersionResult {
  std::string Label;
  bool HadPlan = false;
  uint64_t Ulp = 0;
  harness::Verdict Found;
  /// If it failed and pow was rewritten, the same check without that rewrite.
  std::optional<harness::Verdict> WithoutPow;
  std::optional<harness::Speed> Timed;
};

struct LaunchResult {
  const harness::Launch *L;
  /// Of the original kernel. After a fault nothing else is run.
  std::string Fault, UndefinedBehavior;
  std::optional<harness::Speed> Timed;
  /// The names and values of the buffers that the user asked to see.
  std::vector<std::pair<std::string, std::vector<std::string>>> Printed;
  std::vector<VersionResult> Versions;

  bool passed() const;
  /// The fastest of the versions that have a plan, if there are several.
  const VersionResult *bestPlanned() const;
};

struct Setup {
  std::string Device;
  /// An OpenCL driver's name and version.
  std::string Driver;
  bool IsCPU = true;
  /// In bytes a second; 0 if nothing is timed.
  double CopyBandwidth = 0;
  /// Empty if throttling is known, or nothing is timed.
  std::string WhyClockIsUnknown;
};

void printText(const Setup &S, const LaunchResult &R, llvm::raw_ostream &OS);
void printJSON(const Setup &S, llvm::ArrayRef<LaunchResult> Results,
               llvm::raw_ostream &OS);

} // namespace gpuidx::run

#endif
