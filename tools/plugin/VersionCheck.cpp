//===- VersionCheck.cpp - Refuse to load into another LLVM ----------------===//
//
// LLVM's C++ interface changes with every major release, so in another one the
// plugin would crash as soon as it registered its flags.
//
//===----------------------------------------------------------------------===//

#include "llvm/Config/llvm-config.h"
#include <cstdio>
#include <cstdlib>

// Weak, since a program that links LLVM statically may have left it out.
extern "C" __attribute__((weak)) void
LLVMGetVersion(unsigned *Major, unsigned *Minor, unsigned *Patch);

/// Runs before the plugin's other constructors.
__attribute__((constructor(101))) static void checkLLVMVersion() {
  unsigned Major = LLVM_VERSION_MAJOR;
  if (LLVMGetVersion)
    LLVMGetVersion(&Major, nullptr, nullptr);
  if (Major == LLVM_VERSION_MAJOR)
    return;
  std::fprintf(stderr,
               "gpuidx: error: this plugin is for LLVM %d, but the program "
               "that loads it uses LLVM %u\n",
               LLVM_VERSION_MAJOR, Major);
  std::_Exit(1);
}
