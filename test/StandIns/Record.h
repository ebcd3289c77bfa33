//===- Record.h - A launch as libcuda's stand-in received it ----*- C++ -*-===//
//
// bench/benchmark/recorder.py reads these structs too.
//
//===----------------------------------------------------------------------===//

#ifndef GPUIDX_TEST_STANDINS_RECORD_H
#define GPUIDX_TEST_STANDINS_RECORD_H

#include <array>
#include <cstddef>

namespace standin {

template <typename T> struct Several {
  T *Start;
  size_t Size;

  T *begin() const { return Start; }
  T *end() const { return Start + Size; }
};
using Span = Several<char>;

struct Record {
  /// PTX or a cubin.
  Span Image;
  const char *Kernel;
  std::array<unsigned, 3> Grid, Block;
  unsigned SharedBytes;
  Several<Span> Arguments;
  /// All of the device's memory, the oldest first.
  Several<Span> Allocations;
};

} // namespace standin

/// Runs it on the CPU device. False, having done nothing, for a cubin whose PTX
/// was not kept. Any other failure ends the program.
extern "C" bool standinExecute(const standin::Record *Launch);

#endif
