//===- Device.cpp - Choose an OpenCL device, and launch SPIR-V on it ------===//

#include "../QueueDevice.h"
#include "Queue.h"
#include "gpuidx/Harness/NDRange.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/WithColor.h"
#include <cstring>

using namespace llvm;
using namespace gpuidx;
using namespace gpuidx::harness;
using namespace gpuidx::harness::opencl;

namespace {

class OpenCLDevice final : public QueueDevice {
public:
  explicit OpenCLDevice(std::unique_ptr<CommandQueue> Driver)
      : QueueDevice(std::move(Driver)) {}

  Expected<std::unique_ptr<Program>> load(StringRef Code) override;
  Expected<std::unique_ptr<Memory>> allocate(const Launch &L) override;
  std::string driver() const override {
    Handle Platform = Q.CL.DeviceInfo.get<Handle>(Q.Device, DevicePlatform);
    return Q.CL.PlatformInfo.text(Platform, PlatformName) + " " +
           Q.CL.DeviceInfo.text(Q.Device, DriverVersion);
  }
  std::string whyClockIsUnknown() override {
    return "OpenCL cannot read the clock";
  }

private:
  CommandQueue &Q = static_cast<CommandQueue &>(*Driver);
};

/// A kernel object, and the buffers that its arguments name.
struct BoundKernel {
  Object Kernel;
  std::vector<Object> Buffers;
  /// The allocations that arguments passed by value point into.
  std::vector<uint64_t> Indirect;
};

class OpenCLProgram final : public QueueProgram {
public:
  OpenCLProgram(GPUDevice &Owner, CommandQueue &Q, Object Built)
      : QueueProgram(Owner), Q(Q), Built(std::move(Built)) {}

private:
  Expected<Work> prepare(const Dispatch &D) override;
  Error setArgument(BoundKernel &K, unsigned Index, const Dispatch::Value &A);
  Error checkLimits(Handle Kernel, const Dispatch &D) const;
  Error enqueue(Handle Kernel, const Dispatch &D);

  CommandQueue &Q;
  const Library &CL = Q.CL;
  Object Built;
};

} // namespace

/// A module need not tell its parameters' kinds, so the driver's refusals do.
Error OpenCLProgram::setArgument(BoundKernel &K, unsigned Index,
                                 const Dispatch::Value &A) {
  Handle Kernel = K.Kernel.get();
  const size_t Size = A.Bytes.size();
  uint64_t Number = 0;
  std::memcpy(&Number, A.Bytes.data(), std::min(Size, sizeof(Number)));
  if (A.IsPointer && Number && !Q.HasSVM) {
    if (Error E = Q.bufferFrom(Number).moveInto(K.Buffers.emplace_back()))
      return E;
    Handle Buffer = K.Buffers.back().get();
    return CL.SetArgument(Kernel, Index, sizeof(Buffer),
                          static_cast<void *>(&Buffer));
  }
  // If this fails, the parameter is an integer or a struct of one pointer.
  if (A.IsPointer && Number &&
      CL.SetSVMArgument.Raw(Kernel, Index, asPointer(Number)) == 0)
    return Error::success();

  for (size_t At = 0; Q.HasSVM && At + sizeof(uint64_t) <= Size; ++At)
    if (uint64_t Start = Q.startOf(support::endian::read64le(&A.Bytes[At])))
      K.Indirect.push_back(Start);
  int Status = CL.SetArgument.Raw(Kernel, Index, Size, A.Bytes.data());
  // A pointer to local memory takes no value, but a size that is not 0.
  if (Status == InvalidArgumentValue && !A.IsPointer && Size <= sizeof(Number))
    return CL.SetArgument(Kernel, Index, std::max<size_t>(Number, 1), nullptr);
  return check(Status, CL.SetArgument.Name);
}

Error OpenCLProgram::checkLimits(Handle Kernel, const Dispatch &D) const {
  // Some drivers end the program if there is too much.
  auto Needed = CL.KernelInfo.get<uint64_t>(Kernel, Q.Device, KernelLocalBytes);
  auto Most = CL.DeviceInfo.get<uint64_t>(Q.Device, DeviceLocalBytes);
  if (Needed > Most)
    return createStringError("kernel '" + D.Kernel + "' needs " +
                             Twine(Needed) + " bytes of local memory, but " +
                             Owner.name() + " has " + Twine(Most));
  if (D.OpenCL.AnyBlock)
    return Error::success();
  return checkBlock(
      D, CL.KernelInfo.get<size_t>(Kernel, Q.Device, KernelMaxThreads));
}

Expected<Work> OpenCLProgram::prepare(const Dispatch &D) {
  if (D.SharedBytes)
    return createStringError("OpenCL has no dynamic shared memory; give its "
                             "size as the argument of a local pointer");
  if (D.OpenCL.SubGroup)
    return createStringError(
        "a driver chooses its sub-groups; their size needs --device=cpu");
  BoundKernel K;
  if (Error E =
          CL.CreateKernel(Built.get(), D.Kernel.c_str()).moveInto(K.Kernel))
    return createStringError("cannot find kernel '" + D.Kernel +
                             "': " + toString(std::move(E)));
  for (auto [Index, A] : enumerate(D.Arguments))
    if (Error E = setArgument(K, Index, A))
      return createStringError("argument " + Twine(Index + 1) + " of kernel '" +
                               D.Kernel + "': " + toString(std::move(E)));
  if (!K.Indirect.empty())
    if (Error E = CL.SetKernelInfo(K.Kernel.get(), KernelSVMPointers,
                                   K.Indirect.size() * sizeof(uint64_t),
                                   K.Indirect.data()))
      return E;
  if (Error E = checkLimits(K.Kernel.get(), D))
    return E;
  return [this, K, &D] { return enqueue(K.Kernel.get(), D); };
}

Error OpenCLProgram::enqueue(Handle Kernel, const Dispatch &D) {
  Error E = Q.launch(Kernel, D);
  if (!E)
    return E;
  std::string Reason = toString(std::move(E));
  if (!D.OpenCL.AnyBlock && D.OpenCL.Missing != Dim3{} &&
      !CL.DeviceInfo.get<uint32_t>(Q.Device, DevicePartialGroups))
    Reason = Owner.name() + " has no partial work-groups; --device=cpu has";
  return createStringError("cannot launch '" + D.Kernel + "' with " +
                           describeGeometry(D.Grid, D.Block, D.OpenCL) + ": " +
                           Reason);
}

Expected<std::unique_ptr<Program>> OpenCLDevice::load(StringRef Code) {
  if (Error E = Q.finish())
    return E;
  auto Fail = [&](Error E, const Twine &Log) {
    return createStringError("cannot load the code on " + name() + ": " +
                             toString(std::move(E)) + Log);
  };
  Object Built;
  if (Error E = Q.CL.CreateProgram(Q.Context.get(), Code.data(), Code.size())
                    .moveInto(Built))
    return Fail(std::move(E), "");
  Error E = Q.CL.Build(Built.get(), 1, &Q.Device, "", nullptr, nullptr);
  std::string Log = Q.CL.BuildInfo.text(Built.get(), Q.Device, ProgramBuildLog);
  if (E)
    return Fail(std::move(E), Log.empty() ? "" : "\nthe driver's log:\n" + Log);
  if (!Log.empty())
    WithColor::note() << "the driver's log:\n" << Log << '\n';
  return std::make_unique<OpenCLProgram>(*this, Q, std::move(Built));
}

Expected<std::unique_ptr<Memory>> OpenCLDevice::allocate(const Launch &L) {
  for (auto [Index, A] : enumerate(L.Arguments))
    if (!Q.HasSVM && A.IsStruct &&
        any_of(A.Fields,
               [](const Argument::Field &F) { return F.Buffer >= 0; }))
      return createStringError("argument " + Twine(Index + 1) + " ('" + A.Text +
                               "'): a pointer in a struct needs shared virtual "
                               "memory, which " +
                               name() + " lacks");
  return QueueDevice::allocate(L);
}

/// Those that take 64-bit SPIR-V, with the GPUs first. Others gets the names of
/// the rest.
static std::vector<Handle> listDevices(const Library &CL,
                                       std::vector<std::string> &Others) {
  // Having none is an error to both calls, which then leave the count alone.
  uint32_t Count = 0;
  CL.GetPlatforms.Raw(0, nullptr, &Count);
  std::vector<Handle> Platforms(Count), Result;
  CL.GetPlatforms.Raw(Count, Platforms.data(), nullptr);
  for (Handle Platform : Platforms) {
    Count = 0;
    CL.GetDevices.Raw(Platform, TypeAll, 0, nullptr, &Count);
    std::vector<Handle> Devices(Count);
    CL.GetDevices.Raw(Platform, TypeAll, Count, Devices.data(), nullptr);
    for (Handle Device : Devices)
      if (StringRef(CL.DeviceInfo.text(Device, DeviceIL)).contains("SPIR-V") &&
          CL.DeviceInfo.get<uint32_t>(Device, DeviceAddressBits) == 64)
        Result.push_back(Device);
      else
        Others.push_back(CL.DeviceInfo.text(Device, DeviceName));
  }
  std::stable_partition(Result.begin(), Result.end(), [&](Handle Device) {
    return CL.DeviceInfo.get<uint64_t>(Device, DeviceType) & TypeGPU;
  });
  return Result;
}

static Expected<Handle> chooseDevice(const Library &CL) {
  std::vector<std::string> Others;
  std::vector<Handle> Devices = listDevices(CL, Others);
  if (Devices.empty())
    return createStringError(Others.empty() ? "no driver has one"
                                            : "64-bit SPIR-V is not taken by " +
                                                  join(Others, ", "));
  StringRef Wanted = std::getenv("GPUIDX_OPENCL_DEVICE");
  size_t Number;
  bool IsNumber = !Wanted.getAsInteger(10, Number);
  std::string List;
  for (auto [Index, Device] : enumerate(Devices)) {
    std::string Name = CL.DeviceInfo.text(Device, DeviceName);
    if (IsNumber ? Index == Number
                 : StringRef(Name).contains_insensitive(Wanted))
      return Device;
    List += "\n  " + std::to_string(Index) + ": " + Name;
  }
  return createStringError(
      "GPUIDX_OPENCL_DEVICE is '" + Wanted +
      "'; expected a number, or a part of a name, of these:" + List);
}

static Expected<std::unique_ptr<CommandQueue>> openQueue() {
  Expected<Library> CL = Library::open();
  if (!CL)
    return CL.takeError();
  Expected<Handle> Device = chooseDevice(*CL);
  if (!Device)
    return Device.takeError();
  return CommandQueue::create(*CL, *Device);
}

Expected<std::unique_ptr<GPUDevice>> harness::openOpenCL() {
  Expected<std::unique_ptr<CommandQueue>> Q = openQueue();
  if (!Q)
    return make_error<NoDevice>("no OpenCL device: " + toString(Q.takeError()));
  return std::make_unique<OpenCLDevice>(std::move(*Q));
}
