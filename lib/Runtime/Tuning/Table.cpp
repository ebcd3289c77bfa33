//===- Table.cpp - What ran, and what it gained ---------------------------===//

#include "Table.h"
#include <algorithm>
#include <atomic>
#include <cinttypes>
#include <cxxabi.h>
#include <unistd.h>

using namespace gpuidx;
using namespace gpuidx::launch;

static std::atomic<uint64_t> UnplannedLaunches{0};

std::string launch::demangled(const std::string &Name) {
  // A plain "f" would be read as the type float.
  if (Name.rfind("_Z", 0) != 0)
    return Name;
  std::unique_ptr<char, void (*)(void *)> Plain(
      abi::__cxa_demangle(Name.c_str(), nullptr, nullptr, nullptr), std::free);
  return Plain ? Plain.get() : Name;
}

void Section::add(const plan::Kernel &K, const Totals &T) {
  Name = demangled(K.Name);
  for (size_t I = 0; I < T.Scores.size(); ++I) {
    std::string Version = I < K.Variants.size() ? K.Variants[I].Name : K.Name;
    if (Version.rfind(K.Name, 0) == 0)
      Version.erase(0, K.Name.size());
    if (T.Scores[I].Launches)
      Versions[Version] += T.Scores[I];
    All += T.Scores[I];
  }
  Shapes += T.Shapes;
  Settled += T.Settled;
  Overruled += T.Overruled;
  for (const auto &[Reason, Count] : T.Untuned)
    Untuned[Reason] += Count;
  for (uint32_t I : T.Ignored)
    Ignored.insert(K.Parameters[I].Name.empty() ? "arg" + std::to_string(I)
                                                : K.Parameters[I].Name);
}

static std::string row(const Score &S, const std::string &What) {
  char Figures[256];
  if (S.Compared)
    std::snprintf(Figures, sizeof(Figures),
                  "%10" PRIu64 " %10" PRIu64 " %12.1f %10.1f %6.2fx  ",
                  S.Launches, S.Compared,
                  S.OriginalMicroseconds / double(S.Compared),
                  S.Microseconds / double(S.Compared),
                  S.OriginalMicroseconds / S.Microseconds);
  else
    std::snprintf(Figures, sizeof(Figures),
                  "%10" PRIu64 " %10d %12s %10s %7s  ", S.Launches, 0, "-", "-",
                  "-");
  return Figures + What + "\n";
}

std::string Section::text() const {
  std::string Text = "\n" + row(All, Name);
  for (const auto &[Version, S] : Versions)
    Text += row(S, "  " + (Version.empty() ? "the original" : Version));
  if (Shapes)
    Text += "  shapes: " + std::to_string(Shapes) +
            "; settled: " + std::to_string(Settled) +
            "; against the model: " + std::to_string(Overruled) + "\n";
  for (const std::string &Parameter : Ignored)
    Text +=
        "  left out of the shape, as it keeps changing: " + Parameter + "\n";
  for (const auto &[Reason, Count] : Untuned)
    Text += "  not tuned: " + std::to_string(Count) + " (" +
            std::string(Reason) + ")\n";
  return Text;
}

std::string launch::table(std::vector<Section> Sections) {
  std::sort(Sections.begin(), Sections.end(),
            [](const Section &A, const Section &B) { return A.Name < B.Name; });

  std::string Text =
      "gpuidx: what ran, and its gain over the original\n"
      "  launches   compared  original/us     ran/us    gain  kernel\n";
  for (const Section &S : Sections)
    Text += S.text();
  return Text + "\nLaunches of kernels without variants: " +
         std::to_string(UnplannedLaunches) +
         ".\nTimes are means over the compared launches, from a few samples of "
         "each shape.\n";
}

void launch::countUnplannedLaunch() { ++UnplannedLaunches; }

void launch::printTableAtExit(void (*Print)(FILE *)) {
  static const auto First = Print;
  // A child of `fork` has neither the parent's events nor its threads.
  static const pid_t Launcher = getpid();
  [[maybe_unused]] static const int Registered = std::atexit([] {
    if (getpid() == Launcher)
      First(stderr);
  });
}
