//===- Table.h - What ran, and what it gained -------------------*- C++ -*-===//

#ifndef GPUIDX_LIB_RUNTIME_TUNING_TABLE_H
#define GPUIDX_LIB_RUNTIME_TUNING_TABLE_H

#include <string>

namespace gpuidx::launch {

std::string demangled(const std::string &Name);

/// Counts a launch of a kernel that has no plan.
void countUnplannedLaunch();

/// Has the table printed at exit, or when this library is unloaded. Call it
/// after a launch: handlers run last first, so the GPU runtime, which has
/// registered its own by then, outlasts this one.
void printTableAtExit();

} // namespace gpuidx::launch

#endif
