//===- Environment.h - Switches that a user sets at run time ----*- C++ -*-===//

#ifndef GPUIDX_PLAN_ENVIRONMENT_H
#define GPUIDX_PLAN_ENVIRONMENT_H

#include <cstdlib>
#include <string_view>

namespace gpuidx::plan {

/// Whether an environment variable is set to something other than "" or "0".
inline bool isSwitchedOn(const char *Variable) {
  const char *Value = std::getenv(Variable);
  return Value && *Value && std::string_view(Value) != "0";
}

} // namespace gpuidx::plan

#endif
