//===- Buffers.cpp - The CPU device's global memory -----------------------===//

#include "Buffers.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MathExtras.h"
#include <cstring>
#include <unistd.h>

using namespace llvm;
using namespace gpuidx::harness;
using namespace gpuidx::harness::cpu;

void SparseBuffer::read(uint64_t Offset, MutableArrayRef<uint8_t> Out) const {
  while (!Out.empty()) {
    uint64_t At = Offset + skew();
    size_t Size = std::min<size_t>(Out.size(), PageSize - At % PageSize);
    L.fill(Index, Offset, Out.take_front(Size));
    if (auto Found = Pages.find(At / PageSize); Found != Pages.end())
      for (size_t I = 0; I < Size; ++I)
        if (Found->second.Written[At % PageSize + I])
          Out[I] = Found->second.Bytes[At % PageSize + I];
    Offset += Size;
    Out = Out.drop_front(Size);
  }
}

void SparseBuffer::write(uint64_t Offset, ArrayRef<uint8_t> Bytes) {
  uint64_t At = Offset + skew();
  Page *P = nullptr;
  for (uint8_t Byte : Bytes) {
    if (!P || At % PageSize == 0)
      P = &Pages[At / PageSize];
    P->Bytes[At % PageSize] = Byte;
    P->Written[At++ % PageSize] = true;
  }
}

uint8_t *SparseBuffer::modify(uint64_t Offset, unsigned Size) {
  SmallVector<uint8_t, 8> Old(Size);
  read(Offset, Old);
  write(Offset, Old);
  uint64_t At = Offset + skew();
  return &Pages[At / PageSize].Bytes[At % PageSize];
}

std::vector<Range> SparseBuffer::written() const {
  std::vector<Range> Ranges;
  for (const auto &[Number, P] : Pages)
    for (unsigned I = 0; I < PageSize; ++I) {
      if (!P.Written[I])
        continue;
      uint64_t Offset = Number * PageSize + I - skew();
      if (Ranges.empty() || Ranges.back().End != Offset)
        Ranges.push_back({Offset, Offset});
      ++Ranges.back().End;
    }
  return coalesce(std::move(Ranges));
}

/// The system would grant more than there is, and end the process later.
static Error checkRoom(const Launch &L) {
  uint64_t Needed = 0;
  for (const Buffer &B : L.Buffers)
    Needed += B.bytes();
  // A comparison holds two copies, and the rest of the system needs a share.
  uint64_t Room = uint64_t(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE) / 3;
  if (Needed <= Room)
    return Error::success();
  return createStringError("the buffers need " + Twine(Needed >> 20) +
                           " MiB, but there is room for " + Twine(Room >> 20) +
                           " MiB; run a part of the launch with --blocks");
}

Expected<std::unique_ptr<Buffers>> Buffers::create(const Launch &L) {
  if (L.Buffers.size() >= maxSlots(Global))
    return createStringError("the CPU device takes at most " +
                             Twine(maxSlots(Global) - 1) + " buffers");
  if (L.Blocks.empty())
    if (Error E = checkRoom(L))
      return E;

  auto Result = std::make_unique<Buffers>();
  for (auto [Index, B] : enumerate(L.Buffers)) {
    Object &O = Result->Objects.emplace_back();
    O.Start = slotAddress(Global, Index + 1) + B.Misalignment;
    O.Size = B.bytes();
    O.Name = Result->Names.emplace_back("buffer '" + B.Name + "'");
    if (!L.Blocks.empty()) {
      O.Sparse = &Result->Sparse.emplace_back(L, Index);
      continue;
    }
    std::error_code EC;
    sys::MemoryBlock Block = sys::Memory::allocateMappedMemory(
        O.Size + Buffer::Alignment, nullptr,
        sys::Memory::MF_READ | sys::Memory::MF_WRITE, EC);
    if (EC)
      return createStringError("cannot allocate " + O.Name + " of " +
                               Twine(O.Size) + " bytes: " + EC.message());
    Result->Whole.emplace_back(Block);
    O.Host = static_cast<uint8_t *>(Block.base()) + B.Misalignment;
    L.fill(Index, 0, {O.Host, O.Size});
  }
  return Result;
}

std::unique_ptr<Buffers>
Buffers::borrow(ArrayRef<MutableArrayRef<uint8_t>> Blocks) {
  auto Result = std::make_unique<Buffers>();
  for (auto [Index, Block] : enumerate(Blocks))
    Result->Objects.push_back(
        {reinterpret_cast<uint64_t>(Block.data()), Block.size(), Block.data(),
         nullptr, false,
         Result->Names.emplace_back("allocation " + utostr(Index + 1))});
  return Result;
}

uint64_t Buffers::address(unsigned Buffer) const {
  return Objects[Buffer + 1].Start;
}

Error Buffers::read(unsigned Buffer, uint64_t Offset,
                    MutableArrayRef<uint8_t> Out) const {
  const Object &O = Objects[Buffer + 1];
  assert(Offset + Out.size() <= O.Size && "reading beyond a buffer");
  if (O.Sparse)
    O.Sparse->read(Offset, Out);
  else
    std::copy_n(O.Host + Offset, Out.size(), Out.begin());
  return Error::success();
}

std::optional<std::vector<Range>> Buffers::written(unsigned Buffer) const {
  if (!isSparse())
    return std::nullopt;
  return Sparse[Buffer].written();
}
