//===- Rebind.cpp - Hooks for a library that is bound already -------------===//

#include "Rebind.h"
#include "Hooks.h"
#include "Lock.h"
#include <algorithm>
#include <atomic>
#include <cstring>
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

using namespace gpuidx;
using namespace gpuidx::layer;

static bool isJumpSlot(const Elf64_Rela &R) {
  const auto Type = ELF64_R_TYPE(R.r_info);
  return Type == R_X86_64_JUMP_SLOT || Type == R_AARCH64_JUMP_SLOT;
}

/// Whether a relocation fills a word of the global offset table.
static bool isInTable(const Elf64_Rela &R) {
  const auto Type = ELF64_R_TYPE(R.r_info);
  return isJumpSlot(R) || Type == R_X86_64_GLOB_DAT ||
         Type == R_AARCH64_GLOB_DAT;
}

namespace {

struct Span {
  uintptr_t Start = 0, End = 0;
  bool has(uintptr_t Address) const {
    return Address >= Start && Address < End;
  }
};

/// A library in memory. The caller keeps it loaded.
class Image {
public:
  explicit Image(void *Library);
  explicit operator bool() const { return Map; }

  std::vector<std::string> needed() const;
  void rebindTable();
  void rebindVariables(const std::vector<Hooked> &Functions);

private:
  /// glibc has made them absolute, unless it could not write there.
  uintptr_t address(int Tag) const {
    return Tags[Tag] + (Tags[Tag] < Map->l_addr ? Map->l_addr : 0);
  }
  const char *name(size_t Offset) const {
    return reinterpret_cast<const char *>(address(DT_STRTAB)) + Offset;
  }
  void store(void **Word, void *Value) const;

  void *Library;
  const link_map *Map = nullptr;
  uintptr_t Tags[DT_NUM] = {}, RelativeCount = 0;
  std::vector<Span> Code, Data;
  Span Protected;
};

} // namespace

Image::Image(void *Library) : Library(Library) {
  if (!Library || dlinfo(Library, RTLD_DI_LINKMAP, static_cast<void *>(&Map)))
    return;
  for (const Elf64_Dyn *Entry = Map->l_ld; Entry->d_tag; ++Entry)
    if (Entry->d_tag > 0 && Entry->d_tag < DT_NUM)
      Tags[Entry->d_tag] = Entry->d_un.d_val;
    else if (Entry->d_tag == DT_RELACOUNT)
      RelativeCount = Entry->d_un.d_val;

  dl_phdr_info Own{Map->l_addr, Map->l_name};
  dl_iterate_phdr(
      [](dl_phdr_info *Info, size_t, void *Wanted) -> int {
        auto &Own = *static_cast<dl_phdr_info *>(Wanted);
        if (Info->dlpi_name == Own.dlpi_name &&
            Info->dlpi_addr == Own.dlpi_addr)
          Own = *Info;
        return Own.dlpi_phnum;
      },
      &Own);
  const uintptr_t Pages = -uintptr_t(getpagesize());
  for (unsigned I = 0; I < Own.dlpi_phnum; ++I) {
    const Elf64_Phdr &Segment = Own.dlpi_phdr[I];
    const uintptr_t Start = Map->l_addr + Segment.p_vaddr,
                    End = Start + Segment.p_memsz;
    // The dynamic linker protects the whole pages of this one.
    if (Segment.p_type == PT_GNU_RELRO)
      Protected = {Start & Pages, End & Pages};
    else if (Segment.p_type == PT_LOAD)
      (Segment.p_flags & PF_W ? Data : Code).push_back({Start, End});
  }
  if (Data.empty())
    Map = nullptr;
}

std::vector<std::string> Image::needed() const {
  std::vector<std::string> Names;
  for (const Elf64_Dyn *Entry = Map->l_ld; Entry->d_tag; ++Entry)
    if (Entry->d_tag == DT_NEEDED)
      Names.emplace_back(name(Entry->d_un.d_val));
  return Names;
}

void Image::store(void **Word, void *Value) const {
  const uintptr_t Size = getpagesize(),
                  Page = reinterpret_cast<uintptr_t>(Word) & -Size;
  auto Guard = lockTables();
  if (Protected.has(Page) &&
      mprotect(reinterpret_cast<void *>(Page), Size, PROT_READ | PROT_WRITE))
    return;
  __atomic_store_n(Word, Value, __ATOMIC_RELEASE);
  if (Protected.has(Page))
    mprotect(reinterpret_cast<void *>(Page), Size, PROT_READ);
}

void Image::rebindTable() {
  const auto *Symbols = reinterpret_cast<const Elf64_Sym *>(address(DT_SYMTAB));
  auto Visit = [&](const Elf64_Rela &R) {
    const Elf64_Sym &Symbol = Symbols[ELF64_R_SYM(R.r_info)];
    if (!isInTable(R) || Symbol.st_shndx != SHN_UNDEF)
      return;
    const char *Name = name(Symbol.st_name);
    const Wrapper Wrap = wrapperFor(Name);
    if (!Wrap && std::strcmp(Name, "dlsym") != 0)
      return;
    void *Own = Wrap ? nextDlsym()(Library, Name)
                     : reinterpret_cast<void *>(glibcDlsym());
    auto **Word = reinterpret_cast<void **>(Map->l_addr + R.r_offset);
    void *Bound = *Word;
    // A lazy reference that has not been used points into its own library.
    if (isJumpSlot(R) && std::any_of(Code.begin(), Code.end(), [&](Span S) {
          return S.has(reinterpret_cast<uintptr_t>(Bound));
        })) {
      void *Global = nextDlsym()(RTLD_DEFAULT, Name);
      Bound =
          Global && Global != reinterpret_cast<void *>(dlsym) ? Global : Own;
    }
    // Otherwise it is ours already, or another tool's.
    if (Own && Bound == Own)
      store(Word, Wrap ? Wrap(Own) : reinterpret_cast<void *>(dlsym));
  };
  auto VisitAll = [&](int Table, size_t First, int Size) {
    const auto *All = reinterpret_cast<const Elf64_Rela *>(address(Table));
    for (size_t I = First; I < Tags[Size] / sizeof(*All); ++I)
      Visit(All[I]);
  };
  VisitAll(DT_JMPREL, 0, DT_PLTRELSZ);
  VisitAll(DT_RELA, RelativeCount, DT_RELASZ);
}

void Image::rebindVariables(const std::vector<Hooked> &Functions) {
  for (const auto [Start, End] : Data)
    for (auto **Word = reinterpret_cast<void **>((Start + 7) & -8);
         reinterpret_cast<uintptr_t>(Word + 1) <= End; ++Word) {
      void *Value = __atomic_load_n(Word, __ATOMIC_RELAXED);
      for (size_t I = 0; Value && I < Functions.size(); ++I)
        if (Functions[I].Address == Value) {
          store(Word, Functions[I].Wrap(Value));
          break;
        }
    }
}

/// One that comes again costs only time, and one that is missed only variants.
static bool isNew(void *Library) {
  constexpr unsigned Places = 2039;
  static std::atomic<void *> Seen[Places];
  return Seen[reinterpret_cast<uintptr_t>(Library) % Places].exchange(
             Library) != Library;
}

void layer::rebind(void *Library) try {
  if (!Library || !isNew(Library))
    return;
  // Those that Library needs stay loaded as long as it does.
  std::vector<void *> All{Library};
  for (size_t I = 0; I < All.size(); ++I) {
    Image Next(All[I]);
    // The driver's own calls are none of ours.
    if (!Next || All[I] == loaded(DriverName).get())
      continue;
    Next.rebindTable();
    for (const std::string &Name : Next.needed())
      if (const Opened Other = loaded(Name.c_str());
          Other && !std::count(All.begin(), All.end(), Other.get()) &&
          isNew(Other.get()))
        All.push_back(Other.get());
  }
} catch (const std::bad_alloc &) {
  return;
}

void layer::rebind(const std::string &Library) {
  rebind(loaded(Library.c_str()).get());
}

void layer::rebindVariables(const std::string &Library,
                            const std::vector<Hooked> &Functions) {
  const Opened Kept = loaded(Library.c_str());
  if (Image Own(Kept.get()); Own && !Functions.empty())
    Own.rebindVariables(Functions);
}
