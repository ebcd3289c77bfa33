//===- Tool.cpp - How each command starts and ends ------------------------===//

#include "gpuidx/Support/Tool.h"
#include "gpuidx/Support/ScratchFile.h"
#include "llvm/Support/Signals.h"
#include "llvm/Support/WithColor.h"
#include <csignal>

using namespace llvm;
using namespace gpuidx;

constexpr int ExitBadInput = 2;

static StringRef ToolName;

[[noreturn]] static void fail(const Twine &Message) {
  WithColor::error(errs(), ToolName) << Message << '\n';
  sys::RunInterruptHandlers();
  std::_Exit(ExitBadInput);
}

/// Runs before the streams' destructors, to which a failure is a fatal error.
static void checkStandardStreams() {
  outs().flush();
  if (outs().has_error())
    fail("cannot write the standard output: " + outs().error().message());
  if (errs().has_error())
    std::_Exit(ExitBadInput);
}

static void endBySignal(int Signal) {
  sys::RunInterruptHandlers();
  std::signal(Signal, SIG_DFL);
  std::raise(Signal);
}

InitTool::InitTool(StringLiteral Name, int &Argc, char **&Argv) {
  // LLVM takes some of these for crashes. It also acts on those that nohup or a
  // shell has turned off, and would remove files that are still needed.
  SmallVector<std::pair<int, void (*)(int)>, 6> Handlers;
  for (int Signal : {SIGHUP, SIGINT, SIGPIPE, SIGQUIT, SIGTERM, SIGXCPU}) {
    struct sigaction Inherited;
    sigaction(Signal, nullptr, &Inherited);
    Handlers.emplace_back(
        Signal, Inherited.sa_handler == SIG_IGN ? SIG_IGN : endBySignal);
  }
  LLVM.emplace(Argc, Argv);
  for (auto [Signal, Handler] : Handlers)
    std::signal(Signal, Handler);
  // The write then fails. Ignoring it would not reach clang and lld, which
  // install handlers of their own.
  sigset_t TooLarge;
  sigemptyset(&TooLarge);
  sigaddset(&TooLarge, SIGXFSZ);
  pthread_sigmask(SIG_BLOCK, &TooLarge, nullptr);
  ScratchFile::removeOnSignals();

  ToolName = Name;
  // The streams must be older than the check, to outlive it.
  outs();
  errs();
  std::atexit(checkStandardStreams);
}

void InitTool::blameFatalErrorsOn(std::string &Input) {
  install_fatal_error_handler(
      [](void *Input, const char *Reason, bool) {
        fail(*static_cast<std::string *>(Input) +
             ": LLVM cannot compile this: " + Reason);
      },
      &Input);
}
