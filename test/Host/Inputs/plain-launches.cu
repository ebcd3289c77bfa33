// Launches each kernel of plain.cu. Before a launch it prints the arguments for
// gpuidx-plan; after it, a hash of the output.
#include "api.h"
#include "plain.cu"
#include <stdio.h>

constexpr size_t BufferBytes = 1 << 16;
static char *Out, *In;

template <typename T> static void printArgument(T Value) {
  printf(" --arg=bytes:");
  for (size_t I = 0; I < sizeof(T); ++I)
    printf("%02x", reinterpret_cast<const unsigned char *>(&Value)[I]);
}

template <typename T> struct Same {
  using Type = T;
};

template <typename... Ts>
static void launch(const char *Name, void (*Kernel)(Ts...), dim3 Grid,
                   dim3 Block, typename Same<Ts>::Type... Values) {
  printf("plan --kernel=%s --grid=%u,%u,%u --block=%u,%u,%u", Name, Grid.x,
         Grid.y, Grid.z, Block.x, Block.y, Block.z);
  (printArgument(Values), ...);
  printf("\n");
  // The stand-in's device memory is the host's.
  __builtin_memset(Out, 0, BufferBytes);
  Kernel<<<Grid, Block>>>(Values...);
  u64 Hash = 0;
  for (size_t I = 0; I < BufferBytes; ++I)
    Hash = Hash * 1000003 + Out[I];
  printf("result %llx\n", Hash);
}
#define LAUNCH(Kernel, ...) launch(#Kernel, Kernel, __VA_ARGS__)

int main() {
  GPU(Malloc)(reinterpret_cast<void **>(&Out), BufferBytes);
  GPU(Malloc)(reinterpret_cast<void **>(&In), BufferBytes);
  auto *To = reinterpret_cast<float *>(Out),
       *From = reinterpret_cast<float *>(In);
  for (size_t I = 0; I < BufferBytes / sizeof(float); ++I)
    From[I] = 1 + I * I % 4099 / 4096.0F;

  LAUNCH(broadcast2, 5, 256, To, From, 1200, {{40, 30}}, {{1, 30}});
  LAUNCH(broadcast2, 5, 256, To, From, 1200, {{40, 30}}, {{40, 30}});
  LAUNCH(broadcast4, 5, 256, To, From, 1200, {{10, 6, 5, 4}}, {{10, 1, 5, 1}});
  LAUNCH(broadcast4, 5, 256, To, From, 1200, {{10, 6, 5, 4}}, {{10, 6, 5, 4}});
  LAUNCH(permute4, 5, 256, To, From, 1200, {{10, 6, 5, 4}}, {{1, 50, 10, 300}});
  LAUNCH(permute4, 5, 256, To, From, 1200, {{10, 6, 5, 4}}, {{1, 10, 60, 300}});
  LAUNCH(broadcast3_loop, 2, 256, To, From, 1920, {{32, 20, 3}}, {{32, 1, 3}});
  LAUNCH(broadcast_static, 4, 256, To, From, 1000, 16384);
  LAUNCH(ndrange_fill3, 8, 256, To, 1.5F, {{60, 7, 4}}, {{2, 2, 2}},
         {{32, 4, 2}}, {{60, 7, 4}});
  LAUNCH(upsample_nchw, 5, 256, To, From, 1080, 3, 4, 5, 3);
  LAUNCH(shared_window, 2, 192, To, From, 10);
  LAUNCH(global_window, 4, 256, To, From, 1000);
  LAUNCH(stencil7, dim3(1, 1, 3), dim3(32, 8), To, From, 34, 10, 5);
  LAUNCH(triad_cube_f32, 4, 256, To, From, From, 2, 1000);
  LAUNCH(triad_cube_f64, 4, 256, (double *)Out, (double *)In, (double *)In, 2,
         1000);
  LAUNCH(triad_half_f32, 4, 256, To, From, From, 2, 1000);
  LAUNCH(triad_int_f32, 4, 256, To, From, From, 2, 1000, 3);
  LAUNCH(saxpy, 4, 256, To, From, 2, 1000);
  LAUNCH(matmul_tiled, dim3(2, 2), dim3(16, 16), To, From, From, 32);
  for (int I = 0; I < 2000; ++I)
    reinterpret_cast<int *>(In)[I] = I;
  LAUNCH(block_sum, 8, 256, (int *)Out, (int *)In, 2000);
}
