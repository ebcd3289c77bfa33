// usage: client FILE PART OPTION...
// Compiles FILE on several threads at once, and prints one part of the result.

#include <gpuidx/compile.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { Threads = 4 };

static char Bytes[1 << 20];
static gpuidx_input Input;
static const char *const *Options;
static size_t OptionCount;

static void *compile(void *Unused) {
  // The second time shows that a failure leaves the library usable.
  gpuidx_result_free(gpuidx_compile(&Input, 1, Options, OptionCount));
  return gpuidx_compile(&Input, 1, Options, OptionCount);
}

int main(int Argc, char **Argv) {
  FILE *File = fopen(Argv[1], "rb");
  // The input need not end in a zero.
  memset(Bytes, '?', sizeof Bytes);
  Input = (gpuidx_input){"input", Bytes, fread(Bytes, 1, sizeof Bytes, File)};
  fclose(File);
  gpuidx_part Part = (gpuidx_part)strtol(Argv[2], NULL, 10);
  Options = (const char *const *)Argv + 3;
  OptionCount = Argc - 3;

  pthread_t Workers[Threads];
  for (int I = 0; I < Threads; ++I)
    pthread_create(&Workers[I], NULL, compile, NULL);
  gpuidx_result *First = compile(NULL);
  size_t Size;
  const char *Expected = gpuidx_result_part(First, Part, &Size);
  for (int I = 0; I < Threads; ++I) {
    void *Result;
    size_t OtherSize;
    pthread_join(Workers[I], &Result);
    const char *Other = gpuidx_result_part(Result, Part, &OtherSize);
    if (OtherSize != Size || memcmp(Other, Expected, Size + 1) != 0)
      abort();
    gpuidx_result_free(Result);
  }
  fwrite(Expected, 1, Size, stdout);
  fprintf(stderr, "status %d\n", gpuidx_result_status(First));
  gpuidx_result_free(First);
  return 0;
}
