//===- OlderGlibc.cpp - Keep the launcher running on glibc 2.34 -----------===//
//
// LLVM's Support and libstdc++ call arc4random, which glibc has only since
// 2.36. That would rule out Ubuntu 22.04 and RHEL 9, where many GPUs are.
//
//===----------------------------------------------------------------------===//

#include <cstdint>
#include <cstdlib>
#include <sys/random.h>

extern "C" uint32_t arc4random() noexcept {
  uint32_t Value;
  if (getentropy(&Value, sizeof(Value)) != 0)
    std::abort();
  return Value;
}
