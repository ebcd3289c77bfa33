//===- Print.cpp - The table of a CUDA or HIP program ---------------------===//

#include "../Registry.h"
#include "../Settings.h"
#include "Stopwatch.h"
#include "Table.h"
#include "gpuidx/tuning.h"

using namespace gpuidx::launch;

static std::string tableOfRegistry() {
  collectAllTimes();
  std::vector<Section> Sections;
  PlannedKernel::forEach([&](const PlannedKernel &K) {
    Section S;
    K.forEachPlan([&](const DevicePlan &Plan) {
      S.add(Plan.Chooser.Source, Plan.Tuning->totals());
    });
    if (S.All.Launches)
      Sections.push_back(std::move(S));
  });
  return table(std::move(Sections)) +
         "Under clang's plugin the original is itself optimized in place.\n";
}

void gpuidx_print_tuning(FILE *To) try {
  // In one piece, since other threads and copies of this library print too.
  std::fputs(settings().Tunes
                 ? tableOfRegistry().c_str()
                 : "gpuidx: nothing was measured, as GPUIDX_TUNE is not set\n",
             To);
} catch (const std::bad_alloc &) {
  std::fputs("gpuidx: out of memory\n", To);
}
