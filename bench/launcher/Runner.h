//===- Runner.h - Check a case's columns, then time them --------*- C++ -*-===//

#ifndef GPUIDX_BENCH_LAUNCHER_RUNNER_H
#define GPUIDX_BENCH_LAUNCHER_RUNNER_H

#include "Manifest.h"
#include "gpuidx/Harness/GPUDevice.h"
#include <map>

namespace gpuidx::bundle {

struct ColumnResult {
  std::string Name;
  /// What was launched, after the plan had its say.
  std::string Kernel;
  uint32_t Grain = 1;
  std::optional<unsigned> Registers;
  uint64_t WorstUlp = 0;
  /// A column has either a time or a problem.
  std::optional<harness::Timing> Time;
  std::string Problem;
};

struct CaseResult {
  std::string Name, Group;
  uint64_t Bytes = 0;
  /// The elements that the reference changed: what the check rests on.
  uint64_t Changed = 0;
  std::vector<ColumnResult> Columns;
  /// Why the case is too large for this device, if it is.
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

  llvm::Expected<harness::Program &> load(const std::string &Path);
  /// Runs a column on fresh buffers, which it returns.
  llvm::Expected<std::unique_ptr<harness::Memory>>
  runOnce(const Column &C, ColumnResult &Result);
  llvm::Error checkAndTime(const Column &C, const harness::Memory &Reference,
                           ColumnResult &Result);
  llvm::Error runColumns(const Case &C, CaseResult &Result);
  /// Runs a column once or, given a place for the Time, times it.
  llvm::Error launch(const Column &C, harness::Memory &Buffers,
                     ColumnResult &Result, harness::Timing *Time);

  harness::GPUDevice &Device;
  std::map<std::string, std::unique_ptr<harness::Program>> Loaded;
  harness::Program *CompareCode = nullptr;
};

ProgramResult runProgram(const Executable &Program);

} // namespace gpuidx::bundle

#endif
