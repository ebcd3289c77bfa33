//===- Fuzz.cpp - A libFuzzer target for the launch-file reader -----------===//
//
// What is accepted must be usable, and must read back as it was written.
//
//===----------------------------------------------------------------------===//

#include "gpuidx/Harness/Launch.h"
#include <cstdlib>

using namespace llvm;
using namespace gpuidx::harness;

static void require(bool Condition) {
  if (!Condition)
    std::abort();
}

static void use(const Launch &L) {
  for (unsigned Index = 0; Index < L.Buffers.size(); ++Index) {
    uint64_t Bytes = L.Buffers[Index].bytes();
    std::vector<uint8_t> End(std::min<uint64_t>(Bytes, 19));
    L.fill(Index, Bytes - End.size(), End);
  }
  for (const Argument &A : L.Arguments)
    for (const Argument::Field &F : A.Fields)
      require(F.Offset + F.Size <= A.Bytes.size() &&
              F.Buffer < int(L.Buffers.size()));
  for (Range R : L.Blocks)
    require(R.Begin < R.End && R.End <= volume(L.Grid));
}

static std::string written(ArrayRef<Launch> Launches) {
  std::string Text;
  raw_string_ostream OS(Text);
  writeLaunchFile(Launches, OS);
  return Text;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
  StringRef Text(reinterpret_cast<const char *>(Data), Size);
  // Keeps the fuzzer from naming files. An escape could spell the same.
  if (Text.contains("file=") || Text.contains("\\u"))
    return -1;
  auto Launches = expectedToOptional(parseLaunchFile(Text, ""));
  if (!Launches)
    return 0;
  for (const Launch &L : *Launches)
    use(L);
  std::string Once = written(*Launches);
  auto Again = expectedToOptional(parseLaunchFile(Once, ""));
  require(Again && written(*Again) == Once);
  return 0;
}
