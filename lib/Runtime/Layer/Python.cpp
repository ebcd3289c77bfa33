//===- Python.cpp - The layer's functions for python/gpuidx ---------------===//
//
// The package loads the layer into a process that is running. These functions
// are for it alone. A text that they return lasts until the thread's next call.
//
//===----------------------------------------------------------------------===//

#include "Compiler.h"
#include "Cubin.h"
#include "Hooks.h"
#include "Rebind.h"
#include "Report.h"

using namespace gpuidx;
using namespace gpuidx::layer;

#define EXPORT extern "C" [[gnu::visibility("default")]]

template <typename Callable>
static const char *answer(size_t *Size, Callable Make) {
  static thread_local std::string Text;
  try {
    Text = Make();
  } catch (const std::bad_alloc &) {
    Text.clear();
  }
  *Size = Text.size();
  return Text.data();
}

/// Puts the hooks into all libraries, as LD_PRELOAD would have. Those whose
/// names have one of the Parts, a list that ends in null, may have looked
/// functions up already.
EXPORT void gpuidx_layer_attach(const char *const *Parts) try {
  const std::vector<Hooked> Functions = hookedFunctions();
  for (const std::string &Library : loadedLibraries()) {
    rebind(Library);
    for (const char *const *Part = Parts; *Part; ++Part)
      if (Library.find(*Part, Library.rfind('/') + 1) != std::string::npos)
        rebindVariables(Library, Functions);
  }
} catch (const std::bad_alloc &) {
  logOriginals("out of memory");
}

/// Whether PTX gets variants. If not, only cubins with parcels have any.
EXPORT void gpuidx_layer_set_compiles(bool Is) { Compiles = Is; }

/// What to put after a cubin that has its own variants, or has none.
EXPORT const char *gpuidx_layer_parcel(const char *Cubin, size_t CubinSize,
                                       const char *Plan, size_t PlanSize,
                                       const char *Report, size_t *Size) {
  return answer(Size, [&] {
    const std::string_view Image(Cubin, CubinSize);
    return canCarry(Image) ? Parcel{{}, {Plan, PlanSize}, Report}.encode(Image)
                           : "";
  });
}

EXPORT const char *gpuidx_layer_report(size_t *Size) {
  return answer(Size, report);
}
