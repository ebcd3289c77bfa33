//===- Launcher.c - What a wheel puts on the PATH -------------------------===//
//
// It becomes the command of the same name in the Python package. A script for
// Python would take longer to start than the command, and would hand on the
// signals that Python ignores.
//
//===----------------------------------------------------------------------===//

#include <errno.h>
#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/// From the folder of scripts: where `pip install --target` puts packages, and
/// where all other schemes do. One folder may serve several Pythons, which may
/// have other releases of gpuidx.
#define PATTERN                                                                \
  "/../{.,lib*/*/*-packages}/gpuidx-" GPUIDX_VERSION                           \
  ".dist-info/../gpuidx/bin/" GPUIDX_COMMAND

/// That of gpuidx-exec and env(1) for a fault of their own.
enum { ExitOurFault = 125 };

static int fail(const char *What, const char *Why) {
  fprintf(stderr, GPUIDX_COMMAND ": error: %s: %s\n", What, Why);
  return ExitOurFault;
}

int main(int Argc, char **Argv) {
  char Self[PATH_MAX];
  if (!realpath("/proc/self/exe", Self))
    return fail("/proc/self/exe", strerror(errno));

  char Pattern[PATH_MAX + PATH_MAX + sizeof PATTERN], *End = Pattern;
  for (const char *C = Self, *Name = strrchr(Self, '/'); C != Name; ++C) {
    if (strchr("\\*?[]{},", *C))
      *End++ = '\\';
    *End++ = *C;
  }
  memcpy(End, PATTERN, sizeof PATTERN);
  glob_t Found;
  if (glob(Pattern, GLOB_BRACE, NULL, &Found))
    return fail(Self, "its environment lacks the Python package "
                      "gpuidx " GPUIDX_VERSION "; install the wheel again");
  execv(Found.gl_pathv[0], Argv);
  return fail(Found.gl_pathv[0], strerror(errno));
}
