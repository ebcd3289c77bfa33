//===- Random.c - arc4random for a C library that lacks it ----------------===//
//
// Debian's LLVM names temporary files with it. Nothing else in the wheel needs
// glibc 2.36, which Ubuntu 22.04 does not have.
//
//===----------------------------------------------------------------------===//

#include <stdint.h>
#include <sys/random.h>

__attribute__((visibility("hidden"))) uint32_t arc4random(void) {
  uint32_t Bits;
  if (getentropy(&Bits, sizeof Bits))
    __builtin_trap();
  return Bits;
}
