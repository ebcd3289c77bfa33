//===- LaunchFile.cpp - Launches as JSON ----------------------------------===//

#include "gpuidx/Harness/NDRange.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace gpuidx;
using namespace gpuidx::harness;

constexpr int64_t FormatVersion = 1;

/// A misspelt key must not quietly leave its setting at the default.
static Error checkKeys(const json::Object &Object, ArrayRef<StringRef> Known) {
  std::vector<StringRef> Unknown;
  for (const auto &Entry : Object)
    if (!is_contained(Known, StringRef(Entry.first)))
      Unknown.push_back(Entry.first);
  if (Unknown.empty())
    return Error::success();
  return createStringError("unknown key '" + *min_element(Unknown) +
                           "'; expected " + join(Known, ", "));
}

/// A number or a list, as "X,Y,Z".
static std::optional<std::string> readSizes(const json::Object &Object,
                                            StringRef Key) {
  const json::Value *Value = Object.get(Key);
  if (!Value)
    return std::nullopt;
  ArrayRef<json::Value> Extents(*Value);
  if (const json::Array *List = Value->getAsArray())
    Extents = ArrayRef(List->data(), List->size());
  std::string Text;
  raw_string_ostream OS(Text);
  interleave(Extents, OS, ",");
  return Text;
}

static Error readGeometry(const json::Object &Object, Launch &L) {
  if (Error E = setGeometry(
          L, {readSizes(Object, "grid"), readSizes(Object, "global"),
              readSizes(Object, "block"), readSizes(Object, "offset")}))
    return E;
  for (StringRef Key : {"grid", "block"})
    if (!Object.get(Key) && !Object.get("global"))
      return createStringError("'" + Key + "' is missing");
  return Error::success();
}

template <typename T>
static Error readNumber(const json::Object &Object, StringRef Key, uint64_t Max,
                        T &Result) {
  const json::Value *Value = Object.get(Key);
  if (!Value)
    return Error::success();
  uint64_t Number = Value->getAsUINT64().value_or(0);
  if (!Value->getAsUINT64() || Number > Max)
    return createStringError("'" + Key + "' must be an integer from 0 to " +
                             Twine(Max));
  Result = Number;
  return Error::success();
}

static Error readStrings(const json::Object &Object, StringRef Key,
                         function_ref<Error(StringRef)> Add) {
  const json::Value *Value = Object.get(Key);
  if (!Value)
    return Error::success();
  std::vector<std::string> Strings;
  json::Path::Root Root;
  if (!fromJSON(*Value, Strings, Root))
    return createStringError("'" + Key + "' must be a list of strings");
  for (StringRef Text : Strings)
    if (Error E = Add(Text))
      return E;
  return Error::success();
}

static Error readLaunch(const json::Value &Value, StringRef Directory,
                        Launch &L) {
  const json::Object *Object = Value.getAsObject();
  if (!Object)
    return createStringError("expected an object");
  if (Error E = checkKeys(*Object,
                          {"kernel", "grid", "block", "args", "shared", "seed",
                           "blocks", "ulp", "global", "offset", "sub_group"}))
    return E;
  if (const json::Value *Kernel = Object->get("kernel")) {
    if (!Kernel->getAsString())
      return createStringError("'kernel' must be a string");
    L.Kernel = *Kernel->getAsString();
  }
  if (Error E = readGeometry(*Object, L))
    return E;
  if (Error E =
          readNumber(*Object, "sub_group", MaxSubGroup, L.OpenCL.SubGroup))
    return E;
  if (Error E = readNumber(*Object, "shared", UINT32_MAX, L.SharedBytes))
    return E;
  if (Error E = readNumber(*Object, "seed", UINT64_MAX, L.Seed))
    return E;
  if (Error E = readNumber(*Object, "ulp", UINT64_MAX, L.Ulp))
    return E;
  if (Error E = readStrings(*Object, "blocks",
                            [&](StringRef Text) { return L.addBlocks(Text); }))
    return E;
  return readStrings(*Object, "args", [&](StringRef Text) {
    return L.addArgument(Text, Directory);
  });
}

/// LLVM's JSON parser recurses once for each level, without a limit.
static bool nestsTooDeeply(StringRef Text) {
  constexpr int MaxDepth = 64;
  int Depth = 0;
  bool InString = false;
  for (size_t I = 0; I < Text.size() && Depth <= MaxDepth; ++I) {
    char C = Text[I];
    if (C == '"')
      InString = !InString;
    else if (InString)
      I += C == '\\';
    else
      Depth += (C == '[' || C == '{') - (C == ']' || C == '}');
  }
  return Depth > MaxDepth;
}

Expected<std::vector<Launch>> harness::parseLaunchFile(StringRef Text,
                                                       StringRef Directory) {
  Text.consume_front("\xEF\xBB\xBF");
  if (nestsTooDeeply(Text))
    return createStringError("not a launch file: it nests too deeply");
  Expected<json::Value> Root = json::parse(Text);
  if (!Root)
    return createStringError("not JSON: " + toString(Root.takeError()));
  const json::Object *Object = Root->getAsObject();
  const json::Value *Version = Object ? Object->get("version") : nullptr;
  if (!Version || !Version->getAsUINT64())
    return createStringError(
        "not a launch file: expected an object with an integer 'version'");
  if (*Version->getAsUINT64() != FormatVersion)
    return createStringError(
        "the launch file has version " + Twine(*Version->getAsUINT64()) +
        ", but this release reads version " + Twine(FormatVersion));
  if (Error E = checkKeys(*Object, {"version", "launches"}))
    return E;
  const json::Array *List = Object->getArray("launches");
  if (!List || List->empty())
    return createStringError("'launches' must be a list of at least one");

  std::vector<Launch> Launches;
  for (const json::Value &Value : *List)
    if (Error E = readLaunch(Value, Directory, Launches.emplace_back()))
      return createStringError("launch " + Twine(Launches.size()) + ": " +
                               toString(std::move(E)));
  return Launches;
}

Expected<std::vector<Launch>> harness::readLaunchFile(StringRef Path) {
  auto File = MemoryBuffer::getFileOrSTDIN(Path);
  if (!File)
    return createFileError(Path, File.getError());
  auto Launches =
      parseLaunchFile((*File)->getBuffer(), sys::path::parent_path(Path));
  if (!Launches)
    return createFileError(Path, Launches.takeError());
  return Launches;
}

static void writeLaunch(const Launch &L, json::OStream &Out) {
  if (!L.Kernel.empty())
    Out.attribute("kernel", L.Kernel);
  const NDRange &Open = L.OpenCL;
  if (Open.AnyBlock || Open.Missing != Dim3{})
    Out.attribute("global", json::Array(globalSize(L.Grid, L.Block, Open)));
  else
    Out.attribute("grid", json::Array(L.Grid));
  if (!Open.AnyBlock)
    Out.attribute("block", json::Array(L.Block));
  if (Open.Offset != Sizes{})
    Out.attribute("offset", json::Array(Open.Offset));
  if (Open.SubGroup)
    Out.attribute("sub_group", Open.SubGroup);
  if (L.SharedBytes)
    Out.attribute("shared", L.SharedBytes);
  Out.attribute("seed", L.Seed);
  if (L.Ulp)
    Out.attribute("ulp", *L.Ulp);
  if (!L.Blocks.empty())
    Out.attributeArray("blocks", [&] {
      for (Range R : L.Blocks)
        Out.value((Twine(R.Begin) + "-" + Twine(R.End - 1)).str());
    });
  Out.attributeArray("args", [&] {
    for (const Argument &A : L.Arguments)
      Out.value(A.Text);
  });
}

void harness::writeLaunchFile(ArrayRef<Launch> Launches, raw_ostream &OS) {
  json::OStream Out(OS, 2);
  Out.object([&] {
    Out.attribute("version", FormatVersion);
    Out.attributeArray("launches", [&] {
      for (const Launch &L : Launches)
        Out.object([&] { writeLaunch(L, Out); });
    });
  });
  OS << '\n';
}
