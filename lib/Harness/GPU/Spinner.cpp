//===- Spinner.cpp - A kernel whose time tells the clock ------------------===//
//
// The drivers tell only the rated clock. The vendors' monitoring libraries may
// be absent, and answer for the time of the call and not for a place in the
// stream. The kernel is source, so that it serves any card and any bundle.
//
//===----------------------------------------------------------------------===//

#include "Spinner.h"

using namespace llvm;
using namespace gpuidx::harness;

constexpr const char *PTX = R"(.version 6.0
.target sm_50
.address_size 64
.visible .entry gpuidx_spin(.param .u32 clocks)
{
  .reg .u32 %wanted, %start, %spent;
  .reg .pred %more;
  ld.param.u32 %wanted, [clocks];
  mov.u32 %start, %clock;
again:
  mov.u32 %spent, %clock;
  sub.u32 %spent, %spent, %start;
  setp.lt.u32 %more, %spent, %wanted;
  @%more bra again;
  ret;
}
)";

// RDNA 3's counter has 20 bits. A round takes at least one clock, so counting
// the rounds ends the loop even if the counter stands still.
constexpr const char *HIPSource = R"(
extern "C" __attribute__((global)) void gpuidx_spin(unsigned clocks) {
  unsigned last = __builtin_readcyclecounter(), spent = 0;
  for (unsigned round = 0; round < clocks && spent < clocks; ++round) {
    unsigned now = __builtin_readcyclecounter();
    spent += (now - last) & 0xfffff;
    last = now;
  }
}
)";

Expected<std::unique_ptr<Spinner>> Spinner::create(VendorLibrary &Driver) {
  std::string Code = PTX;
  if (Driver.vendor() == Vendor::HIP)
    if (Error E = Driver.compileHIP(HIPSource).moveInto(Code))
      return E;
  Expected<VendorLibrary::Handle> Module = Driver.load(Code);
  if (!Module)
    return Module.takeError();
  std::unique_ptr<Spinner> Result(new Spinner(Driver, *Module));
  if (Error E = Driver.GetFunction(&Result->Function, *Module, "gpuidx_spin"))
    return E;
  if (Error E = Result->enqueue(1))
    return E;
  if (Error E = Driver.finish())
    return E;
  return Result;
}

Error Spinner::enqueue(uint32_t Clocks) const {
  void *Arguments[] = {&Clocks};
  return Driver.LaunchKernel(Function, 1, 1, 1, 1, 1, 1, 0, nullptr, Arguments,
                             nullptr);
}
