//===- Worker.h - Run whole blocks on one host thread -----------*- C++ -*-===//

#ifndef GPUIDX_LIB_HARNESS_CPU_WORKER_H
#define GPUIDX_LIB_HARNESS_CPU_WORKER_H

#include "Runtime.h"

namespace gpuidx::harness::cpu {

/// What all blocks of a launch have in common.
struct Job {
  void (*Entry)(Thread *, const uint8_t *Parameters);
  const uint8_t *Parameters;
  Dim3 Grid, Block;
  uint32_t SharedBytes;
  unsigned WarpSize;
  /// Whether threads wait for each other, and so need a stack each.
  bool Cooperative;
  const CPUOptions *Options;
  /// The shared objects have no Host: each worker has its own bytes.
  llvm::ArrayRef<Object> Globals, Statics, Shareds;
  NDRange OpenCL;
  /// Whether a barrier is undefined once a thread of the block has ended.
  bool BarriersNeedAll;
};

class Worker {
public:
  Worker();
  ~Worker();

  void begin(const Job &J);
  /// Runs a block of that job. Returns what stopped it, if anything did.
  Incident runBlock(uint64_t Number);
  /// The first use of poison in that block, if there was one.
  Incident Undefined;

  /// What a suspended thread waits for.
  struct Request {
    enum { Nothing, Barrier, Warp, SubGroup, Finished } Kind = Nothing;
    SiteId Site = 0;
    bool Aligned = false;
    WarpOp Op = WarpOp::Read;
    uint64_t Mask = 0, Value = 0;
    uint32_t Operand = 0;
  };
  /// Suspends T until its request is answered.
  uint64_t wait(Thread &T, const Request &R);
  /// The same for a Barrier or a SubGroup. Returns what each thread of that
  /// group gave, until T next waits.
  llvm::ArrayRef<uint64_t> exchange(Thread &T, const Request &R);
  /// Stands for the value of a thread that did not come.
  static constexpr uint64_t Absent = Uninitialized * (UINT64_MAX / 0xff);

private:
  struct Fiber;

  void prepare(Thread &T, uint64_t Block);
  void runThread(Thread &T);
  void collect(Thread &T);
  void runInTurn(uint64_t Block);
  void runAsFibers(uint64_t Block);
  void start(unsigned Index);
  void resume(Fiber &F);
  bool answerWarp(unsigned First);
  bool answerSubGroup(unsigned First);
  bool answerBarrier();
  void reportDeadlock(Fiber &F, const char *Why, SiteId Other);

  const Job *Current = nullptr;
  /// Of the block that runs, which may be a partial one.
  Dim3 Size{};
  unsigned NumThreads = 0;
  std::vector<uint64_t> Given;
  std::vector<Object> Shareds;
  std::vector<uint8_t> SharedMemory;
  std::vector<std::unique_ptr<Fiber>> Fibers;
  Incident Stop;
};

} // namespace gpuidx::harness::cpu

#endif
