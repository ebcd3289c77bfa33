//===- Format.h - A plan as bytes -------------------------------*- C++ -*-===//
//
// docs/plans.md describes the format.
//
//===----------------------------------------------------------------------===//

#ifndef GPUIDX_PLAN_FORMAT_H
#define GPUIDX_PLAN_FORMAT_H

#include "gpuidx/Plan/Plan.h"
#include <optional>
#include <string_view>

namespace gpuidx::plan {

/// The newest. A plan that needs nothing of it is written in version 2.
constexpr uint32_t FormatVersion = 3;

/// Why K breaks a rule of Plan.h, or the empty string if it breaks none. Only
/// valid kernels may be encoded, evaluated or printed.
std::string validate(const Kernel &K);
std::string validate(const Plan &P);

/// Equal plans give equal bytes.
std::string encode(const Plan &P);

struct DecodeError {
  enum Kind { NotAPlan, Truncated, Corrupt, TooNew };
  Kind What = Corrupt;
  std::string Message;
};

/// The valid plan that Bytes holds, or none, with the reason in Error.
std::optional<Plan> decode(std::string_view Bytes, DecodeError &Error);

/// Whether Bytes are meant as a plan, though perhaps a damaged or a newer one.
inline bool isPlanFile(std::string_view Bytes) {
  DecodeError Error;
  return decode(Bytes, Error) || Error.What != DecodeError::NotAPlan;
}

/// The CRC-32 of zlib and PNG.
uint32_t checksum(std::string_view Bytes);

} // namespace gpuidx::plan

#endif
