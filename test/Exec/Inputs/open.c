// Runs client.c from a library.

#include <dlfcn.h>

#ifndef FLAGS
#define FLAGS RTLD_NOW
#endif

int main(int Argc, char **Argv) {
  int (*Start)(int, char **) = dlsym(dlopen("./libclient.so", FLAGS), "start");
  Start(Argc, Argv);
}
