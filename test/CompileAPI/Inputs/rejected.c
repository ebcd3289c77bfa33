// usage: rejected GOOD BAD OPTION...
// Compiles BAD, which LLVM rejects, and GOOD in turn on several threads. Prints
// BAD's log, and how many bytes stay allocated for each time that it failed.

#include <gpuidx/compile.h>
#include <malloc.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { Threads = 3, Rounds = 8, MaxBytes = 1 << 20 };

static gpuidx_input Good, Bad;
static const char *const *Options;
static size_t OptionCount;
static gpuidx_result *Expected;

static gpuidx_input readInput(const char *Path, char *Bytes) {
  FILE *File = fopen(Path, "rb");
  gpuidx_input Input = {Path, Bytes, fread(Bytes, 1, MaxBytes, File)};
  fclose(File);
  return Input;
}

static void *alternate(void *Unused) {
  for (int I = 0; I < Rounds; ++I) {
    gpuidx_result_free(gpuidx_compile(&Bad, 1, Options, OptionCount));
    gpuidx_result *Result = gpuidx_compile(&Good, 1, Options, OptionCount);
    if (strcmp(gpuidx_result_part(Result, GPUIDX_PART_CODE, NULL),
               gpuidx_result_part(Expected, GPUIDX_PART_CODE, NULL)) != 0)
      abort();
    gpuidx_result_free(Result);
  }
  return Unused;
}

static long allocatedAfterRounds(void) {
  pthread_t Workers[Threads];
  for (int I = 0; I < Threads; ++I)
    pthread_create(&Workers[I], NULL, alternate, NULL);
  for (int I = 0; I < Threads; ++I)
    pthread_join(Workers[I], NULL);
  struct mallinfo2 Heap = mallinfo2();
  return (long)(Heap.uordblks + Heap.hblkhd);
}

int main(int Argc, char **Argv) {
  static char GoodBytes[MaxBytes], BadBytes[MaxBytes];
  Good = readInput(Argv[1], GoodBytes);
  Bad = readInput(Argv[2], BadBytes);
  Options = (const char *const *)Argv + 3;
  OptionCount = Argc - 3;

  Expected = gpuidx_compile(&Good, 1, Options, OptionCount);
  gpuidx_result *Failed = gpuidx_compile(&Bad, 1, Options, OptionCount);
  printf("status %d\n%s", gpuidx_result_status(Expected),
         gpuidx_result_part(Failed, GPUIDX_PART_LOG, NULL));
  gpuidx_result_free(Failed);

  long Before = allocatedAfterRounds();
  long Kept = (allocatedAfterRounds() - Before) / (Threads * Rounds);
  printf("%ld bytes are kept, which is %s\n", Kept,
         Kept < 4096 ? "little" : "a leak");

  for (int Signal = 1; Signal <= SIGSYS; ++Signal) {
    struct sigaction Action;
    sigaction(Signal, NULL, &Action);
    if (Action.sa_handler != SIG_DFL && Action.sa_handler != SIG_IGN)
      printf("signal %d has a handler\n", Signal);
  }
  gpuidx_result_free(Expected);
  return 0;
}
