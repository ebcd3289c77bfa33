//===- Symbols.cpp - Looking symbols up past the layer --------------------===//

#include "Symbols.h"
#include <atomic>
#include <cstdlib>
#include <link.h>

using namespace gpuidx;
using namespace gpuidx::layer;

LookUp layer::glibcDlsym() {
  static std::atomic<LookUp> Own;
  // glibc 2.34 moved it. Before, its version is the first of x86-64 or arm64.
  for (const char *Version : {"GLIBC_2.34", "GLIBC_2.2.5", "GLIBC_2.17"})
    if (!Own)
      Own = reinterpret_cast<LookUp>(dlvsym(RTLD_NEXT, "dlsym", Version));
  return Own;
}

LookUp layer::nextDlsym() {
  static std::atomic<LookUp> Next;
  // Another tool may have its own between ours and glibc's.
  if (!Next)
    Next = reinterpret_cast<LookUp>(glibcDlsym()(RTLD_NEXT, "dlsym"));
  return Next;
}

Opened layer::loaded(const char *Library) {
  return {dlopen(Library, RTLD_LAZY | RTLD_NOLOAD), dlclose};
}

std::vector<std::string> layer::loadedLibraries() {
  std::vector<std::string> Libraries;
  dl_iterate_phdr(
      [](dl_phdr_info *Info, size_t, void *All) {
        static_cast<decltype(Libraries) *>(All)->emplace_back(Info->dlpi_name);
        return 0;
      },
      &Libraries);
  return Libraries;
}

void *layer::symbolIn(const char *Library, const char *Symbol,
                      const char *Version) {
  if (!Library || !*Library)
    return nullptr;
  const Opened Handle = loaded(Library);
  return !Handle   ? nullptr
         : Version ? dlvsym(Handle.get(), Symbol, Version)
                   : nextDlsym()(Handle.get(), Symbol);
}

const char *layer::libraryAt(const void *Address) {
  Dl_info Info;
  return dladdr(Address, &Info) ? Info.dli_fname : nullptr;
}

std::string layer::fileAt(const void *Address) {
  const char *Name = libraryAt(Address);
  const std::unique_ptr<char, void (*)(void *)> Path(
      Name ? realpath(Name, nullptr) : nullptr, std::free);
  return Path ? Path.get() : "";
}
