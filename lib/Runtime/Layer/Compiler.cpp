//===- Compiler.cpp - Having variants made in another process -------------===//
//
// The program then needs no LLVM, and survives whatever the compiler does. It
// may reap children or ignore their end, so the exit status is not used: an
// answer is good if its checksum is. Files in memory take the place of pipes,
// which raise signals and stay open in a child that another thread forks.
//
//===----------------------------------------------------------------------===//

#include "Compiler.h"
#include "../Settings.h"
#include "Descriptor.h"
#include "Handlers.h"
#include "Symbols.h"
#include <csignal>
#include <cstdio>
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>

using namespace gpuidx;
using namespace gpuidx::layer;

void layer::logOriginals(const char *Reason) {
  if (launch::settings().Logs)
    std::fprintf(stderr, "gpuidx: an image keeps its original kernels: %s\n",
                 Reason);
}

/// Runs Command to its end, with the Files as descriptors 0, 1 and 3. Returns
/// an error number.
static int run(const std::vector<char *> &Command,
               const Descriptor (&Files)[3]) {
  // Its own NVRTC must not come back to us.
  std::vector<char *> Environment;
  for (char **Entry = environ; Entry && *Entry; ++Entry)
    if (std::string_view(*Entry).rfind("LD_PRELOAD=", 0) != 0)
      Environment.push_back(*Entry);
  Environment.push_back(nullptr);

  // The program may have closed its standard streams, and ours took their
  // numbers.
  auto Above = [](const Descriptor &D) {
    return Descriptor(fcntl(D.Number, F_DUPFD_CLOEXEC, 4));
  };
  const Descriptor In = Above(Files[0]), Out = Above(Files[1]),
                   Other = Above(Files[2]);
  posix_spawn_file_actions_t Actions;
  posix_spawn_file_actions_init(&Actions);
  posix_spawnattr_t Attributes;
  posix_spawnattr_init(&Attributes);
  sigset_t None, Needed;
  sigemptyset(&None);
  sigemptyset(&Needed);
  sigaddset(&Needed, SIGCHLD);
  sigaddset(&Needed, SIGALRM);
  posix_spawnattr_setsigmask(&Attributes, &None);
  posix_spawnattr_setsigdefault(&Attributes, &Needed);
  posix_spawnattr_setflags(&Attributes,
                           POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);

  pid_t Child = 0;
  int Error = 0;
  for (auto [From, To] : {std::pair{&In, 0}, {&Out, 1}, {&Other, 3}})
    if (!Error)
      Error = posix_spawn_file_actions_adddup2(&Actions, From->Number, To);
  if (!Error)
    Error = posix_spawn(&Child, Command[0], &Actions, &Attributes,
                        Command.data(), Environment.data());
  posix_spawnattr_destroy(&Attributes);
  posix_spawn_file_actions_destroy(&Actions);
  if (!Error)
    TEMP_FAILURE_RETRY(waitpid(Child, nullptr, 0));
  return Error;
}

Parcel layer::compile(std::string_view PTX, std::string_view Cubin,
                      const std::vector<std::string> &Arguments) {
  std::string Program = fileAt(reinterpret_cast<void *>(run));
  Program = Program.substr(0, Program.rfind('/')) + "/gpuidx-exec-compile";
  std::vector<char *> Command{Program.data()};
  for (const std::string &Word : Arguments)
    Command.push_back(const_cast<char *>(Word.c_str()));
  if (Cubin.empty() && isFromKnownTaichi(PTX))
    Command.push_back(const_cast<char *>("--taichi"));
  Command.push_back(nullptr);

  const Descriptor Files[3];
  const int Error = Files[0].write(PTX) && Files[2].write(Cubin)
                        ? run(Command, Files)
                        : errno;
  if (std::optional<Parcel> Answer = Parcel::decode(
          Files[1].contents().value_or(""), Cubin.empty() ? PTX : Cubin))
    return std::move(*Answer);
  std::fprintf(stderr,
               "gpuidx: warning: an image keeps its original kernels: %s: %s\n",
               Program.c_str(), Error ? std::strerror(Error) : "no answer");
  return {{}, {}, "the compiler did not run"};
}
