//===- Device.cpp - What all devices share --------------------------------===//

#include "gpuidx/Harness/Device.h"
#include "llvm/Support/Endian.h"

using namespace llvm;
using namespace gpuidx;
using namespace gpuidx::harness;

char KernelFault::ID;
char NoDevice::ID;

ExitCode harness::exitCodeFor(const Error &E) {
  if (E.isA<KernelFault>())
    return ExitDifferent;
  return E.isA<NoDevice>() ? ExitNoDevice : ExitBadInput;
}

SmallVector<void *, 32> Dispatch::argumentArray() const {
  SmallVector<void *, 32> Array;
  for (const Value &Argument : Arguments)
    Array.push_back(const_cast<uint8_t *>(Argument.Bytes.data()));
  return Array;
}

Dispatch harness::bind(const Launch &L, const Memory &Buffers) {
  return bind(L, [&](unsigned Buffer) { return Buffers.address(Buffer); });
}

Dispatch harness::bind(const Launch &L,
                       function_ref<uint64_t(unsigned)> Address) {
  Dispatch D{L.Kernel, L.Grid, L.Block, L.SharedBytes, L.Blocks, {}, L.OpenCL};
  for (const Argument &A : L.Arguments) {
    std::vector<uint8_t> Bytes = A.Bytes;
    for (const Argument::Field &F : A.Fields)
      if (F.Buffer >= 0)
        support::endian::write64le(&Bytes[F.Offset],
                                   Address(F.Buffer) + F.Displacement);
    D.Arguments.push_back({std::move(Bytes), A.isPointer()});
  }
  return D;
}

Expected<Work> Program::launcher(const Dispatch &) {
  return make_error<NoDevice>("timing needs a GPU");
}

Expected<std::vector<Timing>> Device::time(ArrayRef<Work>, Memory &) {
  return make_error<NoDevice>("timing needs a GPU");
}

Expected<double> Device::copyBandwidth() {
  return make_error<NoDevice>("timing needs a GPU");
}
