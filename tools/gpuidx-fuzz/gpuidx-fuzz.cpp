//===- gpuidx-fuzz.cpp - Test the optimizer on random kernels -------------===//

#include "Trial.h"
#include "gpuidx/Support/Output.h"
#include "gpuidx/Support/Tool.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/PrettyStackTrace.h"
#include "llvm/Support/WithColor.h"
#include <chrono>

using namespace llvm;
using namespace gpuidx;
using namespace gpuidx::fuzz;
using namespace gpuidx::harness;

static cl::OptionCategory Category("Options");

static cl::opt<uint64_t>
    FirstSeed("seed", cl::desc("Of the first kernel; the others count up"),
              cl::init(1), cl::cat(Category));
static cl::opt<uint64_t> Count("count", cl::desc("Seeds (default: 100)"),
                               cl::init(100), cl::cat(Category));
static cl::opt<unsigned> Seconds("seconds",
                                 cl::desc("Stop early, after this long"),
                                 cl::cat(Category));
static cl::opt<bool> StopAtFirst("stop-at-first",
                                 cl::desc("Stop after a kernel that fails"),
                                 cl::cat(Category));
static cl::opt<bool> OnlyCooperating(
    "cooperating",
    cl::desc("Skip all but reductions and other kernels with barriers"),
    cl::cat(Category));
static cl::list<std::string>
    Shapes("shape", cl::CommaSeparated,
           cl::desc("Skip all but the kernels of these shapes"),
           cl::cat(Category));
static cl::opt<unsigned>
    SM("sm",
       cl::desc("Skip all but NVPTX's kernels, and compile them for sm_N"),
       cl::value_desc("N"), cl::cat(Category));
static cl::opt<bool> SPIRV("spirv",
                           cl::desc("Generate OpenCL's kernels, and no others"),
                           cl::cat(Category));
static cl::opt<bool>
    Validate("validate",
             cl::desc("The same, and have spirv-val check each as a .spv"),
             cl::cat(Category));
static cl::opt<bool>
    OpenCL("opencl",
           cl::desc("The same, and run that on the OpenCL device too"),
           cl::cat(Category));
static cl::opt<std::string>
    Folder("save", cl::desc("Write each failing kernel and its launch here"),
           cl::value_desc("folder"), cl::cat(Category));
static cl::opt<bool>
    SaveAll("save-all", cl::desc("Write every kernel, with all its launches"),
            cl::cat(Category));
static cl::opt<bool>
    Stock("stock", cl::desc("Test LLVM's -O3 alone, with gpuidx's passes off"),
          cl::cat(Category));
static cl::opt<Bug> Planted(
    "plant", cl::desc("Put a bug into the optimizer's output"),
    cl::values(clEnumValN(Bug::PlanOffByOne, "plan-off-by-one",
                          "A plan's conditions accept one value too many"),
               clEnumValN(Bug::GuardOffByOne, "guard-off-by-one",
                          "So does a kernel's guard"),
               clEnumValN(Bug::GuardIgnored, "guard-ignored",
                          "A kernel always takes its fast path"),
               clEnumValN(Bug::StaleFlag, "stale-flag",
                          "One 32-bit operation gets 'nsw'"),
               clEnumValN(Bug::WrongMultiplier, "wrong-multiplier",
                          "A plan's multipliers are one too small"),
               clEnumValN(Bug::LostFusion, "lost-fusion",
                          "Variants round the products that the kernel fuses")),
    cl::cat(Category));

static std::string arch() {
  if (SPIRV || Validate || OpenCL)
    return "spirv";
  return SM ? "sm_" + std::to_string(SM) : "";
}

static Error save(uint64_t Seed, const TrialResult &R) {
  if (std::error_code EC = sys::fs::create_directories(Folder))
    return createFileError(Folder, EC);
  std::string Stem = Folder + "/" + std::to_string(Seed), Launches;
  std::string Kernel =
      "; gpuidx-run " + Stem + ".ll --launch=" + Stem +
      ".json --device=cpu --approx-error=" + std::to_string(R.ApproxError) +
      "\n; options: " + R.Flags + (SM ? " --arch=" + arch() : "") +
      "\n; threads: " +
      (R.Generated.Independent ? "independent" : "cooperating") + "\n" +
      R.Generated.IR;
  ArrayRef<Launch> Kept = R.Launches;
  raw_string_ostream OS(Launches);
  writeLaunchFile(R.Failure.empty() ? Kept : Kept.take_back(), OS);
  return writeFiles({{Stem + ".ll", Kernel}, {Stem + ".json", Launches}});
}

static Expected<ExitCode> run() {
  auto CPU = CPUDevice::create();
  if (!CPU)
    return CPU.takeError();
  std::unique_ptr<GPUDevice> Driver;
  if (OpenCL)
    if (Error E = GPUDevice::open(Vendor::OpenCL).moveInto(Driver))
      return E;
  TrialOptions Setup{arch(), Planted, Stock, Validate || OpenCL, Driver.get()};
  using Clock = std::chrono::steady_clock;
  Clock::time_point End = Clock::now() + std::chrono::seconds(Seconds);
  Counts Totals{{"kernels that failed", 0}};
  for (uint64_t Seed = FirstSeed; Seed - FirstSeed < Count; ++Seed) {
    if ((Seconds && Clock::now() > End) ||
        (StopAtFirst && Totals["kernels that failed"]))
      break;
    if ((OnlyCooperating && kernelOf(Seed, Setup).Independent) ||
        (SM && kernelOf(Seed, Setup).Target != Family::NVPTX) ||
        (!Shapes.empty() && !is_contained(Shapes, kernelOf(Seed, Setup).Shape)))
      continue;
    PrettyStackTraceFormat OnCrash("in the trial of seed %llu",
                                   static_cast<unsigned long long>(Seed));
    TrialResult R = runTrial(Seed, Setup, **CPU, Totals);
    if (!R.Failure.empty()) {
      ++Totals["kernels that failed"];
      outs() << "seed " << Seed << ": " << R.Failure << '\n';
      outs().flush();
    }
    if (!Folder.empty() &&
        (!R.Failure.empty() || (SaveAll && !R.Launches.empty())))
      if (Error E = save(Seed, R))
        return E;
    if (R.LostDriver)
      break;
  }
  for (const auto &[What, Number] : Totals)
    outs() << format_decimal(Number, 8) << "  " << What << '\n';
  return Totals["kernels that failed"] ? ExitDifferent : ExitSame;
}

int main(int Argc, char **Argv) {
  InitTool Init("gpuidx-fuzz", Argc, Argv);
  cl::HideUnrelatedOptions(Category);
  if (!cl::ParseCommandLineOptions(
          Argc, Argv, "Tests gpuidx on random kernels and launches\n", &errs()))
    return ExitBadInput;
  Expected<ExitCode> Code = run();
  if (Code)
    return *Code;
  WithColor::error(errs(), "gpuidx-fuzz") << toString(Code.takeError()) << '\n';
  return ExitBadInput;
}
