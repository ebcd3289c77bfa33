//===- gpuidx-opt.cpp - Optimize a front end's device IR ------------------===//

#include "gpuidx/Driver/Driver.h"
#include "gpuidx/Options/Flags.h"
#include "gpuidx/Plan/Format.h"
#include "gpuidx/Support/Output.h"
#include "gpuidx/Support/Tool.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;
using namespace gpuidx;
using namespace gpuidx::driver;

constexpr StringLiteral ToolName = "gpuidx-opt";
constexpr int ExitBadInput = 2;

static cl::OptionCategory Category("Driver options");
static OptionFlags Flags(OptionFlags::Output, &Category);

static cl::list<std::string>
    InputPaths(cl::Positional, cl::OneOrMore,
               cl::desc("<.ll or .bc files, a .ptx or .spv file, or ->"),
               cl::cat(Category));
static cl::opt<std::string>
    OutputPath("o", cl::desc("Output file (default: the standard output)"),
               cl::value_desc("file"), cl::init("-"), cl::cat(Category));
static cl::opt<std::string>
    PlanPath("plan",
             cl::desc("Add variants of the kernels, and write the plan that "
                      "chooses among them"),
             cl::value_desc("file"), cl::cat(Category));
static cl::opt<bool>
    Report("report",
           cl::desc("Print what was done and left, by kernel and source line"),
           cl::cat(Category));
static cl::opt<std::string> ReportPath("report-json",
                                       cl::desc("Write the report as JSON"),
                                       cl::value_desc("file"),
                                       cl::cat(Category));

static Format formatOfSuffix() {
  std::string Suffix = sys::path::extension(OutputPath).lower();
  SmallVector<std::pair<StringRef, Format>> Known = {{".bc", Format::Bitcode},
                                                     {".s", Format::Assembly},
                                                     {".o", Format::Object}};
  for (const Toolchain *Tools : Toolchain::all())
    append_range(Known, Tools->About.Outputs);
  for (auto [Name, Kind] : Known)
    if (Suffix == Name)
      return Kind;
  return Format::Text;
}

static CompileOptions compileOptions() {
  CompileOptions Options;
  Options.Optimize.MakePlan = !PlanPath.empty();
  Options.Output = formatOfSuffix();
  return Flags.get(Options);
}

static SmallString<128> fullName(StringRef Path) {
  SmallString<128> Name = Path;
  std::ignore = sys::fs::make_absolute(Name);
  sys::path::remove_dots(Name);
  return Name;
}

/// As with opt, IR may take the place of its input. Through a link, that is
/// more likely a mistake.
static bool rewritesInPlace(StringRef Input) {
  return is_contained({Format::Text, Format::Bitcode},
                      compileOptions().Output) &&
         (Input == "-" || fullName(Input) == fullName(OutputPath));
}

static bool isReport(StringRef Text) {
  return Text.starts_with("{") && Text.contains("\"functions\":");
}

static Error checkOutputs() {
  if (is_contained({Format::Bitcode, Format::Object},
                   compileOptions().Output) &&
      isStandardOutput(OutputPath) && sys::Process::StandardOutIsDisplayed())
    return createStringError("the output is binary; name a file with -o");
  for (const std::string &Input : InputPaths)
    for (const cl::opt<std::string> *Path :
         {&OutputPath, &PlanPath, &ReportPath})
      if (changesFile(*Path, Input) &&
          !(Path == &OutputPath && rewritesInPlace(Input)))
        return createStringError("cannot write '" + *Path +
                                 "': it is also the input '" + Input + "'");
  if (!PlanPath.empty())
    if (Error E = checkOutput(PlanPath, "a plan", plan::isPlanFile))
      return E;
  return ReportPath.empty() ? Error::success()
                            : checkOutput(ReportPath, "a report", isReport);
}

static Error run() {
  if (Error E = checkOutputs())
    return E;
  std::vector<std::unique_ptr<MemoryBuffer>> Files;
  std::vector<MemoryBufferRef> Inputs;
  for (const std::string &Path : InputPaths) {
    if (Error E = readFile(Path).moveInto(Files.emplace_back()))
      return E;
    Inputs.emplace_back(*Files.back());
  }
  LLVMContext Context;
  Expected<Product> Result = compile(Inputs, Context, compileOptions());
  if (!Result)
    return Result.takeError();

  std::vector<OutputFile> Outputs = {{OutputPath, Result->Code}};
  if (!PlanPath.empty())
    Outputs.push_back({PlanPath, Result->PlanFile});
  std::string JSON;
  if (!ReportPath.empty()) {
    JSON = formatReportAsJSON(Result->Details);
    Outputs.push_back({ReportPath, JSON});
  }
  std::string Text = Report ? formatReport(Result->Details) : "";
  bool OutputIsTaken = any_of(
      Outputs, [](const OutputFile &F) { return isStandardOutput(F.Path); });
  if (Report && !OutputIsTaken)
    Outputs.push_back({"-", Text});
  if (Error E = writeFiles(Outputs))
    return E;
  errs() << Result->Log;
  if (OutputIsTaken)
    errs() << Text;
  return Error::success();
}

int main(int Argc, char **Argv) {
  InitTool Init(ToolName, Argc, Argv);
  cl::HideUnrelatedOptions({&Category, &Flags.PassCategory});
  cl::SetVersionPrinter([](raw_ostream &OS) {
    OS << ToolName << " " GPUIDX_VERSION " (LLVM " LLVM_VERSION_STRING ")\n";
  });
  if (!cl::ParseCommandLineOptions(
          Argc, Argv, "Makes the index arithmetic of GPU kernels cheap\n",
          &errs()))
    return ExitBadInput;

  InitTool::blameFatalErrorsOn(InputPaths.front());
  if (Error E = run()) {
    WithColor::error(errs(), ToolName) << toString(std::move(E)) << '\n';
    return ExitBadInput;
  }
  return 0;
}
