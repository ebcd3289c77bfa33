//===- Worker.cpp - Run whole blocks on one host thread -------------------===//
//
// Each thread runs until it ends or must wait. When none can go on, one warp
// operation in each warp is answered, or else the barrier. If neither can be,
// the block is deadlocked. Threads that have ended are not waited for,
// though in OpenCL that is undefined.
//
//===----------------------------------------------------------------------===//

#include "Worker.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/bit.h"
#include "llvm/Support/MathExtras.h"
#include <boost/context/fiber.hpp>

using namespace llvm;
using namespace gpuidx::harness;
using namespace gpuidx::harness::cpu;

/// Mostly address space: a stack's pages are untouched until they are needed.
constexpr size_t StackSize = 1 << 20;

struct Worker::Fiber {
  Thread State;
  Request Wants;
  uint64_t Answer = 0;
  /// The other side of the switch: the thread while it is suspended, and the
  /// scheduler while it runs.
  boost::context::fiber Suspended, Scheduler;
  std::unique_ptr<char[]> Stack;
};

namespace {

/// Lends a fiber a stack that outlives it.
struct BorrowedStack {
  char *Base;
  boost::context::stack_context allocate() const {
    boost::context::stack_context Context;
    Context.size = StackSize;
    Context.sp = Base + StackSize;
    return Context;
  }
  void deallocate(boost::context::stack_context &) const {}
};

} // namespace

Worker::Worker() = default;
Worker::~Worker() = default;

void Worker::begin(const Job &J) {
  Current = &J;
  Given.resize(volume(J.Block));
  while (Fibers.size() < (J.Cooperative ? Given.size() : 1))
    Fibers.push_back(std::make_unique<Fiber>());

  constexpr uint64_t AtomicAlignment = 16;
  Shareds = J.Shareds;
  uint64_t Bytes = 0;
  for (const Object &O : Shareds)
    Bytes += alignTo(O.Size, AtomicAlignment);
  SharedMemory.resize(Bytes);
  uint8_t *Next = SharedMemory.data();
  for (Object &O : Shareds) {
    O.Host = Next;
    Next += alignTo(O.Size, AtomicAlignment);
  }
}

static void split(uint64_t Number, const Dim3 &Size, uint32_t *Out) {
  Out[0] = Number % Size[0];
  Out[1] = Number / Size[0] % Size[1];
  Out[2] = Number / Size[0] / Size[1];
}

void Worker::prepare(Thread &T, uint64_t Block) {
  split(Block, Current->Grid, T.Ids + BlockId);
  copy(Size, T.Ids + BlockSize);
  copy(Current->Grid, T.Ids + GridSize);
  T.Ids[SharedBytes] = Current->SharedBytes;
  T.Objects[Global] = Current->Globals;
  T.Objects[Static] = Current->Statics;
  T.Objects[Shared] = Shareds;
  T.Options = Current->Options;
  T.Launch = Current;
  T.Owner = this;
}

void Worker::runThread(Thread &T) {
  T.IterationsLeft = Current->Options->MaxIterations;
  T.StackLimit =
      reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) - StackSize / 2;
  endFrame(&T, 1);
  if (!setjmp(T.Escape))
    Current->Entry(&T, Current->Parameters);
}

void Worker::collect(Thread &T) {
  if (T.Undefined.What && !Undefined.What)
    Undefined = T.Undefined;
  if (T.Stop.What > Incident::Exit && !Stop.What)
    Stop = T.Stop;
  T.Undefined.What = T.Stop.What = Incident::None;
}

Incident Worker::runBlock(uint64_t Number) {
  Undefined.What = Stop.What = Incident::None;
  std::fill(SharedMemory.begin(), SharedMemory.end(), Uninitialized);
  Dim3 Position;
  split(Number, Current->Grid, Position.data());
  Size = Current->Block;
  for (unsigned Dim = 0; Dim < 3; ++Dim)
    if (Position[Dim] + 1 == Current->Grid[Dim])
      Size[Dim] -= Current->OpenCL.Missing[Dim];
  NumThreads = volume(Size);
  if (Current->Cooperative)
    runAsFibers(Number);
  else
    runInTurn(Number);
  return Stop;
}

void Worker::runInTurn(uint64_t Block) {
  Thread &T = Fibers.front()->State;
  prepare(T, Block);
  uint32_t &X = T.Ids[ThreadId], &Y = T.Ids[ThreadId + 1],
           &Z = T.Ids[ThreadId + 2];
  T.Ids[FlatId] = 0;
  for (Z = 0; Z < Size[2]; ++Z)
    for (Y = 0; Y < Size[1]; ++Y)
      for (X = 0; X < Size[0]; ++X, ++T.Ids[FlatId]) {
        runThread(T);
        collect(T);
        if (Stop.What)
          return;
      }
}

void Worker::start(unsigned Index) {
  Fiber &F = *Fibers[Index];
  split(Index, Size, F.State.Ids + ThreadId);
  F.State.Ids[FlatId] = Index;
  F.Wants = {};
  // Stacks that start at the same offset in a page would share cache sets.
  constexpr size_t Stagger = 320, Staggers = 64;
  if (!F.Stack)
    F.Stack.reset(new char[StackSize + Stagger * Staggers]);
  F.Suspended = {std::allocator_arg,
                 BorrowedStack{&F.Stack[Index % Staggers * Stagger]},
                 [this, &F](boost::context::fiber &&Scheduler) {
                   F.Scheduler = std::move(Scheduler);
                   if (!Stop.What)
                     runThread(F.State);
                   F.Wants.Kind = Request::Finished;
                   return std::move(F.Scheduler);
                 }};
}

void Worker::resume(Fiber &F) {
  F.Suspended = std::move(F.Suspended).resume();
  collect(F.State);
}

uint64_t Worker::wait(Thread &T, const Request &R) {
  Fiber &F = *Fibers[T.Ids[FlatId]];
  F.Wants = R;
  F.Scheduler = std::move(F.Scheduler).resume();
  if (Stop.What)
    T.leave();
  return F.Answer;
}

ArrayRef<uint64_t> Worker::exchange(Thread &T, const Request &R) {
  wait(T, R);
  ArrayRef<uint64_t> All = ArrayRef(Given).take_front(NumThreads);
  if (R.Kind == Request::Barrier)
    return All;
  return All.drop_front(alignDown(T.Ids[FlatId], Current->WarpSize))
      .take_front(Current->WarpSize);
}

void Worker::runAsFibers(uint64_t Block) {
  auto Threads = ArrayRef(Fibers).take_front(NumThreads);
  for (unsigned I = 0; I < NumThreads; ++I) {
    prepare(Fibers[I]->State, Block);
    start(I);
  }
  for (bool Progress = true; Progress && !Stop.What;) {
    for (const auto &F : Threads)
      if (F->Wants.Kind == Request::Nothing)
        resume(*F);
    Progress = false;
    for (unsigned First = 0; First < NumThreads; First += Current->WarpSize)
      Progress |= answerSubGroup(First) || answerWarp(First);
    Progress = Progress || answerBarrier();
  }
  // After a fault, the threads that still wait leave as soon as they wake.
  for (const auto &F : Threads)
    if (F->Wants.Kind != Request::Finished)
      resume(*F);
}

static uint64_t combine(WarpOp Op, uint64_t A, uint64_t B) {
  switch (Op) {
  case WarpOp::Add:
    return A + B;
  case WarpOp::FAdd:
    return bit_cast<uint32_t>(bit_cast<float>(uint32_t(A)) +
                              bit_cast<float>(uint32_t(B)));
  case WarpOp::SMin:
    return std::min<int64_t>(A, B);
  case WarpOp::SMax:
    return std::max<int64_t>(A, B);
  case WarpOp::UMin:
    return std::min(A, B);
  case WarpOp::UMax:
    return std::max(A, B);
  case WarpOp::And:
    return A & B;
  case WarpOp::Or:
    return A | B;
  case WarpOp::Xor:
    return A ^ B;
  default:
    return A;
  }
}

/// The answer for the lane that asks R, when the lanes in Group hold Values.
static uint64_t warpResult(const Worker::Request &R, uint64_t Group,
                           ArrayRef<uint64_t> Values) {
  if (R.Op == WarpOp::Read)
    return R.Operand < Values.size() && Group >> R.Operand & 1
               ? Values[R.Operand]
               : 0;
  uint64_t Lanes = 0;
  std::optional<uint64_t> Total;
  for (auto [Lane, Value] : enumerate(Values)) {
    if (!(Group >> Lane & 1))
      continue;
    if (R.Op == WarpOp::Match ? Value == R.Value : Value != 0)
      Lanes |= uint64_t(1) << Lane;
    Total = Total ? combine(R.Op, *Total, Value) : Value;
  }
  return R.Op == WarpOp::Ballot || R.Op == WarpOp::Match ? Lanes : *Total;
}

bool Worker::answerWarp(unsigned First) {
  auto Lanes = ArrayRef(Fibers)
                   .slice(First, NumThreads - First)
                   .take_front(Current->WarpSize);
  // Sites are numbered in program order. Taking the earliest lets lanes that
  // went through a branch catch up with those that wait after it.
  uint64_t Group = 0;
  SiteId Earliest = UINT32_MAX;
  for (const auto &Asker : Lanes) {
    const Request &R = Asker->Wants;
    if (R.Kind != Request::Warp || R.Site >= Earliest)
      continue;
    uint64_t Present = 0, Alive = 0;
    for (auto [Lane, F] : enumerate(Lanes)) {
      const Request &Other = F->Wants;
      Alive |= uint64_t(Other.Kind != Request::Finished) << Lane;
      Present |=
          uint64_t(Other.Kind == Request::Warp && Other.Op == R.Op &&
                   Other.Mask == R.Mask && (R.Mask || Other.Site == R.Site))
          << Lane;
    }
    if (!R.Mask || Present == (R.Mask & Alive)) {
      Group = Present;
      Earliest = R.Site;
    }
  }
  if (!Group)
    return false;

  SmallVector<uint64_t, 64> Values;
  for (const auto &F : Lanes)
    Values.push_back(F->Wants.Value);
  for (auto [Lane, F] : enumerate(Lanes))
    if (Group >> Lane & 1) {
      F->Answer = warpResult(F->Wants, Group, Values);
      F->Wants.Kind = Request::Nothing;
    }
  return true;
}

bool Worker::answerSubGroup(unsigned First) {
  auto Lanes = ArrayRef(Fibers)
                   .slice(First, NumThreads - First)
                   .take_front(Current->WarpSize);
  Fiber *Earliest = nullptr;
  for (const auto &F : Lanes)
    if (F->Wants.Kind == Request::SubGroup &&
        (!Earliest || F->Wants.Site < Earliest->Wants.Site))
      Earliest = F.get();
  if (!Earliest)
    return false;
  const Request R = Earliest->Wants;
  for (auto [Lane, F] : enumerate(Lanes)) {
    bool Came = F->Wants.Kind == R.Kind && F->Wants.Site == R.Site;
    Given[First + Lane] = Came ? F->Wants.Value : Absent;
    if (Came)
      F->Wants.Kind = Request::Nothing;
    else if (R.Aligned)
      Earliest->State.note(R.Site, 0,
                           "not all of a sub-group reach its operation");
  }
  return true;
}

void Worker::reportDeadlock(Fiber &F, const char *Why, SiteId Other) {
  F.State.record(Incident::Fault, F.Wants.Site, Why);
  F.State.Stop.OtherSite = Other;
  collect(F.State);
}

bool Worker::answerBarrier() {
  auto Threads = ArrayRef(Fibers).take_front(NumThreads);
  const Request *First = nullptr;
  uint64_t Arrived = 0, Votes = 0;
  for (const auto &F : Threads) {
    const Request &R = F->Wants;
    if (R.Kind == Request::Warp) {
      reportDeadlock(*F,
                     "deadlock: not all lanes in a warp operation's mask reach "
                     "it with that mask",
                     0);
      return false;
    }
    if (R.Kind != Request::Barrier)
      continue;
    if (First && (R.Aligned || First->Aligned) && R.Site != First->Site) {
      reportDeadlock(*F, "deadlock: threads wait at different barriers",
                     First->Site);
      return false;
    }
    First = &R;
    ++Arrived;
    Votes += R.Value;
  }
  for (auto [Index, F] : enumerate(Threads)) {
    Given[Index] = F->Wants.Value;
    if (F->Wants.Kind != Request::Barrier)
      continue;
    if (Arrived < NumThreads && Current->BarriersNeedAll)
      F->State.note(F->Wants.Site, 0,
                    "not all of a work-group reach its barrier");
    F->Answer = Arrived << 32 | Votes;
    F->Wants.Kind = Request::Nothing;
  }
  return Arrived;
}

uint64_t cpu::barrier(Thread *T, uint32_t Vote, uint32_t Aligned, SiteId Site) {
  return T->Owner->wait(*T, {Worker::Request::Barrier, Site, Aligned != 0,
                             WarpOp::Read, 0, Vote != 0});
}

uint64_t cpu::warpOperation(Thread *T, uint32_t Op, uint64_t Mask,
                            uint64_t Value, uint32_t Operand, SiteId Site) {
  return T->Owner->wait(*T, {Worker::Request::Warp, Site, false, WarpOp(Op),
                             Mask, Value, Operand});
}
