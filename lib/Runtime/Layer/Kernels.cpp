//===- Kernels.cpp - Finding kernels, and setting their attributes --------===//

#include "../CUDAAttributes.h"
#include "Handlers.h"
#include "Report.h"
#include <algorithm>

using namespace gpuidx;
using namespace gpuidx::launch;
using namespace gpuidx::layer;

template <Kind What>
Status layer::lookUp(Real<Handle *, Owner, const char *> Get, Handle *Result,
                     Owner In, const char *Name) {
  if (const Status Failure = Get(Result, In, Name))
    return Failure;
  bind(*Result, What, In, Name);
  if (!anyBindingOf(*Result))
    noteUnplanned(In, Name);
  return 0;
}

Status layer::libraryGetModule(Real<Owner *, Owner> Get, Owner *Module,
                               Owner Library) {
  const Status Failure = Get(Module, Library);
  if (!Failure)
    adopt(*Module, imageOf(Library));
  return Failure;
}

Status layer::kernelGetFunction(Real<Handle *, Handle> Get, Handle *Result,
                                Handle Kernel) {
  const Status Failure = Get(Result, Kernel);
  if (!Failure)
    bindFunction(*Result, Kernel);
  return Failure;
}

using Named = std::vector<std::pair<Handle, const char *>>;

/// The program's own kernels, or none if there are no others.
template <Kind What> static std::optional<Named> ownKernels(Owner In) try {
  constexpr bool IsModule = What == Kind::Function;
  static DriverFunction<unsigned *, Owner> Count(
      IsModule ? "cuModuleGetFunctionCount" : "cuLibraryGetKernelCount");
  static DriverFunction<Handle *, unsigned, Owner> List(
      IsModule ? "cuModuleEnumerateFunctions" : "cuLibraryEnumerateKernels");
  static DriverFunction<const char **, Handle> GetName(
      IsModule ? "cuFuncGetName" : "cuKernelGetName");

  const std::shared_ptr<LoadedImage> Image = imageOf(In);
  unsigned Size = 0;
  if (!Image || Count(&Size, In))
    return std::nullopt;
  std::vector<Handle> All(Size);
  if (List(All.data(), Size, In))
    return std::nullopt;
  Named Own;
  for (Handle H : All) {
    const char *Name = nullptr;
    if (GetName(&Name, H))
      return std::nullopt;
    if (!isVariant(*Image, Name))
      Own.emplace_back(H, Name);
  }
  return Own;
} catch (const std::bad_alloc &) {
  return std::nullopt;
}

template <Kind What>
Status layer::count(Real<unsigned *, Owner> Count, unsigned *Result, Owner In) {
  const Status Failure = Count(Result, In);
  if (std::optional<Named> Own = Failure ? std::nullopt : ownKernels<What>(In))
    *Result = Own->size();
  return Failure;
}

template <Kind What>
Status layer::enumerate(Real<Handle *, unsigned, Owner> List, Handle *Result,
                        unsigned Room, Owner In) {
  const std::optional<Named> Own =
      Result && Room ? ownKernels<What>(In) : std::nullopt;
  if (!Own)
    return List(Result, Room, In);
  for (size_t I = 0; I < std::min<size_t>(Room, Own->size()); ++I) {
    const auto [H, Name] = (*Own)[I];
    bind(H, What, In, Name);
    Result[I] = H;
  }
  return 0;
}

/// Calls Set for a kernel and its variants, or for it alone if the variants
/// should never run again.
static Status setAll(Handle H, bool SuitsVariants, Action<Handle> Set) {
  const Binding *B = anyBindingOf(H);
  if (!B)
    return Set(H);
  const char *Reason = !SuitsVariants ? AttributeDependsOnShape
                       : !bindingOf(H)
                           ? "it was configured from another context"
                           : nullptr;
  if (Reason) {
    retire(H, Reason);
    return Set(H);
  }
  return configure(Driver, B->routerHandle(),
                   [&](const void *Each) { return Set(inCell(Each)); });
}

Status layer::funcSetAttribute(Real<Handle, int, int> Set, Handle H,
                               int Attribute, int Value) {
  return setAll(H, suitsVariants(Attribute),
                [&](Handle Each) { return Set(Each, Attribute, Value); });
}

Status layer::kernelSetAttribute(Real<int, int, Handle, int> Set, int Attribute,
                                 int Value, Handle H, int Device) {
  return setAll(H, suitsVariants(Attribute), [&](Handle Each) {
    return Set(Attribute, Value, Each, Device);
  });
}

template <typename... Device>
Status layer::setConfig(Real<Handle, int, Device...> Set, Handle H, int Config,
                        Device... On) {
  return setAll(H, /*SuitsVariants=*/true,
                [&](Handle Each) { return Set(Each, Config, On...); });
}

namespace gpuidx::layer {
template Status lookUp<Kind::Function>(Real<Handle *, Owner, const char *>,
                                       Handle *, Owner, const char *);
template Status count<Kind::Function>(Real<unsigned *, Owner>, unsigned *,
                                      Owner);
template Status enumerate<Kind::Function>(Real<Handle *, unsigned, Owner>,
                                          Handle *, unsigned, Owner);
template Status lookUp<Kind::Kernel>(Real<Handle *, Owner, const char *>,
                                     Handle *, Owner, const char *);
template Status count<Kind::Kernel>(Real<unsigned *, Owner>, unsigned *, Owner);
template Status enumerate<Kind::Kernel>(Real<Handle *, unsigned, Owner>,
                                        Handle *, unsigned, Owner);
template Status setConfig(Real<Handle, int>, Handle, int);
template Status setConfig(Real<Handle, int, int>, Handle, int, int);
} // namespace gpuidx::layer
