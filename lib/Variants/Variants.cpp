//===- Variants.cpp - Selecting a kernel's variants -----------------------===//

#include "gpuidx/Variants/Variants.h"
#include "PlanWriter.h"
#include "Premises.h"
#include "Propose.h"
#include "gpuidx/Plan/Format.h"
#include "gpuidx/Rewrite/Copying.h"
#include "gpuidx/Rewrite/Describe.h"
#include "gpuidx/Rewrite/Marks.h"
#include "gpuidx/Rewrite/Registers.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace gpuidx;

/// The variants of one kernel together may hold this many IR instructions, or
/// GrowthFactor times its own if that is more.
static constexpr unsigned SmallCode = 6000, GrowthFactor = 4;
static constexpr unsigned MostVariants = 14;

static StringRef whyNoVariants(Engine &E) {
  const Function &F = E.Original;
  const Target &T = E.Program.target();
  if (!E.Opts.Narrow)
    return "-gpuidx-narrow is off";
  if (F.isVarArg() || F.isInterposable() || !isLaunched(F, T))
    return "it is variadic, may be replaced at link time, or is called";
  if (StringRef Why = T.whyNotPlainGrid(F); !Why.empty())
    return Why;
  if (!requirePremises(E.Original, E.NoGuard))
    return "the host cannot test its divisors and shifts";
  return whyNotCopyable(F);
}

static void dropNeverTaken(std::vector<Candidate> &Candidates) {
  for (auto Later = Candidates.begin(); Later != Candidates.end();) {
    Version &V = Later->Variant;
    auto TakesAll = [&](const Candidate &C) {
      // The cost model may pass over a grain, and then another gets its turn.
      return C.Variant.Grain == V.Grain && !V.Stretched &&
             all_of(C.Variant.G.conditions(), [&](const Guard::Condition &If) {
               return If.Range.contains(V.G.range(If.Value));
             });
    };
    if (std::none_of(Candidates.begin(), Later, TakesAll)) {
      ++Later;
      continue;
    }
    V.refuse(remark::variants::NeverTaken);
    Later = Candidates.erase(Later);
  }
}

/// The estimate of a specialized variant has other rounds than the original's,
/// so the general one decides for all.
static void dropUnlessOverheadIsPaid(std::vector<Candidate> &Candidates,
                                     const Cost &Original, uint64_t Overhead) {
  if (!Overhead || any_of(Candidates, [&](const Candidate &C) {
        return C.Variant.Suffix == "narrow" &&
               paysInOneRound(C.Estimate, Original, double(Overhead));
      }))
    return;
  for (const Candidate &C : Candidates)
    C.Variant.refuse(remark::variants::WouldNotPay);
  Candidates.clear();
}

static void keepWhatFits(std::vector<Candidate> &Candidates, const Function &F,
                         Remarks &Report) {
  SmallVector<Candidate *> InOrder(make_pointer_range(Candidates));
  stable_sort(InOrder, [](Candidate *A, Candidate *B) {
    return A->Priority < B->Priority;
  });
  unsigned Kept = 0,
           Room = std::max(SmallCode, GrowthFactor * F.getInstructionCount());
  for (Candidate *C : InOrder) {
    unsigned Size = C->Variant.kernel().getInstructionCount();
    bool Fits = C->Variant.fitsRegisters();
    if (Size <= Room && Kept < MostVariants && Fits) {
      Room -= Size, ++Kept;
      continue;
    }
    Report.add(remark::variants::VariantDropped, {}, C->Variant.Suffix,
               Fits ? "the kernel has enough code" : MaySpill.data());
    C->Priority = UINT_MAX;
  }
  erase_if(Candidates,
           [](const Candidate &C) { return C.Priority == UINT_MAX; });
}

/// One remark for each reason. A kernel without any grain gets only that of the
/// last attempt at one, which is the most general.
static void reportMissing(const Engine &E, bool HasGrain, Remarks &Report) {
  std::vector<std::pair<remark::Kind, SmallVector<StringRef>>> ByReason;
  Refusal NoGrain;
  for (const auto &Entry : E.Refused) {
    const remark::Kind &Why = Entry.second;
    // Smaller blocks are another way to a grain, with reasons of their own.
    bool OfBlocks = StringRef(Entry.first).contains("block");
    if (!HasGrain && !OfBlocks && StringRef(Why.Pass) == remark::grain::Pass) {
      // These are about one block size, so any other reason says more.
      if (!NoGrain || (Why != remark::nograin::BlockSize &&
                       Why != remark::nograin::ManyWarps))
        NoGrain = Why;
      continue;
    }
    auto Same =
        find_if(ByReason, [&](auto &Group) { return Group.first == Why; });
    if (Same == ByReason.end())
      Same = ByReason.insert(Same, {Why, {}});
    Same->second.push_back(Entry.first);
  }
  for (const auto &[Why, Suffixes] : ByReason)
    Report.add(Why, {},
               (Suffixes.size() == 1 ? "variant '" : "variants '") +
                   join(Suffixes, "', '") + "'");
  if (NoGrain)
    Report.add(*NoGrain, {}, "grain");
}

plan::Kernel gpuidx::emptyPlan(Engine &E) { return PlanWriter(E, {}).result(); }

plan::Kernel gpuidx::addVariants(Engine &E) {
  Remarks Made, Left;
  if (StringRef Why = whyNoVariants(E); !Why.empty()) {
    Left.add(remark::variants::CannotCopy, {}, Why).emit(E.Original);
    return emptyPlan(E);
  }
  Cost Original = E.originalCost();
  std::vector<Candidate> Candidates = proposeVariants(E, Original);
  dropUnlessOverheadIsPaid(
      Candidates, Original,
      E.Original.getFnAttributeAsParsedInteger(OverheadAttribute));
  dropNeverTaken(Candidates);
  bool HasGrain =
      any_of(Candidates, [](Candidate &C) { return C.Variant.Grain > 1; });
  keepWhatFits(Candidates, E.Original, Left);

  PlanWriter Writer(E, Original.Usual);
  for (Candidate &C : Candidates) {
    Version V = std::move(C.Variant);
    if (V.take(Step::Install, [&] {
          return Writer.add(V, isAskedFor(V) ? plan::Work() : C.Estimate.Usual);
        }))
      continue;
    if (V.Grain > 1)
      Made.add(remark::grain::Grain, {}, V.Suffix, V.Grain,
               describeLaunches(V));
    else
      Made.add(remark::variants::Variant, {}, V.Suffix, describeIndices(V),
               describeLaunches(V));
  }
  reportMissing(E, HasGrain, Left);
  std::string Fault = plan::validate(Writer.result());
  if (Fault.empty())
    Made.emit(E.Original);
  else
    Left.add(remark::variants::PlanTooLarge, {}, Fault);
  Left.emit(E.Original);
  return Fault.empty() ? Writer.finish() : emptyPlan(E);
}
