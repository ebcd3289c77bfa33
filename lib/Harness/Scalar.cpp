//===- Scalar.cpp - The element types of arguments and buffers ------------===//

#include "gpuidx/Harness/Scalar.h"
#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;
using namespace gpuidx::harness;

std::optional<ScalarType> ScalarType::named(StringRef Name) {
  if (Name == "bf16")
    return ScalarType{BrainFloat, 2};
  if (Name.empty())
    return std::nullopt;
  auto Size = StringSwitch<uint8_t>(Name.drop_front())
                  .Case("8", 1)
                  .Case("16", 2)
                  .Case("32", 4)
                  .Case("64", 8)
                  .Default(0);
  if (Size && Name[0] == 'i')
    return ScalarType{Signed, Size};
  if (Size && Name[0] == 'u')
    return ScalarType{Unsigned, Size};
  if (Size > 1 && Name[0] == 'f')
    return ScalarType{Float, Size};
  return std::nullopt;
}

std::string ScalarType::name() const {
  constexpr const char *Prefixes[] = {"i", "u", "f", "bf"};
  return Prefixes[Kind] + std::to_string(Size * 8);
}

const fltSemantics &ScalarType::semantics() const {
  if (Kind == BrainFloat)
    return APFloat::BFloat();
  if (Size == 2)
    return APFloat::IEEEhalf();
  return Size == 4 ? APFloat::IEEEsingle() : APFloat::IEEEdouble();
}

Expected<uint64_t> ScalarType::parse(StringRef Text) const {
  if (isFloat()) {
    double Value;
    if (Text.getAsDouble(Value))
      return createStringError("'" + Text + "' is not a number");
    return fromDouble(Value);
  }
  unsigned Bits = Size * 8;
  StringRef Digits = Text;
  bool Negative = Digits.consume_front("-");
  bool Hex = Digits.consume_front("0x");
  // Hexadecimal spells out the bits, so it may set a signed type's top one.
  uint64_t Max = Kind == Signed && !Hex ? maxIntN(Bits) : maxUIntN(Bits);
  int64_t Min = Kind == Signed ? minIntN(Bits) : 0;
  uint64_t Magnitude;
  if (Digits.getAsInteger(Hex ? 16 : 10, Magnitude) ||
      Magnitude > (Negative ? -uint64_t(Min) : Max))
    return createStringError("'" + Text + "' is not an integer from " +
                             Twine(Min) + " to " + Twine(Max));
  return (Negative ? -Magnitude : Magnitude) & maxUIntN(Bits);
}

std::string ScalarType::format(uint64_t Bits) const {
  if (Kind == Signed)
    return std::to_string(SignExtend64(Bits, Size * 8));
  if (Kind == Unsigned)
    return std::to_string(Bits);
  SmallString<32> Text;
  APFloat(semantics(), APInt(Size * 8, Bits)).toString(Text);
  return std::string(Text);
}

uint64_t ScalarType::fromDouble(double Value) const {
  if (Size == 8)
    return bit_cast<uint64_t>(Value);
  if (Size == 4)
    return bit_cast<uint32_t>(static_cast<float>(Value));
  APFloat Result(Value);
  bool Inexact;
  Result.convert(semantics(), APFloat::rmNearestTiesToEven, &Inexact);
  return Result.bitcastToAPInt().getZExtValue();
}

double ScalarType::toDouble(uint64_t Bits) const {
  if (Size == 8)
    return bit_cast<double>(Bits);
  if (Size == 4)
    return bit_cast<float>(static_cast<uint32_t>(Bits));
  return APFloat(semantics(), APInt(16, Bits)).convertToDouble();
}
