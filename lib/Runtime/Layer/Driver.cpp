//===- Driver.cpp - CUDA's driver, as the layer calls it ------------------===//

#include "Driver.h"
#include "../Devices.h"
#include "Symbols.h"
#include "gpuidx/Runtime/Device.h"

using namespace gpuidx;
using namespace gpuidx::launch;
using namespace gpuidx::layer;

void *layer::fromDriver(const char *Symbol) {
  return symbolIn(DriverName, Symbol);
}

static DriverFunction<void **> CtxGetCurrent("cuCtxGetCurrent");
static DriverFunction<int *> CtxGetDevice("cuCtxGetDevice");
static DriverFunction<void *, unsigned long long *> CtxGetId("cuCtxGetId");
static DriverFunction<int *, int> DeviceGet("cuDeviceGet");
static DriverFunction<int *, int, int> GetAttribute("cuDeviceGetAttribute");
static DriverFunction<int *> DeviceGetCount("cuDeviceGetCount");
static DriverFunction<Event *, unsigned> EventCreate("cuEventCreate");
static DriverFunction<Event> EventDestroy("cuEventDestroy_v2");
static DriverFunction<float *, Event, Event> ElapsedTime("cuEventElapsedTime");
static DriverFunction<Event> EventQuery("cuEventQuery");
static DriverFunction<Event, Stream> EventRecord("cuEventRecord");
static DriverFunction<Stream, int *> IsCapturing("cuStreamIsCapturing");
static DriverFunction<int *> ExchangeMode("cuThreadExchangeStreamCaptureMode");

template <auto &Function, typename... Arguments>
static Status call(Arguments... Given) {
  return Function(Given...);
}

/// The driver keeps no last error.
static Status noError() { return 0; }

ContextId layer::currentContextId() {
  unsigned long long Id = 0;
  return CtxGetId(nullptr, &Id) ? std::nullopt : ContextId(Id);
}

static Status attribute(int *Value, int Attribute, int Ordinal) {
  int Device = 0;
  return DeviceGet(&Device, Ordinal) || GetAttribute(Value, Attribute, Device);
}

static gpuidx_device describe(int Ordinal) {
  return describeCUDA([&](int Attribute) {
    return readAttribute(attribute, Attribute, Ordinal);
  });
}

/// A CUdevice is its ordinal in every release. It decides only speed.
static int deviceOf(Stream) {
  int Device = 0;
  return CtxGetDevice(&Device) ? -1 : Device;
}

static const DeviceList &devices(const Vendor &V) {
  static const DeviceList All(V);
  return All;
}

static std::optional<Context> currentContext() {
  Context Current{};
  if (CtxGetCurrent(&Current.Handle) || CtxGetId(Current.Handle, &Current.Id))
    return std::nullopt;
  return Current;
}

static bool isAlive(const Context &C) {
  unsigned long long Id = 0;
  return !CtxGetId(C.Handle, &Id) && Id == C.Id;
}

// An image here has one plan, so no one asks which image a device has.
constexpr Vendor layer::Driver{noError,
                               noError,
                               call<IsCapturing>,
                               call<ExchangeMode>,
                               /*FuncGetAttributes=*/nullptr,
                               /*SharedSizeOffset=*/0,
                               call<DeviceGetCount>,
                               describe,
                               /*DevicesAreAlike=*/[] { return false; },
                               deviceOf,
                               devices,
                               [](Event *New) { return EventCreate(New, 0); },
                               call<EventRecord>,
                               call<EventQuery>,
                               call<ElapsedTime>,
                               call<EventDestroy>,
                               currentContext,
                               isAlive,
                               /*ChoosesAtInstantiation=*/true,
                               /*KeepsTally=*/true};
