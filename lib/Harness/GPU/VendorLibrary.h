//===- VendorLibrary.h - libcuda or libamdhip64, loaded late ----*- C++ -*-===//
//
// HIP's module API mirrors CUDA's driver API down to the parameter lists, so
// one table serves both. The stand-ins in test/StandIns implement these entry
// points against the vendors' own headers.
//
//===----------------------------------------------------------------------===//

#ifndef GPUIDX_LIB_HARNESS_GPU_VENDORLIBRARY_H
#define GPUIDX_LIB_HARNESS_GPU_VENDORLIBRARY_H

#include "Queue.h"
#include "llvm/Support/VersionTuple.h"

namespace gpuidx::harness {

/// The oldest release of CUDA or ROCm that loads this PTX, cubin or code
/// object. Empty if that is not known.
llvm::VersionTuple oldestReleaseFor(llvm::StringRef Code);

class VendorLibrary final : public Queue {
public:
  /// A context, module, function, event or stream.
  using Handle = void *;

  /// An entry point. Calling it turns its status into an Error.
  template <typename... Parameters> class Entry {
  public:
    Entry(VendorLibrary &Owner, const char *CUDAName, const char *HIPName)
        : Owner(Owner), Name(Owner.Kind == Vendor::CUDA ? CUDAName : HIPName),
          Function(reinterpret_cast<int (*)(Parameters...)>(Owner.find(Name))) {
    }

    llvm::Error operator()(Parameters... Arguments) const {
      return check(status(Arguments...));
    }
    /// The two halves of a call, for a status that is no error.
    int status(Parameters... Arguments) const { return Function(Arguments...); }
    llvm::Error check(int Status) const { return Owner.check(Status, Name); }

  private:
    const VendorLibrary &Owner;
    const char *Name;
    int (*Function)(Parameters...);
  };

  /// Loads the library, and makes its first device current on this thread.
  static llvm::Expected<std::unique_ptr<VendorLibrary>> open(Vendor Kind);

  Vendor vendor() const { return Kind; }

  llvm::Expected<uint64_t> freeBytes() override;
  llvm::Expected<Address> allocate(uint64_t Bytes) override;
  void release(Address Start) override { llvm::consumeError(Free(Start)); }
  llvm::Error upload(Address To, llvm::ArrayRef<uint8_t> From) override {
    return Upload(To, From.data(), From.size());
  }
  llvm::Error download(llvm::MutableArrayRef<uint8_t> To,
                       Address From) override {
    return Download(To.data(), From, To.size());
  }
  llvm::Error copy(Address To, Address From, uint64_t Bytes) override {
    return CopyAsync(To, From, Bytes, nullptr);
  }
  llvm::Error set(Address To, uint8_t Value, uint64_t Bytes) override {
    return SetAsync(To, Value, Bytes, nullptr);
  }
  llvm::Error finish() override;
  std::unique_ptr<Stopwatch> stopwatch() override;

private:
  VendorLibrary(Vendor Kind, void *Library) : Kind(Kind), Library(Library) {}

  /// Notes a symbol that is absent in Missing.
  void *find(const char *Name);
  llvm::Error check(int Status, const char *Name) const;
  llvm::Error start();
  llvm::Error startCUDA();
  llvm::Error startHIP();
  llvm::Error requireSymbols() const;
  /// The latest release of CUDA or ROCm that the driver serves, if it tells.
  llvm::VersionTuple version() const;
  /// Says that the driver is too old, its release, and then Why.
  std::string tooOld(const llvm::Twine &Why) const;

  // The entries' initializers use these.
  Vendor Kind;
  void *Library;
  std::string Missing;
  void *ErrorName =
      find(Kind == Vendor::CUDA ? "cuGetErrorName" : "hipGetErrorName");

public:
  /// Both vendors number a function's attributes alike.
  enum FunctionAttribute : int {
    MaxThreadsPerBlock = 0,
    Registers = 4,
    MaxDynamicSharedBytes = 8
  };

  Entry<> Synchronize{*this, "cuCtxSynchronize", "hipDeviceSynchronize"};

  Entry<size_t *, size_t *> MemoryInfo{*this, "cuMemGetInfo_v2",
                                       "hipMemGetInfo"};
  Entry<Address *, size_t> Allocate{*this, "cuMemAlloc_v2", "hipMalloc"};
  Entry<Address> Free{*this, "cuMemFree_v2", "hipFree"};
  Entry<Address, const void *, size_t> Upload{*this, "cuMemcpyHtoD_v2",
                                              "hipMemcpyHtoD"};
  Entry<void *, Address, size_t> Download{*this, "cuMemcpyDtoH_v2",
                                          "hipMemcpyDtoH"};
  Entry<Address, Address, size_t, Handle> CopyAsync{
      *this, "cuMemcpyDtoDAsync_v2", "hipMemcpyDtoDAsync"};
  Entry<Address, unsigned char, size_t, Handle> SetAsync{
      *this, "cuMemsetD8Async", "hipMemsetD8Async"};

  Entry<Handle *, const void *, unsigned, int *, void **> LoadModule{
      *this, "cuModuleLoadDataEx", "hipModuleLoadDataEx"};
  Entry<Handle> UnloadModule{*this, "cuModuleUnload", "hipModuleUnload"};
  Entry<Handle *, Handle, const char *> GetFunction{
      *this, "cuModuleGetFunction", "hipModuleGetFunction"};
  Entry<int *, FunctionAttribute, Handle> GetFunctionAttribute{
      *this, "cuFuncGetAttribute", "hipFuncGetAttribute"};
  Entry<Handle, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned,
        unsigned, Handle, void **, void **>
      LaunchKernel{*this, "cuLaunchKernel", "hipModuleLaunchKernel"};

  Entry<Handle *, unsigned> CreateEvent{*this, "cuEventCreate",
                                        "hipEventCreateWithFlags"};
  Entry<Handle> DestroyEvent{*this, "cuEventDestroy_v2", "hipEventDestroy"};
  Entry<Handle, Handle> RecordEvent{*this, "cuEventRecord", "hipEventRecord"};
  Entry<Handle> QueryEvent{*this, "cuEventQuery", "hipEventQuery"};
  Entry<float *, Handle, Handle> ElapsedMilliseconds{
      *this, "cuEventElapsedTime", "hipEventElapsedTime"};

  /// An error has the driver's log, and says if the driver is too old for Code.
  llvm::Expected<Handle> load(llvm::StringRef Code) const;

  /// A code object for this device, if HIP's run-time compiler is there.
  llvm::Expected<std::string> compileHIP(const char *Source) const;

  /// Lets Function be launched with this much dynamic shared memory.
  llvm::Error allowSharedMemory(Handle Function, uint32_t Bytes);

  /// Whether the device has come to a recorded event. Does not wait.
  llvm::Expected<bool> hasReached(Handle Event) const;
};

} // namespace gpuidx::harness

#endif
