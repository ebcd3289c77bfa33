//===- GPU.h - A pretend GPU behind both vendors' drivers -------*- C++ -*-===//
//
// Its memory is the host's and its clock is simulated. It does not run machine
// code: it knows bench/kernels/compare.cu, copy_u32, age_u32 and the timer's
// gpuidx_spin by name, and any other kernel of a module does nothing. It aborts
// on a call that a real driver would punish later, and on leaks.
//
//   STANDIN_TRACE=1         print each call to stderr
//   STANDIN_FAIL=NAME       that entry point fails
//   STANDIN_SPOIL=HOW@N     copy_u32 of the Nth module, from 1, is `wrong`,
//                           commits an `overrun`, or ends in a `fault`
//   STANDIN_RELEASE=X.Y     the driver's release of CUDA or ROCm
//   STANDIN_CARD=KEY=N,...  the card's `multiprocessors`, `threads`, `blocks`,
//                           `registers`, `warp_size`, `megahertz` or `bus`; the
//                           driver does not tell one that is 0. With
//                           `variant_threads`, CUDA's variants allow no more
//   STANDIN_ARCH=NAME       HIP's processor, in place of gfx942
//   STANDIN_REFUSE=STATUS   CUDA refuses all code with that status, and a log
//   STANDIN_SOURCE=FILE     store there the source that the timer has compiled
//   STANDIN_FRONT_END=1     memory and blocks are large, and leaks and copies
//                           through pointers that no kernel wrote are forgiven
//
// A copy runs at 1000 GB/s. copy_u32 runs at 250 GB/s, and a variant of it at
// 500 GB/s. Both are four times as fast if their bytes fit the cache and it was
// not just overwritten. age_u32 takes as many microseconds as its buffer's
// first element says, and then doubles that. Timeline.h has the settings that
// disturb these times.
//
//===----------------------------------------------------------------------===//

#ifndef GPUIDX_TEST_STANDINS_GPU_H
#define GPUIDX_TEST_STANDINS_GPU_H

#include <array>
#include <map>
#include <string>

namespace standin {

constexpr int L2Bytes = 1 << 20, Registers = 24;
size_t memoryBytes();
int maxThreads();

/// The rated clock.
int megahertz();

/// An environment variable, or "".
std::string setting(const char *Name);
/// What STANDIN_CARD gives for Key, or else Default.
int cardField(const std::string &Key, int Default);

struct Module;
struct Function {
  std::string Name;
  Module *Parent;
  /// What the vendor's API has set.
  std::map<int, int> Attributes;
};

/// Traces a call. False if it is to fail.
bool enter(const char *Name);
/// Whether a kernel has faulted, which lasts until the process ends.
bool hasFaulted();

/// Major and minor.
std::array<int, 2> driverRelease();

size_t freeBytes();
void *allocate(size_t Bytes);
void release(void *Address);
void upload(void *To, const void *From, size_t Bytes);
void download(void *To, const void *From, size_t Bytes);
void copy(void *To, const void *From, size_t Bytes);
void set(void *To, unsigned char Value, size_t Bytes);

/// Null if Image is neither an ELF file for Machine nor, on NVIDIA, PTX.
Module *load(const void *Image, unsigned Machine);
void unload(Module *M);
/// Null if M has no such kernel.
Function *function(Module *M, const char *Name);
void launch(const Function &F, std::array<unsigned, 3> Grid,
            std::array<unsigned, 3> Block, void **Arguments);

/// Turns one of the vendor's opaque handles into what it stands for, or back.
template <typename To> To as(void *Handle) { return static_cast<To>(Handle); }

void *createEvent();
void destroyEvent(void *Event);
void record(void *Event);
bool hasReached(void *Event);
void synchronize();
float elapsedMilliseconds(void *Start, void *Stop);

} // namespace standin

/// Exports Name as another name of the driver's own standinSucceed.
#define IGNORE(Name)                                                           \
  decltype(standinSucceed()) ignored_##Name() __asm__(#Name)                   \
      __attribute__((alias("standinSucceed")));

#endif
