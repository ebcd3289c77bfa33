//===- Argument.cpp - Parse the text of a kernel argument -----------------===//
//
//   argument = item {"," item}
//   item     = "{" argument "}" | TYPE ":" NUMBER | NUMBER | "bytes:" HEX
//            | "buf:" TYPE ":" COUNT {":" option} | "ref:" NAME [":start=" N]
//            | "null"
//
//===----------------------------------------------------------------------===//

#include "gpuidx/Harness/Launch.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace gpuidx::harness;

namespace {

using Field = Argument::Field;

/// A field or a struct, laid out from offset 0.
struct Piece {
  std::vector<uint8_t> Bytes;
  std::vector<Field> Fields;
  unsigned Alignment = 1;

  void append(const Piece &Member) {
    Alignment = std::max(Alignment, Member.Alignment);
    Bytes.resize(alignTo(Bytes.size(), Member.Alignment));
    for (Field F : Member.Fields) {
      F.Offset += Bytes.size();
      Fields.push_back(F);
    }
    append_range(Bytes, Member.Bytes);
  }
};

class ArgumentParser {
public:
  ArgumentParser(StringRef Text, StringRef Directory,
                 std::vector<Buffer> &Buffers)
      : Rest(Text), Directory(Directory), Buffers(Buffers) {}

  Expected<Piece> parse() {
    Expected<Piece> Result = parseList(0);
    if (Result && !Rest.empty())
      return createStringError("expected ',' before '" + Rest + "'");
    return Result;
  }

private:
  static constexpr unsigned MaxDepth = 32;

  Expected<Piece> parseList(unsigned Depth);
  Expected<Piece> parseStruct(unsigned Depth);
  Expected<Piece> parseItem(StringRef Item);
  Expected<Piece> parseBuffer(StringRef Text);
  Expected<Piece> parseReference(StringRef Text);
  Error parseOption(StringRef Option, Buffer &B);
  Error readContents(StringRef Name, Buffer &B);
  Expected<Piece> pointerInto(unsigned Index, StringRef Start);

  StringRef Rest, Directory;
  std::vector<Buffer> &Buffers;
  /// The type that a bare number has.
  std::optional<ScalarType> LastType;
};

} // namespace

static void appendBits(std::vector<uint8_t> &Bytes, uint64_t Bits,
                       unsigned Size) {
  for (unsigned I = 0; I < Size; ++I)
    Bytes.push_back(Bits >> (8 * I));
}

static Piece pointer(int Buffer, int64_t Displacement) {
  return {std::vector<uint8_t>(8),
          {{Field::Pointer, 0, 8, Buffer, Displacement}},
          8};
}

static Expected<ScalarType> parseType(StringRef Name) {
  if (std::optional<ScalarType> Type = ScalarType::named(Name))
    return *Type;
  return createStringError("unknown type '" + Name +
                           "'; expected i8 to i64, u8 to u64, f16, bf16, f32 "
                           "or f64");
}

Expected<Piece> ArgumentParser::parseList(unsigned Depth) {
  Piece List;
  do {
    Rest = Rest.ltrim();
    StringRef Item = Rest.take_front(Rest.find_first_of(",{}"));
    Rest = Rest.drop_front(Item.size());
    Expected<Piece> Member = Item.empty() && Rest.consume_front("{")
                                 ? parseStruct(Depth + 1)
                                 : parseItem(Item.rtrim());
    if (!Member)
      return Member;
    List.append(*Member);
    Rest = Rest.ltrim();
  } while (Rest.consume_front(","));
  List.Bytes.resize(alignTo(List.Bytes.size(), List.Alignment));
  return List;
}

Expected<Piece> ArgumentParser::parseStruct(unsigned Depth) {
  if (Depth > MaxDepth)
    return createStringError("structs nest more than " + Twine(MaxDepth) +
                             " deep");
  Expected<Piece> Members = parseList(Depth);
  if (Members && !Rest.consume_front("}"))
    return createStringError("a '{' is not closed");
  return Members;
}

Expected<Piece> ArgumentParser::parseItem(StringRef Item) {
  if (Item == "null")
    return pointer(-1, 0);
  if (Item.consume_front("buf:"))
    return parseBuffer(Item);
  if (Item.consume_front("ref:"))
    return parseReference(Item);
  if (Item.consume_front("bytes:")) {
    std::string Bytes;
    if (Item.empty() || Item.size() % 2 || !tryGetFromHex(Item, Bytes))
      return createStringError("expected pairs of hex digits after 'bytes:'");
    return Piece{{Bytes.begin(), Bytes.end()},
                 {{Field::Raw, 0, uint32_t(Bytes.size())}}};
  }

  if (Item.contains(':')) {
    auto [Name, Number] = Item.split(':');
    if (Error E = parseType(Name).moveInto(LastType))
      return E;
    Item = Number;
  } else if (!LastType) {
    return createStringError("expected TYPE:VALUE, buf:TYPE:COUNT, ref:NAME, "
                             "bytes:HEX or null, not '" +
                             Item + "'");
  }
  Expected<uint64_t> Bits = LastType->parse(Item);
  if (!Bits)
    return Bits.takeError();
  Piece Result{{},
               {{LastType->isFloat() ? Field::Float : Field::Integer, 0,
                 LastType->Size}},
               LastType->Size};
  appendBits(Result.Bytes, *Bits, LastType->Size);
  return Result;
}

Expected<Piece> ArgumentParser::parseBuffer(StringRef Text) {
  SmallVector<StringRef> Parts;
  Text.split(Parts, ':');
  Buffer B;
  B.Name = "buf" + std::to_string(Buffers.size());
  if (Error E = parseType(Parts[0]).moveInto(B.Type))
    return E;
  uint64_t MaxCount = Buffer::MaxBytes / B.Type.Size;
  if (Parts.size() < 2 || Parts[1].getAsInteger(10, B.Count) ||
      B.Count > MaxCount)
    return createStringError("expected buf:TYPE:COUNT, with a count from 0 "
                             "to " +
                             Twine(MaxCount));
  // Positive and small: sums neither cancel nor overflow.
  B.Low = B.Type.isFloat() ? B.Type.fromDouble(0.5) : 0;
  B.High = B.Type.isFloat() ? B.Type.fromDouble(2) : 127;

  StringRef Start = "0";
  for (StringRef Option : drop_begin(Parts, 2)) {
    if (Option.consume_front("start="))
      Start = Option;
    else if (Error E = parseOption(Option, B))
      return E;
  }
  if (any_of(Buffers, [&](const Buffer &Old) { return Old.Name == B.Name; }))
    return createStringError("two buffers are named '" + B.Name + "'");
  Buffers.push_back(std::move(B));
  return pointerInto(Buffers.size() - 1, Start);
}

static Error parseRandomRange(StringRef Text, Buffer &B) {
  auto [Low, High] = Text.split("..");
  if (High.empty())
    return createStringError("expected random=LOW..HIGH");
  if (Error E = B.Type.parse(Low).moveInto(B.Low))
    return E;
  if (Error E = B.Type.parse(High).moveInto(B.High))
    return E;
  unsigned Bits = B.Type.Size * 8;
  bool Ordered = B.Low <= B.High;
  if (B.Type.isFloat())
    Ordered = B.Type.toDouble(B.Low) <= B.Type.toDouble(B.High);
  else if (B.Type.Kind == ScalarType::Signed)
    Ordered = SignExtend64(B.Low, Bits) <= SignExtend64(B.High, Bits);
  if (!Ordered)
    return createStringError("the range '" + Text + "' is empty");
  B.Contents = Buffer::Random;
  return Error::success();
}

static Error parsePattern(StringRef Text, Buffer &B) {
  B.Contents = Buffer::Repeat;
  B.Pattern.clear();
  SmallVector<StringRef> Numbers;
  Text.split(Numbers, '/');
  for (StringRef Number : Numbers) {
    Expected<uint64_t> Bits = B.Type.parse(Number);
    if (!Bits)
      return Bits.takeError();
    appendBits(B.Pattern, *Bits, B.Type.Size);
  }
  return Error::success();
}

Error ArgumentParser::parseOption(StringRef Option, Buffer &B) {
  if (Option == "random" || Option == "iota") {
    B.Contents = Option == "iota" ? Buffer::Iota : Buffer::Random;
    return Error::success();
  }
  if (Option == "zero")
    return parsePattern("0", B);
  auto [Key, Value] = Option.split('=');
  if (Key == "fill")
    return parsePattern(Value, B);
  if (Key == "random")
    return parseRandomRange(Value, B);
  if (Key == "file")
    return readContents(Value, B);
  if (Key == "name" && !Value.empty()) {
    B.Name = Value;
    return Error::success();
  }
  if (Key != "misalign")
    return createStringError(
        "unknown buffer option '" + Option +
        "'; expected random[=LOW..HIGH], zero, iota, fill=A/B/..., file=PATH, "
        "name=NAME, start=ELEMENT or misalign=BYTES");
  if (Value.getAsInteger(10, B.Misalignment) ||
      B.Misalignment >= Buffer::Alignment)
    return createStringError("expected misalign=BYTES, below " +
                             Twine(Buffer::Alignment));
  return Error::success();
}

Error ArgumentParser::readContents(StringRef Name, Buffer &B) {
  SmallString<128> Path(sys::path::is_absolute(Name) ? "" : Directory);
  sys::path::append(Path, Name);
  // The size comes first, so that a wrong file is never read.
  uint64_t Size;
  if (std::error_code EC = sys::fs::file_size(Path, Size))
    return createFileError(Path, EC);
  if (Size != B.bytes())
    return createStringError("'" + Path + "' has " + Twine(Size) +
                             " bytes, but the buffer has " + Twine(B.bytes()));
  if (Size == 0)
    return Error::success();
  auto File = MemoryBuffer::getFileSlice(Path, Size, 0);
  if (!File)
    return createFileError(Path, File.getError());
  B.Contents = Buffer::Repeat;
  B.Pattern = arrayRefFromStringRef((*File)->getBuffer());
  return Error::success();
}

Expected<Piece> ArgumentParser::parseReference(StringRef Text) {
  auto [Name, Start] = Text.split(":start=");
  for (auto [Index, B] : enumerate(Buffers))
    if (B.Name == Name)
      return pointerInto(Index, Name == Text ? "0" : Start);
  return createStringError("no earlier buffer is named '" + Name + "'");
}

Expected<Piece> ArgumentParser::pointerInto(unsigned Index, StringRef Start) {
  const Buffer &B = Buffers[Index];
  uint64_t Element;
  if (Start.getAsInteger(10, Element) || Element > B.Count)
    return createStringError("expected start=ELEMENT, from 0 to " +
                             Twine(B.Count));
  return pointer(Index, Element * B.Type.Size);
}

Error Launch::addArgument(StringRef Text, StringRef Directory) {
  Expected<Piece> Parsed = ArgumentParser(Text, Directory, Buffers).parse();
  if (!Parsed)
    return createStringError("argument " + Twine(Arguments.size() + 1) + " ('" +
                             Text + "'): " + toString(Parsed.takeError()));
  bool IsStruct = Parsed->Fields.size() > 1 || Text.contains('{');
  Arguments.push_back({Text.str(), std::move(Parsed->Bytes),
                       std::move(Parsed->Fields), IsStruct});
  return Error::success();
}
