//===- Trial.cpp - Optimize one random kernel, and launch it --------------===//
//
// Random values seldom land on a guard's very edge. So from a launch that takes
// a fast path, one value is moved until another path is taken, and bisection
// finds the last launch that is accepted and the first that is refused.
//
//===----------------------------------------------------------------------===//

#include "Trial.h"
#include "gpuidx/Driver/Driver.h"
#include "gpuidx/Harness/Check.h"
#include "gpuidx/Harness/Fused.h"
#include "gpuidx/Harness/NDRange.h"
#include "gpuidx/Harness/Plans.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Verifier.h"

using namespace llvm;
using namespace gpuidx;
using namespace gpuidx::fuzz;
using namespace gpuidx::harness;

constexpr unsigned RandomLaunches = 10, EdgeSearches = 8;
/// An original that takes longer is discarded. Its optimized form may take
/// more, but not without end.
constexpr uint64_t OriginalIterations = 300, OptimizedIterations = 20000;

static Family targetOf(uint64_t Seed, const TrialOptions &Setup) {
  return Setup.Arch == "spirv" ? Family::SPIRV : Family(Seed % 3);
}

Kernel fuzz::kernelOf(uint64_t Seed, const TrialOptions &Setup) {
  Random R(Seed);
  return generateKernel(R, targetOf(Seed, Setup));
}

namespace {

class Trial {
public:
  Trial(uint64_t Seed, const TrialOptions &Setup, CPUDevice &CPU,
        Counts &Totals)
      : R(Seed), Setup(Setup), FromBinary(Seed % 2 == 0), CPU(CPU),
        Totals(Totals) {
    Result.Generated = generateKernel(R, targetOf(Seed, Setup));
    CPU.Options.Marks = &Marks;
    Result.ApproxError = R.between(-1, 1);
    // LLVM folds a kernel's own divisions exactly, and so does a CPU's driver.
    if (K.Target == Family::SPIRV && StringRef(K.IR).contains("fdiv"))
      Result.ApproxError = 0;
    CPU.Options.ApproxError = Result.ApproxError;
  }
  ~Trial() { CPU.Options.Marks = nullptr; }

  Error run();
  TrialResult Result;

private:
  driver::OptimizeOptions chooseOptions();
  bool keepsPromises(const Launch &L) const;
  Error compile();
  Error check(const Sample &S);
  Error checkOne(Checker &C, const Launch &L, const plan::Plan *Plan);
  uintptr_t pathOf(const Sample &S, bool OfPlan);
  Error searchEdge();

  Random R;
  const TrialOptions &Setup;
  bool FromBinary;
  CPUDevice &CPU;
  Counts &Totals;
  const Kernel &K = Result.Generated;
  Tally Seen{K, Totals};
  LLVMContext Context;
  Options Promised;
  driver::Outcome Details;
  std::unique_ptr<Program> Original, Optimized;
  std::optional<DriverTrial> OnDriver;
  std::atomic<uint32_t> Marks = 0;
  /// Those that passed the guard, and those that got a variant.
  std::vector<Sample> Accepted[2];
};

} // namespace

driver::OptimizeOptions Trial::chooseOptions() {
  driver::OptimizeOptions How;
  How.Stock = Setup.Stock;
  if (How.Stock)
    return How;
  How.MakePlan = R.percent(80);
  // A loop keeps its grid only where a smaller one would be too small.
  How.Passes.MinThreads = R.percent(K.HasGridStride ? 40 : 3) ? 1 << 16 : 1;
  How.Passes.Grain = R.oneOf({0, 0, 0, 0, 1, 2, 4, 8});
  Result.Flags = "-gpuidx-min-threads=" + utostr(How.Passes.MinThreads) +
                 " -gpuidx-grain=" + utostr(How.Passes.Grain);
  // Each pass must also be right without the others' help.
  using Switch = std::pair<const char *, bool Options::*>;
  for (auto [Name, Field] :
       {Switch{"guard", &Options::Guard}, Switch{"narrow", &Options::Narrow},
        Switch{"ranges", &Options::Ranges}, Switch{"div", &Options::Div}})
    if (R.percent(3)) {
      How.Passes.*Field = false;
      Result.Flags += " -gpuidx-" + std::string(Name) + "=false";
    }
  using Promise = std::tuple<const char *, uint64_t Options::*, uint64_t>;
  for (auto [Name, Field, Limit] :
       {Promise{"grid", &Options::MaxGrid, R.oneOf({65535, 1 << 23})},
        Promise{"block", &Options::MaxBlock, 256},
        Promise{"extent", &Options::MaxExtent, R.oneOf({1 << 24, INT32_MAX})}})
    if (R.percent(5)) {
      How.Passes.*Field = Limit;
      Result.Flags += " -gpuidx-max-" + std::string(Name) + "=" + utostr(Limit);
    }
  Promised = How.Passes;
  return How;
}

bool Trial::keepsPromises(const Launch &L) const {
  if ((Promised.MaxGrid && *max_element(L.Grid) > Promised.MaxGrid) ||
      (Promised.MaxBlock && *max_element(L.Block) > Promised.MaxBlock))
    return false;
  for (const harness::Argument &A : L.Arguments)
    for (const harness::Argument::Field &F : A.Fields) {
      uint64_t Value = 0;
      std::memcpy(&Value, &A.Bytes[F.Offset], F.Size);
      if (Promised.MaxExtent &&
          uint64_t(SignExtend64(Value, F.Size * 8)) > Promised.MaxExtent)
        return false;
    }
  return true;
}

Error Trial::compile() {
  auto M = driver::readModule({K.IR, "generated"}, Context);
  if (!M)
    return M.takeError();
  auto For = driver::Machine::create(**M, {Setup.Arch});
  if (!For)
    return For.takeError();
  if (Error E = loadStock(CPU, **M, *For).moveInto(Original))
    return E;
  driver::OptimizeOptions How = chooseOptions();
  if (Error E = driver::optimize(**M, *For, How).moveInto(Details))
    return E;
  std::string Problem;
  raw_string_ostream OS(Problem);
  if (verifyModule(**M, &OS))
    return createStringError("the optimized module is invalid: " + Problem);
  Seen.countRewrites(**M, Details);
  if (K.HasGlobalOffset && Details.Plan &&
      !Details.Plan->Kernels.front().Variants.empty())
    return createStringError("it has variants, which know of no global offset");

  Function &Kernel = *(*M)->getFunction(Kernel::Name);
  if (plant(Setup.Planted, R, Kernel, Details.Plan ? &*Details.Plan : nullptr))
    ++Totals["kernels with a planted bug"];
  markGuard(Kernel);
  Optimized = loadOptimized(CPU, std::move(*M), *For);
  if (!Setup.Writes)
    return Error::success();
  Expected<driver::Product> Written = writeSPIRV(K, How, FromBinary);
  if (!Written)
    return Written.takeError();
  ++Totals["kernels that spirv-val accepts"];
  if (Setup.OpenCL)
    OnDriver.emplace(K, std::move(*Written), *Setup.OpenCL, Totals);
  return Error::success();
}

static bool expectsNaN(const Launch &L, const Difference &D) {
  ScalarType Type = L.Buffers[D.Buffer].Type;
  return Type.isFloat() && std::isnan(Type.toDouble(D.Expected));
}

Error Trial::checkOne(Checker &C, const Launch &L, const plan::Plan *Plan) {
  Expected<Verdict> V = C.check({*Optimized, L, Plan, K.HasPow ? PowUlp : 0});
  // A NaN's payload is not promised. With any tolerance, all NaNs are equal.
  if (V && V->Values.First && !K.HasPow && expectsNaN(L, *V->Values.First))
    if (Expected<Verdict> Loose = C.check({*Optimized, L, Plan, 1});
        !Loose || !Loose->Values.WorstUlp)
      V = std::move(Loose);
  // A variant's blocks may stand for more of the original's than have run.
  if (V.errorIsA<KernelFault>() || (V && V->OriginalUndefined)) {
    consumeError(V.takeError());
    ++Totals["launches of a variant that could not be compared"];
    return Error::success();
  }
  if (!V)
    return V.takeError();

  if (V->Variant)
    Seen.countChoice(*V->Variant);
  if (V->Variant && L.OpenCL.AnyBlock)
    ++Totals["plan chose the blocks too"];
  bool SmallerBlock =
      V->Launched.Block != L.Block && V->Launched.Grid == L.Grid;
  if (V->grain() > 1 && L.Grid[0] > 1 && V->Launched.Grid == L.Grid &&
      !SmallerBlock)
    ++Totals["plan chose a grain that keeps the grid"];
  if (V->Launched.Grid != L.Grid && isPlain(L.OpenCL) &&
      volume(V->Launched.Grid) * volume(L.Block) < Promised.MinThreads)
    return createStringError(V->Launched.Kernel + ": too few threads are left");
  // Unless rounds are dealt anew, the variant's blocks do the original's work.
  if (V->passed() && V->Values.Skipped && (!K.HasGridStride || SmallerBlock))
    return createStringError(V->Launched.Kernel + ": " +
                             Twine(V->Values.Skipped) +
                             " elements were changed by one side only");
  if (V->passed())
    return Error::success();
  return createStringError(
      V->Launched.Kernel + ": " +
      (V->Fault.empty() ? V->Values.First->describe(L) : V->Fault));
}

Error Trial::check(const Sample &S) {
  Launch L = realize(K, S);
  CPU.Card = cardFor(L);
  Checker C(CPU, {*Original, L});
  CPU.Options.MaxIterations = OriginalIterations;
  Expected<RunReport> Report = C.runOriginal();
  if (!Report && !Report.errorIsA<KernelFault>())
    return Report.takeError();
  if (!Report || !Report->UndefinedBehavior.empty() || !keepsPromises(L)) {
    consumeError(Report.takeError());
    ++Totals["launches discarded"];
    return Error::success();
  }
  ++Totals["launches compared"];
  Result.Launches.push_back(L);
  Seen.countRange(L.OpenCL);

  CPU.Options.MaxIterations = OptimizedIterations;
  Marks = 0;
  if (Error E = checkOne(C, L, nullptr))
    return E;
  if (Marks)
    ++Totals[Marks == GuardPassed ? "guard passed" : "guard failed"];
  if (Marks == GuardFailedLate)
    ++Totals["guard failed in its second block"];
  if (Marks == GuardPassed)
    Accepted[0].push_back(S);

  bool HasVariants = Details.Plan && !Details.Plan->Kernels.empty() &&
                     !Details.Plan->Kernels.front().Variants.empty();
  if (HasVariants && pathOf(S, /*OfPlan=*/true)) {
    Accepted[1].push_back(S);
    if (Error E = checkOne(C, L, &*Details.Plan))
      return E;
  } else if (HasVariants) {
    ++Totals["plan chose: no variant"];
  }
  return OnDriver && suitsDriver(K, L) ? OnDriver->check(L, C.expected())
                                       : Error::success();
}

/// Something that differs between launches that take different paths.
uintptr_t Trial::pathOf(const Sample &S, bool OfPlan) {
  Launch L = realize(K, S);
  std::unique_ptr<Memory> Buffers = cantFail(CPU.allocate(L));
  Dispatch D = harness::bind(L, *Buffers);
  if (OfPlan)
    return reinterpret_cast<uintptr_t>(
        cantFail(applyPlan(Details.Plan->Kernels.front(), L, D, cardFor(L))));
  // The guard comes first, so a fault after it does no harm.
  D.Blocks = {{0, 1}};
  CPU.Options.MaxIterations = 0;
  Marks = 0;
  consumeError(Optimized->run(D, *Buffers).takeError());
  return Marks;
}

Error Trial::searchEdge() {
  bool OfPlan = Accepted[0].empty() || (!Accepted[1].empty() && R.percent(65));
  if (Accepted[OfPlan].empty())
    return Error::success();
  Sample S = R.elementOf(Accepted[OfPlan]);
  uintptr_t Path = pathOf(S, OfPlan);

  unsigned Dim = R.between(0, K.Rank - 1);
  unsigned Index = R.between(0, K.Inputs.size() - 1);
  bool ByExtent = R.percent(45) && !K.FixedExtents[Dim];
  if (!ByExtent)
    S.Overrides[Index] = valueOf(K, S, Index);
  int64_t &Knob = ByExtent ? S.Extents[Dim] : S.Overrides[Index];
  unsigned Bits = ByExtent ? 33 : std::min(K.Inputs[Index].Bits, 35u);
  int64_t Inside = Knob;
  int64_t Outside = R.percent(ByExtent ? 90 : 60) ? maxIntN(Bits) : -2;
  Knob = Outside;
  if (!isInt<40>(Inside))
    return Error::success();
  // No edge at all may mean that a condition is missing.
  if (pathOf(S, OfPlan) == Path)
    return check(S);
  while (std::abs(Outside - Inside) > 1) {
    Knob = Inside + (Outside - Inside) / 2;
    (pathOf(S, OfPlan) == Path ? Inside : Outside) = Knob;
  }

  ++Totals[OfPlan ? "edges found: of a plan" : "edges found: of a guard"];
  for (int64_t Value : {Inside, Outside}) {
    Knob = Value;
    if (Error E = check(S))
      return E;
  }
  return Error::success();
}

Error Trial::run() {
  ++Totals["kernels"];
  if (Error E = compile())
    return E;
  for (unsigned I = 0; I < RandomLaunches; ++I)
    if (Error E = check(drawSample(R, K)))
      return E;
  for (unsigned I = 0; I < EdgeSearches; ++I)
    if (Error E = searchEdge())
      return E;
  if (Result.Launches.empty())
    ++Totals["kernels with no launch to compare"];
  return Error::success();
}

TrialResult fuzz::runTrial(uint64_t Seed, const TrialOptions &Setup,
                           CPUDevice &CPU, Counts &Totals) {
  Trial T(Seed, Setup, CPU, Totals);
  Error E = T.run();
  T.Result.LostDriver = Setup.OpenCL && E.isA<KernelFault>();
  T.Result.Failure = toString(std::move(E));
  return std::move(T.Result);
}
