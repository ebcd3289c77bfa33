//===- Compile.cpp - The parcel for one image -----------------------------===//
//
//   gpuidx-exec-compile [--max-registers=N] [--taichi] <PTX >PARCEL
//   gpuidx-exec-compile --nvrtc=LIBRARY --option=WORD... <PTX 3<CUBIN >PARCEL
//   gpuidx-exec-compile --warp=LIBRARY --option=WORD... <PTX 3<CUBIN >PARCEL
//
// The first gives PTX. The others give a cubin, where that library has made
// CUBIN of PTX with those options. The layer runs this for each image, so it
// links only LLVM's Support library and starts quickly. gpuidx-opt does the
// work, under a time limit.
//
//===----------------------------------------------------------------------===//

#include "Cache.h"
#include "gpuidx/Plan/Environment.h"
#include "gpuidx/Runtime/Parcel.h"
#include "gpuidx/Toolchain/CudaRoots.h"
#include "gpuidx/Toolchain/MachineCode.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/raw_ostream.h"
#include <csignal>

using namespace llvm;
using namespace gpuidx;
using namespace gpuidx::exec;
using layer::Parcel;

namespace {

struct Job {
  std::string PTX, Cubin;
  /// gpuidx-opt, and its flags but for the files.
  std::vector<std::string> Command;
  CacheKey Key;

  StringRef original() const { return Cubin.empty() ? PTX : Cubin; }
};

struct Outcome {
  enum Kind {
    /// It would be the same again.
    Done,
    TooSlow,
    /// The input, the machine or the user is the cause.
    Refused,
    Crashed
  } What;
  Parcel Made;

  static Outcome without(Kind What, const Twine &Why) {
    return {What, {{}, {}, Why.str()}};
  }
};

} // namespace

static volatile std::sig_atomic_t WasInterrupted;

static void warn(const Twine &Message) {
  errs() << ("gpuidx: warning: " + Message + "\n").str();
  errs().clear_error();
}

static std::string variable(StringRef Name) {
  return sys::Process::GetEnv(Name).value_or("");
}

static uint32_t numberIn(StringRef Name, uint32_t Default) {
  const std::string Text = variable(Name);
  if (!Text.empty() && StringRef(Text).getAsInteger(10, Default))
    warn(Name + " is not a whole number, so it is " + Twine(Default));
  return Default;
}

static std::string contentsOf(const Twine &Path) {
  auto File = MemoryBuffer::getFile(Path);
  return File ? (*File)->getBuffer().str() : "";
}

/// From its start, wherever the writer has left off.
static std::string contentsOf(int Descriptor) {
  auto File = MemoryBuffer::getOpenFile(Descriptor, "", /*FileSize=*/-1);
  return File ? (*File)->getBuffer().str() : "";
}

/// Leaves out those that concern only the C++ source. They name folders that
/// come and go, and files to read or write.
static std::vector<StringRef> assemblerOptions(ArrayRef<StringRef> Options) {
  static constexpr StringLiteral WithValue[] = {"-D",
                                                "--define-macro",
                                                "-U",
                                                "--undefine-macro",
                                                "-I",
                                                "--include-path",
                                                "-include",
                                                "--pre-include",
                                                "-time",
                                                "--time",
                                                "-pch-dir",
                                                "--pch-dir",
                                                "-use-pch",
                                                "--use-pch",
                                                "-create-pch",
                                                "--create-pch",
                                                "-fdevice-time-trace",
                                                "--fdevice-time-trace"};
  std::vector<StringRef> Kept;
  for (size_t I = 0; I < Options.size(); ++I) {
    const StringRef Word = Options[I];
    if (is_contained(WithValue, Word))
      ++I;
    else if (Word != "-pch" && Word != "--pch" &&
             !is_contained(WithValue, Word.split('=').first) &&
             !is_contained(WithValue, Word.take_front(2)))
      Kept.push_back(Word);
  }
  return Kept;
}

/// The toolkit whose ptxas checks registers, if there is one. It is chosen
/// here, so that the key can name it.
static std::string toolkit() {
  const std::vector<std::string> Roots = driver::cudaRoots();
  auto Found = find_if(Roots, [](const std::string &Root) {
    return sys::fs::exists(Root + "/bin/ptxas");
  });
  return Found == Roots.end() ? Roots.front() : *Found;
}

static Job readJob(const std::string &Self, ArrayRef<char *> Arguments) {
  StringRef Compiler, Registers;
  std::vector<StringRef> Options;
  for (StringRef Word : Arguments)
    if (Word.starts_with("--nvrtc=") || Word.starts_with("--warp="))
      Compiler = Word;
    else if (Word.consume_front("--option="))
      Options.push_back(Word);
    else if (Word.consume_front("--max-registers="))
      Registers = Word;

  const StringRef Folder = sys::path::parent_path(Self);
  Job J{contentsOf(0), Compiler.empty() ? "" : contentsOf(3)};
  J.Command = {(sys::path::parent_path(sys::path::parent_path(Folder)) +
                "/bin/gpuidx-opt")
                   .str(),
               "--report", Compiler.empty() ? "--emit=asm" : "--emit=obj"};
  if (!Registers.empty())
    J.Command.push_back(("--gpuidx-max-registers=" + Registers).str());
  if (is_contained(Arguments, StringRef("--taichi")))
    J.Command.emplace_back("--taichi");
  for (StringRef Word : assemblerOptions(Options))
    J.Command.push_back(("--ptxas-arg=--option=" + Word).str());
  for (const std::string &Word : drop_begin(J.Command))
    J.Key.add(Word);

  const std::string Root =
      Compiler.empty() ? toolkit() : Folder.str() + "/toolkit";
  J.Command.push_back("--cuda-path=" + Root);
  if (!Compiler.empty())
    J.Command.push_back(("--ptxas-arg=" + Compiler).str());
  J.Key.add(J.PTX).add(J.Cubin).addFile(Self).addFile(J.Command[0]);
  J.Key.addFile(GPUIDX_LLVM_LIBRARY).addFile(Root + "/bin/ptxas");
  J.Key.addFile(Compiler.split('=').second);
  return J;
}

/// The variants have the float bits of the originals beside them, so those must
/// be the very ones that the program would have got.
static Error checkOriginals(const Job &J, StringRef Made) {
  if (J.Cubin.empty())
    return Made.starts_with(J.PTX) ? Error::success()
                                   : createStringError("its text would change");
  auto Before = driver::machineCode(J.Cubin);
  if (!Before)
    return Before.takeError();
  auto After = driver::machineCode(Made);
  if (!After)
    return After.takeError();
  for (const auto &[Name, Code] : *Before)
    if (After->lookup(Name) != Code)
      return createStringError("the machine code of " + Name + " would change");
  return Error::success();
}

static bool hasVariants(StringRef Bytes) {
  plan::DecodeError Error;
  std::optional<plan::Plan> Plan = plan::decode(Bytes, Error);
  return Plan && any_of(Plan->Kernels, [](const plan::Kernel &K) {
           return !K.Variants.empty();
         });
}

static Outcome compileIn(const std::string &Folder, const Job &J,
                         unsigned Seconds) {
  const std::string Input = Folder + "/image.ptx", Output = Folder + "/out",
                    PlanPath = Folder + "/plan", Report = Folder + "/report",
                    Errors = Folder + "/errors";
  if (Error E = writeWhole(Input, J.PTX))
    return Outcome::without(Outcome::Refused, toString(std::move(E)));
  SmallVector<StringRef> Command(J.Command.begin(), J.Command.end());
  Command.append({Input, "-o", Output, "--plan", PlanPath});
  // What a compiler leaves when it is killed goes with the folder.
  setenv("TMPDIR", Folder.c_str(), 1);
  std::string Trouble;
  const auto Deadline =
      std::chrono::steady_clock::now() + std::chrono::seconds(Seconds);
  const int Code = sys::ExecuteAndWait(Command[0], Command, std::nullopt,
                                       {StringRef(), Report, Errors}, Seconds,
                                       /*MemoryLimit=*/0, &Trouble);
  if (Code && WasInterrupted)
    return Outcome::without(Outcome::Refused, "its compiler was interrupted");
  constexpr int BadInput = 2;
  if (Code == BadInput)
    return Outcome::without(Outcome::Refused,
                            StringRef(contentsOf(Errors)).trim());
  if (Code && Seconds && std::chrono::steady_clock::now() >= Deadline)
    return Outcome::without(Outcome::TooSlow,
                            "it took more than GPUIDX_TIMEOUT, " +
                                Twine(Seconds) + " s, to compile");
  if (Code)
    return Outcome::without(Outcome::Crashed,
                            "gpuidx-opt failed: " +
                                (Trouble.empty() ? itostr(Code) : Trouble));

  Parcel Made{contentsOf(Output), contentsOf(PlanPath), ""};
  const std::string Said = "\n" + StringRef(contentsOf(Report)).rtrim().str();
  if (!hasVariants(Made.Plan))
    return Outcome::without(Outcome::Done, "no variant was made" + Said);
  if (Error E = checkOriginals(J, Made.Code))
    return Outcome::without(Outcome::Done, toString(std::move(E)));
  Made.Report = Said;
  return {Outcome::Done, std::move(Made)};
}

static Outcome compile(const Job &J, unsigned Seconds) {
  SmallString<128> Folder;
  if (std::error_code Code = sys::fs::createUniqueDirectory("gpuidx", Folder))
    return Outcome::without(
        Outcome::Crashed, "cannot make a temporary folder: " + Code.message());
  Outcome Result = compileIn(Folder.str().str(), J, Seconds);
  std::ignore = sys::fs::remove_directories(Folder);
  return Result;
}

static Cache openCache() {
  SmallString<128> Folder(variable("GPUIDX_CACHE"));
  if (Folder.empty() && sys::path::cache_directory(Folder))
    sys::path::append(Folder, "gpuidx");
  return {Folder, uint64_t{numberIn("GPUIDX_CACHE_MB", 1024)} << 20};
}

static std::string answer(const Job &J) {
  const Cache Kept = openCache();
  const unsigned Seconds = numberIn("GPUIDX_TIMEOUT", 60);
  // What was too slow once is tried again under another limit.
  const CacheKey SlowKey = CacheKey(J.Key).add(utostr(Seconds));
  for (const CacheKey *Key : {&J.Key, &SlowKey})
    if (std::string Bytes = Kept.find(*Key);
        Parcel::decode(Bytes, J.original()))
      return Bytes;

  const auto [What, Made] = compile(J, Seconds);
  const std::string Bytes = Made.encode(J.original());
  if (What == Outcome::TooSlow || What == Outcome::Crashed)
    warn("an image keeps its original kernels: " + Made.Report);
  if (What == Outcome::Done || What == Outcome::TooSlow)
    if (Error E = Kept.store(What == Outcome::Done ? J.Key : SlowKey, Bytes)) {
      const std::string Why = toString(std::move(E));
      if (plan::isSwitchedOn("GPUIDX_LOG"))
        warn("a result was not kept: " + Why);
    }
  return Bytes;
}

int main(int Argc, char **Argv) {
  // These reach gpuidx-opt too. Its end is then ours, after cleaning up.
  for (int Signal : {SIGHUP, SIGINT, SIGTERM})
    if (std::signal(Signal, [](int) { WasInterrupted = 1; }) == SIG_IGN)
      std::signal(Signal, SIG_IGN);
  std::ignore = sys::Process::FixupStandardFileDescriptors();
  outs() << answer(readJob(sys::fs::getMainExecutable(Argv[0], nullptr),
                           {Argv + 1, Argv + Argc}));
  return 0;
}
