//===- Runner.h - Check and time a case's columns ---------------*- C++ -*-===//

#ifndef GPUIDX_BENCH_LAUNCHER_RUNNER_H
#define GPUIDX_BENCH_LAUNCHER_RUNNER_H

#include "Manifest.h"
#include "gpuidx/Harness/Check.h"
#include "gpuidx/Harness/GPUDevice.h"
#include <map>

namespace gpuidx::bundle {

struct ColumnResult {
  std::string Name;
  /// What was launched, after the plan had its say.
  std::string Kernel;
  uint32_t Grain = 1;
  uint64_t WorstUlp = 0;
  /// A column has either a time or a problem.
  std::optional<harness::Speed> Timed;
  std::string Problem = "not run, after an earlier column's fault";
};

struct CaseResult {
  std::string Name, Group;
  uint64_t Bytes = 0;
  /// The elements that the reference changed: what the check rests on.
  uint64_t Changed = 0;
  std::vector<ColumnResult> Columns;
  /// Why the case did not run, such as that it is too large for this device.
  std::string Skipped;
};

struct ProgramResult {
  std::string Name, Output;
  int Status = 0;
};

class Runner {
public:
  static llvm::Expected<Runner> create(harness::GPUDevice &Device,
                                       const Manifest &M);

  CaseResult run(Case C);

private:
  explicit Runner(harness::GPUDevice &Device) : Device(Device) {}

  llvm::Expected<harness::Program &> loadCode(const std::string &Path);
  llvm::Expected<harness::Program &> loadCall(const std::string &Library,
                                              const std::string &Name);
  llvm::Expected<harness::Candidate> prepare(const Column &C);
  llvm::Error runColumns(const Case &C, CaseResult &Result);

  harness::GPUDevice &Device;
  std::map<std::string, std::unique_ptr<harness::Program>> Loaded;
  std::vector<std::unique_ptr<harness::Program>> Calls;
  std::map<std::string, plan::Plan> Plans;
  harness::Program *CompareCode = nullptr;
};

ProgramResult runProgram(const Executable &Program);

} // namespace gpuidx::bundle

#endif
