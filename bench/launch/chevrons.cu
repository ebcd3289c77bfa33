// Times a `<<<>>>` launch on the host. It is linked with null_runtime.c.
#include "plain.cu"

#include "cases.h"
#include "timer.h"
#include <cstring>

int main() {
  auto *To = reinterpret_cast<float *>(Output);
  auto *From = reinterpret_cast<const float *>(Input);
  auto *Stream = reinterpret_cast<cudaStream_t>(&Cases);
  for (const Case &C : Cases) {
    Dims<4> Extents, Layout;
    std::memcpy(&Extents, C.Extents, sizeof(Extents));
    std::memcpy(&Layout, C.Layout, sizeof(Layout));
    auto *Kernel = std::strcmp(C.Kernel, "permute4") ? broadcast4 : permute4;
    measure(C.Name, [&] {
      Kernel<<<Blocks, Threads, 0, Stream>>>(To, From, C.Count, Extents,
                                             Layout);
    });
  }
}
