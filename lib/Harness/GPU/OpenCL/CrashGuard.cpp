//===- CrashGuard.cpp - Outlive a kernel that crashes a CPU ---------------===//

#include "CrashGuard.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Errno.h"
#include <atomic>
#include <csignal>
#include <pthread.h>
#include <semaphore.h>
#include <unistd.h>

using namespace llvm;
using namespace gpuidx::harness;
using namespace gpuidx::harness::opencl;

// SIGFPE is the driver's: a division by zero must not stop a kernel.
constexpr int Signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGTRAP, SIGABRT};

static struct sigaction Earlier[std::size(Signals)];
static std::atomic<int> Crash;
static pthread_t Waiter;
static sem_t Woken;

static void restoreHandlers() {
  for (auto [Signal, Action] : zip(Signals, Earlier))
    sigaction(Signal, &Action, nullptr);
}

static void onCrash(int Signal) {
  if (pthread_equal(pthread_self(), Waiter)) {
    restoreHandlers();
    std::raise(Signal);
    return;
  }
  Crash = Signal;
  CrashGuard::wake();
  while (true)
    pause();
}

CrashGuard::CrashGuard() {
  sem_init(&Woken, 0, 0);
  Waiter = pthread_self();
  struct sigaction Own = {};
  Own.sa_handler = onCrash;
  for (auto [Signal, Action] : zip(Signals, Earlier))
    sigaction(Signal, &Own, &Action);
}

CrashGuard::~CrashGuard() {
  // The kernel's other threads are still running, and may crash too.
  if (!Crash)
    restoreHandlers();
}

void CrashGuard::wait() { sys::RetryAfterSignal(-1, sem_wait, &Woken); }
void CrashGuard::wake() { sem_post(&Woken); }
int opencl::crashSignal() { return Crash; }
