//===- Loading.cpp - Loading an image with its variants -------------------===//
//
// PTX stays PTX, so the driver compiles the originals as it would have. A cubin
// gives way to the one that it carries, unless it has its variants itself. If
// the driver refuses either, the program's own call follows, and its outcome is
// the result.
//
//===----------------------------------------------------------------------===//

#include "../Settings.h"
#include "Compiler.h"
#include "Cubin.h"
#include "Descriptor.h"
#include "Handlers.h"
#include "Hooks.h"
#include "Report.h"
#include <cstdio>
#include <elf.h>
#include <fcntl.h>
#include <tuple>

using namespace gpuidx;
using namespace gpuidx::layer;

namespace {

/// Options for the driver's compiler, whose values the driver overwrites.
struct JITOptions {
  unsigned Count = 0;
  const int *Names = nullptr;
  void **Values = nullptr;

  /// Of CUjit_option.
  enum {
    MaxRegisters = 0,
    WallTime = 2,
    InfoLog = 3,
    InfoLogSize = 4,
    ErrorLog = 5,
    ErrorLogSize = 6,
    OptimizationLevel = 7,
    TargetFromContext = 8,
    Target = 9,
    FallbackStrategy = 10,
    DebugInfo = 11,
    LogVerbose = 12,
    LineInfo = 13,
    CacheMode = 14,
  };
  /// An option that is a number has it in the low bits of its value.
  unsigned number(unsigned I) const {
    return reinterpret_cast<uintptr_t>(Values[I]);
  }

  /// What gpuidx's compiler must know, or none if only the original will do.
  std::optional<std::vector<std::string>> forCompiler() const;
  /// Leaves no trace of an attempt that failed.
  void restore(const std::vector<void *> &Given) const;
};

/// One of the driver's ways to load.
struct Loader {
  Kind Gives;
  JITOptions Options;
  /// Loads an image of ours as the program's would have been.
  launch::Action<const char *> Ours;
};

} // namespace

std::optional<std::vector<std::string>> JITOptions::forCompiler() const {
  std::vector<std::string> Arguments;
  for (unsigned I = 0; I < Count; ++I)
    switch (Names[I]) {
    case MaxRegisters:
      // A thread cannot have more, so a larger limit is none.
      if (number(I) && number(I) < 255)
        Arguments.push_back("--max-registers=" + std::to_string(number(I)));
      break;
    case OptimizationLevel:
      if (number(I) < 3)
        return std::nullopt;
      break;
    case DebugInfo:
      if (number(I))
        return std::nullopt;
      break;
    case WallTime:
    case InfoLog:
    case InfoLogSize:
    case ErrorLog:
    case ErrorLogSize:
    case TargetFromContext:
    case Target:
    case FallbackStrategy:
    case LogVerbose:
    case LineInfo:
    case CacheMode:
      break;
    default: // Limits on blocks, linking, and what is yet to come.
      return std::nullopt;
    }
  return Arguments;
}

void JITOptions::restore(const std::vector<void *> &Given) const {
  std::copy(Given.begin(), Given.end(), Values);
  for (unsigned Log = 0; Log < Count; ++Log)
    for (unsigned Size = 0; Size < Count; ++Size)
      if ((Names[Log] == InfoLog || Names[Log] == ErrorLog) && Values[Log] &&
          Names[Size] == Names[Log] + 1 && number(Size))
        *static_cast<char *>(Values[Log]) = '\0';
}

/// A fat binary, or the runtime's wrapper of one, starts with other bytes.
static bool isPTX(const char *Image) {
  for (const char *At = Image; At != Image + 4; ++At)
    if ((*At < ' ' || *At > '~') && *At != '\n' && *At != '\r' && *At != '\t')
      return false;
  return std::strstr(Image, ".entry");
}

static Parcel parcelFor(const char *Image, const JITOptions &Options) {
  if (std::strncmp(Image, ELFMAG, SELFMAG) == 0)
    return carriedBy(Image).value_or(
        Parcel{{}, {}, "it is a cubin that was made without gpuidx"});
  if (!isPTX(Image))
    return {{}, {}, "it is neither a cubin nor PTX with kernels"};
  if (!Compiles)
    return {{}, {}, "it is PTX, and gpuidx.enable() is not in force"};
  if (auto Arguments = Options.forCompiler())
    return compile(Image, /*Cubin=*/{}, *Arguments);
  return {{}, {}, "an option of the driver's compiler may not suit variants"};
}

/// A library's PTX is compiled only when a context needs it, too late to fall
/// back. So the current context asks now.
static bool compiles(Owner Library) {
  static DriverFunction<Owner *, Owner> GetModule("cuLibraryGetModule");
  static DriverFunction<Owner> Unload("cuLibraryUnload");
  Owner Module = nullptr;
  if (!GetModule(&Module, Library))
    return true;
  Unload(Library);
  return false;
}

namespace {
struct Attempt {
  /// Null unless the image has variants.
  std::shared_ptr<LoadedImage> Planned;
  /// Whether ours is loaded, and so the program's need not be.
  bool IsLoaded = false;
  /// As a parcel's Report.
  std::string Says;
};
} // namespace

static Attempt loadWithVariants(Owner *Result, const char *Image,
                                const Loader &L) try {
  auto Without = [](std::string Why) {
    logOriginals(Why.c_str());
    return Attempt{nullptr, false, std::move(Why)};
  };
  const JITOptions &Options = L.Options;
  if (!Result || !Image ||
      (Options.Count && (!Options.Names || !Options.Values)))
    return {};
  if (!currentContextId() && (L.Gives == Kind::Function || isPTX(Image)))
    return Without(
        "no context is current, or the driver is older than CUDA 12");
  Parcel P = parcelFor(Image, Options);
  if (P.Plan.empty())
    return Without(std::move(P.Report));
  // A program may promise to keep a library's image for the driver.
  auto Code = std::make_shared<const std::string>(std::move(P.Code));
  std::shared_ptr<LoadedImage> Loaded =
      makeImage(P.Plan, L.Gives == Kind::Kernel ? Code : nullptr);
  if (!Loaded)
    return Without("its plan is from a later release");

  const std::vector<void *> Given(Options.Values,
                                  Options.Values + Options.Count);
  if (!Code->empty() &&
      (L.Ours(Code->c_str()) ||
       (L.Gives == Kind::Kernel && isPTX(Image) && !compiles(*Result)))) {
    Options.restore(Given);
    return Without("the driver refused it with its variants");
  }
  if (launch::settings().Logs)
    std::fprintf(stderr, "gpuidx: an image has variants:%s\n",
                 P.Report.c_str());
  return {std::move(Loaded), !Code->empty(), std::move(P.Report)};
} catch (const std::bad_alloc &) {
  return {};
}

template <typename Callable>
static Status load(Owner *Result, const void *Image, const Loader &L,
                   Callable Original) {
  Attempt Ours = loadWithVariants(Result, static_cast<const char *>(Image), L);
  if (const Status Failure = Ours.IsLoaded ? 0 : Original())
    return Failure;
  adopt(*Result, Ours.Planned);
  noteImage(*Result, std::move(Ours.Says));
  return 0;
}

template <typename Callable>
static Status loadFile(Owner *Result, const char *Path, const Loader &L,
                       Callable Original) {
  std::optional<std::string> Image;
  try {
    // Opening a pipe would take it from the driver.
    if (struct stat Facts;
        Path && !stat(Path, &Facts) && S_ISREG(Facts.st_mode))
      Image = Descriptor(open(Path, O_RDONLY | O_CLOEXEC)).contents();
  } catch (const std::bad_alloc &) {
    Image.reset();
  }
  return load(Result, Image ? Image->c_str() : nullptr, L, Original);
}

Status layer::moduleLoad(Real<Owner *, const char *> Load, Owner *Result,
                         const char *Path) {
  static DriverFunction<Owner *, const void *> LoadData("cuModuleLoadData");
  auto Ours = [&](const char *Code) { return LoadData(Result, Code); };
  return loadFile(Result, Path, {Kind::Function, {}, Ours},
                  [&] { return Load(Result, Path); });
}

Status layer::moduleLoadData(Real<Owner *, const void *> Load, Owner *Result,
                             const void *Image) {
  auto Ours = [&](const char *Code) { return Load(Result, Code); };
  return load(Result, Image, {Kind::Function, {}, Ours},
              [&] { return Load(Result, Image); });
}

Status layer::moduleLoadDataEx(
    Real<Owner *, const void *, unsigned, int *, void **> Load, Owner *Result,
    const void *Image, unsigned Count, int *Options, void **Values) {
  auto Use = [&](const void *Code) {
    return Load(Result, Code, Count, Options, Values);
  };
  return load(Result, Image, {Kind::Function, {Count, Options, Values}, Use},
              [&] { return Use(Image); });
}

Status layer::libraryLoadFromFile(LibraryLoader<const char *> Load,
                                  Owner *Result, const char *Path, int *Options,
                                  void **Values, unsigned Count,
                                  int *OwnOptions, void **OwnValues,
                                  unsigned OwnCount) {
  static DriverFunction<Owner *, const void *, int *, void **, unsigned, int *,
                        void **, unsigned>
      LoadData("cuLibraryLoadData");
  auto Ours = [&](const char *Code) {
    return LoadData(Result, Code, Options, Values, Count, OwnOptions, OwnValues,
                    OwnCount);
  };
  return loadFile(Result, Path, {Kind::Kernel, {Count, Options, Values}, Ours},
                  [&] {
                    return Load(Result, Path, Options, Values, Count,
                                OwnOptions, OwnValues, OwnCount);
                  });
}

Status layer::libraryLoadData(LibraryLoader<const void *> Load, Owner *Result,
                              const void *Image, int *Options, void **Values,
                              unsigned Count, int *OwnOptions, void **OwnValues,
                              unsigned OwnCount) {
  auto Use = [&](const void *Code) {
    return Load(Result, Code, Options, Values, Count, OwnOptions, OwnValues,
                OwnCount);
  };
  return load(Result, Image, {Kind::Kernel, {Count, Options, Values}, Use},
              [&] { return Use(Image); });
}

Status layer::unload(Real<Owner> Unload, Owner Old) {
  // First, since another thread may get the handle at once.
  std::shared_ptr<LoadedImage> Image = disown(Old);
  noteImage(Old, "");
  const Status Failure = Unload(Old);
  // The driver may then still read a library's code.
  if (Failure && Image)
    std::ignore = new (std::nothrow) auto(std::move(Image));
  return Failure;
}
