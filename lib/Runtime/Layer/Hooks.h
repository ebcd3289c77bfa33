//===- Hooks.h - The layer's stand-ins for functions ------------*- C++ -*-===//

#ifndef GPUIDX_LIB_RUNTIME_LAYER_HOOKS_H
#define GPUIDX_LIB_RUNTIME_LAYER_HOOKS_H

#include <atomic>
#include <vector>

namespace gpuidx::layer {

/// Makes a function that does what the one at Address does, through the layer.
/// It gives Address itself where the layer must stay out.
using Wrapper = void *(*)(void *Address);

/// Null if the layer has no use for the symbol. It calls no library, so it may
/// run before any constructor.
Wrapper wrapperFor(const char *Symbol);

struct Hooked {
  void *Address;
  Wrapper Wrap;
};
/// The functions with hooks that the program may have looked up so far.
std::vector<Hooked> hookedFunctions();

/// Whether PTX is given variants. Only the Python package turns that off.
inline std::atomic<bool> Compiles{true};

/// Whether this thread is in a handler. What the vendor's libraries then ask of
/// themselves or of each other passes through.
bool isInHandler();

} // namespace gpuidx::layer

#endif
