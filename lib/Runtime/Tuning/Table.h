//===- Table.h - What ran, and what it gained -------------------*- C++ -*-===//

#ifndef GPUIDX_LIB_RUNTIME_TUNING_TABLE_H
#define GPUIDX_LIB_RUNTIME_TUNING_TABLE_H

#include "Totals.h"
#include <cstdio>

namespace gpuidx::launch {

/// The totals of all plans of a kernel: one for each image and size of device.
struct Section {
  std::string Name;
  Score All;
  /// By the variant's name without its kernel's; the original's is empty.
  std::map<std::string, Score> Versions;
  uint64_t Shapes = 0, Settled = 0, Overruled = 0;
  std::map<std::string_view, uint64_t> Untuned;
  std::set<std::string> Ignored;

  void add(const plan::Kernel &K, const Totals &T);
  std::string text() const;
};

std::string table(std::vector<Section> Sections);

std::string demangled(const std::string &Name);

/// Counts a launch of a kernel that has no plan.
void countUnplannedLaunch();

/// Has Print called once, at exit or when this library is unloaded. Call it
/// after a launch: handlers run last first, so the GPU runtime, which has
/// registered its own by then, outlasts this one.
void printTableAtExit(void (*Print)(FILE *));

} // namespace gpuidx::launch

#endif
