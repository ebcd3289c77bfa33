//===- Registry.h - The kernels that have variants, by handle ---*- C++ -*-===//

#ifndef GPUIDX_LIB_RUNTIME_REGISTRY_H
#define GPUIDX_LIB_RUNTIME_REGISTRY_H

#include "FatBinary.h"
#include "GrowingList.h"
#include "LoadedKernel.h"
#include "Tuning/Tuner.h"
#include <functional>

namespace gpuidx::launch {

/// A kernel's plan for the devices of one size.
struct DevicePlan {
  DevicePlan(plan::Kernel K, const gpuidx_device *Device);

  const gpuidx_device *const Device;
  const gpuidx_kernel Chooser;
  /// Null without GPUIDX_TUNE.
  const std::unique_ptr<Tuner> Tuning;
};

/// A kernel's plan in one image, or in all.
struct ImagePlan {
  /// Device is from a DeviceList, or null for the plan's own card. The result
  /// is null if the image has no plan that this library can read. Takes no
  /// lock; the first call for a device loads the plan.
  DevicePlan *get(const gpuidx_device *Device) {
    DevicePlan *Known = Loaded.find(IsFor{Device});
    return Known ? Known : load(Device);
  }
  const void *variantHandle(size_t Index) const {
    return static_cast<const void *>(Record->VariantHandles + Index);
  }

  const KernelRecord *Record = nullptr;
  GrowingList<DevicePlan> Loaded;

private:
  struct IsFor {
    const gpuidx_device *Device;
    bool operator()(const DevicePlan &P) const { return P.Device == Device; }
  };
  DevicePlan *load(const gpuidx_device *Device);

  std::atomic<bool> IsUnreadable{false};
};

/// A kernel's launches that ran one version for one reason.
struct Tally {
  /// The address of a variant's name, or of a reason.
  const char *What;
  bool IsInGraph;
  /// For people: that, and more lines on the first such launch.
  std::string Text, Example;
  std::atomic<uint64_t> Launches{0};

  Tally(const char *What, bool IsInGraph, std::string Text, std::string Example)
      : What(What), IsInGraph(IsInGraph), Text(std::move(Text)),
        Example(std::move(Example)) {}
};

class PlannedKernel {
public:
  /// The kernel that the GPU runtime knows by Handle, if any. Takes no lock.
  static PlannedKernel *find(const void *Handle);
  /// Records has an entry for each of the Count images of In; without In, one
  /// for all. If memory runs out, the kernel just has no plan.
  static void add(const KernelRecord *const *Records, size_t Count,
                  FatBinary *In, const char *Retired);
  static void forEach(const std::function<void(const PlannedKernel &)> &Visit);

  /// Visits those that have been loaded.
  template <typename Callable> void forEachPlan(Callable Visit) const {
    for (size_t I = 0; I < PlanCount; ++I)
      Plans[I].Loaded.forEach(Visit);
  }
  /// A plan that serves for names and counts. Asks the GPU runtime nothing.
  DevicePlan *anyPlan() const { return First->get(nullptr); }
  const char *name() const;
  /// Whether one plan serves on every device. No error may be pending.
  bool hasOnePlan(const Vendor &V) const { return !In || V.DevicesAreAlike(); }
  /// The plan for a launch on a stream, or null if the image that it would run
  /// is not known. No error may be pending.
  ImagePlan *planFor(const Vendor &V, Stream On) {
    ImagePlan *Known = Everywhere;
    return Known ? Known : lookUp(V, On);
  }

  /// Makes every later launch run the original. Reason must be a literal.
  void retire(const char *Reason) { Retired = Reason; }
  const char *whyRetired() const { return Retired; }

  /// Empty unless the vendor KeepsTally.
  GrowingList<Tally> Ran;

private:
  ImagePlan *lookUp(const Vendor &V, Stream On);

  const void *Handle = nullptr;
  PlannedKernel *Next = nullptr;
  FatBinary *In = nullptr;
  /// One for each image, and the first of those that has a record.
  ImagePlan *Plans = nullptr, *First = nullptr;
  size_t PlanCount = 0;
  /// The one that is known to serve on every device.
  std::atomic<ImagePlan *> Everywhere{nullptr};
  std::atomic<const char *> Retired{nullptr};
};

} // namespace gpuidx::launch

#endif
