//===- Spinner.h - A kernel whose time tells the clock ----------*- C++ -*-===//

#ifndef GPUIDX_LIB_HARNESS_GPU_SPINNER_H
#define GPUIDX_LIB_HARNESS_GPU_SPINNER_H

#include "VendorLibrary.h"

namespace gpuidx::harness {

/// One thread that waits for a number of its multiprocessor's clocks.
class Spinner {
public:
  /// Has the vendor's library compile the kernel, and tries it.
  static llvm::Expected<std::unique_ptr<Spinner>> create(VendorLibrary &Driver);
  Spinner(const Spinner &) = delete;
  ~Spinner() { llvm::consumeError(Driver.UnloadModule(Module)); }

  llvm::Error enqueue(uint32_t Clocks) const;

private:
  Spinner(const VendorLibrary &Driver, VendorLibrary::Handle Module)
      : Driver(Driver), Module(Module) {}

  const VendorLibrary &Driver;
  VendorLibrary::Handle Module, Function = nullptr;
};

} // namespace gpuidx::harness

#endif
