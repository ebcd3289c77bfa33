//===- Library.h - OpenCL's loader, loaded late -----------------*- C++ -*-===//

#ifndef GPUIDX_LIB_HARNESS_GPU_OPENCL_LIBRARY_H
#define GPUIDX_LIB_HARNESS_GPU_OPENCL_LIBRARY_H

#include "llvm/Support/Error.h"
#include <memory>

namespace gpuidx::harness::opencl {

/// A platform, device, context, queue, buffer, program, kernel or event.
using Handle = void *;
/// One that is released with its last owner.
using Object = std::shared_ptr<void>;

/// The values of CL/cl.h.
enum : uint32_t {
  TypeCPU = 2,
  TypeGPU = 4,
  TypeAll = 0xffffffff,
  ProfilingEnable = 2,
  ReadWrite = 1,
  CoarseGrainBuffer = 1,
  Complete = 0,
  PlatformName = 0x902,
  DeviceType = 0x1000,
  DeviceComputeUnits = 0x1002,
  DeviceMegahertz = 0x100c,
  DeviceAddressBits = 0x100d,
  DeviceMaxAllocation = 0x1010,
  DeviceBaseAlignmentBits = 0x1019,
  DeviceCacheBytes = 0x101e,
  DeviceMemoryBytes = 0x101f,
  DeviceLocalBytes = 0x1023,
  DeviceName = 0x102b,
  DriverVersion = 0x102d,
  DevicePlatform = 0x1031,
  DeviceSVM = 0x1053,
  DeviceIL = 0x105b,
  DevicePartialGroups = 0x1065,
  ProgramBuildLog = 0x1183,
  KernelMaxThreads = 0x11b0,
  KernelLocalBytes = 0x11b2,
  KernelSVMPointers = 0x11b6,
  BufferRegion = 0x1220,
  CommandStart = 0x1282,
  CommandEnd = 0x1283,
};
constexpr int InvalidArgumentValue = -50;

inline void *asPointer(uint64_t Address) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  return reinterpret_cast<void *>(Address);
}

llvm::Error check(int Status, const char *Name);

class Library {
public:
  /// Fails if libOpenCL.so.1 is absent, or older than OpenCL 2.1.
  static llvm::Expected<Library> open();

private:
  explicit Library(void *File) : File(File) {}
  void *find(const char *Name);

  // The entries' initializers use these.
  void *File;
  const char *Missing = nullptr;

public:
  template <typename Result, typename... Parameters> struct Function {
    Function(Library &Owner, const char *Name)
        : Name(Name),
          Raw(reinterpret_cast<Result (*)(Parameters...)>(Owner.find(Name))) {}
    const char *Name;
    Result (*Raw)(Parameters...);
  };

  /// Calling it turns its status into an Error.
  template <typename... Parameters>
  struct Entry : Function<int, Parameters...> {
    using Function<int, Parameters...>::Function;
    llvm::Error operator()(Parameters... Arguments) const {
      return check(this->Raw(Arguments...), this->Name);
    }
  };

  /// It returns an object, and its status through a last parameter.
  template <typename... Parameters>
  struct Maker : Function<Handle, Parameters..., int *> {
    Maker(Library &Owner, const char *Name, const char *Release)
        : Function<Handle, Parameters..., int *>(Owner, Name),
          Release(Owner, Release) {}
    llvm::Expected<Object> operator()(Parameters... Arguments) const {
      int Status = 0;
      Handle New = this->Raw(Arguments..., &Status);
      if (llvm::Error E = check(Status, this->Name))
        return E;
      return own(New, Release.Raw);
    }
    Entry<Handle> Release;
  };
  static Object own(Handle New, int (*Release)(Handle));

  /// It answers a question about some objects. What a driver does not tell is
  /// zero, or empty.
  template <typename... Of>
  struct Query : Entry<Of..., uint32_t, size_t, void *, size_t *> {
    using Entry<Of..., uint32_t, size_t, void *, size_t *>::Entry;
    template <typename T> T get(Of... Objects, uint32_t What) const {
      T Value{};
      return this->Raw(Objects..., What, sizeof(T), static_cast<void *>(&Value),
                       nullptr)
                 ? T()
                 : Value;
    }
    std::string text(Of... Objects, uint32_t What) const {
      size_t Size = 0;
      this->Raw(Objects..., What, 0, nullptr, &Size);
      std::string Text(Size, 0);
      this->Raw(Objects..., What, Size, Text.data(), nullptr);
      return llvm::StringRef(Text.c_str()).trim().str();
    }
  };

  /// Its first parameter is a queue, and its last are events to wait for, and
  /// its own.
  template <typename... Parameters>
  using Command =
      Entry<Handle, Parameters..., uint32_t, const Handle *, Handle *>;

  Entry<uint32_t, Handle *, uint32_t *> GetPlatforms{*this, "clGetPlatformIDs"};
  Entry<Handle, uint64_t, uint32_t, Handle *, uint32_t *> GetDevices{
      *this, "clGetDeviceIDs"};
  Query<Handle> PlatformInfo{*this, "clGetPlatformInfo"};
  Query<Handle> DeviceInfo{*this, "clGetDeviceInfo"};
  Maker<const intptr_t *, uint32_t, const Handle *, void *, void *>
      CreateContext{*this, "clCreateContext", "clReleaseContext"};
  Maker<Handle, Handle, uint64_t> CreateQueue{*this, "clCreateCommandQueue",
                                              "clReleaseCommandQueue"};
  Entry<Handle> Flush{*this, "clFlush"};
  Entry<Handle> Finish{*this, "clFinish"};

  Function<void *, Handle, uint64_t, size_t, uint32_t> SVMAllocate{
      *this, "clSVMAlloc"};
  Function<void, Handle, void *> SVMFree{*this, "clSVMFree"};
  Command<uint32_t, void *, const void *, size_t> SVMCopy{*this,
                                                          "clEnqueueSVMMemcpy"};
  Command<void *, const void *, size_t, size_t> SVMFill{*this,
                                                        "clEnqueueSVMMemFill"};

  Maker<Handle, uint64_t, size_t, void *> CreateBuffer{*this, "clCreateBuffer",
                                                       "clReleaseMemObject"};
  Maker<Handle, uint64_t, uint32_t, const void *> CreateSubBuffer{
      *this, "clCreateSubBuffer", "clReleaseMemObject"};
  Command<Handle, uint32_t, size_t, size_t, const void *> WriteBuffer{
      *this, "clEnqueueWriteBuffer"};
  Command<Handle, uint32_t, size_t, size_t, void *> ReadBuffer{
      *this, "clEnqueueReadBuffer"};
  Command<Handle, Handle, size_t, size_t, size_t> CopyBuffer{
      *this, "clEnqueueCopyBuffer"};
  Command<Handle, const void *, size_t, size_t, size_t> FillBuffer{
      *this, "clEnqueueFillBuffer"};

  Maker<Handle, const void *, size_t> CreateProgram{
      *this, "clCreateProgramWithIL", "clReleaseProgram"};
  Entry<Handle, uint32_t, const Handle *, const char *, void *, void *> Build{
      *this, "clBuildProgram"};
  Query<Handle, Handle> BuildInfo{*this, "clGetProgramBuildInfo"};
  Maker<Handle, const char *> CreateKernel{*this, "clCreateKernel",
                                           "clReleaseKernel"};
  Query<Handle, Handle> KernelInfo{*this, "clGetKernelWorkGroupInfo"};
  Entry<Handle, uint32_t, size_t, const void *> SetArgument{*this,
                                                            "clSetKernelArg"};
  Entry<Handle, uint32_t, const void *> SetSVMArgument{
      *this, "clSetKernelArgSVMPointer"};
  Entry<Handle, uint32_t, size_t, const void *> SetKernelInfo{
      *this, "clSetKernelExecInfo"};
  Command<Handle, uint32_t, const size_t *, const size_t *, const size_t *>
      Launch{*this, "clEnqueueNDRangeKernel"};

  Command<> Marker{*this, "clEnqueueMarkerWithWaitList"};
  Maker<Handle> CreateUserEvent{*this, "clCreateUserEvent", "clReleaseEvent"};
  Entry<Handle, int> SetEventStatus{*this, "clSetUserEventStatus"};
  Entry<Handle, int, void (*)(Handle, int, void *), void *> SetCallback{
      *this, "clSetEventCallback"};
  Entry<uint32_t, const Handle *> Wait{*this, "clWaitForEvents"};
  Query<Handle> EventTime{*this, "clGetEventProfilingInfo"};

  Object ownEvent(Handle Event) const {
    return own(Event, CreateUserEvent.Release.Raw);
  }
};

} // namespace gpuidx::harness::opencl

#endif
