//===- Registers.cpp - Keeping only what fits its registers ---------------===//
//
// The passes can only estimate registers. Here the machine code is at hand, so
// they are let off their margin, and each kernel and variant is held against
// stock's. What fails is marked in the input, which is then built again.
//
//===----------------------------------------------------------------------===//

#include "Support.h"
#include "gpuidx/Driver/Recovery.h"
#include "gpuidx/Plan/Format.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Regex.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace gpuidx;
using namespace gpuidx::driver;

namespace {

/// What a kernel needs, with the functions that it calls.
struct Usage {
  uint64_t Spills = 0;
  /// In threads, as far as its registers go.
  unsigned LargestBlock = 1024;

  bool isWorseThan(const Usage &Stock) const {
    return Spills > Stock.Spills || LargestBlock < Stock.LargestBlock;
  }
};
using Usages = StringMap<Usage>;

struct Attempt {
  Product Made;
  /// None if the assembler does not take the code.
  std::optional<Usages> Used;
  /// The device functions that were not inlined.
  std::vector<std::string> Helpers;
};

} // namespace

static unsigned firstNumber(const Regex &Pattern, StringRef Line) {
  SmallVector<StringRef> Found;
  unsigned Number = 0;
  if (Pattern.match(Line, &Found))
    to_integer(Found[1], Number);
  return Number;
}

static Usages readPtxasLog(StringRef Log) {
  static const Regex Spills("([0-9]+) bytes spill stores"),
      Registers("Used ([0-9]+) registers");
  Usages All;
  Usage Other, *Current = &Other;
  for (StringRef Line : split(Log, '\n')) {
    if (StringRef Name = Line.split("Compiling entry function '").second;
        !Name.empty())
      Current = &All[Name.split('\'').first];
    Current->Spills += firstNumber(Spills, Line);
    // Warps are dealt to four register files, in steps of 8 registers.
    if (unsigned Count = firstNumber(Registers, Line))
      Current->LargestBlock =
          std::min<unsigned>(alignDown(65536 / alignTo(Count, 8), 128), 1024);
  }
  return All;
}

/// AMDGPU's back end spills sooner than let a block fail to launch.
static Usages readAMDGPUMetadata(StringRef Assembly) {
  static const Regex Spills("^ *\\.vgpr_spill_count: *([0-9]+)");
  Usages All;
  StringRef Name;
  for (StringRef Line : split(Assembly.rsplit("amdhsa.kernels:").second, '\n'))
    if (StringRef Symbol = Line.trim(); Symbol.consume_front(".symbol:"))
      Name = Symbol.trim(" '\"").rsplit(".kd").first;
    else
      All[Name].Spills += firstNumber(Spills, Line);
  return All;
}

static Expected<Product> optimizeAndEmit(Module &M, const Machine &For,
                                         const CompileOptions &Options) {
  Product Made;
  auto Guard = destroyOnFatalError(Made);
  if (Error E = optimize(M, For, Options.Optimize).moveInto(Made.Details))
    return E;
  if (Error E = emit(M, For, Options).moveInto(Made.Code))
    return E;
  if (Made.Details.Plan)
    Made.PlanFile = plan::encode(*Made.Details.Plan);
  return Made;
}

static Expected<Attempt> attempt(const Module &Input, const Machine &For,
                                 CompileOptions Options) {
  std::unique_ptr<Module> M = CloneModule(Input);
  bool WantsObject = Options.Output == Format::Object;
  Options.Output = Format::Assembly;
  Attempt Result;
  auto Guard = destroyOnFatalError(Options);
  if (Error E = optimizeAndEmit(*M, For, Options).moveInto(Result.Made))
    return E;
  for (Function &F : *M)
    if (!F.isDeclaration() &&
        !is_contained(Result.Made.Details.Kernels, F.getName()))
      Result.Helpers.emplace_back(F.getName());
  std::string &Code = Result.Made.Code;
  if (For.family() == Machine::AMDGPU) {
    Result.Used = readAMDGPUMetadata(Code);
    return Result;
  }
  auto Cubin = expectedToOptional(runPtxas(*M, For, Options, Code, {"-v"}));
  // It may call functions of another module.
  if (!Cubin && !WantsObject)
    Cubin = expectedToOptional(runPtxas(*M, For, Options, Code, {"-v", "-c"}));
  if (Cubin)
    Result.Used = readPtxasLog(Cubin->Log);
  if (Cubin && WantsObject)
    Code = std::move(Cubin->Code);
  return Result;
}

static Remark explain(const Function &Kernel, const Twine &What,
                      const Usage &Ours, const Usage &Stock) {
  Remark Why{Remark::Missed, "gpuidx", "TooManyRegisters",
             Kernel.getName().str()};
  Why.Message =
      (What + (Ours.Spills > Stock.Spills
                   ? ": it would spill registers"
                   : ": its registers would allow blocks of " +
                         utostr(Ours.LargestBlock) + " threads, not " +
                         utostr(Stock.LargestBlock)))
          .str();
  return Why;
}

/// Marks in M whatever is worse in Last than in Stock, and says why in Reasons.
/// Returns whether there was anything that could still be taken back.
static bool takeBack(Module &M, const Attempt &Last, const Usages &Stock,
                     std::vector<Remark> &Reasons) {
  const Outcome &Details = Last.Made.Details;
  bool Marked = false;
  auto Mark = [&](Function *F, StringRef Attribute) {
    if (!F || F->hasFnAttribute(Attribute))
      return false;
    F->addFnAttr(Attribute);
    return Marked = true;
  };
  for (const std::string &Name : Details.Kernels) {
    Function *Kernel = M.getFunction(Name);
    Usage Ours = Last.Used->lookup(Name), Base = Stock.lookup(Name);
    if (!Ours.isWorseThan(Base))
      continue;
    // Variants stay as long as the kernel's pow is expanded like theirs.
    if (Mark(Kernel, KeepIndicesAttribute))
      Reasons.push_back(explain(*Kernel, "indices left alone", Ours, Base));
    else if (Mark(Kernel, SkipAttribute))
      Reasons.push_back(explain(*Kernel, "left alone", Ours, Base));
    else
      for (const std::string &Helper : Last.Helpers)
        Mark(M.getFunction(Helper), SkipAttribute);
  }
  if (!Details.Plan)
    return Marked;
  for (const plan::Kernel &K : Details.Plan->Kernels)
    for (const plan::Variant &V : K.Variants) {
      Function *Kernel = M.getFunction(K.Name);
      Usage Ours = Last.Used->lookup(V.Name), Base = Stock.lookup(K.Name);
      if (!Ours.isWorseThan(Base))
        continue;
      StringRef Suffix =
          StringRef(V.Name).rsplit("__gpuidx_").second.rsplit('_').first;
      StringRef Before =
          Kernel->getFnAttribute(RefusedAttribute).getValueAsString();
      Kernel->addFnAttr(RefusedAttribute, (Before + "," + Suffix).str());
      Reasons.push_back(
          explain(*Kernel, "no variant '" + Suffix + "'", Ours, Base));
      Marked = true;
    }
  return Marked;
}

Expected<Product> driver::build(Module &M, const Machine &For,
                                const CompileOptions &Options) {
  bool IsNVPTX = For.family() == Machine::NVPTX;
  if (Options.Optimize.Stock || !For.backEnd() ||
      Options.Output < Format::Assembly ||
      (IsNVPTX && !expectedToOptional(findPtxas(Options.Paths))))
    return optimizeAndEmit(M, For, Options);

  CompileOptions Checked = Options, Baseline = Options;
  Checked.Optimize.Passes.RegistersAreChecked = true;
  Baseline.Optimize = {Options.Optimize.Passes, false, /*Stock=*/true};
  std::optional<Usages> Stock;
  std::vector<Remark> Reasons;
  auto Guard = destroyOnFatalError(Baseline, Checked);
  while (true) {
    Expected<Attempt> Last = attempt(M, For, Checked);
    if (!Last)
      return Last.takeError();
    bool Doubtful = Last->Used && any_of(*Last->Used, [](const auto &Entry) {
                      return Entry.second.isWorseThan({});
                    });
    if (Doubtful && !Stock)
      if (auto Base = expectedToOptional(attempt(M, For, Baseline)))
        Stock = Base->Used;
    if (!Last->Used || (Doubtful && !Stock))
      return optimizeAndEmit(M, For, Options);
    if (Doubtful && takeBack(M, *Last, *Stock, Reasons))
      continue;

    if (!IsNVPTX && Options.Output == Format::Object) {
      Expected<Product> Object = optimizeAndEmit(M, For, Checked);
      if (!Object)
        return Object.takeError();
      Last->Made = std::move(*Object);
    }
    std::vector<Remark> &Remarks = Last->Made.Details.Remarks;
    erase_if(Remarks, [&](const Remark &R) {
      return R.Name == "OptedOut" && any_of(Reasons, [&](const Remark &Why) {
               return Why.Function == R.Function;
             });
    });
    append_range(Remarks, Reasons);
    return std::move(Last->Made);
  }
}
