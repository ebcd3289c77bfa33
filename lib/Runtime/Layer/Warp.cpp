//===- Warp.cpp - Giving Warp's cubins their variants ---------------------===//
//
// Warp hands PTX to a driver that is as new as its own NVRTC. For an older one
// it makes cubins, and that NVRTC is linked statically and has no symbols. But
// Python finds the function around it with dlsym. That is called once more, for
// the PTX, and the parcel is added to the file that it wrote.
//
//===----------------------------------------------------------------------===//

#include "Compiler.h"
#include "Cubin.h"
#include "Descriptor.h"
#include "Handlers.h"
#include "Hooks.h"
#include "Symbols.h"
#include <cstdio>
#include <cstdlib>
#include <fcntl.h>

using namespace gpuidx;
using namespace gpuidx::layer;

bool layer::isKnownWarp(const void *Address) {
  auto *Version = reinterpret_cast<const char *(*)()>(
      symbolIn(libraryAt(Address), "wp_version"));
  const char *Text = Version ? Version() : "";
  const long Minor =
      std::strncmp(Text, "1.", 2) == 0 ? std::strtol(Text + 2, nullptr, 10) : 0;
  if (Minor >= FirstWarp && Minor <= LastWarp)
    return true;
  logOriginals("cubins of this release of Warp get no variants");
  return false;
}

static std::string contentsOf(const std::string &Path) {
  return Descriptor(open(Path.c_str(), O_RDONLY | O_CLOEXEC))
      .contents()
      .value_or("");
}

size_t layer::warpCompile(
    WarpCompiler Compile, const char *Source, const char *Name, int Arch,
    const char *ArchSuffix, const char *OwnHeaders, int FolderCount,
    const char **Folders, bool Debugs, int Level, bool IsVerbose,
    bool ChecksFloats, bool HasFastMath, bool Fuses, bool HasLines, bool Traces,
    bool Precompiles, const char *Output, const char *Precompiled,
    size_t LinkedCount, char **Linked, size_t *LinkedSizes, int *LinkedKinds) {
  auto Write = [&](const char *Path, bool IsOwn) {
    return Compile(Source, Name, Arch, ArchSuffix, OwnHeaders, FolderCount,
                   Folders, Debugs, Level, IsVerbose && IsOwn, ChecksFloats,
                   HasFastMath, Fuses, HasLines, Traces && IsOwn, Precompiles,
                   Path, Precompiled, LinkedCount, Linked, LinkedSizes,
                   LinkedKinds);
  };
  if (const size_t Failure = Write(Output, /*IsOwn=*/true);
      Failure || !Compiles)
    return Failure;
  try {
    const std::string Cubin = contentsOf(Output);
    if (!canCarry(Cubin))
      return 0;
    Parcel Made{{}, {}, "Warp made it with line tables or linked libraries"};
    if (!Debugs && !HasLines && !LinkedCount) {
      const std::string Path = std::string(Output) + ".gpuidx.ptx";
      const std::string PTX =
          Write(Path.c_str(), /*IsOwn=*/false) ? "" : contentsOf(Path);
      std::remove(Path.c_str());
      std::vector<std::string> Arguments{
          "--warp=" + fileAt(reinterpret_cast<void *>(Compile)),
          "--option=" + std::string(ArchSuffix ? ArchSuffix : "")};
      for (int Value : {Arch, Level, int{HasFastMath}, int{Fuses}})
        Arguments.push_back("--option=" + std::to_string(Value));
      Made = compile(PTX.c_str(), Cubin, Arguments);
    }
    // If only a part of it is written, that is passed over.
    Descriptor(open(Output, O_WRONLY | O_APPEND | O_CLOEXEC))
        .write(Made.encode(Cubin));
  } catch (const std::bad_alloc &) {
    logOriginals("out of memory");
  }
  return 0;
}
