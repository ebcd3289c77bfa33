/* A CUDA driver that does nothing, with one context. It counts the launches of
 * variants, whose handles are odd. */
#include <stddef.h>
#include <stdint.h>
#include <string.h>

static char Modules[8], Loaded;
long NullDriverVariants;

int cuModuleLoad(void **Module, const char *Path) {
  *Module = Modules + Loaded++;
  return 0;
}
int cuModuleLoadData(void **Module, const void *Image) {
  return cuModuleLoad(Module, NULL);
}
int cuModuleGetFunction(uintptr_t *Function, void *Module, const char *Name) {
  uintptr_t Hash = 0;
  for (const char *At = Name; *At; ++At)
    Hash = 31 * Hash + *At;
  *Function = 2 * Hash + (strstr(Name, "__gpuidx_") != NULL);
  return 0;
}
/* Those of permute4 and broadcast4. */
int cuFuncGetParamInfo(void *Function, size_t Index, size_t *At, size_t *Size) {
  *At = Index < 4 ? 8 * Index : 56;
  *Size = Index < 3 ? 8 : 32;
  return Index > 4;
}
int cuCtxGetId(void *Context, unsigned long long *Id) {
  *Id = 1;
  return 0;
}
int cuStreamIsCapturing(void *Stream, int *Status) { return *Status = 0; }
int cuMemcpyHtoDAsync_v2(void) { return 0; }
int cuLaunchKernel(uintptr_t Function) {
  NullDriverVariants += Function & 1;
  return 0;
}
