//===- Scalar.h - The element types of arguments and buffers ----*- C++ -*-===//

#ifndef GPUIDX_HARNESS_SCALAR_H
#define GPUIDX_HARNESS_SCALAR_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <optional>

namespace llvm {
struct fltSemantics;
} // namespace llvm

namespace gpuidx::harness {

/// Values of these types travel as their bits, zero-extended to 64.
struct ScalarType {
  enum Class : uint8_t { Signed, Unsigned, Float, BrainFloat };
  Class Kind = Unsigned;
  uint8_t Size = 1; ///< In bytes.

  /// Looks up "i8" to "i64", "u8" to "u64", "f16", "bf16", "f32" or "f64".
  static std::optional<ScalarType> named(llvm::StringRef Name);
  std::string name() const;

  bool isFloat() const { return Kind == Float || Kind == BrainFloat; }
  const llvm::fltSemantics &semantics() const;

  llvm::Expected<uint64_t> parse(llvm::StringRef Text) const;
  std::string format(uint64_t Bits) const;

  /// Conversions for floating-point types, rounding to nearest.
  uint64_t fromDouble(double Value) const;
  double toDouble(uint64_t Bits) const;
};

} // namespace gpuidx::harness

#endif
