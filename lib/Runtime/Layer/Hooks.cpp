//===- Hooks.cpp - The layer's stand-ins for functions --------------------===//
//
// A process may hold several definitions of a symbol: two releases of NVRTC, or
// another tool's stand-in. So a hook is made for an address, and calls that.
//
//===----------------------------------------------------------------------===//

#include "Hooks.h"
#include "../Settings.h"
#include "Handlers.h"
#include "Symbols.h"
#include <array>
#include <cstring>

using namespace gpuidx;
using namespace gpuidx::layer;

static thread_local bool InHandler;

bool layer::isInHandler() { return InHandler; }

namespace {

template <auto Handler, typename = decltype(Handler)> class Hook;

template <auto Handler, typename Result, typename... Arguments>
class Hook<Handler, Result (*)(Result (*)(Arguments...), Arguments...)> {
public:
  static void *wrap(void *Address) {
    if (!Address || launch::settings().Disabled)
      return Address;
    static constexpr auto Entries = entries(std::make_index_sequence<Slots>());
    for (size_t I = 0; I < Slots; ++I) {
      void *Known = Addresses[I];
      if ((!Known && Addresses[I].compare_exchange_strong(Known, Address)) ||
          Known == Address)
        return reinterpret_cast<void *>(Entries[I]);
    }
    return Address;
  }

private:
  static constexpr size_t Slots = 8;
  static inline std::atomic<void *> Addresses[Slots];

  [[gnu::noinline]] static Result enter(void *Address, Arguments... Given) {
    auto Call = reinterpret_cast<Result (*)(Arguments...)>(Address);
    if (InHandler)
      return Call(Given...);
    struct Scope {
      Scope() { InHandler = true; }
      ~Scope() { InHandler = false; }
    } Inside;
    return Handler(Call, Given...);
  }
  template <size_t Slot> static Result entry(Arguments... Given) {
    return enter(Addresses[Slot], Given...);
  }
  template <size_t... Slot>
  static constexpr auto entries(std::index_sequence<Slot...>) {
    return std::array{entry<Slot>...};
  }
};

struct Row {
  const char *Symbol;
  Wrapper Wrap;
  int Since;
};

} // namespace

template <typename... Outcome>
static Status
getProcAddress(Real<const char *, void **, int, uint64_t, Outcome...> Get,
               const char *Name, void **Result, int Version, uint64_t Flags,
               Outcome... Found);

static void *wrapWarp(void *Address) {
  return Address && isKnownWarp(Address) ? Hook<&warpCompile>::wrap(Address)
                                         : Address;
}

static constexpr Row Rows[] = {
    {"wp_cuda_compile_program", wrapWarp, 0},
#define DRIVER_HOOK(Symbol, Since, Handler)                                    \
  {#Symbol, Hook<&Handler>::wrap, Since}, // NOLINT(bugprone-macro-parentheses)
#define NVRTC_HOOK(Symbol, Handler) DRIVER_HOOK(Symbol, 0, Handler)
#include "Hooks.def"
};

/// What follows Start in Symbol, or null. AddressSanitizer looks for strcmp
/// with dlsym, so that cannot be used.
static const char *after(const char *Start, const char *Symbol) {
  for (; *Start; ++Start, ++Symbol)
    if (*Start != *Symbol)
      return nullptr;
  return Symbol;
}

Wrapper layer::wrapperFor(const char *Symbol) {
  if (after("cu", Symbol) || after("nvrtc", Symbol) || after("wp_", Symbol))
    for (const Row &R : Rows)
      if (const char *Rest = after(Symbol, R.Symbol); Rest && !*Rest)
        return R.Wrap;
  return nullptr;
}

/// The flags with which cuGetProcAddress is asked for a row's function.
static uint64_t flagsFor(const Row &R) {
  enum { LegacyStream = 1, PerThreadStream = 2 }; // CUdriverProcAddress_flags.
  return std::strstr(R.Symbol, "_ptsz") ? PerThreadStream : LegacyStream;
}

std::vector<Hooked> layer::hookedFunctions() {
  static DriverFunction<const char *, void **, int, uint64_t> Get(
      "cuGetProcAddress");
  std::vector<Hooked> All;
  for (const Row &R : Rows) {
    auto Add = [&](void *Address) {
      if (Address)
        All.push_back({Address, R.Wrap});
    };
    const std::string Name(R.Symbol, std::strcspn(R.Symbol, "_"));
    if (void *Given = nullptr;
        R.Since && !Get(Name.c_str(), &Given, R.Since, flagsFor(R)))
      Add(Given);
    for (const char *Library : {DriverName, "libnvrtc.so.12", "libnvrtc.so.13"})
      Add(symbolIn(Library, R.Symbol));
  }
  return All;
}

/// A later release may answer with a function whose parameters we do not know.
/// So the answer is hooked only if it is also that for a release that we know.
template <typename... Outcome>
static Status
getProcAddress(Real<const char *, void **, int, uint64_t, Outcome...> Get,
               const char *Name, void **Result, int Version, uint64_t Flags,
               Outcome... Found) {
  const Status Failure = Get(Name, Result, Version, Flags, Found...);
  if (Failure || !Name || !Result || !*Result)
    return Failure;
  for (const Row &R : Rows) {
    const char *Suffix = after(Name, R.Symbol);
    if (!Suffix || (*Suffix && *Suffix != '_'))
      continue;
    void *Known = nullptr;
    if (!Get(Name, &Known, R.Since, flagsFor(R), Outcome{}...) &&
        Known == *Result) {
      *Result = R.Wrap(Known);
      break;
    }
  }
  return 0;
}
