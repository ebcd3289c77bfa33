//===- StandIn.h - A pretend GPU behind both vendors' APIs ------*- C++ -*-===//
//
// Its memory is the host's and its clock is simulated. It does not read machine
// code: it knows bench/kernels/compare.cu and copy_u32 by name. It aborts on a
// call that a real driver would punish later, and on leaks.
//
//   STANDIN_TRACE=1         print each call to stderr
//   STANDIN_FAIL=NAME       that entry point fails
//   STANDIN_SPOIL=HOW@N     copy_u32 of the Nth module, from 1, is `wrong`,
//                           commits an `overrun`, or ends in a `fault`
//   STANDIN_RELEASE=X.Y     the driver's release of CUDA or ROCm
//   STANDIN_REFUSE=STATUS   CUDA refuses all code with that status, and a log
//   STANDIN_NOISE=1         kernel times vary by up to 10%
//
// A copy runs at 1000 GB/s. copy_u32 runs at 250 GB/s, and a variant of it at
// 500 GB/s. Both take no time at all unless the cache was just overwritten.
//
//===----------------------------------------------------------------------===//

#ifndef GPUIDX_TEST_GPU_INPUTS_STANDIN_H
#define GPUIDX_TEST_GPU_INPUTS_STANDIN_H

#include <array>
#include <cstddef>

namespace standin {

constexpr size_t MemoryBytes = 64 << 20;
constexpr int L2Bytes = 1 << 20, MaxThreads = 512, Registers = 24;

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
void *load(const void *Image, unsigned Machine);
void unload(void *Module);
void *function(void *Module, const char *Name);
void launch(void *Function, std::array<unsigned, 3> Grid,
            std::array<unsigned, 3> Block, void **Arguments);

void *createEvent();
void destroyEvent(void *Event);
void record(void *Event);
void synchronize();
float elapsedMilliseconds(void *Start, void *Stop);

} // namespace standin

#endif
