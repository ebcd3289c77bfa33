//===- Main.cpp - Check and time a benchmark bundle -----------------------===//

#include "Report.h"
#include "gpuidx/Support/Output.h"
#include "gpuidx/Support/Tool.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;
using namespace gpuidx;
using namespace gpuidx::bundle;
using namespace gpuidx::harness;

static cl::OptionCategory Category("Launcher options");
static cl::opt<std::string>
    Pattern(cl::Positional, cl::cat(Category), cl::init(".*"),
            cl::desc("[regular expression on a name or a group]"));
static cl::opt<std::string>
    Directory("bundle", cl::value_desc("folder"), cl::cat(Category),
              cl::desc("The bundle (default: the folder of this program)"));
static cl::opt<std::string> JSONPath("json", cl::value_desc("file"),
                                     cl::cat(Category),
                                     cl::desc("Also write the results here"));
static cl::opt<bool>
    PrintArch("print-arch", cl::cat(Category),
              cl::desc("Print the GPU's architecture, and run nothing"));

/// Drops what the pattern does not name.
static Error select(Manifest &M) {
  Regex Wanted(Pattern);
  if (std::string Reason; !Wanted.isValid(Reason))
    return createStringError("bad pattern '" + Pattern + "': " + Reason);
  erase_if(M.Cases, [&](const Case &C) {
    return !Wanted.match(C.Name) && !Wanted.match(C.Group);
  });
  erase_if(M.Programs,
           [&](const Executable &P) { return !Wanted.match(P.Name); });
  if (M.Cases.empty() && M.Programs.empty())
    return createStringError("nothing in the bundle matches '" + Pattern + "'");
  return Error::success();
}

static Error measure(const Manifest &M, Results &All) {
  auto Device = GPUDevice::open(StringSwitch<Vendor>(M.Arch)
                                    .Case("spirv", Vendor::OpenCL)
                                    .StartsWith("gfx", Vendor::HIP)
                                    .Default(Vendor::CUDA));
  if (!Device)
    return Device.takeError();
  Expected<Runner> Cases = Runner::create(**Device, M);
  if (!Cases)
    return Cases.takeError();
  All.Device = (*Device)->name();
  All.Arch = M.Arch;
  All.Driver = (*Device)->driver();
  All.WhyClockIsUnknown = (*Device)->whyClockIsUnknown();
  All.Card = (*Device)->Card;
  if (Error E = (*Device)->copyBandwidth().moveInto(All.CopyBandwidth))
    return E;

  printHeading(All, outs());
  for (const Case &C : M.Cases) {
    printCase(All.Cases.emplace_back(Cases->run(C)), All.CopyBandwidth, outs());
    outs().flush();
  }
  for (const Executable &P : M.Programs)
    printProgram(All.Programs.emplace_back(runProgram(P)), outs());
  printSummary(All, outs());
  return Error::success();
}

static Error runBundle(Results &All) {
  Expected<Manifest> M = readManifest(Directory);
  if (!M)
    return M.takeError();
  if (Error E = select(*M))
    return E;
  if (JSONPath.empty())
    return measure(*M, All);
  // The file is checked first, so that a bad path does not cost a whole run.
  if (Error E = checkOutput(JSONPath, "a bundle's results", isResultsJSON))
    return E;
  if (Error E = measure(*M, All))
    return E;
  std::string JSON;
  raw_string_ostream Stream(JSON);
  writeJSON(All, Stream);
  return writeFiles({{JSONPath, JSON}});
}

static Error printArch() {
  auto Device = GPUDevice::openAny();
  if (!Device)
    return Device.takeError();
  outs() << (*Device)->arch() << '\n';
  return Error::success();
}

int main(int Count, char **Arguments) {
  InitTool Init("gpuidx-bundle", Count, Arguments);
  cl::HideUnrelatedOptions(Category);
  cl::SetVersionPrinter(
      [](raw_ostream &OS) { OS << "gpuidx-bundle " GPUIDX_VERSION "\n"; });
  if (!cl::ParseCommandLineOptions(
          Count, Arguments, "checks and times a gpuidx benchmark bundle\n",
          &errs()))
    return ExitBadInput;
  if (Directory.empty())
    Directory = sys::path::parent_path(
                    sys::fs::getMainExecutable(Arguments[0], &Category))
                    .str();

  Results All;
  if (Error E = PrintArch ? printArch() : runBundle(All)) {
    ExitCode Code = exitCodeFor(E);
    WithColor::error(errs(), "gpuidx-bundle") << toString(std::move(E)) << '\n';
    return Code;
  }
  return All.anyProblem() ? ExitDifferent : ExitSame;
}
