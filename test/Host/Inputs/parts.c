/* Calls the named functions of the program, or of the library before them. */
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

int main(int argc, char **argv) {
  void *where = dlopen(NULL, RTLD_NOW);
  unsigned shared_bytes = 0;
  for (int i = 1; i < argc; ++i) {
    if (strchr(argv[i], '/')) {
      where = dlopen(argv[i], RTLD_NOW);
    } else if (strcmp(argv[i], "close") == 0) {
      dlclose(where);
    } else if (strcmp(argv[i], "large") == 0) {
      shared_bytes = 60000;
    } else {
      puts(argv[i]);
      fflush(stdout);
      ((void (*)(unsigned))dlsym(where, argv[i]))(shared_bytes);
    }
  }
  return 0;
}
