//===- Rebind.h - Hooks for a library that is bound already -----*- C++ -*-===//

#ifndef GPUIDX_LIB_RUNTIME_LAYER_REBIND_H
#define GPUIDX_LIB_RUNTIME_LAYER_REBIND_H

#include "Hooks.h"
#include "Symbols.h"

namespace gpuidx::layer {

/// Library is from dlopen. Where it, or one that it needs, is bound to glibc's
/// dlsym it gets ours, and where it is bound to a function that has a hook, the
/// hook. A second call for a library costs next to nothing.
void rebind(void *Library);
/// The same for a loaded library by its name; "" is the program.
void rebind(const std::string &Library);

/// Gives hooks to a library that has looked Functions up, and keeps them in its
/// static variables.
void rebindVariables(const std::string &Library,
                     const std::vector<Hooked> &Functions);

} // namespace gpuidx::layer

#endif
