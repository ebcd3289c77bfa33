//===- Specialize.h - Fixing values that shape control flow -----*- C++ -*-===//

#ifndef GPUIDX_LIB_VARIANTS_SPECIALIZE_H
#define GPUIDX_LIB_VARIANTS_SPECIALIZE_H

#include "gpuidx/Rewrite/Engine.h"

namespace gpuidx {

/// Copies of Base for each small rank of an array, if a loop runs over one.
std::vector<Version> specializeRanks(const Version &Base);
/// A copy for the exponents of pow that have a cheap form.
std::optional<Version> specializeExponents(const Version &Base);

/// A copy in which coordinates are scaled by shifts, if they go through floats.
std::optional<Version> specializeScales(const Version &Base);

/// If a kernel divides with its author's multipliers, a copy with plain
/// divisions, and without the branches for divisors that are special cases.
std::optional<Version> specializeMultipliers(const Version &Base);

/// If an argument is added to a signed dividend, a copy for the launches in
/// which it is negative. All other variants assume that it is not.
std::optional<Version> specializeNegativeShifts(const Version &Base);

/// Puts constants for the launch values that the guard leaves one value.
void replacePinned(Version &D);

} // namespace gpuidx

#endif
