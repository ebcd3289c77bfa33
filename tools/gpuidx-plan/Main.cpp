//===- Main.cpp - gpuidx-plan: print a plan, or explain a launch ----------===//

#include "gpuidx/Harness/Launch.h"
#include "gpuidx/Plan/Explain.h"
#include "gpuidx/Plan/Format.h"
#include "gpuidx/Plan/Printer.h"
#include "gpuidx/Support/Tool.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;
using namespace gpuidx;

static cl::OptionCategory Category("Options");
static cl::opt<std::string> Path(cl::Positional, cl::Required,
                                 cl::desc("<plan>"), cl::cat(Category));
static cl::opt<std::string>
    KernelName("kernel", cl::value_desc("name"), cl::cat(Category),
               cl::desc("The kernel to print, or whose launch to explain"));
static cl::opt<std::string> Grid("grid", cl::value_desc("x[,y[,z]]"),
                                 cl::init("1"), cl::cat(Category),
                                 cl::desc("Blocks in the launch (default 1)"));
static cl::opt<std::string> Block("block", cl::value_desc("x[,y[,z]]"),
                                  cl::init("1"), cl::cat(Category),
                                  cl::desc("Threads in a block (default 1)"));
static cl::list<std::string>
    Arguments("arg", cl::value_desc("argument"), cl::cat(Category),
              cl::desc("The next argument, as for gpuidx-run: i64:3,5 or "
                       "buf:f32:1000 or bytes:HEX"));
static cl::opt<bool> AsJSON("json", cl::cat(Category),
                            cl::desc("Print the chosen launch as JSON"));

static const ExitOnError ExitIfBad("gpuidx-plan: error: ",
                                   /*DefaultErrorExitCode=*/2);

using Bytes = std::vector<uint8_t>;

static Expected<plan::Plan> readPlan() {
  auto File = MemoryBuffer::getFileOrSTDIN(Path);
  if (!File)
    return createFileError(Path, File.getError());
  plan::DecodeError Fault;
  if (auto Result = plan::decode((*File)->getBuffer(), Fault))
    return std::move(*Result);
  return createFileError(Path, createStringError(Fault.Message));
}

static Expected<const plan::Kernel &> findKernel(const plan::Plan &Plan) {
  if (KernelName.empty() && Plan.Kernels.size() == 1)
    return Plan.Kernels.front();
  std::vector<StringRef> Names;
  for (const plan::Kernel &K : Plan.Kernels) {
    if (K.Name == KernelName)
      return K;
    Names.emplace_back(K.Name);
  }
  return createStringError(
      (KernelName.empty() ? "choose a kernel with --kernel"
                          : "the plan has no kernel '" + KernelName + "'") +
      "; it has: " + (Names.empty() ? "none" : join(Names, ", ")));
}

/// A plan sees a pointer's alignment, so each buffer gets a made-up address.
static Bytes withAddresses(const harness::Argument &Argument,
                           const harness::Launch &Launch) {
  Bytes Result = Argument.Bytes;
  for (const harness::Argument::Field &F : Argument.Fields) {
    if (F.Kind != harness::Argument::Field::Pointer || F.Buffer < 0)
      continue;
    uint64_t Address = (F.Buffer + 1) * 2 * harness::Buffer::MaxBytes +
                       Launch.Buffers[F.Buffer].Misalignment + F.Displacement;
    std::memcpy(&Result[F.Offset], &Address, F.Size);
  }
  return Result;
}

static Expected<std::vector<Bytes>> readArguments(const plan::Kernel &K) {
  if (Arguments.size() != K.Parameters.size())
    return createStringError("kernel '" + K.Name + "' takes " +
                             Twine(K.Parameters.size()) + " arguments, but " +
                             Twine(Arguments.size()) + " were given");
  harness::Launch Launch;
  std::vector<Bytes> Result;
  for (auto [Text, Parameter] : zip(Arguments, K.Parameters)) {
    if (Error E = Launch.addArgument(Text))
      return E;
    size_t Size = Launch.Arguments.back().Bytes.size();
    if (Size < Parameter.Size)
      return createStringError("argument " + Twine(Result.size() + 1) +
                               " of kernel '" + K.Name + "' takes " +
                               Twine(Parameter.Size) + " bytes, but '" + Text +
                               "' has " + Twine(Size));
    Result.push_back(withAddresses(Launch.Arguments.back(), Launch));
  }
  return Result;
}

namespace {
struct ChosenLaunch {
  StringRef Name;
  plan::Geometry Shape;
  std::vector<Bytes> Arguments;
  uint32_t Grain = 1;
  plan::Explanation Why;
};
} // namespace

static ChosenLaunch choose(const plan::Kernel &K) {
  ChosenLaunch Launch{K.Name,
                      {ExitIfBad(harness::parseDim3(Grid, "grid")),
                       ExitIfBad(harness::parseDim3(Block, "block"))},
                      ExitIfBad(readArguments(K))};
  std::vector<const void *> Pointers;
  Pointers.reserve(Launch.Arguments.size());
  for (const Bytes &Argument : Launch.Arguments)
    Pointers.push_back(Argument.data());
  Launch.Why = plan::explain(K, Pointers.data(), Launch.Shape);

  Bytes Extra(plan::MaxExtraSize);
  int Chosen =
      plan::Evaluator(K).choose(Pointers.data(), Launch.Shape, Extra.data());
  if (Chosen == plan::Original)
    return Launch;
  const plan::Variant &V = K.Variants[Chosen];
  Launch.Name = V.Name;
  Launch.Grain = V.Grain;
  Extra.resize(V.ExtraSize);
  if (!Extra.empty())
    Launch.Arguments.push_back(std::move(Extra));
  return Launch;
}

static void printJSON(const plan::Kernel &K, const ChosenLaunch &Launch) {
  json::Array Hex, Refused;
  for (const Bytes &Argument : Launch.Arguments)
    Hex.push_back(toHex(Argument, /*LowerCase=*/true));
  for (const plan::Explanation::Refusal &R : Launch.Why.Refusals)
    Refused.push_back(json::Object{{"kernel", json::fixUTF8(R.Name)},
                                   {"reason", json::fixUTF8(R.Reason)}});
  outs() << json::Object{{"schema", 1},
                         {"kernel", json::fixUTF8(Launch.Name)},
                         {"variant", Launch.Why.Chosen},
                         {"grid", json::Array(Launch.Shape.Grid)},
                         {"block", json::Array(Launch.Shape.Block)},
                         {"args", std::move(Hex)},
                         {"grain", Launch.Grain},
                         {"extra_slot", K.ExtraSlot},
                         {"refused", std::move(Refused)}}
         << "\n";
}

static void printText(const plan::Kernel &K, const ChosenLaunch &Launch) {
  for (const plan::Explanation::Refusal &R : Launch.Why.Refusals)
    outs() << (R.Name == K.Name ? "no variant" : "not " + R.Name) << ": "
           << R.Reason << "\n";
  outs() << "launch " << Launch.Name
         << (Launch.Why.Chosen == plan::Original ? " (the original)" : "")
         << "\n  grid " << harness::formatDim3(Launch.Shape.Grid)
         << "\n  block " << harness::formatDim3(Launch.Shape.Block)
         << "\n  grain " << Launch.Grain << "\n";
  if (Launch.Arguments.size() > K.Parameters.size())
    outs() << "  extra " << toHex(Launch.Arguments.back(), /*LowerCase=*/true)
           << "\n";
}

int main(int Argc, char **Argv) {
  InitTool Init("gpuidx-plan", Argc, Argv);
  cl::HideUnrelatedOptions(Category);
  cl::SetVersionPrinter([](raw_ostream &OS) {
    OS << "gpuidx-plan " GPUIDX_VERSION " (LLVM " LLVM_VERSION_STRING
          ", plan format "
       << plan::FormatVersion << ")\n";
  });
  if (!cl::ParseCommandLineOptions(
          Argc, Argv,
          "Prints a launch plan, or what it makes of one launch and why\n",
          &errs()))
    return 2;

  const plan::Plan Plan = ExitIfBad(readPlan());
  if (AsJSON || Grid.getNumOccurrences() || Block.getNumOccurrences() ||
      !Arguments.empty()) {
    const plan::Kernel &K = ExitIfBad(findKernel(Plan));
    (AsJSON ? printJSON : printText)(K, choose(K));
  } else if (!KernelName.empty()) {
    outs() << plan::print(ExitIfBad(findKernel(Plan)));
  } else {
    for (const plan::Kernel &K : Plan.Kernels)
      outs() << plan::print(K);
  }
  return 0;
}
