//===- Manifest.cpp - Read bundle.json ------------------------------------===//

#include "Manifest.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;

namespace gpuidx::bundle {

constexpr int64_t FormatVersion = 1;

namespace {

/// A case whose launches are still in their file.
struct ListedCase : Case {
  std::string Launches;
};

} // namespace

// json::ObjectMapper finds these by their arguments' namespace.
bool fromJSON(const json::Value &Value, Column &C, json::Path Path) {
  json::ObjectMapper Object(Value, Path);
  return Object && Object.map("name", C.Name) &&
         Object.mapOptional("library", C.Library) &&
         (!C.Library.empty() || Object.map("code", C.Code)) &&
         Object.mapOptional("plan", C.Plan);
}

bool fromJSON(const json::Value &Value, Executable &E, json::Path Path) {
  json::ObjectMapper Object(Value, Path);
  return Object && Object.map("name", E.Name) && Object.map("path", E.Path) &&
         Object.mapOptional("args", E.Arguments);
}

namespace {

bool fromJSON(const json::Value &Value, ListedCase &C, json::Path Path) {
  json::ObjectMapper Object(Value, Path);
  return Object && Object.map("name", C.Name) && Object.map("group", C.Group) &&
         Object.map("bytes", C.Bytes) &&
         Object.mapOptional("skipped", C.Skipped) &&
         (!C.Skipped.empty() || (Object.map("launches", C.Launches) &&
                                 Object.map("columns", C.Columns)));
}

} // namespace

static void resolve(std::string &Path, StringRef Directory) {
  if (!Path.empty())
    Path = (Directory + "/" + Path).str();
}

static bool haveSameBuffers(const harness::Launch &A,
                            const harness::Launch &B) {
  return std::equal(
      A.Buffers.begin(), A.Buffers.end(), B.Buffers.begin(), B.Buffers.end(),
      [](const auto &X, const auto &Y) { return X.bytes() == Y.bytes(); });
}

static Error attachLaunches(ListedCase &C, StringRef Directory) {
  if (!C.Skipped.empty())
    return Error::success();
  resolve(C.Launches, Directory);
  auto Launches = harness::readLaunchFile(C.Launches);
  if (!Launches)
    return Launches.takeError();
  if (Launches->size() != C.Columns.size())
    return createStringError("case '" + C.Name + "' has " +
                             Twine(C.Columns.size()) + " columns, but " +
                             Twine(Launches->size()) + " launches");
  for (auto [Each, Launch] : zip(C.Columns, *Launches)) {
    if (!haveSameBuffers(Launch, Launches->front()))
      return createStringError("case '" + C.Name + "': column '" + Each.Name +
                               "' has other buffers than the first");
    Each.Launch = Launch;
    for (std::string *Path : {&Each.Code, &Each.Plan, &Each.Library})
      resolve(*Path, Directory);
  }
  return Error::success();
}

static Expected<Manifest> parse(StringRef Text, StringRef Directory) {
  Expected<json::Value> Value = json::parse(Text);
  if (!Value)
    return createStringError("not JSON: " + toString(Value.takeError()));
  json::Path::Root Root("bundle");
  json::ObjectMapper Object(*Value, Root);
  int64_t Version;
  if (!Object || !Object.map("version", Version))
    return Root.getError();
  if (Version != FormatVersion)
    return createStringError("the bundle has version " + Twine(Version) +
                             ", but this launcher reads version " +
                             Twine(FormatVersion));

  Manifest M;
  std::vector<ListedCase> Cases;
  if (!Object.map("arch", M.Arch) ||
      (M.Arch != "spirv" && !Object.map("compare", M.CompareCode)) ||
      !Object.map("cases", Cases) || !Object.map("programs", M.Programs))
    return Root.getError();
  resolve(M.CompareCode, Directory);
  for (Executable &Program : M.Programs)
    resolve(Program.Path, Directory);
  for (ListedCase &C : Cases) {
    if (Error E = attachLaunches(C, Directory))
      return E;
    M.Cases.push_back(C);
  }
  return M;
}

Expected<Manifest> readManifest(StringRef Directory) {
  std::string Path = (Directory + "/bundle.json").str();
  auto File = MemoryBuffer::getFile(Path);
  if (!File)
    return createFileError(Path, File.getError());
  Expected<Manifest> M = parse((*File)->getBuffer(), Directory);
  if (!M)
    return createFileError(Path, M.takeError());
  return M;
}

} // namespace gpuidx::bundle
