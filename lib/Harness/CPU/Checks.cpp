//===- Checks.cpp - Checked accesses, and the other faults of one thread --===//

#include "Buffers.h"
#include "llvm/ADT/StringExtras.h"
#include <cstring>

using namespace llvm;
using namespace gpuidx::harness;
using namespace gpuidx::harness::cpu;

static Incident incident(const Thread &T, Incident::Kind What, SiteId Site) {
  Incident Result;
  Result.What = What;
  Result.Site = Site;
  std::copy_n(T.Ids + BlockId, 3, Result.Block.begin());
  std::copy_n(T.Ids + ThreadId, 3, Result.Thread.begin());
  return Result;
}

void Thread::record(Incident::Kind What, SiteId Site, std::string Message) {
  Stop = incident(*this, What, Site);
  Stop.Message = std::move(Message);
}

void Thread::note(SiteId Site, SiteId Origin, std::string Message) {
  if (Undefined.What)
    return;
  Undefined = incident(*this, Incident::Poison, Site);
  Undefined.OtherSite = Origin;
  Undefined.Message = std::move(Message);
}

/// One that starts at Address comes before one that ends there.
static const Object *borrowedAt(const Thread &T, uint64_t Address) {
  const Object *Found = nullptr;
  for (const Object &O : T.Objects[Global].drop_front())
    if (Address - O.Start < O.Size)
      return &O;
    else if (Address - O.Start == O.Size)
      Found = &O;
  return Found;
}

static inline const Object *objectAt(const Thread &T, uint64_t Address) {
  auto S = Space(Address >> SpaceShift);
  if (S >= NumSpaces)
    return nullptr;
  uint64_t Slot = slotOf(S, Address);
  if (!Slot)
    return borrowedAt(T, Address);
  return Slot < T.Objects[S].size() ? &T.Objects[S][Slot] : nullptr;
}

static inline bool contains(const Object &O, uint64_t Address, uint64_t Size) {
  return Size <= O.Size && Address - O.Start <= O.Size - Size;
}

LLVM_ATTRIBUTE_NOINLINE static void recordBadAccess(Thread &T, uint64_t Address,
                                                    uint64_t Size,
                                                    unsigned Log2Alignment,
                                                    bool IsStore, SiteId Site) {
  std::string Access =
      (IsStore ? "store of " : "load of ") + utostr(Size) + " bytes at ";
  const Object *O = objectAt(T, Address);
  if (!O)
    return T.record(Incident::Fault, Site,
                    "out-of-bounds " + Access + "address 0x" +
                        utohexstr(Address, true) + ", which is in no buffer");
  Access += "offset " + itostr(Address - O->Start) + " of " + O->Name.str();
  if (!contains(*O, Address, Size))
    return T.record(Incident::Fault, Site,
                    "out-of-bounds " + Access + ", which has " +
                        utostr(O->Size) + " bytes");
  if (IsStore && O->ReadOnly)
    return T.record(Incident::Fault, Site, Access + ", which is read-only");
  T.record(Incident::Fault, Site,
           "misaligned " + Access + ": the access claims an alignment of " +
               utostr(uint64_t(1) << Log2Alignment));
}

LLVM_ATTRIBUTE_ALWAYS_INLINE static const Object &
check(Thread &T, uint64_t Address, uint64_t Size, unsigned Log2Alignment,
      bool IsStore, SiteId Site) {
  const Object *O = objectAt(T, Address);
  if (LLVM_LIKELY(O && contains(*O, Address, Size) &&
                  !(IsStore && O->ReadOnly) &&
                  !(Address & ((uint64_t(1) << Log2Alignment) - 1))))
    return *O;
  recordBadAccess(T, Address, Size, Log2Alignment, IsStore, Site);
  T.leave();
}

/// A constant size makes the usual copies single moves, which cannot tear.
LLVM_ATTRIBUTE_ALWAYS_INLINE static void copyScalar(void *To, const void *From,
                                                    unsigned Size) {
  if (Size == 4)
    std::memcpy(To, From, 4);
  else if (Size == 8)
    std::memcpy(To, From, 8);
  else
    std::memcpy(To, From, Size);
}

uint64_t cpu::load(Thread *T, uint64_t Address, uint32_t Code, SiteId Site) {
  uint8_t Size = Code;
  if (!Size)
    return 0;
  const Object &O = check(*T, Address, Size, Code >> 8, false, Site);
  uint64_t Bits = 0;
  if (O.Sparse)
    O.Sparse->read(Address - O.Start,
                   {reinterpret_cast<uint8_t *>(&Bits), Size});
  else
    copyScalar(&Bits, O.Host + (Address - O.Start), Size);
  return Bits;
}

void cpu::store(Thread *T, uint64_t Address, uint64_t Bits, uint32_t Code,
                SiteId Site) {
  uint8_t Size = Code;
  if (!Size)
    return;
  const Object &O = check(*T, Address, Size, Code >> 8, true, Site);
  if (O.Sparse)
    O.Sparse->write(Address - O.Start,
                    {reinterpret_cast<uint8_t *>(&Bits), Size});
  else
    copyScalar(O.Host + (Address - O.Start), &Bits, Size);
}

void *cpu::locate(Thread *T, uint64_t Address, uint32_t Code, SiteId Site) {
  uint8_t Size = Code;
  const Object &O = check(*T, Address, Size, Code >> 8, true, Site);
  return O.Sparse ? O.Sparse->modify(Address - O.Start, Size)
                  : O.Host + (Address - O.Start);
}

void cpu::copyBytes(Thread *T, uint64_t To, uint64_t From, uint64_t Size,
                    SiteId Site) {
  if (!Size)
    return;
  const Object &Source = check(*T, From, Size, 0, false, Site);
  const Object &Target = check(*T, To, Size, 0, true, Site);
  SmallVector<uint8_t, 256> Bytes;
  Bytes.resize_for_overwrite(Size);
  if (Source.Sparse)
    Source.Sparse->read(From - Source.Start, Bytes);
  else
    std::memcpy(Bytes.data(), Source.Host + (From - Source.Start), Size);
  if (Target.Sparse)
    Target.Sparse->write(To - Target.Start, Bytes);
  else
    std::memcpy(Target.Host + (To - Target.Start), Bytes.data(), Size);
}

void cpu::setBytes(Thread *T, uint64_t To, uint32_t Byte, uint64_t Size,
                   SiteId Site) {
  if (!Size)
    return;
  const Object &O = check(*T, To, Size, 0, true, Site);
  if (O.Sparse)
    O.Sparse->write(To - O.Start, std::vector<uint8_t>(Size, Byte));
  else
    std::memset(O.Host + (To - O.Start), Byte, Size);
}

SiteId cpu::checkInBounds(Thread *T, uint64_t Base, uint64_t Result,
                          SiteId Site) {
  if (Base == Result)
    return 0;
  const Object *O = objectAt(*T, Base);
  return O && contains(*O, Base, 0) && contains(*O, Result, 0) ? 0 : Site;
}

uint32_t cpu::beginFrame(Thread *T, SiteId Site) {
  if (reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) < T->StackLimit) {
    T->record(Incident::Fault, Site, "stack overflow");
    T->leave();
  }
  return T->Privates.size();
}

void cpu::endFrame(Thread *T, uint32_t Mark) {
  T->Privates.resize(Mark);
  T->Objects[Private] = T->Privates;
}

uint64_t cpu::allocatePrivate(Thread *T, uint64_t Size, SiteId Site) {
  size_t Slot = T->Privates.size();
  if (Slot == maxSlots(Private) || Size > maxObjectSize(Private)) {
    T->record(Incident::CannotRun, Site,
              "more than " + utostr(maxSlots(Private) - 1) +
                  " local variables, or one of more than " +
                  utostr(maxObjectSize(Private)) + " bytes");
    T->leave();
  }
  if (T->PrivateBytes.size() <= Slot)
    T->PrivateBytes.resize(Slot + 1);
  T->PrivateBytes[Slot].assign(Size, Uninitialized);
  T->Privates.push_back({slotAddress(Private, Slot), Size,
                         T->PrivateBytes[Slot].data(), nullptr, false,
                         "a local variable"});
  T->Objects[Private] = T->Privates;
  return T->Privates.back().Start;
}

void cpu::stopIf(Thread *T, uint32_t Condition, uint32_t Kind, SiteId Site) {
  if (LLVM_LIKELY(!Condition))
    return;
  T->record(Incident::Kind(Kind), Site);
  T->leave();
}

void cpu::usePoison(Thread *T, SiteId Origin, SiteId Site) {
  if (LLVM_UNLIKELY(Origin))
    T->note(Site, Origin);
}

void cpu::countIteration(Thread *T, SiteId Site) {
  if (LLVM_LIKELY(T->IterationsLeft--))
    return;
  T->record(Incident::Fault, Site,
            "more than " + utostr(T->Options->MaxIterations) +
                " loop iterations (see --max-iterations)");
  T->leave();
}

void cpu::mark(Thread *T, uint32_t Bits) {
  if (T->Options->Marks)
    *T->Options->Marks |= Bits;
}
