//===- Preload.cpp - How a program comes to call the hooks ----------------===//
//
// This file alone depends on LD_PRELOAD. It gives a hook to a program that
// links one of the functions, or that asks dlsym for it.
//
// Programs ask dlsym whether a library is loaded yet, so dlsym must not find
// our definitions. Each therefore has a hidden version. The dynamic linker
// binds a reference without a version to a library's first version, hidden or
// not, and NVRTC's references name theirs.
//
//===----------------------------------------------------------------------===//

#include "../Settings.h"
#include "Hooks.h"
#include "Rebind.h"
#include "Symbols.h"
#include <atomic>
#include <cstdint>

using namespace gpuidx::layer;

#define EXPORT extern "C" [[gnu::visibility("default")]]

/// Null if dlsym's own answer will do.
[[gnu::noinline]] static void *hookFor(void *Library, const char *Symbol,
                                       const void *Caller) {
  // A library is bound past us if it is opened with RTLD_DEEPBIND, as Taichi's
  // is, or if we were not preloaded. But the program must ask for a way into
  // it.
  if (Library != RTLD_DEFAULT && Library != RTLD_NEXT && !isInHandler() &&
      !gpuidx::launch::settings().Disabled)
    rebind(Library);
  // Whoever asks for the next definition is itself in front of it.
  Wrapper Wrap = Library == RTLD_NEXT ? nullptr : wrapperFor(Symbol);
  if (!Wrap || isInHandler())
    return nullptr;
  void *Address = nextDlsym()(Library, Symbol);
  // The default scope ends with the libraries that came with the caller.
  if (!Address && Library == RTLD_DEFAULT)
    Address = symbolIn(libraryAt(Caller), Symbol);
  return Wrap(Address);
}

// glibc tells who asks by the return address, so the last call must be a jump.
// CMakeLists.txt sees to that, and test/Exec/dlsym.test checks it.
EXPORT void *dlsym(void *Library, const char *Symbol) noexcept {
  if (void *Hook = hookFor(Library, Symbol, __builtin_return_address(0)))
    return Hook;
  using NoThrow = void *(*)(void *, const char *) noexcept;
  return reinterpret_cast<NoThrow>(nextDlsym())(Library, Symbol);
}

/// What the dynamic linker would have bound Caller's reference to.
static void *definition(const char *Symbol, const char *Version,
                        const void *Caller) {
  if (void *Global = Version ? dlvsym(RTLD_NEXT, Symbol, Version)
                             : nextDlsym()(RTLD_NEXT, Symbol))
    return Global;
  // A tail call has the return address of another library, which may be ours.
  auto IsOurs = [](const void *Address) {
    return libraryAt(Address) == libraryAt(reinterpret_cast<void *>(hookFor));
  };
  if (void *Local = symbolIn(libraryAt(Caller), Symbol, Version);
      Local && !IsOurs(Local))
    return Local;
  for (const std::string &Library : loadedLibraries())
    if (void *Any = symbolIn(Library.c_str(), Symbol, Version);
        Any && !IsOurs(Any))
      return Any;
  return nullptr;
}

static void *linkedHook(const char *Symbol, const char *Version,
                        const void *Caller) {
  return wrapperFor(Symbol)(definition(Symbol, Version, Caller));
}

// All these functions take integers and pointers, cuLaunchKernel the most. What
// a caller did not pass is copied too, and never used.
#define WORDS(T) T A, T B, T C, T D, T E, T F, T G, T H, T I, T J, T K
using Linked = int (*)(WORDS(uintptr_t));

// Only a weak reference can have no definition.
constexpr int DriverNotFound = 500, NVRTCInternalError = 11;

#define DRIVER_HOOK(Symbol, Since, Handler)                                    \
  EXPORT int gpuidx_linked_##Symbol(WORDS(uintptr_t)) {                        \
    static std::atomic<void *> Known;                                          \
    if (!Known)                                                                \
      Known = linkedHook(#Symbol, nullptr, __builtin_return_address(0));       \
    auto Call = reinterpret_cast<Linked>(Known.load());                        \
    return Call ? Call(WORDS()) : DriverNotFound;                              \
  }                                                                            \
  __asm__(".symver gpuidx_linked_" #Symbol "," #Symbol "@GPUIDX");

// Libraries may each bring their own NVRTC, so nothing is remembered.
#define NVRTC_RELEASE(Symbol, Major)                                           \
  EXPORT int gpuidx_linked_##Symbol##Major(WORDS(uintptr_t)) {                 \
    auto Call = reinterpret_cast<Linked>(linkedHook(                           \
        #Symbol, "libnvrtc.so." #Major, __builtin_return_address(0)));         \
    return Call ? Call(WORDS()) : NVRTCInternalError;                          \
  }                                                                            \
  __asm__(".symver gpuidx_linked_" #Symbol #Major "," #Symbol                  \
          "@libnvrtc.so." #Major);
#define NVRTC_HOOK(Symbol, Handler)                                            \
  NVRTC_RELEASE(Symbol, 12) NVRTC_RELEASE(Symbol, 13)

#include "Hooks.def"
