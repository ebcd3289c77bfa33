//===- Registers.cpp - Keeping only what fits its registers ---------------===//
//
// The passes can only estimate registers. Here the machine code is at hand, so
// they are let off their margin, and each kernel and variant is held against
// stock's. What fails is marked in the input, which is then built again. The
// plan gets the true registers, for the choice at each launch.
//
//===----------------------------------------------------------------------===//

#include "gpuidx/Driver/Driver.h"
#include "gpuidx/Plan/Format.h"
#include "gpuidx/Support/Recovery.h"
#include "gpuidx/Target/Target.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace gpuidx;
using namespace gpuidx::driver;

namespace {

struct Attempt {
  Product Made;
  /// None if the assembler does not take the code.
  std::optional<Measurement> Used;
  /// The device functions that were not inlined.
  std::vector<std::string> Helpers;
};

/// Compares machine code with stock's, on the largest card.
class Judge {
public:
  explicit Judge(const plan::Card &On) : On(On) {}

  /// A variant may leave room for fewer warps, since a launch weighs that.
  bool isWorse(const Usage &Ours, const Usage &Stock, bool IsVariant) const {
    return Ours.Spills > Stock.Spills ||
           largestBlock(Ours) < largestBlock(Stock) ||
           (!IsVariant && threads(Ours) < threads(Stock));
  }
  Remark explain(const Function &Kernel, const Twine &What,
                 const Twine &Missing, const Usage &Ours,
                 const Usage &Stock) const;

private:
  unsigned threads(const Usage &U) const {
    return plan::residentWarps(On, U.Registers) * On.WarpSize;
  }
  unsigned largestBlock(const Usage &U) const {
    return std::min(threads(U), plan::Limits().Threads);
  }

  plan::Card On;
};

} // namespace

static Expected<Product> optimizeAndEmit(Module &M, const Machine &For,
                                         const CompileOptions &Options) {
  Product Made;
  auto Guard = destroyOnFatalError(Made);
  OptimizeOptions How = Options.Optimize;
  How.OnlyVariants = Options.Output >= Format::Assembly;
  if (Error E = optimize(M, For, How).moveInto(Made.Details))
    return E;
  // IR that is written out is a module like any other.
  if (!How.OnlyVariants)
    forgetAssembly(M);
  if (Error E = For.toolchain().emit(M, For, Options).moveInto(Made.Code))
    return E;
  if (Made.Details.Plan)
    Made.PlanFile = plan::encode(*Made.Details.Plan);
  return Made;
}

static Expected<Attempt> attempt(const Module &Input, const Machine &For,
                                 const CompileOptions &Options) {
  std::unique_ptr<Module> M = CloneModule(Input);
  CompileOptions ToAssembly = Options;
  ToAssembly.Output = Format::Assembly;
  Attempt Result;
  auto Guard = destroyOnFatalError(ToAssembly);
  if (Error E = optimizeAndEmit(*M, For, ToAssembly).moveInto(Result.Made))
    return E;
  for (Function &F : *M)
    if (!F.isDeclaration() &&
        !is_contained(Result.Made.Details.Kernels, F.getName()))
      Result.Helpers.emplace_back(F.getName());
  if (Options.Output == Format::Object || Result.Made.Code != liftedText(Input))
    Result.Used = For.toolchain().measure(*M, Result.Made.Code, For, Options);
  return Result;
}

Remark Judge::explain(const Function &Kernel, const Twine &What,
                      const Twine &Missing, const Usage &Ours,
                      const Usage &Stock) const {
  Remark Why{Remark::Missed, "gpuidx", "TooManyRegisters",
             Kernel.getName().str()};
  if (Ours.Spills > Stock.Spills)
    Why.Message = (What + ": it would spill registers").str();
  else if (largestBlock(Ours) < largestBlock(Stock))
    Why.Message =
        formatv("{0}: its registers would allow blocks of {1} threads, not {2}",
                What, largestBlock(Ours), largestBlock(Stock));
  else
    Why.Message = formatv("{0}: its registers would let a multiprocessor hold "
                          "{1} threads, not {2}",
                          What, threads(Ours), threads(Stock));
  Why.Values = {{"Missing", Missing.str()},
                {"Spills", utostr(Ours.Spills)},
                {"StockSpills", utostr(Stock.Spills)},
                {"LargestBlock", utostr(largestBlock(Ours))},
                {"StockLargestBlock", utostr(largestBlock(Stock))},
                {"Registers", utostr(Ours.Registers)},
                {"StockRegisters", utostr(Stock.Registers)}};
  return Why;
}

/// Marks in M whatever is worse in Last than in Stock, and says why in Reasons.
/// Returns whether there was anything that could still be taken back.
static bool takeBack(Module &M, const Attempt &Last, const Usages &Stock,
                     const Judge &By, std::vector<Remark> &Reasons) {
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
    Usage Ours = Last.Used->Kernels.lookup(Name), Base = Stock.lookup(Name);
    if (!By.isWorse(Ours, Base, /*IsVariant=*/false))
      continue;
    // Variants stay as long as the kernel's pow is expanded like theirs.
    if (Mark(Kernel, KeepIndicesAttribute))
      Reasons.push_back(
          By.explain(*Kernel, "indices left alone", "indices", Ours, Base));
    else if (Mark(Kernel, SkipAttribute))
      Reasons.push_back(
          By.explain(*Kernel, "left alone", "everything", Ours, Base));
    else
      for (const std::string &Helper : Last.Helpers)
        Mark(M.getFunction(Helper), SkipAttribute);
  }
  if (!Details.Plan)
    return Marked;
  for (const plan::Kernel &K : Details.Plan->Kernels)
    for (const plan::Variant &V : K.Variants) {
      Function *Kernel = M.getFunction(K.Name);
      Usage Ours = Last.Used->Kernels.lookup(V.Name),
            Base = Stock.lookup(K.Name);
      if (!By.isWorse(Ours, Base, /*IsVariant=*/true))
        continue;
      StringRef Suffix =
          StringRef(V.Name).rsplit(plan::VariantInfix).second.rsplit('_').first;
      StringRef Before =
          Kernel->getFnAttribute(RefusedAttribute).getValueAsString();
      Kernel->addFnAttr(RefusedAttribute, (Before + "," + Suffix).str());
      Reasons.push_back(By.explain(*Kernel, "no variant '" + Suffix + "'",
                                   "variant '" + Suffix + "'", Ours, Base));
      Marked = true;
    }
  return Marked;
}

static void stateRegisters(Product &Made, const Usages &Used) {
  if (!Made.Details.Plan)
    return;
  for (plan::Kernel &K : Made.Details.Plan->Kernels) {
    K.Cost.Registers = Used.lookup(K.Name).Registers;
    for (plan::Variant &V : K.Variants)
      V.Cost.Registers = Used.lookup(V.Name).Registers;
  }
  Made.PlanFile = plan::encode(*Made.Details.Plan);
}

static Expected<Product> buildChecked(Module &M, const Machine &For,
                                      const CompileOptions &Options,
                                      bool AlsoIR = false) {
  bool IsLifted = !liftedText(M).empty();
  if ((Options.Optimize.Stock && !IsLifted) ||
      (Options.Output < Format::Assembly && !AlsoIR) ||
      !For.toolchain().canMeasure(Options.Paths))
    return optimizeAndEmit(M, For, Options);

  CompileOptions Checked = Options, Baseline = Options;
  Checked.Optimize.Passes.RegistersAreChecked = true;
  Baseline.Optimize = {Options.Optimize.Passes, false, /*Stock=*/true};
  Judge By(gpuidx::Target::of(M)->largestCard(For.processor()));
  std::optional<Usages> Stock;
  std::vector<Remark> Reasons;
  auto Guard = destroyOnFatalError(Baseline, Checked);
  while (true) {
    Expected<Attempt> Last = attempt(M, For, Checked);
    if (!Last)
      return Last.takeError();
    bool Doubtful =
        Last->Used && any_of(Last->Used->Kernels, [&](const auto &Entry) {
          return By.isWorse(
              Entry.second, {},
              !is_contained(Last->Made.Details.Kernels, Entry.first()));
        });
    if (Last->Used && IsLifted)
      Stock = Last->Used->Kernels;
    if (Doubtful && !Stock)
      if (auto Base = expectedToOptional(attempt(M, For, Baseline));
          Base && Base->Used)
        Stock = Base->Used->Kernels;
    // One that is too old for the text itself says nothing about its variants.
    if (!Last->Used && IsLifted && Last->Made.Code != liftedText(M) &&
        For.toolchain().measure(M, liftedText(M), For, Options))
      return moduleError(M, "the assembler does not take its variants");
    if (!Last->Used || (Doubtful && !Stock))
      return optimizeAndEmit(M, For, Options);
    if (Doubtful && takeBack(M, *Last, *Stock, By, Reasons))
      continue;

    if (Options.Output == Format::Object && !Last->Used->Object.empty()) {
      Last->Made.Assembly =
          std::exchange(Last->Made.Code, std::move(Last->Used->Object));
      Last->Made.Log = std::move(Last->Used->Log);
    } else if (Options.Output != Format::Assembly) {
      if (Error E = optimizeAndEmit(M, For, Checked).moveInto(Last->Made))
        return E;
    }
    stateRegisters(Last->Made, Last->Used->Kernels);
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

Expected<Outcome> driver::optimizeToFit(Module &M, const Machine &For,
                                        CompileOptions Options) {
  Options.Output = Format::Bitcode;
  Expected<Product> Made = buildChecked(M, For, Options, /*AlsoIR=*/true);
  if (!Made)
    return Made.takeError();
  return std::move(Made->Details);
}

/// The binary that M was read from, as the product.
static Product handBack(const Module &M, const CompileOptions &Options,
                        StringRef Why) {
  Product Made;
  Made.Code = originalCode(M);
  Why.consume_front(M.getModuleIdentifier() + ": ");
  auto Explain = [&](StringRef Name) {
    Made.Details.Remarks.push_back({Remark::Missed,
                                    "gpuidx",
                                    "NotLifted",
                                    Name.str(),
                                    "",
                                    0,
                                    0,
                                    "left alone: " + Why.str(),
                                    {{"Reason", Why.str()}}});
  };
  for (const Function &F : M)
    if (!F.isDeclaration() && gpuidx::Target::of(M)->isKernel(F))
      Explain(Made.Details.Kernels.emplace_back(F.getName()));
  if (Made.Details.Kernels.empty())
    Explain(M.getModuleIdentifier());
  if (Options.Optimize.MakePlan)
    Made.PlanFile = plan::encode(Made.Details.Plan.emplace());
  return Made;
}

static Expected<Product> rebuildBinary(Module &M, const Machine &For,
                                       const CompileOptions &Options) {
  StringRef Why = whyIncomplete(M);
  if (Options.Output != Format::Object) {
    if (!Why.empty())
      return moduleError(M, Why);
    return buildChecked(M, For, Options);
  }
  if (!Why.empty())
    return handBack(M, Options, Why);
  Expected<Product> Made = buildChecked(*CloneModule(M), For, Options);
  if (!Made)
    return handBack(M, Options, toString(Made.takeError()));
  // A round trip that gains nothing could only lose.
  if (!Options.Optimize.Stock &&
      none_of(Made->Details.Remarks,
              [](const Remark &R) { return R.What == Remark::Passed; }))
    Made->Code = originalCode(M);
  return Made;
}

// Assembly or a binary that built without us still does.
Expected<Product> driver::build(Module &M, const Machine &For,
                                const CompileOptions &Options) {
  if (!originalCode(M).empty())
    return rebuildBinary(M, For, Options);
  if (liftedText(M).empty())
    return buildChecked(M, For, Options);
  Expected<Product> Made = buildChecked(*CloneModule(M), For, Options);
  if (Made)
    return Made;
  std::string Why = toString(Made.takeError());
  for (Function &F : M)
    if (!F.isDeclaration())
      leaveAlone(F, Why);
  return buildChecked(M, For, Options);
}
