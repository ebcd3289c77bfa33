//===- Symbols.h - Looking symbols up past the layer ------------*- C++ -*-===//

#ifndef GPUIDX_LIB_RUNTIME_LAYER_SYMBOLS_H
#define GPUIDX_LIB_RUNTIME_LAYER_SYMBOLS_H

#include <dlfcn.h>
#include <memory>
#include <string>
#include <vector>

namespace gpuidx::layer {

using LookUp = void *(*)(void *Library, const char *Symbol);
LookUp glibcDlsym();
/// The dlsym that the program would have called without us.
LookUp nextDlsym();

constexpr const char *DriverName = "libcuda.so.1";

using Opened = std::unique_ptr<void, int (*)(void *)>;
/// Null unless the library is loaded already. "" is the program.
Opened loaded(const char *Library);
std::vector<std::string> loadedLibraries();

/// The symbol as a loaded library, or those that it needs, has it; or null.
/// Version may be null.
void *symbolIn(const char *Library, const char *Symbol,
               const char *Version = nullptr);

/// The name under which the library at Address was loaded, or null.
const char *libraryAt(const void *Address);
/// The absolute path of its file, or "".
std::string fileAt(const void *Address);

} // namespace gpuidx::layer

#endif
