//===- gpuidx-run.cpp - Run a kernel before and after, and compare --------===//

#include "Run.h"
#include "gpuidx/Harness/NDRange.h"
#include "gpuidx/Harness/Plans.h"
#include "gpuidx/Harness/Signature.h"
#include "gpuidx/Options/Flags.h"
#include "gpuidx/Support/Tool.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;
using namespace gpuidx;
using namespace gpuidx::harness;
using namespace gpuidx::run;

constexpr StringLiteral ToolName = "gpuidx-run";

static cl::OptionCategory LaunchFlags("Launch options");
static cl::OptionCategory CheckFlags("Checking options");
static cl::OptionCategory InputFlags("Input options");

static OptionFlags Shared(OptionFlags::Input, &InputFlags);
static cl::list<std::string>
    InputPaths(cl::Positional, cl::OneOrMore,
               cl::desc("<.ll, .bc, .spv, .cu, .hip or .cl files>"),
               cl::cat(InputFlags));
static cl::list<std::string>
    ClangFlags("clang-flag", cl::desc("Pass a flag to clang, for source files"),
               cl::value_desc("flag"), cl::cat(InputFlags));

static cl::opt<std::string>
    LaunchPath("launch", cl::desc("Read the launches from a JSON file"),
               cl::value_desc("file"), cl::cat(LaunchFlags));
static cl::opt<std::string>
    KernelName("kernel",
               cl::desc("The kernel, if the module has several. With --launch, "
                        "runs only its launches"),
               cl::value_desc("name"), cl::cat(LaunchFlags));
static cl::opt<std::string> Grid("grid", cl::desc("Blocks in the grid"),
                                 cl::value_desc("X[,Y,Z]"),
                                 cl::cat(LaunchFlags));
static cl::opt<std::string> Block("block", cl::desc("Threads in a block"),
                                  cl::value_desc("X[,Y,Z]"),
                                  cl::cat(LaunchFlags));
static cl::opt<std::string>
    Global("global",
           cl::desc("For SPIR-V, all threads, in place of --grid. Without "
                    "--block, the driver chooses the blocks"),
           cl::value_desc("X[,Y,Z]"), cl::cat(LaunchFlags));
static cl::opt<std::string> Offset("offset",
                                   cl::desc("For SPIR-V, the global offset"),
                                   cl::value_desc("X[,Y,Z]"),
                                   cl::cat(LaunchFlags));
static cl::opt<unsigned>
    SubGroup("sub-group",
             cl::desc("For SPIR-V on the CPU device, the size of a sub-group"),
             cl::value_desc("threads"), cl::cat(LaunchFlags));
static cl::list<std::string>
    Arguments("arg",
              cl::desc("The next argument: i64:7, f32:0.5, buf:f32:1000, or a "
                       "struct such as buf:i32:8,i64:3,5"),
              cl::value_desc("value"), cl::cat(LaunchFlags));
static cl::opt<unsigned> SharedBytes("shared",
                                     cl::desc("Dynamic shared memory"),
                                     cl::value_desc("bytes"),
                                     cl::cat(LaunchFlags));
static cl::opt<uint64_t> Seed("seed",
                              cl::desc("For random contents (default: 1)"),
                              cl::cat(LaunchFlags));
static cl::list<std::string>
    Blocks("blocks",
           cl::desc("Run only these blocks, on the CPU, with buffers of any "
                    "size: 0-3,70000,last"),
           cl::CommaSeparated, cl::value_desc("list"), cl::cat(LaunchFlags));

enum class Where { Auto, CPU, CUDA, HIP, OpenCL };
static cl::opt<Where> DeviceKind(
    "device", cl::desc("Where to run"),
    cl::values(clEnumValN(Where::Auto, "auto",
                          "A driver that can, or else the CPU (default)"),
               clEnumValN(Where::CPU, "cpu", "The IR itself, with checks"),
               clEnumValN(Where::CUDA, "cuda", "An NVIDIA GPU"),
               clEnumValN(Where::HIP, "hip", "An AMD GPU"),
               clEnumValN(Where::OpenCL, "opencl",
                          "An OpenCL device that takes SPIR-V")),
    cl::cat(CheckFlags));
enum class Mode { Both, InPlace, Planned, Original };
static cl::opt<Mode> Modes(
    "mode", cl::desc("What to compare with the original"),
    cl::values(clEnumValN(Mode::Both, "both", "Both of the next (default)"),
               clEnumValN(Mode::InPlace, "inplace", "The kernel, optimized"),
               clEnumValN(Mode::Planned, "planned", "What its plan launches"),
               clEnumValN(Mode::Original, "original", "Nothing")),
    cl::cat(CheckFlags));
static cl::opt<std::string>
    AgainstPath("against",
                cl::desc("Compare with this module, not the optimizer's"),
                cl::value_desc("file"), cl::cat(CheckFlags));
static cl::opt<std::string>
    PlanPath("plan", cl::desc("Launch that module through this plan"),
             cl::value_desc("file"), cl::cat(CheckFlags));
static cl::opt<std::string>
    CardName("card",
             cl::desc("Have plans choose as on this card, such as a100 "
                      "(default: the GPU, or the plan's own)"),
             cl::value_desc("name"), cl::cat(CheckFlags));
static cl::opt<bool>
    TryGrains("try-grains",
              cl::desc("Check each grain and, with times, name the fastest"),
              cl::cat(CheckFlags));
static cl::opt<bool> NoTiming("no-timing", cl::desc("Only check the results"),
                              cl::cat(CheckFlags));
static cl::opt<uint64_t>
    Ulp("ulp",
        cl::desc("How far floats may differ (default: 0, or 8 where pow was "
                 "rewritten)"),
        cl::cat(CheckFlags));
static cl::opt<int> ApproxError(
    "approx-error",
    cl::desc("On the CPU, ULP by which approximate instructions err: -1, 0 "
             "(default) or 1"),
    cl::cat(CheckFlags));
static cl::opt<uint64_t>
    MaxIterations("max-iterations",
                  cl::desc("On the CPU, loop iterations after which a thread "
                           "has a fault (default: 10^9)"),
                  cl::init(CPUOptions().MaxIterations), cl::cat(CheckFlags));
static cl::list<std::string>
    Print("print", cl::desc("Print these buffers as the original left them"),
          cl::CommaSeparated, cl::value_desc("names"), cl::cat(CheckFlags));
static cl::opt<bool> JSON("json", cl::desc("Print the results as JSON"),
                          cl::cat(CheckFlags));

static Error checkFlags() {
  if (!LaunchPath.empty() &&
      (!Grid.empty() || !Block.empty() || !Global.empty() || !Offset.empty() ||
       !Arguments.empty() || SharedBytes))
    return createStringError("--launch cannot be combined with --grid, "
                             "--block, --global, --offset, --arg or --shared");
  if (LaunchPath.empty() && Global.empty() && (Grid.empty() || Block.empty()))
    return createStringError("give --grid and --block, or --launch=FILE");
  if (!PlanPath.empty() && AgainstPath.empty())
    return createStringError("--plan needs --against, the module of the plan");
  if (Modes.getNumOccurrences() + TryGrains + !AgainstPath.empty() > 1)
    return createStringError(
        "give only one of --mode, --against and --try-grains");
  if (SubGroup > MaxSubGroup)
    return createStringError("--sub-group must be at most " +
                             Twine(MaxSubGroup));
  if (std::abs(ApproxError) > 1)
    return createStringError("--approx-error must be -1, 0 or 1");
  return Error::success();
}

static Error launchFromFlags(Launch &L) {
  L.Kernel = KernelName;
  L.SharedBytes = SharedBytes;
  auto Given = [](const std::string &Text) {
    return Text.empty() ? std::nullopt : std::optional(Text);
  };
  if (Error E = setGeometry(
          L, {Given(Grid), Given(Global), Given(Block), Given(Offset)}))
    return E;
  for (const std::string &Text : Arguments)
    if (Error E = L.addArgument(Text))
      return E;
  return Error::success();
}

static Expected<std::vector<Launch>> readLaunches() {
  std::vector<Launch> Launches(1);
  if (Error E = LaunchPath.empty()
                    ? launchFromFlags(Launches.front())
                    : readLaunchFile(LaunchPath).moveInto(Launches))
    return E;
  erase_if(Launches, [](const Launch &L) {
    return !KernelName.empty() && !L.Kernel.empty() && L.Kernel != KernelName;
  });
  if (Launches.empty())
    return createStringError(LaunchPath + " has no launch of '" + KernelName +
                             "'");
  for (Launch &L : Launches) {
    if (L.Kernel.empty())
      L.Kernel = KernelName;
    if (Seed.getNumOccurrences())
      L.Seed = Seed;
    if (Ulp.getNumOccurrences())
      L.Ulp = Ulp;
    if (SubGroup.getNumOccurrences())
      L.OpenCL.SubGroup = SubGroup;
    if (!Blocks.empty())
      L.Blocks.clear();
    for (const std::string &Text : Blocks)
      if (Error E = L.addBlocks(Text))
        return E;
  }
  return Launches;
}

static bool needsCPU(ArrayRef<Launch> Launches) {
  return ApproxError || MaxIterations.getNumOccurrences() ||
         any_of(Launches, [](const Launch &L) {
           return !L.Blocks.empty() || L.OpenCL.SubGroup;
         });
}

/// Null for the CPU, and for a choice that must wait for the input.
static Expected<std::unique_ptr<GPUDevice>> openGPU(ArrayRef<Launch> Launches) {
  bool NeedsCPU = needsCPU(Launches);
  if (DeviceKind == Where::CPU || (DeviceKind == Where::Auto && NeedsCPU))
    return nullptr;
  if (NeedsCPU)
    return createStringError("--sub-group, --blocks, --approx-error and "
                             "--max-iterations need --device=cpu");
  if (DeviceKind != Where::Auto)
    return GPUDevice::open(DeviceKind == Where::CUDA  ? Vendor::CUDA
                           : DeviceKind == Where::HIP ? Vendor::HIP
                                                      : Vendor::OpenCL);
  auto GPU = GPUDevice::openAny();
  if (GPU.errorIsA<DriverTooOld>())
    WithColor::warning(errs(), ToolName)
        << "using the CPU: " << toString(GPU.takeError()) << '\n';
  else
    consumeError(GPU.takeError());
  std::string Arch = Shared.get().Target.Arch;
  if (!GPU || (!Arch.empty() && Arch != (*GPU)->arch()))
    return nullptr;
  return std::move(*GPU);
}

/// The choice of --device=auto for SPIR-V. Null for the CPU.
static Expected<std::unique_ptr<GPUDevice>>
tryOpenCL(ArrayRef<Launch> Launches) {
  // Not every driver has partial blocks.
  if (needsCPU(Launches) || any_of(Launches, [](const Launch &L) {
        return L.OpenCL.Missing != Dim3{};
      }))
    return nullptr;
  auto Found = GPUDevice::open(Vendor::OpenCL);
  if (Found || !StringRef(std::getenv("GPUIDX_OPENCL_DEVICE")).empty())
    return Found;
  consumeError(Found.takeError());
  return nullptr;
}

/// Gives each launch its kernel's full name, and checks that it fits.
static Error matchLaunches(Module &M, MutableArrayRef<Launch> Launches) {
  for (Launch &L : Launches) {
    if (Error E = isForOpenCL(M) ? Error::success() : requirePlain(L.OpenCL))
      return createFileError(M.getModuleIdentifier(), std::move(E));
    Expected<Function *> Kernel = findKernel(M, L.Kernel);
    if (Error E = Kernel ? checkLaunch(**Kernel, L) : Kernel.takeError())
      return createStringError(M.getModuleIdentifier() + ": " +
                               toString(std::move(E)));
    L.Kernel = (*Kernel)->getName();
  }
  return Error::success();
}

static Expected<Version> loadAgainst(Loader &Load, LLVMContext &Context,
                                     const InputOptions &Options,
                                     MutableArrayRef<Launch> Launches) {
  Expected<Input> Other = readInput(AgainstPath.getValue(), Context, Options);
  if (!Other)
    return Other.takeError();
  if (Error E = matchLaunches(*Other->IR, Launches))
    return E;
  Expected<Version> V = Load.loadUnchanged("against", *Other);
  if (!V || PlanPath.empty())
    return V;
  if (Error E = readPlan(PlanPath).moveInto(V->Details.Plan))
    return E;
  for (const plan::Kernel &K : V->Details.Plan->Kernels)
    for (const plan::Variant &Variant : K.Variants)
      if (Other->IR->getFunction(K.Name) &&
          !Other->IR->getFunction(Variant.Name))
        return createStringError(PlanPath + " was not written with " +
                                 AgainstPath + ", which has no variant '" +
                                 Variant.Name + "'");
  return V;
}

/// The labels and options of the optimizer's versions.
static std::vector<std::pair<std::string, driver::OptimizeOptions>>
wanted(const Input &In) {
  Options Passes = Shared.get().Optimize.Passes;
  std::vector<std::pair<std::string, driver::OptimizeOptions>> Result;
  if (TryGrains) {
    for (uint64_t Grain : {1, 2, 4, 8, 16}) {
      Passes.Grain = Grain;
      Result.push_back({"grain=" + std::to_string(Grain), {Passes, true}});
    }
  } else if (AgainstPath.empty()) {
    if ((Modes == Mode::Both && !In.isLifted()) || Modes == Mode::InPlace)
      Result.push_back({"inplace", {Passes, false}});
    if (Modes == Mode::Both || Modes == Mode::Planned)
      Result.push_back({"planned", {Passes, true}});
  }
  return Result;
}

static Expected<ExitCode> runAll(Loader &Load, const Input &In,
                                 ArrayRef<Version> Versions,
                                 ArrayRef<Launch> Launches) {
  Setup S{Load.On.name()};
  if (Load.GPU) {
    S.Driver = Load.GPU->driver();
    S.IsCPU = Load.GPU->isCPU();
  }
  bool Timing = Load.On.canTime() && !NoTiming;
  if (Timing) {
    if (Error E = Load.On.copyBandwidth().moveInto(S.CopyBandwidth))
      return E;
    S.WhyClockIsUnknown = Load.GPU->whyClockIsUnknown();
  }
  Runner Each(Load, In, Versions, {Timing, Print});
  std::vector<LaunchResult> Results;
  for (const Launch &L : Launches) {
    if (Error E = Each.run(L).moveInto(Results.emplace_back()))
      return E;
    if (!JSON)
      printText(S, Results.back(), outs());
  }
  if (JSON)
    printJSON(S, Results, outs());
  return all_of(Results, std::mem_fn(&LaunchResult::passed)) ? ExitSame
                                                             : ExitDifferent;
}

static Expected<ExitCode> runTool() {
  if (Error E = checkFlags())
    return E;
  std::optional<CardFacts> Card;
  if (CardName.getNumOccurrences())
    if (Error E = CardFacts::named(CardName).moveInto(Card))
      return E;
  std::vector<Launch> Launches;
  if (Error E = readLaunches().moveInto(Launches))
    return E;
  std::unique_ptr<GPUDevice> GPU;
  if (Error E = openGPU(Launches).moveInto(GPU))
    return E;

  InputOptions Options{Shared.get(), ClangFlags};
  if (GPU && Options.Target.Arch.empty())
    Options.Target.Arch = GPU->arch();
  LLVMContext Context;
  Expected<Input> In = readInput(InputPaths, Context, Options);
  if (!In && GPU && DeviceKind == Where::Auto) {
    // The input may be for another kind of GPU.
    consumeError(In.takeError());
    GPU.reset();
    Options.Target = Shared.get().Target;
    In = readInput(InputPaths, Context, Options);
  }
  if (!In)
    return In.takeError();
  if (Error E = matchLaunches(*In->IR, Launches))
    return E;
  if (DeviceKind == Where::Auto && isForOpenCL(*In->IR))
    if (Error E = tryOpenCL(Launches).moveInto(GPU))
      return E;

  std::unique_ptr<CPUDevice> CPU;
  if (!GPU) {
    if (Error E = CPUDevice::create().moveInto(CPU))
      return E;
    CPU->Options = {ApproxError, MaxIterations};
  }
  Device &On = GPU ? static_cast<Device &>(*GPU) : *CPU;
  if (Card)
    On.Card = *Card;
  Loader Load{On, CPU.get(), GPU.get(), Options};
  std::vector<Version> Versions;
  if (Error E =
          Load.loadUnchanged("original", *In).moveInto(Versions.emplace_back()))
    return E;
  if (!AgainstPath.empty())
    if (Error E = loadAgainst(Load, Context, Options, Launches)
                      .moveInto(Versions.emplace_back()))
      return E;
  for (const auto &[Label, How] : wanted(*In))
    if (Error E = Load.load(Label, *In, How).moveInto(Versions.emplace_back()))
      return E;
  return runAll(Load, *In, Versions, Launches);
}

int main(int Argc, char **Argv) {
  InitTool Init(ToolName, Argc, Argv);
  cl::HideUnrelatedOptions(
      {&LaunchFlags, &CheckFlags, &InputFlags, &Shared.PassCategory});
  cl::SetVersionPrinter([](raw_ostream &OS) {
    OS << ToolName << " " GPUIDX_VERSION " (LLVM " LLVM_VERSION_STRING ")\n";
  });
  if (!cl::ParseCommandLineOptions(Argc, Argv,
                                   "Runs a GPU kernel before and after gpuidx, "
                                   "and compares the results\n",
                                   &errs()))
    return ExitBadInput;
  InitTool::blameFatalErrorsOn(InputPaths.front());

  Expected<ExitCode> Code = runTool();
  if (Code)
    return *Code;
  Error E = Code.takeError();
  ExitCode Failure = exitCodeFor(E);
  WithColor::error(errs(), ToolName) << toString(std::move(E)) << '\n';
  return Failure;
}
