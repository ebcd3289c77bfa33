//===- KeepAssembled.cpp - Keep what each ptxas reads and writes ----------===//
//
// A program named ptxas leaves a NAME.ptx and a NAME.cubin in the folder
// STANDIN_ASSEMBLED. This is loaded by LD_AUDIT, since gpuidx starts its
// compiler without LD_PRELOAD.
//
//===----------------------------------------------------------------------===//

#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fcntl.h>
#include <link.h>
#include <sys/sendfile.h>
#include <unistd.h>

static const char *Input, *Output;

unsigned la_version(unsigned Version) { return Version; }

__attribute__((constructor)) static void start(int Argc, char **Argv) {
  const char *Name = basename(Argv[0]);
  for (int I = 1; I < Argc && std::strncmp(Name, "ptxas", 5) == 0; ++I)
    if (std::strcmp(Argv[I - 1], "-o") == 0)
      Output = Argv[I];
    else if (const char *Dot = std::strrchr(Argv[I], '.');
             Dot && std::strcmp(Dot, ".ptx") == 0)
      Input = Argv[I];
}

static void keep(const char *File, const char *Suffix) {
  char Path[PATH_MAX];
  std::snprintf(Path, sizeof(Path), "%s/%d.%s",
                std::getenv("STANDIN_ASSEMBLED"), getpid(), Suffix);
  sendfile(creat(Path, 0644), open(File, O_RDONLY), nullptr, INT_MAX);
}

__attribute__((destructor)) static void finish() {
  if (!Input || !Output)
    return;
  keep(Input, "ptx");
  keep(Output, "cubin");
}
