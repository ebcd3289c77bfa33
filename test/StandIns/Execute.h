//===- Execute.h - Run the stand-in's launches on the CPU -------*- C++ -*-===//

#ifndef GPUIDX_TEST_STANDINS_EXECUTE_H
#define GPUIDX_TEST_STANDINS_EXECUTE_H

#include "gpuidx/Harness/CPUDevice.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/MemoryBufferRef.h"
#include <array>
#include <cstdint>
#include <map>
#include <string>

namespace standin {

using Dim3 = std::array<uint32_t, 3>;
/// The size of each block of "device" memory, by its address.
using Allocations = std::map<char *, size_t>;

/// IR on the CPU device. Whatever fails ends the program.
struct Loaded {
  explicit Loaded(llvm::MemoryBufferRef IR);
  /// The arguments hold the host's addresses.
  void run(const gpuidx::harness::Dispatch &Dispatch,
           const Allocations &Memory);

  llvm::LLVMContext Context;
  std::unique_ptr<llvm::Module> Source;
  std::unique_ptr<gpuidx::harness::CPUDevice> Device;
  std::unique_ptr<gpuidx::harness::Program> Code;
};

struct KernelLaunch {
  std::string Kernel;
  Dim3 Grid, Block;
  size_t SharedBytes;
  void **Arguments;
};

std::vector<size_t> parameterSizes(const char *IRPath,
                                   const std::string &Kernel);

/// Prints the launch's arguments and runs it. Ends the program if that fails.
void execute(const char *IRPath, const KernelLaunch &Launch,
             const Allocations &Memory);

} // namespace standin

#endif
