//===- Runtime.h - What translated kernels call -----------------*- C++ -*-===//
//
// A translated kernel has no host pointers. Device addresses are integers that
// name a space, a slot in it, and an offset from the middle of the slot:
//
//   Global, Static    | space:3 | slot:9 |           offset:52 |
//   Shared, Private   | space:3 | 0 ... 0 | slot:11 | offset:20 |
//
// So every run sees the same addresses, shared and private pointers fit 32
// bits, and an access far outside its object does not land in another. Only
// borrowed buffers keep the host's addresses, which are all in slot 0.
//
//===----------------------------------------------------------------------===//

#ifndef GPUIDX_LIB_HARNESS_CPU_RUNTIME_H
#define GPUIDX_LIB_HARNESS_CPU_RUNTIME_H

#include "gpuidx/Harness/CPUDevice.h"
#include <csetjmp>

namespace gpuidx::harness::cpu {

/// Static holds the parameters and the module's variables.
enum Space : unsigned { Global, Static, Shared, Private, NumSpaces };

constexpr unsigned SpaceShift = 61;
constexpr unsigned slotShift(Space S) { return S < Shared ? 52 : 20; }
constexpr unsigned maxSlots(Space S) { return S < Shared ? 512 : 2048; }
constexpr uint64_t maxObjectSize(Space S) {
  return uint64_t(1) << (slotShift(S) - 1);
}
constexpr uint64_t aperture(Space S) { return uint64_t(S) << SpaceShift; }
/// Buffers are not next to each other, where a stride of a power of two would
/// reach from one into another. These are inverses modulo their number.
constexpr uint64_t BufferSpacing = 13, InverseSpacing = 197;
static_assert(BufferSpacing * InverseSpacing % maxSlots(Global) == 1);
constexpr uint64_t slotAddress(Space S, uint64_t Slot) {
  uint64_t Place = S == Global ? Slot * BufferSpacing % maxSlots(S) : Slot;
  return aperture(S) + (Place << slotShift(S)) + maxObjectSize(S);
}
constexpr uint64_t slotOf(Space S, uint64_t Address) {
  uint64_t Place = (Address - aperture(S)) >> slotShift(S);
  return S == Global ? Place * InverseSpacing % maxSlots(S) : Place;
}

/// Fills memory that a kernel reads before it has written it.
constexpr uint8_t Uninitialized = 0xa5;

class SparseBuffer;

struct Object {
  uint64_t Start = 0, Size = 0;
  uint8_t *Host = nullptr;
  SparseBuffer *Sparse = nullptr; ///< In place of Host.
  bool ReadOnly = false;
  llvm::StringRef Name;
};

/// The position of an instruction in a list that the translator keeps; 0 is
/// none. A value's shadow is the site at which it became poison.
using SiteId = uint32_t;

/// Indexes Thread::Ids. The first four have an entry for each dimension.
enum Id : unsigned {
  ThreadId = 0,
  BlockId = 3,
  BlockSize = 6,
  GridSize = 9,
  FlatId = 12,
  SharedBytes,
  NumIds
};

struct Incident {
  enum Kind : uint32_t {
    None,
    Exit,      ///< The thread ends, and all is well.
    Fault,     ///< Stops the launch.
    CannotRun, ///< Stops it too, through no fault of the kernel.
    Poison     ///< Or other undefined behaviour. Is reported at the end.
  } What = None;
  SiteId Site = 0;
  /// Where the poison arose, or where other threads wait.
  SiteId OtherSite = 0;
  /// If empty, the site says what happened.
  std::string Message;
  Dim3 Block{}, Thread{};
};

enum class WarpOp : uint32_t {
  Read, ///< The value of the lane that the operand names; 0 if it is inactive.
  First,
  Ballot,
  Match,
  Add,
  FAdd,
  SMin,
  SMax,
  UMin,
  UMax,
  And,
  Or,
  Xor
};

struct Job;
class Worker;

struct Thread {
  /// Translated code reads these, at offset 0.
  uint32_t Ids[NumIds];
  llvm::ArrayRef<Object> Objects[NumSpaces];
  uint64_t IterationsLeft;
  uintptr_t StackLimit;
  const CPUOptions *Options;
  const Job *Launch;
  Worker *Owner;
  Incident Stop, Undefined;
  /// Leaves translated code, whose frames cannot be unwound.
  std::jmp_buf Escape;

  std::vector<Object> Privates;
  std::vector<std::vector<uint8_t>> PrivateBytes;

  /// Records an incident; `leave` must follow.
  void record(Incident::Kind What, SiteId Site, std::string Message = {});
  /// Records undefined behaviour, after which the thread goes on.
  void note(SiteId Site, SiteId Origin, std::string Message = {});
  /// No caller may hold an object with a destructor.
  [[noreturn]] void leave() { std::longjmp(Escape, 1); }
};

/// An access's size, at most 8, and the alignment that it claims.
constexpr uint32_t accessCode(unsigned Size, unsigned Log2Alignment) {
  return Size | Log2Alignment << 8;
}

// An access whose code is 0 is predicated off.
uint64_t load(Thread *T, uint64_t Address, uint32_t Code, SiteId Site);
void store(Thread *T, uint64_t Address, uint64_t Bits, uint32_t Code,
           SiteId Site);
/// The host's address for an atomic operation.
void *locate(Thread *T, uint64_t Address, uint32_t Code, SiteId Site);
void copyBytes(Thread *T, uint64_t To, uint64_t From, uint64_t Size,
               SiteId Site);
void setBytes(Thread *T, uint64_t To, uint32_t Byte, uint64_t Size,
              SiteId Site);
/// Site, unless Result is Base or both are within one object; else 0.
SiteId checkInBounds(Thread *T, uint64_t Base, uint64_t Result, SiteId Site);

/// Starts a function. Returns the mark to which `endFrame` frees allocas.
uint32_t beginFrame(Thread *T, SiteId Site);
void endFrame(Thread *T, uint32_t Mark);
uint64_t allocatePrivate(Thread *T, uint64_t Size, SiteId Site);

void stopIf(Thread *T, uint32_t Condition, uint32_t Kind, SiteId Site);
void usePoison(Thread *T, SiteId Origin, SiteId Site);
void countIteration(Thread *T, SiteId Site);
void mark(Thread *T, uint32_t Bits);

/// Waits for the block's other threads, at the same site if Aligned. Returns
/// how many came in the high half, and how many of them voted in the low.
uint64_t barrier(Thread *T, uint32_t Vote, uint32_t Aligned, SiteId Site);
/// Waits for the lanes in Mask or, if it is 0, for those that come this way.
uint64_t warpOperation(Thread *T, uint32_t Op, uint64_t Mask, uint64_t Value,
                       uint32_t Operand, SiteId Site);

/// A floating-point instruction that LLVM IR has no plain form for.
struct FloatOp {
  enum Opcode : uint8_t {
    Add,
    Sub,
    Mul,
    Div,
    Fma,
    Rcp,
    Sqrt,
    Rsqrt,
    Exp2,
    Log2,
    Sin,
    Cos,
    Tanh,
    Min,
    Max,
    Abs,
    Floor,
    Ceil,
    Trunc,
    Rint,
    Saturate,
    Convert ///< Saturates, and takes NaN to 0, if To is an integer.
  } Op = Add;
  enum Rounding : uint8_t { Nearest, Zero, Up, Down } Round = Nearest;
  bool Flush = false, Approximate = false;
  /// A float among them has 4 or 8 bytes.
  ScalarType From, To;
};

/// Op holds the bytes of a FloatOp; the others are bits.
uint64_t floatOperation(Thread *T, uint64_t Op, uint64_t A, uint64_t B,
                        uint64_t C);

} // namespace gpuidx::harness::cpu

#endif
