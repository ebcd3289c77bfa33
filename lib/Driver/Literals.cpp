//===- Literals.cpp - The constants of a later LLVM -----------------------===//
//
//   float f0x3F800001     -->  float 0x3FF0000020000000
//   float 1.000000e-01    -->  float 0x3FB99999A0000000
//   float -inf            -->  float 0xFFF0000000000000
//   float +nan(0x1)       -->  float 0x7FF8000020000000
//
// Triton has written the former since 3.8. LLVM's own lexer refuses them, so
// this has one. A spelling that it does not know stays, for the parser to name.
//
//===----------------------------------------------------------------------===//

#include "Literals.h"
#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Error.h"

using namespace llvm;
using namespace gpuidx;

static std::optional<APFloat> valueOf(StringRef Word,
                                      const fltSemantics &Type) {
  if (Word.consume_front("f0x")) {
    const unsigned Width = APFloat::getSizeInBits(Type);
    uint64_t Bits = 0;
    if (Word.size() * 4 != Width || Word.getAsInteger(16, Bits))
      return std::nullopt;
    return APFloat(Type, APInt(Width, Bits));
  }
  if (Word == "+inf" || Word == "-inf")
    return APFloat::getInf(Type, Word.front() == '-');
  if (Word == "+qnan" || Word == "-qnan")
    return APFloat::getQNaN(Type, Word.front() == '-');
  if (auto [Kind, Rest] = Word.drop_front().split("(0x");
      Rest.consume_back(")")) {
    APInt Payload;
    if (Rest.getAsInteger(16, Payload) ||
        Payload.getActiveBits() > APFloat::semanticsPrecision(Type) - 2)
      return std::nullopt;
    return (Kind == "nan" ? APFloat::getQNaN : APFloat::getSNaN)(
        Type, Word.front() == '-', &Payload);
  }
  APFloat Value(Type);
  if (!Word.contains('.') || Word.contains('x') ||
      errorToBool(Value.convertFromString(Word, APFloat::rmNearestTiesToEven)
                      .takeError()))
    return std::nullopt;
  return Value;
}

static std::string spell(const APFloat &Value) {
  const fltSemantics *Type = &Value.getSemantics();
  uint64_t Bits = Value.bitcastToAPInt().getZExtValue();
  if (Type == &APFloat::IEEEhalf() || Type == &APFloat::BFloat())
    return (Type == &APFloat::IEEEhalf() ? "0xH" : "0xR") +
           utohexstr(Bits, /*LowerCase=*/false, /*Width=*/4);
  // A float is written as a double. Converting a NaN would make it quiet.
  if (Type == &APFloat::IEEEsingle())
    Bits = Value.isNaN() ? Bits >> 31 << 63 | uint64_t{0x7FF} << 52 |
                               (Bits & 0x7FFFFF) << 29
                         : bit_cast<uint64_t>(Value.convertToDouble());
  return "0x" + utohexstr(Bits, /*LowerCase=*/false, /*Width=*/16);
}

/// A string, a comment, a name or constant with its sigil, or one other byte.
static StringRef firstToken(StringRef Text) {
  if (Text.front() == '"' || Text.front() == ';') {
    const size_t End = Text.find(Text.front() == '"' ? '"' : '\n', 1);
    return End == StringRef::npos ? Text : Text.take_front(End + 1);
  }
  const StringRef Word = Text.take_while(
      [](char C) { return isAlnum(C) || StringRef("%@!$#._+-:").contains(C); });
  if (is_contained({"+nan", "-nan", "+snan", "-snan"}, Word) &&
      Text.substr(Word.size()).starts_with("(0x"))
    if (const size_t End = Text.take_front(32).find(')');
        End != StringRef::npos)
      return Text.take_front(End + 1);
  return Word.empty() ? Text.take_front() : Word;
}

std::string driver::respellLiterals(StringRef IR) {
  std::string Result;
  // A constant has the last type that was named before it.
  const fltSemantics *Type = &APFloat::IEEEdouble();
  while (!IR.empty()) {
    const StringRef Token = firstToken(IR);
    IR = IR.drop_front(Token.size());
    Type = StringSwitch<const fltSemantics *>(Token)
               .Case("half", &APFloat::IEEEhalf())
               .Case("bfloat", &APFloat::BFloat())
               .Case("float", &APFloat::IEEEsingle())
               .Case("double", &APFloat::IEEEdouble())
               .Default(Type);
    const bool MayBeOne = isDigit(Token.front()) || Token.starts_with("f0x") ||
                          Token.front() == '-' || Token.front() == '+';
    const std::optional<APFloat> Value =
        MayBeOne ? valueOf(Token, *Type) : std::nullopt;
    Result += Value ? spell(*Value) : Token.str();
  }
  return Result;
}
