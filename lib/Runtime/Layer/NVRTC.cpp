//===- NVRTC.cpp - Giving NVRTC's cubins their variants -------------------===//
//
// NVRTC keeps the PTX that it made a cubin of. A program that asks for the
// cubin gets it unchanged, followed by a parcel. PTX is handed out as it is,
// and gets its variants when it is loaded.
//
//===----------------------------------------------------------------------===//

#include "Compiler.h"
#include "Cubin.h"
#include "Handlers.h"
#include "Hooks.h"
#include "Lock.h"
#include "Symbols.h"
#include <unordered_map>

using namespace gpuidx;
using namespace gpuidx::layer;

namespace {
struct Compiled {
  std::vector<std::string> Options;
  /// Set, and never changed, once the program has been told a size with it.
  std::optional<std::string> Appendix;
  size_t CubinSize = 0;
};
using Programs = std::unordered_map<Program, Compiled>;
} // namespace

/// Never destroyed, for calls after `main`. The lock must be held.
static Programs &programs() {
  static auto *const All = new Programs;
  return *All;
}

static void forget(Program P) {
  auto Guard = lockTables();
  programs().erase(P);
}

Status layer::compileProgram(Real<Program, int, const char *const *> Compile,
                             Program P, int Count, const char *const *Options) {
  forget(P);
  if (const Status Failure = Compile(P, Count, Options); Failure || !Compiles)
    return Failure;
  try {
    Compiled New{{Options, Options + std::max(Count, 0)}};
    auto Guard = lockTables();
    programs()[P] = std::move(New);
  } catch (const std::bad_alloc &) {
    logOriginals("out of memory");
  }
  return 0;
}

Status layer::destroyProgram(Real<Program *> Destroy, Program *P) {
  if (P)
    forget(*P);
  return Destroy(P);
}

/// What nvrtcGetPTX or nvrtcGetCUBIN of a library gives, or "".
static std::string output(const char *Library, const std::string &Getter,
                          Program P) {
  auto GetSize = reinterpret_cast<Real<Program, size_t *>>(
      symbolIn(Library, (Getter + "Size").c_str()));
  auto Get = reinterpret_cast<Real<Program, char *>>(
      symbolIn(Library, Getter.c_str()));
  size_t Size = 0;
  if (!GetSize || !Get || GetSize(P, &Size))
    return "";
  std::string Bytes(Size, '\0');
  return Get(P, Bytes.data()) ? "" : Bytes;
}

/// Empty if there should be none. NVRTC is an address in that library.
static std::string appendix(const void *NVRTC, Program P,
                            const std::vector<std::string> &Options) {
  const std::string Cubin = output(libraryAt(NVRTC), "nvrtcGetCUBIN", P),
                    Text = output(libraryAt(NVRTC), "nvrtcGetPTX", P);
  const std::string_view PTX = Text.c_str();
  if (!canCarry(Cubin) || PTX.find(".entry") == std::string_view::npos)
    return "";
  std::vector<std::string> Arguments{"--nvrtc=" + fileAt(NVRTC)};
  for (const std::string &Option : Options)
    Arguments.push_back("--option=" + Option);
  // One without code tells a later process why.
  return compile(PTX, Cubin, Arguments).encode(Cubin);
}

Status layer::getCubinSize(Real<Program, size_t *> GetSize, Program P,
                           size_t *Size) {
  if (const Status Failure = GetSize(P, Size); Failure || !*Size)
    return Failure;
  try {
    auto Guard = lockTables();
    auto Found = programs().find(P);
    if (Found != programs().end() && !Found->second.Appendix) {
      const std::vector<std::string> Options = Found->second.Options;
      Guard.unlock();
      std::string Made =
          appendix(reinterpret_cast<void *>(GetSize), P, Options);
      Guard.lock();
      Found = programs().find(P);
      if (Found != programs().end() && !Found->second.Appendix)
        Found->second = {{}, std::move(Made), *Size};
    }
    if (Found != programs().end())
      if (const std::optional<std::string> &Appendix = Found->second.Appendix)
        *Size += Appendix->size();
  } catch (const std::bad_alloc &) {
    forget(P);
  }
  return 0;
}

Status layer::getCubin(Real<Program, char *> Get, Program P, char *Result) {
  if (const Status Failure = Get(P, Result))
    return Failure;
  auto Guard = lockTables();
  if (auto Found = programs().find(P); Found != programs().end())
    if (const auto &[Options, Appendix, CubinSize] = Found->second; Appendix)
      std::copy(Appendix->begin(), Appendix->end(), Result + CubinSize);
  return 0;
}
