// A static kernel and a template kernel. Link it before around.cpp.
#include "rows.h"

static __global__ ROWS(local) template <int>
__global__ ROWS(shared)

    void launchLocal(unsigned Blocks) {
  LAUNCH(local, Blocks, 128 / Blocks);
}

int main() { LAUNCH(shared<0>, 2, 64); }
