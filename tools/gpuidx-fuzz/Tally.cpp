//===- Tally.cpp - Count what the random kernels exercise -----------------===//

#include "Tally.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/IR/ValueSymbolTable.h"

using namespace llvm;
using namespace gpuidx;
using namespace gpuidx::fuzz;

/// "rank" and "dense" for "kernel__gpuidx_rank3_dense12_HASH", and what the
/// variant has that its name does not say.
static std::set<std::string> traitsOf(const Kernel &K,
                                      const Function &Variant) {
  std::set<std::string> Traits;
  for (StringRef Word : split(
           Variant.getName().rsplit("gpuidx_").second.rsplit('_').first, '_')) {
    StringRef Stem = Word.rtrim("0123456789");
    Traits.emplace(Stem == "window" || Stem == "block" ? Word : Stem);
  }
  bool Calls = false;
  for (const Instruction &I : instructions(Variant))
    if (auto *Call = dyn_cast<CallInst>(&I)) {
      Calls |= Call->getCalledOperand()->getName().starts_with("helper");
      if (Call->getIntrinsicID() == Intrinsic::sideeffect)
        Traits.emplace("floats from the host");
    }
  if (!Calls && StringRef(K.IR).contains("@helper"))
    Traits.emplace("an inlined division");
  return Traits;
}

static bool isLaneOfProduct(const Instruction &I) {
  using namespace PatternMatch;
  auto Lane = m_ExtractElt(m_Value(), m_Value());
  return match(&I, m_Intrinsic<Intrinsic::nvvm_mul_rn_f>(Lane, Lane));
}

void Tally::countRewrites(Module &Optimized, const driver::Outcome &Details) {
  std::set<std::string> Seen;
  for (const driver::Remark &Note : Details.Remarks)
    if (Note.What != driver::Remark::Analysis)
      Seen.insert((Note.What == driver::Remark::Passed ? "kernels rewritten: "
                                                       : "kernels declined: ") +
                  Note.Pass + " " + Note.Name);
  // These make no remark, and are known by the names that they give.
  for (auto [Name, What] : {std::pair("walk.start", "an address that walks"),
                            std::pair("guard.rest", "a guard in two blocks"),
                            std::pair("excess", "a range tested by a shift")})
    for (Function &F : Optimized)
      if (F.getValueSymbolTable()->lookup(Name))
        Seen.insert(std::string("kernels with ") + What);
  for (Function &F : Optimized) {
    if (F.getName().contains(plan::VariantInfix))
      for (const std::string &Trait :
           Traits[F.getName().str()] = traitsOf(K, F))
        Seen.insert("plan offers: " + Trait);
    if (any_of(instructions(F), isLaneOfProduct))
      Seen.insert("kernels with a product split into lanes");
  }
  if (!K.Shape.empty())
    Seen.insert("shape " + K.Shape.str() + ": kernels");
  for (const std::string &Name : Seen)
    ++Totals[Name];
}

void Tally::countChoice(const plan::Variant &V) {
  for (const std::string &Trait : Traits[V.Name])
    ++Totals["plan chose: " + Trait];
  if (!K.Shape.empty())
    ++Totals["shape " + K.Shape.str() +
             (V.Grain > 1 ? ": launches of a grain"
                          : ": launches of another variant")];
}

void Tally::countRange(const harness::NDRange &Range) {
  if (uint64_t Offset = *max_element(Range.Offset))
    ++Totals[Offset >> 62   ? "launches with an offset near 2^63"
             : Offset >> 30 ? "launches with an offset near 2^31 or 2^32"
                            : "launches with a small offset"];
  if (Range.Missing != harness::Dim3{})
    ++Totals["launches with a partial block"];
  if (Range.AnyBlock)
    ++Totals["launches with any block"];
}
