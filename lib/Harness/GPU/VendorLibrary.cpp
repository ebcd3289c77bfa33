//===- VendorLibrary.cpp - Where CUDA and HIP differ ----------------------===//

#include "VendorLibrary.h"
#include "gpuidx/Runtime/Device.h"
#include "llvm/ADT/Twine.h"
#include <dlfcn.h>

using namespace llvm;
using namespace gpuidx::harness;

char DriverTooOld::ID;

static Expected<void *> loadLibrary(Vendor Kind) {
  static const char *const CUDA[] = {"libcuda.so.1"};
  static const char *const HIP[] = {"libamdhip64.so", "libamdhip64.so.7",
                                    "libamdhip64.so.6", "libamdhip64.so.5",
                                    "/opt/rocm/lib/libamdhip64.so"};
  std::string Reason;
  // It is never closed: the vendors' libraries leave threads running.
  for (const char *Name :
       Kind == Vendor::CUDA ? ArrayRef(CUDA) : ArrayRef(HIP)) {
    if (void *Library = dlopen(Name, RTLD_NOW))
      return Library;
    if (Reason.empty())
      Reason = dlerror();
  }
  return createStringError(Reason);
}

Expected<std::unique_ptr<VendorLibrary>> VendorLibrary::open(Vendor Kind) {
  auto Fail = [&](Error E) {
    bool IsOld = E.isA<DriverTooOld>();
    std::string Text =
        std::string(Kind == Vendor::CUDA ? "no CUDA" : "no HIP") +
        " device: " + toString(std::move(E));
    return IsOld ? make_error<DriverTooOld>(Text) : make_error<NoDevice>(Text);
  };
  Expected<void *> Library = loadLibrary(Kind);
  if (!Library)
    return Fail(Library.takeError());
  std::unique_ptr<VendorLibrary> Result(new VendorLibrary(Kind, *Library));
  if (Error E = Result->start())
    return Fail(std::move(E));
  return Result;
}

void *VendorLibrary::find(const char *Name) {
  void *Symbol = dlsym(Library, Name);
  if (!Symbol && Missing.empty())
    Missing = Name;
  return Symbol;
}

Error VendorLibrary::requireSymbols() const {
  if (Missing.empty())
    return Error::success();
  return make_error<DriverTooOld>(tooOld("it lacks " + Missing));
}

VersionTuple VendorLibrary::version() const {
  bool IsCUDA = Kind == Vendor::CUDA;
  auto *Get = reinterpret_cast<int (*)(int *)>(
      dlsym(Library, IsCUDA ? "cuDriverGetVersion" : "hipRuntimeGetVersion"));
  int Number;
  if (!Get || Get(&Number) != 0)
    return {};
  return IsCUDA ? VersionTuple(Number / 1000, Number / 10 % 100)
                : VersionTuple(Number / 10'000'000, Number / 100'000 % 100);
}

std::string VendorLibrary::tooOld(const Twine &Why) const {
  std::string Driver = "the driver";
  if (VersionTuple Own = version(); !Own.empty())
    Driver += (Kind == Vendor::CUDA ? ", of CUDA " : ", of ROCm ") +
              Own.getAsString() + ",";
  return (Driver + " is too old: " + Why).str();
}

Error VendorLibrary::check(int Status, const char *Name) const {
  if (Status == 0)
    return Error::success();
  const char *Text = nullptr;
  if (Kind == Vendor::CUDA)
    reinterpret_cast<int (*)(int, const char **)>(ErrorName)(Status, &Text);
  else
    Text = reinterpret_cast<const char *(*)(int)>(ErrorName)(Status);
  return createStringError(Twine(Name) + " failed with " +
                           (Text ? Twine(Text) : Twine(Status)));
}

Error VendorLibrary::start() {
  Entry<unsigned> Initialize{*this, "cuInit", "hipInit"};
  if (Error E = requireSymbols())
    return E;
  if (Error E = Initialize(0))
    return E;
  if (Error E = Kind == Vendor::CUDA ? startCUDA() : startHIP())
    return E;
  size_t FreeBytes, TotalBytes;
  if (Error E = MemoryInfo(&FreeBytes, &TotalBytes))
    return E;
  Facts.MemoryBytes = TotalBytes;
  return Error::success();
}

Error VendorLibrary::startCUDA() {
  enum DeviceAttribute : int { L2Size = 38, Major = 75, Minor = 76 };
  Entry<int *, int> GetDevice{*this, "cuDeviceGet", nullptr};
  Entry<char *, int, int> GetName{*this, "cuDeviceGetName", nullptr};
  Entry<int *, int, int> GetAttribute{*this, "cuDeviceGetAttribute", nullptr};
  Entry<Handle *, int> Retain{*this, "cuDevicePrimaryCtxRetain", nullptr};
  Entry<Handle> SetCurrent{*this, "cuCtxSetCurrent", nullptr};
  if (Error E = requireSymbols())
    return E;

  int Device;
  if (Error E = GetDevice(&Device, 0))
    return E;
  char Name[256] = {};
  if (Error E = GetName(Name, sizeof(Name) - 1, Device))
    return E;
  int L2Bytes, ArchMajor, ArchMinor;
  for (auto [Value, Attribute] :
       {std::pair(&L2Bytes, L2Size), {&ArchMajor, Major}, {&ArchMinor, Minor}})
    if (Error E = GetAttribute(Value, Attribute, Device))
      return E;
  Facts = {Name, "sm_" + std::to_string(10 * ArchMajor + ArchMinor),
           uint64_t(L2Bytes)};

  // An older driver refuses the attributes that came after it.
  Facts.Card.Told = describeCUDA([&](int Attribute) {
    int Value;
    return errorToBool(GetAttribute(&Value, Attribute, Device)) ? 0 : Value;
  });

  // The primary context is the one that code built on the CUDA runtime uses.
  Handle Context;
  if (Error E = Retain(&Context, Device))
    return E;
  return SetCurrent(Context);
}

Error VendorLibrary::startHIP() {
  // ROCm 6 changed hipDeviceProp_t, and keeps the older layout for callers of
  // the unsuffixed symbol.
  struct alignas(8) Properties {
    char Name[256];
    char Sizes[20];
    int WarpSize;
    char LaunchLimits[28];
    int Kilohertz;
    char MemoryAndVersion[24];
    int Multiprocessors, L2Bytes, ThreadsEach;
    char Features[48];
    char Arch[256];
    char Rest[4096];
  } Device = {};
  Entry<int> SetDevice{*this, nullptr, "hipSetDevice"};
  Entry<Properties *, int> GetProperties{*this, nullptr,
                                         "hipGetDeviceProperties"};
  if (Error E = requireSymbols())
    return E;
  if (Error E = SetDevice(0))
    return E;
  if (Error E = GetProperties(&Device, 0))
    return E;
  // Code that names no feature runs on "gfx942:sramecc+:xnack-".
  Facts = {Device.Name, StringRef(Device.Arch).split(':').first.str(),
           uint64_t(Device.L2Bytes)};
  Facts.Card.Told = describeHIP(Device.Multiprocessors, Device.ThreadsEach,
                                Device.WarpSize, Device.Kilohertz);
  return Error::success();
}

Expected<VendorLibrary::Handle> VendorLibrary::load(StringRef Code) const {
  enum JITOption : int { ErrorLog = 5, ErrorLogSize = 6 };
  char Log[8192] = {};
  int Options[] = {ErrorLog, ErrorLogSize};
  void *Values[] = {Log, reinterpret_cast<void *>(sizeof(Log) - 1)};
  Handle Module;
  // The driver finds the end of PTX by its terminator.
  Error E = LoadModule(&Module, Code.str().c_str(), 2, Options, Values);
  if (!E)
    return Module;

  std::string Text = toString(std::move(E));
  VersionTuple Own = version(), Needed = oldestReleaseFor(Code);
  if (!Own.empty() && Own < Needed)
    Text = tooOld("the code needs " + Needed.getAsString() + "; " + Text);
  else if (StringRef(Text).ends_with("CUDA_ERROR_UNSUPPORTED_PTX_VERSION"))
    Text = tooOld(Text);
  if (StringRef Lines = StringRef(Log).trim(); !Lines.empty())
    Text += ("\nthe driver's log:\n" + Lines).str();
  return createStringError(Text);
}

Error VendorLibrary::allowSharedMemory(Handle Function, uint32_t Bytes) {
  if (Kind == Vendor::HIP || Bytes == 0)
    return Error::success();
  // The limit is never lowered: another column may launch Function with more.
  int Limit;
  if (Error E = GetFunctionAttribute(&Limit, MaxDynamicSharedBytes, Function))
    return E;
  if (Bytes <= uint32_t(Limit))
    return Error::success();
  Entry<Handle, int, int> SetAttribute{*this, "cuFuncSetAttribute", nullptr};
  if (Error E = requireSymbols())
    return E;
  return SetAttribute(Function, MaxDynamicSharedBytes, Bytes);
}

Expected<bool> VendorLibrary::hasReached(Handle Event) const {
  constexpr int NotReady = 600; // For both vendors.
  int Status = QueryEvent.status(Event);
  if (Status == NotReady)
    return false;
  if (Error E = QueryEvent.check(Status))
    return E;
  return true;
}

Expected<uint64_t> VendorLibrary::freeBytes() {
  size_t FreeBytes, TotalBytes;
  if (Error E = MemoryInfo(&FreeBytes, &TotalBytes))
    return E;
  return FreeBytes;
}

Expected<Queue::Address> VendorLibrary::allocate(uint64_t Bytes) {
  Address Start;
  if (Error E = Allocate(&Start, Bytes))
    return E;
  return Start;
}

Error VendorLibrary::finish() {
  if (Error E = Synchronize())
    return make_error<KernelFault>(toString(std::move(E)));
  return Error::success();
}
