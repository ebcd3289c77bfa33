// Launches of the rank-4 kernels of plain.cu.
#ifndef GPUIDX_BENCH_LAUNCH_CASES_H
#define GPUIDX_BENCH_LAUNCH_CASES_H

#include <cstdint>

struct Case {
  const char *Name, *Kernel;
  int64_t Count, Extents[4], Layout[4];
};

constexpr uint32_t Blocks = 75000, Threads = 256;
constexpr uintptr_t Output = 0x10000000, Input = 0x20000000;

inline Case Cases[] = {
    {"permute4",
     "permute4",
     19200000,
     {100, 60, 50, 64},
     {1, 5000, 100, 300000}},
    {"permute4, dense",
     "permute4",
     19200000,
     {100, 60, 50, 64},
     {1, 100, 6000, 300000}},
    {"permute4, wide",
     "permute4",
     19200000,
     {100, 60, 50, 64},
     {1, 5000, 100, 1LL << 40}},
    {"broadcast4", "broadcast4", 19200000, {100, 60, 50, 64}, {100, 1, 50, 1}},
    {"broadcast4, dense",
     "broadcast4",
     19200000,
     {100, 60, 50, 64},
     {100, 60, 50, 64}},
};

#endif
