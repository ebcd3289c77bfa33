//===- Fuzz.cpp - A libFuzzer target for the loader and the evaluator -----===//

#include "Check.h"
#include "Plans.h"
#include "gpuidx/Plan/Format.h"
#include "gpuidx/Plan/Printer.h"
#include "gpuidx/runtime.h"
#include <cstring>

using namespace gpuidx::plan;

static void tryToLoad(const std::string &Bytes) {
  gpuidx_plan *Loaded = nullptr;
  char Reason[32] = "";
  gpuidx_plan_status Status = gpuidx_plan_load(Bytes.data(), Bytes.size(),
                                               &Loaded, Reason, sizeof(Reason));
  EXPECT(Status == GPUIDX_PLAN_OK ? Loaded != nullptr : !Loaded && *Reason);
  gpuidx_plan_free(Loaded);
}

static bool fitsInMemory(const Kernel &K) {
  uint64_t Bytes = 0;
  for (const Parameter &P : K.Parameters)
    Bytes += P.Size;
  return Bytes < 1 << 20;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
  std::string Bytes(Data, Data + Size);
  tryToLoad(Bytes);

  // With the header mended, a mutation gets past the checksum.
  constexpr size_t SizeAt = 12, HeaderSize = 20;
  if (Size < HeaderSize)
    return 0;
  const uint32_t Mended[] = {uint32_t(Size - HeaderSize),
                             checksum(Bytes.substr(HeaderSize))};
  std::memcpy(&Bytes[SizeAt], Mended, sizeof(Mended));
  tryToLoad(Bytes);

  DecodeError Error;
  std::optional<Plan> P = decode(Bytes, Error);
  if (!P)
    return 0;
  EXPECT(decode(encode(*P), Error));
  test::Random R(Mended[1]);
  for (const Kernel &K : P->Kernels) {
    EXPECT(!print(K).empty());
    if (fitsInMemory(K))
      test::checkRandomLaunches(K, R, 4);
  }
  return 0;
}
