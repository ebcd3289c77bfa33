//===- Engine.cpp - Making versions of a kernel ---------------------------===//

#include "gpuidx/Rewrite/Engine.h"
#include "Expose.h"
#include "gpuidx/Rewrite/Cleanup.h"
#include "gpuidx/Rewrite/Copying.h"
#include "gpuidx/Rewrite/HostFloats.h"
#include "gpuidx/Rewrite/LaunchEmitter.h"
#include "gpuidx/Rewrite/Marks.h"
#include "gpuidx/Rewrite/Narrowing.h"
#include "gpuidx/Rewrite/Quotients.h"
#include "gpuidx/Rewrite/Rebase.h"
#include "gpuidx/Rewrite/Registers.h"
#include "gpuidx/Rewrite/Simplify.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PrintPasses.h"
#include "llvm/Support/DebugCounter.h"

using namespace llvm;
using namespace gpuidx;

DEBUG_COUNTER(StepCounter, "gpuidx-step",
              "Steps of making a kernel's versions");

enum Whose { Own, Brought };
static constexpr std::pair<StringLiteral, Whose> Steps[] = {
#define STEP(Name, Whose) {#Name, Whose},
#include "gpuidx/Rewrite/Steps.def"
};

/// LLVM 19's shouldExecute ignores the counter in a release build.
static bool isCountedOut() {
  return DebugCounter::isCounterSet(StepCounter) &&
         !DebugCounter::shouldExecuteImpl(StepCounter);
}

Engine::Engine(Function &Original, const Target &T, Site Where,
               const Options &Opts, FunctionAnalysisManager &FAM)
    : Original(Original), Opts(Opts), FAM(FAM), Program(Original, T, Where),
      Card(T.largestCard(Target::processor(Original))),
      NoGuard(initialGuard(Original, Program)) {}

// Its neighbouring accesses get one base anyway, from us or the back end.
// Beside a variant, they may also have a guard for that.
Cost Engine::originalCost() const {
  const Target &T = Program.target();
  LaunchProgram OnDevice(Original, T, Site::Device);
  bool GetsBases = Opts.Rebase && !Original.hasFnAttribute(UnbasedAttribute);
  auto Rebased = [&](Assume How) {
    Function *Copy = copyInSameScope(Original, T);
    if (Program.site() == Site::Host)
      exposeIndices(*Copy, T);
    Guard G = initialGuard(Original, OnDevice);
    Remarks Unused;
    if (GetsBases)
      rebaseAccesses(*Copy, G, How, Unused);
    Cost Result = estimateCost(*Copy, OnDevice)
                      .plus(estimateGuardCost(OnDevice, G.conditions()));
    T.eraseKernel(*Copy);
    return Result;
  };
  bool Rebases = GetsBases && hasNeighbours(Original);
  if (!Rebases && Program.site() == Site::Device)
    return estimateCost(Original, OnDevice);
  Cost Plain = Rebased(Assume::Nothing);
  if (Program.site() == Site::Device || !Opts.Guard || !Rebases)
    return Plain;
  Cost Guarded = Rebased(Assume::IfLikely);
  return Guarded.Heavy < Plain.Heavy && Guarded.Light < Plain.Light ? Guarded
                                                                    : Plain;
}

Version::Version(Engine &E, Function &From, Guard G, Assume How)
    : G(std::move(G)), How(How), E(&E) {
  Copy.reset(this->G.onHost() ? target().cloneKernel(From, "gpuidx.draft")
                              : copyInSameScope(From, target()));
}

Version::Version(Engine &E, Assume How)
    : Version(E, E.Original, E.NoGuard, How) {
  if (G.onHost()) {
    target().assumeWholeBlocks(*Copy);
    exposeIndices(*Copy, target());
    for (unsigned Dim = 0; Dim < 3; ++Dim) {
      Grid[Dim] = program().size({Builtin::GridSize, Dim});
      Block[Dim] = program().size({Builtin::BlockSize, Dim});
    }
  }
  keepLoadsBehindWaits(*Copy, target());
  finish(Step::Clone);
}

void Version::Eraser::operator()(Function *F) const {
  Target::of(*F->getParent())->eraseKernel(*F);
}

std::string Version::suffixWith(const Twine &Word) const {
  std::string Added = Word.str();
  return Suffix + (Suffix.empty() || Added.empty() ? "" : "_") + Added;
}

Version Version::fork(const Twine &Word) const {
  Version V(*E, *Copy, G, How);
  V.Suffix = suffixWith(Word), V.Report = Report, V.Arrays = Arrays;
  V.Grid = Grid, V.Block = Block, V.Grain = Grain, V.Stretched = Stretched;
  V.Reached = Reached;
  return V;
}

void Version::takeOwn(Step S) {
  Function &F = kernel();
  const Options &Opts = options();
  if (S == Step::Simplify) {
    simplifyUnderGuard(F, G, How, Report);
  } else if (S == Step::Rebase && Opts.Rebase) {
    rebaseAccesses(F, G, How, Report);
  } else if (S == Step::Narrow) {
    narrowIndices(F, G, How, Report, G.onHost() ? &Arrays : nullptr);
  } else if (S == Step::Lower) {
    if (G.onHost() && Opts.Div)
      planWideDivisions(F, G);
    keepLoopsRolled(F);
    lowerQuotients(F, program(), Opts.Div, Report);
    if (G.onHost() && Opts.Div && !Opts.OtherCompiler)
      planFloats(F, program());
    if (G.onHost())
      target().lowerCacheHints(F);
  }
}

void Version::finish(Step S) {
  // These two leave the code that they replace.
  if (S == Step::Narrow || S == Step::Grain)
    tidy(kernel(), E->FAM, /*Thorough=*/false);
  if (!options().PrintSteps || !isFunctionInPrintList(E->Original.getName()))
    return;
  // New nodes would change the order of later sums, and so the code.
  LaunchProgram Scratch = program();
  errs() << "; *** After " << Steps[size_t(S)].first << " on "
         << E->Original.getName() << ", "
         << (G.onHost() ? "variant '" + Suffix + "'" : "in place") << " ***\n";
  // An installed variant has a parameter that the program does not know.
  if (S != Step::Install) {
    Cost C = estimateCost(kernel(), Scratch)
                 .plus(estimateGuardCost(Scratch, G.conditions()));
    errs() << format("; cost: %.2f instructions (%.2f to %.2f), %.0f waits, "
                     "%u registers\n",
                     C.Usual.Instructions, C.Light, C.Heavy, C.Usual.Waits,
                     C.Usual.Registers);
  }
  errs() << "; guard: " << G.describe() << "\n" << kernel() << "\n";
}

void Version::advance(Step Last) {
  while (Reached < Last) {
    Reached = Step(size_t(Reached) + 1);
    // Quotients must not be left as placeholders.
    if (Steps[size_t(Reached)].second == Own &&
        (Reached == Step::Lower || !isCountedOut())) {
      takeOwn(Reached);
      finish(Reached);
    }
  }
}

Refusal Version::take(Step S, function_ref<Refusal()> Work) {
  assert((Reached < S || (Reached == S && S == Step::Specialize)) &&
         Steps[size_t(S)].second == Brought);
  advance(S);
  Refusal Why = isCountedOut() ? remark::variants::CountedOut : Work();
  if (Why)
    refuse(*Why);
  else
    finish(S);
  return Why;
}

void Version::refuse(const remark::Kind &Why, const Twine &Word) const {
  E->Refused.emplace_back(suffixWith(Word), Why);
}

Cost Version::cost() const {
  Cost Own = estimateCost(kernel(), program());
  Own.Grain = Grain;
  return Own.plus(estimateGuardCost(program(), G.conditions()));
}

bool Version::fitsRegisters() const {
  return gpuidx::fitsRegisters(kernel(), target(), options());
}

unsigned Version::ownRegisters() const {
  return estimateRegisters(kernel(), [](const Value *V) {
    return LaunchNodes::placeholderNode(V).has_value();
  });
}

void Version::moveIntoOriginal() {
  Home = &E->Original;
  // The steps may have withdrawn some, to read an id or a size.
  Home->setAttributes(Copy->getAttributes());
  Home->splice(Home->begin(), Copy.get());
  for (auto [Old, New] : zip(Copy->args(), Home->args()))
    Old.replaceAllUsesWith(&New);
  Copy.reset();
}
