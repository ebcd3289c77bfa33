//===- GPUMemory.cpp - A launch's buffers on a GPU ------------------------===//

#include "GPUMemory.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/MathExtras.h"
#include "llvm/Support/Parallel.h"

using namespace llvm;
using namespace gpuidx::harness;

char OutOfDeviceMemory::ID;

constexpr uint64_t MiB = 1 << 20;
constexpr uint64_t MarginBytes = 16 * Buffer::Alignment;
constexpr uint8_t MarginValue = 0xa5;
constexpr uint64_t UploadBytes = 64 * MiB;

Expected<Allocation> Allocation::create(Queue &Driver, uint64_t Bytes) {
  uint64_t Start = 0;
  if (Error E = Driver.allocate(Bytes).moveInto(Start))
    return E;
  return Allocation(Driver, Start, Bytes);
}

Allocation::~Allocation() {
  if (Start)
    Driver.release(Start);
}

static uint64_t footprint(const Buffer &B) {
  return MarginBytes + B.Misalignment + B.bytes() + MarginBytes;
}

Expected<std::unique_ptr<Memory>> GPUMemory::create(Queue &Driver,
                                                    const Launch &L) {
  uint64_t FreeBytes = 0;
  if (Error E = Driver.freeBytes().moveInto(FreeBytes))
    return E;
  uint64_t Needed = 0;
  for (const Buffer &B : L.Buffers)
    Needed = SaturatingAdd(Needed, footprint(B));
  if (Needed > FreeBytes)
    return make_error<OutOfDeviceMemory>(
        "the buffers need " + Twine(divideCeil(Needed, MiB)) + " MiB, but " +
        Driver.device().Name + " has " + Twine(FreeBytes / MiB) + " MiB free");

  std::unique_ptr<GPUMemory> Result(new GPUMemory(Driver, L));
  for (const Buffer &B : L.Buffers)
    if (Error E = Result->add(B))
      return E;
  return Result;
}

Error GPUMemory::add(const Buffer &B) {
  Expected<Allocation> Block = Allocation::create(Driver, footprint(B));
  if (!Block)
    return Block.takeError();
  Allocations.push_back(std::move(*Block));
  unsigned Index = Allocations.size() - 1;
  for (uint64_t Margin :
       {address(Index) - MarginBytes, address(Index) + B.bytes()})
    if (Error E = Driver.set(Margin, MarginValue, MarginBytes))
      return E;
  return fill(Index);
}

Error GPUMemory::fill(unsigned Index) const {
  const Buffer &B = L.Buffers[Index];
  uint64_t Start = address(Index), FromHost = B.bytes();
  if (B.Contents == Buffer::Repeat)
    FromHost = std::min<uint64_t>(FromHost, B.Pattern.size());

  std::vector<uint8_t> Staging;
  for (uint64_t Done = 0; Done < FromHost; Done += Staging.size()) {
    Staging.resize(std::min(FromHost - Done, UploadBytes));
    parallelFor(0, divideCeil(Staging.size(), MiB), [&](size_t Piece) {
      L.fill(Index, Done + Piece * MiB,
             MutableArrayRef(Staging).drop_front(Piece * MiB).take_front(MiB));
    });
    if (Error E = Driver.upload(Start + Done, Staging))
      return E;
  }

  // A pattern crosses the bus once, and is then doubled on the device.
  for (uint64_t Done = FromHost; Done < B.bytes(); Done *= 2)
    if (Error E =
            Driver.copy(Start + Done, Start, std::min(Done, B.bytes() - Done)))
      return E;
  return Error::success();
}

uint64_t GPUMemory::address(unsigned Index) const {
  return Allocations[Index].address() + MarginBytes +
         L.Buffers[Index].Misalignment;
}

Error GPUMemory::read(unsigned Index, uint64_t Offset,
                      MutableArrayRef<uint8_t> Out) const {
  return Driver.download(Out, address(Index) + Offset);
}

Error GPUMemory::checkMargins() const {
  std::array<uint8_t, MarginBytes> Margin;
  for (auto [Index, B] : enumerate(L.Buffers)) {
    for (int64_t Offset : {-int64_t(MarginBytes), int64_t(B.bytes())}) {
      if (Error E = read(Index, Offset, Margin))
        return E;
      auto *Changed =
          find_if(Margin, [](uint8_t Byte) { return Byte != MarginValue; });
      if (Changed != Margin.end())
        return make_error<KernelFault>(
            "out-of-bounds store at byte " +
            Twine(Offset + (Changed - Margin.begin())) + " of buffer '" +
            B.Name + "', which has " + Twine(B.bytes()) + " bytes");
    }
  }
  return Error::success();
}

Expected<std::vector<Allocation>> GPUMemory::save() const {
  std::vector<Allocation> Saved;
  for (const Allocation &Own : Allocations) {
    Expected<Allocation> Copy = Allocation::create(Driver, Own.size());
    if (!Copy)
      return Copy.takeError();
    if (Error E = Driver.copy(Copy->address(), Own.address(), Own.size()))
      return E;
    Saved.push_back(std::move(*Copy));
  }
  return Saved;
}

Error GPUMemory::restore(ArrayRef<Allocation> Saved) {
  for (auto [Own, Copy] : zip_equal(Allocations, Saved))
    if (Error E = Driver.copy(Own.address(), Copy.address(), Own.size()))
      return E;
  return Error::success();
}
