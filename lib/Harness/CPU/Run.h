//===- Run.h - One launch of a translated kernel ----------------*- C++ -*-===//

#ifndef GPUIDX_LIB_HARNESS_CPU_RUN_H
#define GPUIDX_LIB_HARNESS_CPU_RUN_H

#include "Buffers.h"
#include "Translation.h"
#include "Worker.h"

namespace gpuidx::harness::cpu {

struct CompiledKernel {
  const llvm::Function *Source;
  Translation About;
  decltype(Job::Entry) Entry;
};

/// Workers keeps the stacks of earlier runs.
llvm::Expected<RunReport> runKernel(const CompiledKernel &K, Dispatch D,
                                    Buffers &Memory, const CPUOptions &Options,
                                    std::deque<Worker> &Workers);

} // namespace gpuidx::harness::cpu

#endif
