//===- Arguments.h - What has been set on a kernel --------------*- C++ -*-===//
//
// The original gets each value at once, which gives the program its errors. A
// variant gets those that it has missed when it is about to run.
//
//===----------------------------------------------------------------------===//

#ifndef GPUIDX_LIB_RUNTIME_OPENCL_ARGUMENTS_H
#define GPUIDX_LIB_RUNTIME_OPENCL_ARGUMENTS_H

#include "Loader.h"
#include "gpuidx/Plan/Plan.h"

namespace gpuidx::opencl {

/// One call of clSetKernelArg or its like. An SVM pointer is the Value itself.
struct Setting {
  enum Kind : uint8_t { Argument, SVMPointer, ExecInfo };
  Kind What = Argument;
  uint32_t Index = 0;
  size_t Size = 0;
  const void *Value = nullptr;

  Status applyTo(_cl_kernel *K) const;
};

class Arguments {
public:
  explicit Arguments(const std::vector<plan::Parameter> &Parameters);

  /// Notes a call on the original, and whether that took it.
  void record(const Setting &S, bool Succeeded) noexcept;
  /// For a plan; or null, unless every argument is known and of its size.
  void **values();
  /// The bytes of all `local` arguments.
  size_t localBytes() const;
  /// Sets on K what has been recorded since the count Seen, and updates that.
  Status update(_cl_kernel *K, uint64_t &Seen) const;

private:
  struct Stored {
    Setting Call;
    std::vector<char> Bytes;
    /// Its number among the recorded calls, from 1; 0 if it is not known.
    uint64_t Number = 0;
  };
  Stored *placeOf(const Setting &S);

  const std::vector<plan::Parameter> &Parameters;
  /// One for each parameter, and then one for each name of an ExecInfo.
  std::vector<Stored> All;
  std::vector<void *> Values;
  uint64_t Recorded = 0;
  bool HasLostOne = false;
};

} // namespace gpuidx::opencl

#endif
