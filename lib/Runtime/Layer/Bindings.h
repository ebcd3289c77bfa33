//===- Bindings.h - The variants behind the driver's handles ----*- C++ -*-===//

#ifndef GPUIDX_LIB_RUNTIME_LAYER_BINDINGS_H
#define GPUIDX_LIB_RUNTIME_LAYER_BINDINGS_H

#include "Driver.h"
#include "gpuidx/Plan/Plan.h"
#include "gpuidx/Runtime/ABI.h"
#include <memory>

namespace gpuidx::layer {

/// A CUmodule or a CUlibrary.
using Owner = void *;
/// A CUfunction, which belongs to a context, or a CUkernel, which does not.
using Handle = void *;
enum class Kind { Function, Kernel };

/// What the layer loaded in place of an image of the program's.
struct LoadedImage;
struct KernelPlan;

/// A kernel's handle and those of its variants. The router knows each by the
/// address of its cell. None is freed: it waits for its plan to be loaded
/// again.
struct Binding {
  /// Null while it waits.
  std::atomic<Handle> Key{nullptr};
  Kind What = Kind::Function;
  /// Of a function.
  ContextId Context;
  /// The original, and then the variants.
  std::vector<const void *> Cells;

  /// Where each parameter is in a buffer of packed arguments, and where the
  /// last one ends. Empty if the driver does not tell.
  std::vector<size_t> Offsets;

  /// If not 0, the plan has a second parameter: so many bytes of Taichi's
  /// block.
  size_t CopiedBytes = 0;

  KernelPlan *Plan = nullptr;
  LoadedImage *In = nullptr;
  launch::KernelRecord Record{};

  const void *routerHandle() const {
    return static_cast<const void *>(Cells.data());
  }
};

/// The driver's handle for one of the router's.
inline Handle inCell(const void *RouterHandle) {
  return *static_cast<const Handle *>(RouterHandle);
}

/// Takes no lock. A function of another context than the current one has none:
/// a context can end unseen, and its handles then stand for other functions.
const Binding *bindingOf(Handle H);
/// The same for any context. Its variants may be gone.
const Binding *anyBindingOf(Handle H);

/// Whether any image has had variants yet.
bool hasPlans();

/// Null if the plan cannot be read. Code lasts as long as the result.
std::shared_ptr<LoadedImage> makeImage(std::string_view Plan,
                                       std::shared_ptr<const std::string> Code);
/// The driver has just given this handle to a module of the current context or
/// to a library. Image is null if it has no variants.
void adopt(Owner New, const std::shared_ptr<LoadedImage> &Image);
/// Forgets the image behind a handle, with all other handles that it has.
std::shared_ptr<LoadedImage> disown(Owner Old);
std::shared_ptr<LoadedImage> imageOf(Owner O);
bool isVariant(const LoadedImage &Image, const char *Name);

/// The driver has just given this handle to the kernel of that name.
void bind(Handle New, Kind What, Owner In, const char *Name);
/// The same for a kernel's function in the current context.
void bindFunction(Handle New, Handle Kernel);
/// Makes the kernel run its original, by whatever handle. Reason is a literal.
void retire(Handle H, const char *Reason);

} // namespace gpuidx::layer

#endif
