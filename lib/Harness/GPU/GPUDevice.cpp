//===- GPUDevice.cpp - Load, launch and time kernels on a GPU -------------===//

#include "QueueDevice.h"
#include "Spinner.h"
#include "gpuidx/Harness/NDRange.h"
#include "llvm/ADT/Twine.h"

using namespace llvm;
using namespace gpuidx::harness;

namespace {

using Handle = VendorLibrary::Handle;

class VendorDevice final : public QueueDevice {
public:
  explicit VendorDevice(std::unique_ptr<VendorLibrary> Driver)
      : QueueDevice(std::move(Driver)) {}

  Expected<std::unique_ptr<Program>> load(StringRef Code) override;
  std::string whyClockIsUnknown() override {
    return spinner() ? "" : WhyNoSpinner;
  }

private:
  /// Made when first needed. Null if it cannot be made, or would be of no use.
  const Spinner *spinner() override;

  VendorLibrary &Library = static_cast<VendorLibrary &>(*Driver);
  std::unique_ptr<Spinner> Spin;
  std::string WhyNoSpinner;
};

class GPUProgram final : public QueueProgram {
public:
  GPUProgram(GPUDevice &Owner, VendorLibrary &Driver, Handle Module)
      : QueueProgram(Owner), Driver(Driver), Module(Module) {}
  ~GPUProgram() override { consumeError(Driver.UnloadModule(Module)); }

  std::optional<unsigned> registers(StringRef Kernel) override;

private:
  Expected<Handle> find(StringRef Kernel);
  Expected<Work> prepare(const Dispatch &D) override;
  Error enqueue(Handle Function, const Dispatch &D);

  VendorLibrary &Driver;
  Handle Module;
};

} // namespace

Expected<Handle> GPUProgram::find(StringRef Kernel) {
  Handle Function;
  if (Error E = Driver.GetFunction(&Function, Module, Kernel.str().c_str()))
    return createStringError("cannot find kernel '" + Kernel +
                             "': " + toString(std::move(E)));
  return Function;
}

Expected<Work> GPUProgram::prepare(const Dispatch &D) {
  if (Error E = requirePlain(D.OpenCL))
    return E;
  Expected<Handle> Function = find(D.Kernel);
  if (!Function)
    return Function.takeError();
  int Limit;
  if (Error E = Driver.GetFunctionAttribute(
          &Limit, VendorLibrary::MaxThreadsPerBlock, *Function))
    return E;
  if (Error E = checkBlock(D, Limit))
    return E;
  if (Error E = Driver.allowSharedMemory(*Function, D.SharedBytes))
    return createStringError(
        "kernel '" + D.Kernel + "' cannot have " + Twine(D.SharedBytes) +
        " bytes of dynamic shared memory: " + toString(std::move(E)));
  return [this, Kernel = *Function, &D] { return enqueue(Kernel, D); };
}

Error GPUProgram::enqueue(Handle Function, const Dispatch &D) {
  if (Error E =
          Driver.LaunchKernel(Function, D.Grid[0], D.Grid[1], D.Grid[2],
                              D.Block[0], D.Block[1], D.Block[2], D.SharedBytes,
                              nullptr, D.argumentArray().data(), nullptr))
    return createStringError(
        "cannot launch '" + D.Kernel + "' with grid " + formatDim3(D.Grid) +
        " and block " + formatDim3(D.Block) + ": " + toString(std::move(E)));
  return Error::success();
}

std::optional<unsigned> GPUProgram::registers(StringRef Kernel) {
  std::optional<Handle> Function = expectedToStdOptional(find(Kernel));
  int Count;
  if (!Function || errorToBool(Driver.GetFunctionAttribute(
                       &Count, VendorLibrary::Registers, *Function)))
    return std::nullopt;
  return Count;
}

Expected<std::unique_ptr<Program>> VendorDevice::load(StringRef Code) {
  Handle Module = nullptr;
  if (Error E = Library.load(Code).moveInto(Module))
    return createStringError("cannot load the code on " + name() + " (" +
                             arch() + "): " + toString(std::move(E)));
  return std::make_unique<GPUProgram>(*this, Library, Module);
}

const Spinner *VendorDevice::spinner() {
  if (Spin || !WhyNoSpinner.empty())
    return Spin.get();
  if (!Driver->device().Card.Told.megahertz)
    WhyNoSpinner = "the driver does not tell the rated clock";
  else if (Error E = Spinner::create(Library).moveInto(Spin))
    WhyNoSpinner = "cannot read the clock: " + toString(std::move(E));
  return Spin.get();
}

Expected<std::unique_ptr<GPUDevice>> GPUDevice::open(Vendor V) {
  if (V == Vendor::OpenCL)
    return openOpenCL();
  Expected<std::unique_ptr<VendorLibrary>> Driver = VendorLibrary::open(V);
  if (!Driver)
    return Driver.takeError();
  return std::make_unique<VendorDevice>(std::move(*Driver));
}

Expected<std::unique_ptr<GPUDevice>> GPUDevice::openAny() {
  Expected<std::unique_ptr<GPUDevice>> CUDA = open(Vendor::CUDA);
  if (CUDA)
    return CUDA;
  bool IsOld = CUDA.errorIsA<DriverTooOld>();
  std::string Reason = toString(CUDA.takeError());
  Expected<std::unique_ptr<GPUDevice>> HIP = open(Vendor::HIP);
  if (HIP)
    return HIP;
  IsOld |= HIP.errorIsA<DriverTooOld>();
  Reason += "; " + toString(HIP.takeError());
  return IsOld ? make_error<DriverTooOld>(Reason)
               : make_error<NoDevice>(Reason);
}
