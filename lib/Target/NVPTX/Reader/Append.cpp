//===- Append.cpp - Variants after the text that they came from -----------===//

#include "Lifter.h"
#include "gpuidx/Options/Options.h"
#include "gpuidx/Plan/Plan.h"
#include "gpuidx/Rewrite/Marks.h"
#include "gpuidx/Toolchain/Utilities.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace gpuidx;
using namespace gpuidx::ptx;

/// Leaves in M the variants, and what they need that the text does not have.
static void prepare(Module &M, const Listing &Own) {
  for (Function &F : M)
    if (F.hasFnAttribute(VariantAttribute))
      shieldFromBackEnds(F);
    else
      F.deleteBody();
  // In this order, shared variables need the least padding.
  SmallVector<GlobalVariable *> All(make_pointer_range(M.globals()));
  stable_sort(All, [](GlobalVariable *X, GlobalVariable *Y) {
    return X->getAlign().valueOrOne() > Y->getAlign().valueOrOne();
  });
  for (GlobalVariable *G : All) {
    M.removeGlobalVariable(G);
    M.insertGlobalVariable(G);
  }
  for (GlobalVariable &G : M.globals())
    if (!G.hasLocalLinkage() && Own.find(G.getName()))
      G.setInitializer(nullptr);
    else if (G.hasLocalLinkage() && !G.getName().contains("__gpuidx"))
      G.setName(G.getName() + "__gpuidx");
}

/// The launch's arguments go to the variant as they are.
static bool takesSameArguments(const Item &Variant, const Item &Original) {
  return Variant.Parameters.size() >= Original.Parameters.size() &&
         all_of(zip(Variant.Parameters, Original.Parameters),
                [](const auto &Both) {
                  auto &[New, Old] = Both;
                  return sizeOf(New) == sizeOf(Old) &&
                         alignmentOf(New) == alignmentOf(Old);
                });
}

/// With each file's number raised by Skip.
static std::string renumbered(StringRef Text, uint64_t Skip) {
  std::string Result;
  for (StringRef Line : split(Text, '\n')) {
    StringRef Rest = Line.ltrim();
    uint64_t Number;
    if (Rest.consume_front(".loc\t") && !Rest.consumeInteger(10, Number))
      Result += ("\t.loc\t" + Twine(Number + Skip) + Rest + "\n").str();
    else
      (Result += Line) += '\n';
  }
  return Result;
}

/// Variant's text, with the body of Original at its label. Each body keeps a
/// scope of its own.
static std::string withOriginalBody(const Item &Variant, const Item &Original,
                                    uint64_t Files) {
  StringRef Head =
      Variant.Text.take_front(Variant.Body.data() - Variant.Text.data());
  std::string Text = renumbered((Head + "{" + Variant.Body).str(), Files);
  for (auto [New, Old] : zip(Variant.Parameters, Original.Parameters))
    Text = join(split(Text, New.Name), Old.Name);
  return (Text + OriginalLabel + ":\n" + Original.Body + "}\n").str();
}

Expected<std::string>
ptx::appendVariants(Module &M, function_ref<Expected<std::string>()> BackEnd) {
  std::string Result = driver::liftedText(M).str();
  if (none_of(M,
              [](Function &F) { return F.hasFnAttribute(VariantAttribute); }))
    return Result;
  Expected<Listing> Own =
      Listing::parse({driver::liftedText(M), M.getModuleIdentifier()});
  if (!Own)
    return Own.takeError();
  prepare(M, *Own);
  Expected<std::string> Written = BackEnd();
  if (!Written)
    return Written;
  Expected<Listing> New = Listing::parse({*Written, "the variants"});
  if (!New)
    return New.takeError();
  if (New->Version > Own->Version)
    return driver::moduleError(M, "LLVM cannot write so old a version of PTX");

  uint64_t Files = 0;
  for (uint64_t Number : make_first_range(Own->Files))
    Files = std::max(Files, Number);
  Result += "\n// Added by gpuidx.\n";
  for (const Item &I : New->Items) {
    const GlobalValue *Source = M.getNamedValue(I.Name);
    bool IsVariant = I.What == Item::Kernel && !I.Body.empty();
    bool IsNew = IsVariant ||
                 (I.What == Item::Data && I.Name.contains("__gpuidx") &&
                  (!Source || Source->hasLocalLinkage() || !Own->find(I.Name)));
    if (I.Name.empty() || (!IsNew && Own->find(I.Name)))
      continue;
    const Item *Original = Own->find(I.Name.rsplit(plan::VariantInfix).first);
    if (!IsNew || Own->find(I.Name) ||
        (IsVariant && (!Original || !takesSameArguments(I, *Original))))
      return driver::moduleError(M, "'" + I.Name + "' does not fit the module");
    std::string Whole = I.Body.contains((" " + OriginalLabel + ";").str())
                            ? withOriginalBody(I, *Original, Files)
                            : renumbered(I.Text, Files);
    StringRef Text = Whole;
    if (IsVariant && Text.consume_front(".visible ") &&
        !Original->Linkage.empty())
      Result += ("." + Original->Linkage + " ").str();
    Result += Text;
  }
  for (uint64_t N = 1; N <= New->Files.size(); ++N)
    Result +=
        ("\t.file\t" + Twine(N + Files) + " \"" + New->fileNumbered(N) + "\"\n")
            .str();
  return Result;
}
