//===- Card.cpp - What a plan is told of the GPU --------------------------===//

#include "gpuidx/Harness/Card.h"
#include "gpuidx/Runtime/Device.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace gpuidx;
using namespace gpuidx::harness;

Expected<CardFacts> CardFacts::named(StringRef Name) {
  if (std::optional<plan::Card> Found = plan::findCard(Name)) {
    CardFacts Result;
    Result.Named = *Found;
    return Result;
  }
  const StringRef Names[] = {
#define CARD(Name, Spelling, ...) Spelling,
#include "gpuidx/Plan/Cards.def"
  };
  return createStringError("unknown card '" + Name +
                           "'; the cards are: " + join(ArrayRef(Names), ", "));
}

plan::Card CardFacts::over(plan::Card Base) const {
  return Named ? *Named : cardFor(Told, Base);
}

json::Object CardFacts::toJSON() const {
  json::Object Result;
  for (auto [Key, Value] :
       {std::pair("multiprocessors", Told.multiprocessors),
        {"threads", Told.threads},
        {"blocks", Told.blocks},
        {"registers", Told.registers},
        {"megahertz", Told.megahertz},
        {"gigabytes_per_second", Told.gigabytes_per_second}})
    if (Value)
      Result[Key] = Value;
  if (Told.is_cpu)
    Result["is_cpu"] = true;
  return Result;
}
