//===- QueueDevice.h - What the devices of all drivers share ----*- C++ -*-===//

#ifndef GPUIDX_LIB_HARNESS_GPU_QUEUEDEVICE_H
#define GPUIDX_LIB_HARNESS_GPU_QUEUEDEVICE_H

#include "Queue.h"

namespace gpuidx::harness {

class Spinner;

class QueueDevice : public GPUDevice {
public:
  std::string name() const override { return Driver->device().Name; }
  std::string arch() const override { return Driver->device().Arch; }
  bool isCPU() const override { return Driver->device().isCPU(); }
  llvm::Expected<std::unique_ptr<Memory>> allocate(const Launch &L) override;
  llvm::Error run(const Work &Enqueue, const Memory &Buffers) override;

  bool canTime() const override { return true; }
  llvm::Expected<double> copyBandwidth() override;
  llvm::Expected<std::vector<Timing>> time(llvm::ArrayRef<Work> Columns,
                                           Memory &Buffers) override;

protected:
  explicit QueueDevice(std::unique_ptr<Queue> Driver)
      : Driver(std::move(Driver)) {
    Card = this->Driver->device().Card;
  }
  /// Null if the clock cannot be read.
  virtual const Spinner *spinner() { return nullptr; }

  std::unique_ptr<Queue> Driver;
};

/// Code on a QueueDevice.
class QueueProgram : public Program {
public:
  llvm::Expected<RunReport> run(const Dispatch &D, Memory &Buffers) override;
  llvm::Expected<Work> launcher(const Dispatch &D) final;

protected:
  explicit QueueProgram(GPUDevice &Owner) : Owner(Owner) {}
  /// As `launcher`, for a whole launch.
  virtual llvm::Expected<Work> prepare(const Dispatch &D) = 0;
  /// Fails if D's block has more threads than Limit.
  llvm::Error checkBlock(const Dispatch &D, uint64_t Limit) const;

  GPUDevice &Owner;
};

llvm::Expected<std::unique_ptr<GPUDevice>> openOpenCL();

} // namespace gpuidx::harness

#endif
