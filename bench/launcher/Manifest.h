//===- Manifest.h - What a bundle holds -------------------------*- C++ -*-===//
//
// bundle.json, as bench/benchmark/bundle.py writes it. Paths in it are relative
// to the bundle; here they are whole.
//
//===----------------------------------------------------------------------===//

#ifndef GPUIDX_BENCH_LAUNCHER_MANIFEST_H
#define GPUIDX_BENCH_LAUNCHER_MANIFEST_H

#include "gpuidx/Harness/Launch.h"

namespace gpuidx::bundle {

/// One way to do a case's work.
struct Column {
  std::string Name;
  /// A code object, and the plan to launch it through, if there is one.
  std::string Code, Plan;
  /// Or a shared library. The launch then names its `int (void **Arguments)`,
  /// which puts the work on the default stream and returns 0.
  std::string Library;
  harness::Launch Launch;
};

struct Case {
  std::string Name, Group;
  /// The least traffic that the work needs; 0 where a rate would say nothing.
  uint64_t Bytes = 0;
  /// The first is the reference. All have the same buffers.
  std::vector<Column> Columns;
  /// Why it has no columns, if it has none.
  std::string Skipped;
};

/// An executable that checks its own results.
struct Executable {
  std::string Name, Path;
  std::vector<std::string> Arguments;
};

struct Manifest {
  std::string Arch;
  /// The code object of bench/kernels/compare.cu. Without it, the host
  /// compares: a buffer of OpenCL has no address to pass.
  std::string CompareCode;
  std::vector<Case> Cases;
  std::vector<Executable> Programs;
};

llvm::Expected<Manifest> readManifest(llvm::StringRef Directory);

} // namespace gpuidx::bundle

#endif
