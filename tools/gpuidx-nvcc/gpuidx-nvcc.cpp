//===- gpuidx-nvcc.cpp - nvcc, with variants and plans --------------------===//
//
// Not an InitTool: nvcc is to inherit signals and limits as they were given.
//
//===----------------------------------------------------------------------===//

#include "CCache.h"
#include "DeviceCode.h"
#include "Steps.h"
#include "gpuidx/Toolchain/CudaRoots.h"
#include "gpuidx/Toolchain/Utilities.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/WithColor.h"
#include <sys/wait.h>

using namespace llvm;
using namespace gpuidx;
using namespace gpuidx::nvcc;

constexpr int ExitBadInput = 2;

constexpr StringLiteral Help = R"(usage: gpuidx-nvcc [NVCC] ARGUMENT...

Compiles as nvcc does, adds variants of the kernels, and launches the best.
NVCC is the compiler to run (default: the one in the PATH, or else in the
toolkit that gpuidx-opt finds).
Arguments go to it, --help and --version too, but for these:

  --gpuidx-report    Print what was done and left, by kernel and source line
  --gpuidx-OPTION    An optimizer option of `gpuidx-opt --help`
  --gpuidx-help      Print this
  --gpuidx-version   Print the version of gpuidx
)";

[[noreturn]] static void fail(const Twine &Message) {
  WithColor::error(errs(), ToolName) << Message << '\n';
  std::exit(ExitBadInput);
}

/// What a wheel puts on the PATH is another file of this name.
static bool leadsHere(const std::string &Path) {
  return sys::fs::equivalent(Path, self()) || realName(Path) == ToolName;
}

/// A link named nvcc may lead back here, or to ccache.
static std::string findNvcc() {
  std::string Folders = driver::environment("PATH");
  for (const std::string &Root : driver::cudaRoots())
    Folders += ":" + Root + "/bin";
  for (StringRef Folder : split(Folders, ':'))
    if (std::string Path = (Folder + "/nvcc").str();
        sys::fs::can_execute(Path) && realName(Path) != "ccache" &&
        !leadsHere(Path))
      return Path;
  fail(
      "cannot find nvcc; put it in the PATH, or give it as the first argument");
}

/// The path of the compiler or cache that Word names, unless it is an argument.
static std::optional<std::string> asProgram(StringRef Word) {
  const StringRef Name = sys::path::filename(Word);
  if (Word.empty() || Word.starts_with("-") ||
      !(Name.contains("nvcc") || Name.contains("clang") ||
        Name.ends_with("ccache")))
    return std::nullopt;
  // On some file systems every file is executable.
  if (is_contained({".cu", ".c", ".cc", ".cpp", ".o", ".a", ".so"},
                   sys::path::extension(Name)))
    return std::nullopt;
  ErrorOr<std::string> Path = sys::findProgramByName(Word);
  if (Path && sys::fs::can_execute(*Path))
    return *Path;
  return Name == "nvcc" ? std::optional(Word.str()) : std::nullopt;
}

/// Behind us, ccache would store the object as plain nvcc's. So it goes first.
[[noreturn]] static void putCCacheFirst(const std::string &Path,
                                        const Words &OwnFlags, Words Rest) {
  SmallString<128> CCache(Path);
  std::ignore = sys::fs::real_path(Path, CCache);
  Command Swapped{{CCache.str().str(), self()}};
  append_range(Swapped.Arguments, OwnFlags);
  // Without this, ccache takes the compiler's path for a second source.
  if (sys::path::filename(Path) == "ccache")
    Swapped.Arguments.emplace_back("--ccache-skip");
  append_range(Swapped.Arguments, Rest);
  Swapped.become();
}

static int runPlain(const Command &Nvcc, const Twine &Reason) {
  if (!isStopped())
    remark("compiling with plain nvcc: " + Reason);
  return Nvcc.run();
}

static int compile(const Command &Nvcc, const DryRun &Dry,
                   const Words &OwnFlags, StringRef Folder) {
  Expected<Command> Ours = interpose(Nvcc, Dry, OwnFlags, Folder);
  if (!Ours)
    return runPlain(Nvcc, toString(Ours.takeError()));
  // CMake learns about the toolkit from these lines.
  if (is_contained(Nvcc.Arguments, "-v") ||
      is_contained(Nvcc.Arguments, "--verbose"))
    errs() << Dry.ProfileText;
  const int Status = Ours->run();
  if (!Status || WIFSIGNALED(Status) || !hasInterfered(Folder))
    return Status;
  // If plain nvcc fails too, the user has seen its errors already.
  std::string Output;
  if (int Again = Nvcc.capture(Output))
    return Again;
  remark("the errors above are gpuidx's; compiled with plain nvcc instead");
  return 0;
}

/// Calls Work with a temporary folder, and ends with its status.
[[noreturn]] static void endWith(const Command &Nvcc,
                                 function_ref<int(StringRef)> Work) {
  passSignalsOn();
  SmallString<128> Folder;
  sys::path::system_temp_directory(/*ErasedOnReboot=*/true, Folder);
  sys::path::append(Folder, "gpuidx-XXXXXX");
  if (sys::fs::make_absolute(Folder) ||
      !mkdtemp(const_cast<char *>(Folder.c_str())))
    end(runPlain(Nvcc, "cannot create a temporary folder"));
  const int Status = Work(Folder);
  std::ignore = sys::fs::remove_directories(Folder);
  end(Status);
}

int main(int Argc, char **Argv) {
  const Words Given(Argv, Argv + Argc);
  runIfStep(Given);

  Words OwnFlags, Rest;
  for (StringRef Word : drop_begin(Given))
    if (Word.starts_with("--gpuidx-") || Word.starts_with("-gpuidx-"))
      OwnFlags.push_back(Word.str());
    else if (Word != "--ccache-skip")
      Rest.push_back(Word.str());
  if (is_contained(OwnFlags, "--gpuidx-help")) {
    outs() << Help;
    return 0;
  }
  if (is_contained(OwnFlags, "--gpuidx-version")) {
    outs() << ToolName
           << " " GPUIDX_VERSION " (LLVM " LLVM_VERSION_STRING ")\n";
    return 0;
  }
  if (Error E = Settings::parse(OwnFlags).takeError())
    fail(toString(std::move(E)));

  // CMake may have this command as its launcher and as its compiler.
  std::optional<std::string> Program;
  while ((Program = Rest.empty() ? std::nullopt : asProgram(Rest[0])) &&
         leadsHere(*Program))
    Rest.erase(Rest.begin());
  if (Program && realName(*Program) == "ccache")
    putCCacheFirst(*Program, OwnFlags, {Rest.begin() + 1, Rest.end()});
  Command Nvcc{Rest};
  if (!Program)
    Nvcc.Arguments.insert(Nvcc.Arguments.begin(), findNvcc());
  else if (!sys::path::filename(*Program).contains("nvcc"))
    end(runPlain(Nvcc, "'" + *Program + "' is not nvcc, and runs as it is"));

  if (std::optional<std::string> CCache = callingCCache()) {
    if (Program && !StringRef(*CCache).contains(ToolName))
      end(runPlain(Nvcc, "ccache's prefix_command must not change the object; "
                         "use `ccache gpuidx-nvcc`"));
    if (is_contained(Rest, "-E"))
      endWith(Nvcc, [&](StringRef Folder) {
        // ccache then runs the compile itself, which shows what is wrong.
        return W_EXITCODE(errorToBool(describeForCCache(Nvcc, Folder)), 0);
      });
  }

  // Links, host sources, questions and mistakes are nvcc's own business.
  const std::optional<DryRun> Dry = DryRun::of(Nvcc);
  if (!Dry || !Dry->runs("cicc") || is_contained(Rest, "--dryrun") ||
      is_contained(Rest, "-dryrun"))
    Nvcc.become();
  if (const char *Reason = Dry->obstacle()) {
    remark(Twine("compiling with plain nvcc: ") + Reason);
    Nvcc.become();
  }
  endWith(Nvcc, [&](StringRef Folder) {
    return compile(Nvcc, *Dry, OwnFlags, Folder);
  });
}
