//===- GPUDevice.h - CUDA, HIP and OpenCL devices ---------------*- C++ -*-===//
//
// The vendor's library is loaded at run time, so building needs none of them.
// Like the rest of the harness's core, this uses only LLVM's Support.
//
//===----------------------------------------------------------------------===//

#ifndef GPUIDX_HARNESS_GPUDEVICE_H
#define GPUIDX_HARNESS_GPUDEVICE_H

#include "gpuidx/Harness/Device.h"

namespace gpuidx::harness {

enum class Vendor { CUDA, HIP, OpenCL };

/// The buffers of a launch do not fit the device's free memory.
struct OutOfDeviceMemory
    : llvm::ErrorInfo<OutOfDeviceMemory, llvm::StringError> {
  explicit OutOfDeviceMemory(const llvm::Twine &Message)
      : ErrorInfo(Message, llvm::inconvertibleErrorCode()) {}
  static char ID;
};

/// There is a driver, but it lacks an entry point.
struct DriverTooOld : llvm::ErrorInfo<DriverTooOld, NoDevice> {
  using ErrorInfo::ErrorInfo;
  static char ID;
};

/// To be used from the thread that opened it.
class GPUDevice : public Device {
public:
  /// Opens the first device that CUDA_VISIBLE_DEVICES or HIP_VISIBLE_DEVICES
  /// leaves. Of OpenCL's that take SPIR-V, opens the one that
  /// GPUIDX_OPENCL_DEVICE names, or else a GPU if there is one. Every failure
  /// is a NoDevice.
  static llvm::Expected<std::unique_ptr<GPUDevice>> open(Vendor V);
  /// Tries CUDA, then HIP.
  static llvm::Expected<std::unique_ptr<GPUDevice>> openAny();

  /// Code is PTX, a cubin, a code object or SPIR-V.
  virtual llvm::Expected<std::unique_ptr<Program>>
  load(llvm::StringRef Code) = 0;

  /// Like Program::run, for work that a library launches.
  virtual llvm::Error run(const Work &Enqueue, const Memory &Buffers) = 0;

  /// An OpenCL driver's name and version; empty for the others.
  virtual std::string driver() const { return ""; }
  /// As an OpenCL device can be.
  virtual bool isCPU() const = 0;

  /// Why timings cannot tell of throttling; empty if they can.
  virtual std::string whyClockIsUnknown() = 0;
};

} // namespace gpuidx::harness

#endif
