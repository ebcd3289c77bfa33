//===- Bindings.cpp - The variants behind the driver's handles ------------===//
//
// The driver uses a handle again once its module is gone. So a binding ends
// when its module is unloaded, when its handle or its module's is given out
// anew, and, for launches, when its context is not the current one.
//
// The router's table only grows. Its entries stand for bindings, and those are
// used again, so a program may load and unload a module without end.
//
//===----------------------------------------------------------------------===//

#include "Bindings.h"
#include "../Registry.h"
#include "../Router.h"
#include "Lock.h"
#include "gpuidx/Plan/Format.h"
#include "gpuidx/Runtime/Taichi.h"
#include <algorithm>
#include <map>
#include <unordered_map>

using namespace gpuidx;
using namespace gpuidx::launch;
using namespace gpuidx::layer;

/// There is one for equal plans, and it is never freed.
struct layer::KernelPlan {
  std::string_view Bytes;
  std::string Name;
  std::vector<std::string> Variants;
  std::vector<size_t> ParameterSizes;
  size_t CopiedBytes = 0;
  std::vector<Binding *> Idle;
};

struct layer::LoadedImage {
  struct Kernel {
    KernelPlan *Plan;
    const char *Retired = nullptr;
    std::vector<Binding *> Bound;
  };
  std::map<std::string, Kernel, std::less<>> Kernels;
  std::vector<Owner> Owners;
  std::shared_ptr<const std::string> Code;
};

namespace {
struct Tables {
  std::unordered_map<std::string, KernelPlan> Plans;
  struct Owned {
    std::shared_ptr<LoadedImage> Image;
    ContextId Context;
  };
  std::unordered_map<Owner, Owned> Owners;
};
} // namespace

/// Never destroyed, for calls after `main`. The lock must be held.
static Tables &tables() {
  static auto *const All = new Tables;
  return *All;
}

static std::atomic<bool> HasPlans;

using Slot = std::atomic<Binding *>;
constexpr unsigned BucketBits = 12;
static GrowingList<Slot> Buckets[1 << BucketBits];

static GrowingList<Slot> &bucket(Handle H) {
  constexpr uint64_t GoldenRatio = 0x9e3779b97f4a7c15;
  return Buckets[reinterpret_cast<uintptr_t>(H) * GoldenRatio >>
                 (64 - BucketBits)];
}

static Binding *find(Handle H) {
  Binding *Found = nullptr;
  return H && bucket(H).find([&](const Slot &S) {
    Found = S;
    return Found && Found->Key == H;
  })
             ? Found
             : nullptr;
}

const Binding *layer::bindingOf(Handle H) {
  const Binding *B = find(H);
  return B && (B->What == Kind::Kernel || B->Context == currentContextId())
             ? B
             : nullptr;
}

const Binding *layer::anyBindingOf(Handle H) { return find(H); }

bool layer::hasPlans() { return HasPlans; }

static LoadedImage::Kernel &kernelOf(const Binding &B) {
  return B.In->Kernels.find(B.Plan->Name)->second;
}

/// The lock must be held.
static void release(Binding &B) {
  *bucket(B.Key).find([&](const Slot &S) { return S == &B; }) = nullptr;
  B.Key = nullptr;
  std::vector<Binding *> &Bound = kernelOf(B).Bound;
  Bound.erase(std::find(Bound.begin(), Bound.end(), &B));
  B.Plan->Idle.push_back(&B); // `take` has made room.
}

static void releaseAll(LoadedImage &Image) {
  for (auto &[Name, K] : Image.Kernels)
    while (!K.Bound.empty())
      release(*K.Bound.back());
}

/// A binding for a plan, which the router knows. The lock must be held.
static Binding &take(KernelPlan &Plan) {
  if (!Plan.Idle.empty()) {
    Binding *Old = Plan.Idle.back();
    Plan.Idle.pop_back();
    return *Old;
  }
  Plan.Idle.reserve(Plan.Idle.capacity() + 1);
  auto New = std::make_unique<Binding>();
  New->Plan = &Plan;
  New->CopiedBytes = Plan.CopiedBytes;
  New->Cells.resize(1 + Plan.Variants.size());
  New->Record = {New->routerHandle(), Plan.Bytes.data(), Plan.Bytes.size(),
                 New->Cells.data() + 1};
  const KernelRecord *Record = &New->Record;
  PlannedKernel::add(&Record, 1, /*In=*/nullptr, /*Retired=*/nullptr);
  return *New.release();
}

std::shared_ptr<LoadedImage>
layer::makeImage(std::string_view Bytes,
                 std::shared_ptr<const std::string> Code) {
  plan::DecodeError Error;
  const std::optional<plan::Plan> Whole = plan::decode(Bytes, Error);
  if (!Whole)
    return nullptr;
  auto Image = std::make_shared<LoadedImage>();
  Image->Code = std::move(Code);
  for (const plan::Kernel &K : Whole->Kernels) {
    if (K.Variants.empty())
      continue;
    KernelPlan New{{}, K.Name};
    for (const plan::Variant &V : K.Variants)
      New.Variants.push_back(V.Name);
    for (const plan::Parameter &P : K.Parameters)
      if (P.Name == taichi::CopyParameter)
        New.CopiedBytes = P.Size;
      else
        New.ParameterSizes.push_back(P.Size);
    std::string Alone = plan::encode({{K}});
    auto Guard = lockTables();
    auto [Entry, IsNew] =
        tables().Plans.try_emplace(std::move(Alone), std::move(New));
    if (IsNew)
      Entry->second.Bytes = Entry->first;
    Image->Kernels[K.Name].Plan = &Entry->second;
  }
  HasPlans = true;
  return Image;
}

std::shared_ptr<LoadedImage> layer::disown(Owner Old) {
  std::shared_ptr<LoadedImage> Image = imageOf(Old);
  if (!Image)
    return nullptr;
  auto Guard = lockTables();
  releaseAll(*Image);
  for (Owner O : Image->Owners)
    tables().Owners.erase(O);
  Image->Owners.clear();
  return Image;
}

void layer::adopt(Owner New, const std::shared_ptr<LoadedImage> &Image) try {
  if (!HasPlans)
    return;
  const ContextId Context = Image ? currentContextId() : std::nullopt;
  auto Guard = lockTables();
  if (auto Stale = tables().Owners.find(New); Stale != tables().Owners.end()) {
    // A library outlives its modules, and must keep its code.
    LoadedImage &Old = *Stale->second.Image;
    Old.Owners.erase(std::find(Old.Owners.begin(), Old.Owners.end(), New));
    if (Old.Owners.empty() && &Old != Image.get())
      releaseAll(Old);
    tables().Owners.erase(Stale);
  }
  if (!Image)
    return;
  Image->Owners.reserve(Image->Owners.size() + 1);
  tables().Owners[New] = {Image, Context};
  Image->Owners.push_back(New);
} catch (const std::bad_alloc &) {
  return; // Its kernels run their originals.
}

static Tables::Owned ownedBy(Owner O) {
  if (!HasPlans)
    return {};
  auto Guard = lockTables();
  auto Found = tables().Owners.find(O);
  return Found == tables().Owners.end() ? Tables::Owned{} : Found->second;
}

std::shared_ptr<LoadedImage> layer::imageOf(Owner O) {
  return ownedBy(O).Image;
}

bool layer::isVariant(const LoadedImage &Image, const char *Name) {
  return std::any_of(Image.Kernels.begin(), Image.Kernels.end(),
                     [&](const auto &Entry) {
                       const auto &Names = Entry.second.Plan->Variants;
                       return std::count(Names.begin(), Names.end(), Name);
                     });
}

static std::vector<size_t> offsetsOf(Handle H, Kind What,
                                     const KernelPlan &Plan) {
  using Query = DriverFunction<Handle, size_t, size_t *, size_t *>;
  static Query OfFunction("cuFuncGetParamInfo"),
      OfKernel("cuKernelGetParamInfo");
  Query &Ask = What == Kind::Function ? OfFunction : OfKernel;
  std::vector<size_t> Offsets;
  size_t Offset = 0, Size = 0;
  for (size_t Expected : Plan.ParameterSizes) {
    if (Ask(H, Offsets.size(), &Offset, &Size) || Size != Expected)
      return {};
    Offsets.push_back(Offset);
  }
  Offsets.push_back(Offset + Size);
  return Offsets;
}

/// Whether New is bound as it should be. If not, it is no longer bound at all.
static bool keep(Handle New, const LoadedImage *In, ContextId Context) {
  if (!find(New))
    return false;
  auto Guard = lockTables();
  Binding *Old = find(New);
  if (Old && Old->In == In && Old->Context == Context)
    return true;
  if (Old)
    release(*Old);
  return false;
}

/// GetVariant is asked for each variant now, since loading one at its first
/// launch could wait for kernels that are waiting for that launch.
template <typename Callable>
static void add(Handle New, Kind What, ContextId Context, LoadedImage &In,
                LoadedImage::Kernel &K, Callable GetVariant) try {
  if (What == Kind::Function && !Context)
    return;
  std::vector<const void *> Cells{New};
  for (size_t I = 0; I < K.Plan->Variants.size(); ++I) {
    Handle Variant = nullptr;
    if (GetVariant(&Variant, I))
      return;
    Cells.push_back(Variant);
  }
  std::vector<size_t> Offsets = offsetsOf(New, What, *K.Plan);

  auto Guard = lockTables();
  if (find(New) || In.Owners.empty())
    return;
  K.Bound.reserve(K.Bound.size() + 1);
  Slot &Free = bucket(New).add([](const Slot &S) { return !S; }, nullptr);
  Binding &B = take(*K.Plan);
  K.Bound.push_back(&B);
  B.What = What;
  B.Context = Context;
  std::copy(Cells.begin(), Cells.end(), B.Cells.begin());
  B.Offsets = std::move(Offsets);
  B.In = &In;
  keepOriginal(B.routerHandle(), K.Retired);
  B.Key = New;
  Free = &B;
} catch (const std::bad_alloc &) {
  return; // It runs its original.
}

void layer::bind(Handle New, Kind What, Owner In, const char *Name) {
  using Getter = DriverFunction<Handle *, Owner, const char *>;
  static Getter GetFunction("cuModuleGetFunction"),
      GetKernel("cuLibraryGetKernel");
  Tables::Owned Known = ownedBy(In);
  if (What == Kind::Kernel)
    Known.Context.reset();
  if (keep(New, Known.Image.get(), Known.Context) || !Known.Image)
    return;
  auto Found = Known.Image->Kernels.find(std::string_view(Name));
  if (Found == Known.Image->Kernels.end())
    return;
  LoadedImage::Kernel &K = Found->second;
  add(New, What, Known.Context, *Known.Image, K, [&](Handle *To, size_t I) {
    Getter &Get = What == Kind::Function ? GetFunction : GetKernel;
    return Get(To, In, K.Plan->Variants[I].c_str());
  });
}

void layer::bindFunction(Handle New, Handle Kernel) {
  static DriverFunction<Handle *, Handle> GetFunction("cuKernelGetFunction");
  const Binding *Of = find(Kernel);
  const ContextId Context = Of ? currentContextId() : std::nullopt;
  if (keep(New, Of ? Of->In : nullptr, Context) || !Of)
    return;
  add(New, Kind::Function, Context, *Of->In, kernelOf(*Of),
      [&](Handle *To, size_t I) {
        return GetFunction(To, const_cast<Handle>(Of->Cells[1 + I]));
      });
}

void layer::retire(Handle H, const char *Reason) {
  auto Guard = lockTables();
  const Binding *B = find(H);
  if (!B)
    return;
  LoadedImage::Kernel &K = kernelOf(*B);
  K.Retired = Reason;
  for (const Binding *Each : K.Bound)
    keepOriginal(Each->routerHandle(), Reason);
}
