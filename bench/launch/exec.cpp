// Times cuLaunchKernel on the host. It is linked with null_driver.c.
#include "cases.h"
#include "timer.h"
#include <cstring>
#include <string>

extern "C" {
extern long NullDriverVariants;
int cuModuleLoad(void **, const char *);
int cuModuleGetFunction(void **, void *, const char *);
int cuMemcpyHtoDAsync_v2(uint64_t, const void *, size_t, void *);
int cuLaunchKernel(void *, unsigned, unsigned, unsigned, unsigned, unsigned,
                   unsigned, unsigned, void *, void **, void **);
}

/// Taichi copies the arguments, and then looks each task up and launches it.
static void timeTaichi(const char *Path) {
  void *Module = nullptr;
  cuModuleLoad(&Module, Path);
  uint64_t Context[4] = {4096},
           Block[] = {4000 + (3000UL << 32), Input, Output};
  void *Arguments[] = {Context};
  NullDriverVariants = 0;
  measure("a task of Taichi's", [&] {
    void *Function = nullptr;
    cuMemcpyHtoDAsync_v2(Context[0], Block, sizeof(Block), nullptr);
    cuModuleGetFunction(&Function, Module, "flip_kernel_2_range_for");
    cuLaunchKernel(Function, 8448, 1, 1, 128, 1, 1, 0, nullptr, Arguments,
                   nullptr);
  });
  std::puts(NullDriverVariants ? "    a variant" : "    the original");
}

int main(int, char **Argv) {
  void *Module = nullptr;
  cuModuleLoad(&Module, Argv[1]);
  auto Time = [&](const std::string &Name, const Case &C, bool IsPacked) {
    void *Function = nullptr;
    cuModuleGetFunction(&Function, Module, C.Kernel);
    int64_t Words[11] = {Output, Input, C.Count};
    std::memcpy(Words + 3, C.Extents, sizeof(C.Extents));
    std::memcpy(Words + 7, C.Layout, sizeof(C.Layout));
    size_t Size = sizeof(Words);
    void *Arguments[] = {Words, Words + 1, Words + 2, Words + 3, Words + 7};
    void *Extra[] = {reinterpret_cast<void *>(1), Words,
                     reinterpret_cast<void *>(2), &Size, nullptr};
    NullDriverVariants = 0;
    measure(Name.c_str(), [&] {
      cuLaunchKernel(Function, Blocks, 1, 1, Threads, 1, 1, 0, /*Stream=*/Cases,
                     IsPacked ? nullptr : Arguments,
                     IsPacked ? Extra : nullptr);
    });
    std::puts(NullDriverVariants ? "    a variant" : "    the original");
  };
  for (const Case &C : Cases)
    Time(C.Name, C, /*IsPacked=*/false);
  Time("permute4, packed", Cases[0], /*IsPacked=*/true);
  Time("without a plan", {"", "unknown"}, /*IsPacked=*/false);
  timeTaichi(Argv[2]);
}
