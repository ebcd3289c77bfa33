//===- Vendor.h - What the library needs of CUDA and HIP --------*- C++ -*-===//

#ifndef GPUIDX_LIB_RUNTIME_VENDOR_H
#define GPUIDX_LIB_RUNTIME_VENDOR_H

#include "gpuidx/runtime.h"
#include <cstddef>
#include <cstdint>
#include <optional>

namespace gpuidx::launch {

/// These stand for the runtimes' dim3, error code, stream and event. 0 is
/// success.
struct Dim3 {
  uint32_t X, Y, Z;
};
using Status = int;
using Stream = void *;
using Event = void *;

constexpr Status NotReady = 600;

/// What an event belongs to. An Id is never used again. All zeros stand for
/// one that is taken to last until the library sees a reset.
struct Context {
  void *Handle;
  unsigned long long Id;
};

/// Both runtimes give these streams the same handles.
enum : uintptr_t { LegacyStream = 1, PerThreadStream = 2 };

/// Nothing is known of the devices beyond these.
constexpr unsigned MaxDevices = 64;

class DeviceList;

/// The runtime's own functions, but for the first three, may be null.
struct Vendor {
  Status (*PeekAtLastError)();
  Status (*GetLastError)();
  Status (*StreamIsCapturing)(Stream, int *CaptureStatus);
  Status (*ThreadExchangeStreamCaptureMode)(int *Mode);
  Status (*FuncGetAttributes)(void *Attributes, const void *Handle);
  /// Of sharedSizeBytes in those attributes.
  size_t SharedSizeOffset;
  Status (*GetDeviceCount)(int *);
  /// What the runtime refuses to say is 0, and may leave an error pending.
  gpuidx_device (*Describe)(int Device);

  // For these three no error may be pending, and they leave none.
  /// Whether all devices are known to be of one architecture.
  bool (*DevicesAreAlike)();
  /// The current device, or -1 if a launch on the stream may go to another.
  int (*DeviceOf)(Stream);
  const DeviceList &(*Devices)(const Vendor &);

  Status (*EventCreate)(Event *);
  Status (*EventRecord)(Event, Stream);
  Status (*EventQuery)(Event);
  Status (*EventElapsedTime)(float *Milliseconds, Event Start, Event Stop);
  Status (*EventDestroy)(Event);
  /// Either may leave an error pending.
  std::optional<Context> (*CurrentContext)();
  bool (*IsAlive)(const Context &);

  /// Whether the interceptors give executable graphs their variants.
  bool ChoosesAtInstantiation = false;
  /// Whether each kernel counts what its launches ran.
  bool KeepsTally = false;
};

/// While this lasts and is true, the thread's calls spoil no thread's capture.
/// No error may be pending when it is made, and none is left when it ends.
/// A runtime from before capture modes has nothing to relax.
class RelaxedCapture {
public:
  explicit RelaxedCapture(const Vendor &V)
      : V(V), IsOn(!V.ThreadExchangeStreamCaptureMode ||
                   !V.ThreadExchangeStreamCaptureMode(&Mode)) {}
  RelaxedCapture(const RelaxedCapture &) = delete;
  ~RelaxedCapture() {
    if (IsOn && V.ThreadExchangeStreamCaptureMode)
      V.ThreadExchangeStreamCaptureMode(&Mode);
    V.GetLastError();
  }
  explicit operator bool() const { return IsOn; }

private:
  const Vendor &V;
  int Mode = 2; // cudaStreamCaptureModeRelaxed, and HIP's.
  const bool IsOn;
};

/// 0 if Count fails, which may leave an error pending, and 1 if it is null.
inline int countDevices(Status (*Count)(int *)) {
  int Devices = 1;
  return Count && Count(&Devices) ? 0 : Devices;
}

/// Whether Describe gives each device the same description, and none fails.
template <typename Description>
bool describeAlike(Status (*Count)(int *),
                   Status (*Describe)(Description &, int Device),
                   Status (*GetLastError)()) {
  int Devices = countDevices(Count);
  Description First{}, Other{};
  bool Alike = Devices == 1 || (Devices && !Describe(First, 0));
  for (int Device = 1; Alike && Device < Devices; ++Device)
    Alike = !Describe(Other, Device) && Other == First;
  GetLastError();
  return Alike;
}

} // namespace gpuidx::launch

#endif
