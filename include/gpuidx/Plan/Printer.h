//===- Printer.h - A plan as text for people --------------------*- C++ -*-===//

#ifndef GPUIDX_PLAN_PRINTER_H
#define GPUIDX_PLAN_PRINTER_H

#include "gpuidx/Plan/Plan.h"

namespace gpuidx::plan {

/// The parameters, nodes and variants of a valid kernel, on several lines.
std::string print(const Kernel &K);

/// A node as an expression of the launch. Parts that would make it long appear
/// as %N, the name that `print` gives node N.
std::string describe(const Kernel &K, NodeId Id);

/// "0", "at least 1", "in [1, 1024]".
std::string describeRange(int64_t Min, int64_t Max);

} // namespace gpuidx::plan

#endif
