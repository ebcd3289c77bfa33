//===- Taichi.cpp - Launch values from Taichi's copy ----------------------===//
//
// Taichi copies a kernel's arguments to the device and then launches its tasks,
// all from one thread. So each thread remembers its last copy. The block may
// have been written or freed in some other way since, but a variant compares
// what it was given with the block.
//
//===----------------------------------------------------------------------===//

#include "gpuidx/Runtime/Taichi.h"
#include "../Settings.h"
#include "Handlers.h"
#include <algorithm>
#include <cstdio>
#include <cstring>
#include <link.h>

using namespace gpuidx;
using namespace gpuidx::layer;

/// Until then, copies are not looked at.
static std::atomic<bool> HasLoops;

static thread_local struct {
  uint64_t To;
  size_t Size;
  alignas(8) char Bytes[taichi::LargestCopy];
} Last;

/// Taichi exports no function that tells its release.
static bool hasKnownCommit(const dl_phdr_info &Library) {
  return std::any_of(
      Library.dlpi_phdr, Library.dlpi_phdr + Library.dlpi_phnum,
      [&](const auto &Segment) {
        if (Segment.p_type != PT_LOAD ||
            (Segment.p_flags & (PF_R | PF_W)) != PF_R)
          return false;
        // NOLINTNEXTLINE(performance-no-int-to-ptr)
        auto *At =
            reinterpret_cast<void *>(Library.dlpi_addr + Segment.p_vaddr);
        return std::any_of(std::rbegin(taichi::Commits),
                           std::rend(taichi::Commits), [&](const char *Commit) {
                             return memmem(At, Segment.p_filesz, Commit,
                                           std::strlen(Commit));
                           });
      });
}

/// Python never unloads it.
static bool isKnownTaichiLoaded() {
  enum { Known = 1, Unknown = 2 };
  static std::atomic<int> Answer;
  if (!Answer)
    Answer = dl_iterate_phdr(
        [](dl_phdr_info *Library, size_t, void *) -> int {
          if (!std::strstr(Library->dlpi_name, "/taichi_python."))
            return 0;
          return hasKnownCommit(*Library) ? Known : Unknown;
        },
        nullptr);
  if (Answer == Unknown && launch::settings().Logs)
    std::fputs("gpuidx: this release of Taichi is not known, so its arguments "
               "are no launch values\n",
               stderr);
  return Answer == Known;
}

bool layer::isFromKnownTaichi(std::string_view PTX) {
  if (PTX.find(taichi::Loop) == std::string_view::npos ||
      !isKnownTaichiLoaded())
    return false;
  HasLoops = true;
  return true;
}

Status layer::copyToDevice(Real<uint64_t, const void *, size_t, Stream> Copy,
                           uint64_t To, const void *From, size_t Size,
                           Stream On) {
  const Status Failure = Copy(To, From, Size, On);
  if (!Failure && !On && Size && HasLoops) {
    Last.To = To;
    Last.Size = std::min(Size, sizeof(Last.Bytes));
    std::memcpy(Last.Bytes, From, Last.Size);
  }
  return Failure;
}

void *layer::copyOfBlock(const void *Context, size_t Size) {
  return Context && Size <= Last.Size &&
                 !std::memcmp(static_cast<const char *>(Context) +
                                  taichi::BlockAt,
                              &Last.To, sizeof(Last.To))
             ? Last.Bytes
             : nullptr;
}
