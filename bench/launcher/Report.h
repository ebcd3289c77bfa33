//===- Report.h - A bundle's results as text and as JSON --------*- C++ -*-===//

#ifndef GPUIDX_BENCH_LAUNCHER_REPORT_H
#define GPUIDX_BENCH_LAUNCHER_REPORT_H

#include "Runner.h"

namespace gpuidx::bundle {

struct Results {
  std::string Device, Arch;
  /// Only OpenCL names it.
  std::string Driver;
  harness::CardFacts Card;
  /// Empty if throttling is known.
  std::string WhyClockIsUnknown;
  double CopyBandwidth = 0;
  std::vector<CaseResult> Cases;
  std::vector<ProgramResult> Programs;

  bool anyProblem() const;
};

void printHeading(const Results &All, llvm::raw_ostream &OS);
/// One line for each column.
void printCase(const CaseResult &C, double CopyBandwidth,
               llvm::raw_ostream &OS);
void printProgram(const ProgramResult &P, llvm::raw_ostream &OS);
/// One line for each case, each group's gain, and the problems again.
void printSummary(const Results &All, llvm::raw_ostream &OS);

void writeJSON(const Results &All, llvm::raw_ostream &OS);
/// Whether Text looks like what writeJSON writes.
bool isResultsJSON(llvm::StringRef Text);

} // namespace gpuidx::bundle

#endif
