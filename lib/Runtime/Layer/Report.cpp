//===- Report.cpp - What ran, and why not a variant -----------------------===//

#include "Report.h"
#include "../Registry.h"
#include "../Tuning/Table.h"
#include "Lock.h"
#include <cinttypes>
#include <unordered_map>

using namespace gpuidx;
using namespace gpuidx::launch;
using namespace gpuidx::layer;

namespace {
struct Notes {
  struct Image {
    std::string Says;
    /// Taichi asks for a kernel before each launch.
    std::set<std::string, std::less<>> Noted;
  };
  std::unordered_map<Owner, Image> Images;
  /// The kernels without variants, by the reason.
  std::map<std::string, std::set<std::string>> Unplanned;
};
} // namespace

/// Never destroyed, for calls after `main`. The lock must be held.
static Notes &notes() {
  static auto *const All = new Notes;
  return *All;
}

void layer::noteImage(Owner Image, std::string Says) try {
  auto Guard = lockTables();
  if (Says.empty())
    notes().Images.erase(Image);
  else
    notes().Images[Image] = {std::move(Says)};
} catch (const std::bad_alloc &) {
  return;
}

/// Numba gives each name a long ABI tag.
static std::string withoutTags(std::string Name) {
  for (size_t At; (At = Name.find("[abi:")) != std::string::npos;)
    Name.erase(At, Name.find(']', At) - At).erase(At, 1);
  return Name;
}

/// The first line of Says, and the indented ones that it has for Kernel.
static std::string reasonIn(const std::string &Says,
                            const std::string &Kernel) {
  std::string Reason = Says.substr(0, Says.find('\n'));
  if (Reason.empty())
    Reason = "no variant was made";
  size_t Line = Says.find("\nkernel " + Kernel + "\n");
  while (Line != std::string::npos) {
    Line = Says.find('\n', Line + 1);
    if (Line == std::string::npos || Says.compare(Line, 3, "\n  ") != 0)
      break;
    Reason += Says.substr(Line, Says.find('\n', Line + 1) - Line);
  }
  return Reason;
}

void layer::noteUnplanned(Owner Image, const char *Kernel) try {
  auto Guard = lockTables();
  auto Found = notes().Images.find(Image);
  if (Found == notes().Images.end() ||
      Found->second.Noted.count(std::string_view(Kernel)))
    return;
  Found->second.Noted.insert(Kernel);
  const std::string Name = demangled(Kernel);
  notes().Unplanned[reasonIn(Found->second.Says, Name)].insert(
      withoutTags(Name));
} catch (const std::bad_alloc &) {
  return;
}

static std::string launches() {
  struct Row {
    uint64_t Count = 0;
    std::string Example;
  };
  std::map<std::string, std::map<std::string, Row>> Kernels;
  PlannedKernel::forEach([&](const PlannedKernel &K) {
    K.Ran.forEach([&](const Tally &T) {
      Row &R = Kernels[withoutTags(demangled(K.name()))][T.Text];
      R = {R.Count + T.Launches, T.Example};
    });
  });
  if (Kernels.empty())
    return "gpuidx: no kernel with variants has been launched\n";
  std::string Text = "gpuidx: launches of the kernels with variants\n";
  for (const auto &[Name, Rows] : Kernels) {
    Text += "\n" + Name + "\n";
    for (const auto &[What, R] : Rows) {
      char Count[32];
      std::snprintf(Count, sizeof(Count), "%10" PRIu64 "  ", R.Count);
      Text += Count + What + R.Example + "\n";
    }
  }
  return Text;
}

std::string layer::report() {
  std::string Text = launches();
  auto Guard = lockTables();
  if (!notes().Unplanned.empty())
    Text += "\ngpuidx: kernels without variants\n";
  // A library such as PyTorch loads hundreds for one reason.
  constexpr size_t MostNames = 10;
  for (const auto &[Reason, Names] : notes().Unplanned) {
    size_t Shown = 0;
    for (auto Name = Names.begin(); Name != Names.end() && Shown < MostNames;
         ++Shown)
      Text += "\n" + *Name++;
    if (Shown < Names.size())
      Text += "\nand " + std::to_string(Names.size() - Shown) + " more";
    Text += "\n  " + Reason + "\n";
  }
  return Text;
}
