//===- Report.cpp - What gpuidx-run found, as text or JSON ----------------===//

#include "Report.h"
#include "gpuidx/Harness/NDRange.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/JSON.h"

using namespace llvm;
using namespace gpuidx;
using namespace gpuidx::harness;
using namespace gpuidx::run;
// Names in IR are bytes, which JSON cannot always hold.
using json::fixUTF8;

constexpr int SchemaVersion = 1;

bool LaunchResult::passed() const {
  return Fault.empty() && all_of(Versions, [](const VersionResult &V) {
           return V.Found.passed();
         });
}

const VersionResult *LaunchResult::bestPlanned() const {
  const VersionResult *Best = nullptr;
  unsigned Count = 0;
  for (const VersionResult &V : Versions)
    if (V.HadPlan && V.Timed) {
      ++Count;
      if (!Best || V.Timed->Time.Seconds < Best->Timed->Time.Seconds)
        Best = &V;
    }
  return Count > 1 ? Best : nullptr;
}

/// As if the kernel read or wrote each byte of its buffers once.
static double bandwidth(const Launch &L, const Speed &S) {
  double Bytes = 0;
  for (const Buffer &B : L.Buffers)
    Bytes += B.bytes();
  return Bytes / S.Time.Seconds;
}

static void printIndented(StringRef Text, raw_ostream &OS) {
  OS << join(split(Text, '\n'), "\n  ") << '\n';
}

static void printSpeed(const Setup &S, const LaunchResult &R, const Speed &Own,
                       raw_ostream &OS) {
  double Rate = bandwidth(*R.L, Own);
  OS << format("    %.2f us (spread %.1f%%, %u samples), %.0f GB/s (%.0f%% of "
               "copy), ",
               Own.Time.Seconds * 1e6, Own.Time.Spread * 100, Own.Time.Samples,
               Rate / 1e9, Rate / S.CopyBandwidth * 100);
  if (Own.Registers)
    OS << *Own.Registers << " registers, ";
  OS << format("speed-up %.2fx", R.Timed->Time.Seconds / Own.Time.Seconds);
  if (Own.Time.WarmSeconds)
    OS << format("; warm %.2f us", *Own.Time.WarmSeconds * 1e6);
  OS << '\n';
}

static void printCaveat(const Setup &S, const Timing &Time, raw_ostream &OS) {
  if (S.IsCPU)
    OS << "  these are a CPU's times, which say little of a GPU's\n";
  else if (!S.WhyClockIsUnknown.empty())
    printIndented("  throttling is not known: " + S.WhyClockIsUnknown, OS);
  else if (Time.Throttled && Time.Throttled->Discarded)
    OS << "  " << Time.Throttled->describe() << '\n';
}

static void printDifference(const Launch &L, const Comparison &C,
                            raw_ostream &OS) {
  OS << "DIFFERENT in " << C.Different << " of " << C.Compared
     << " elements; first in " << C.First->describe(L) << '\n';
}

static void printPowVerdict(const Launch &L, const Verdict &Without,
                            raw_ostream &OS) {
  const Comparison &C = Without.Values;
  if (Without.passed()) {
    OS << "    pow is the cause: with -gpuidx-pow=false, same in " << C.Compared
       << " elements\n";
    return;
  }
  OS << "    pow is not the cause, or not the only one: with "
        "-gpuidx-pow=false, still ";
  if (!Without.Fault.empty())
    printIndented("FAULT: " + Without.Fault, OS);
  else
    printDifference(L, C, OS);
}

static void printVersion(const Launch &L, const VersionResult &V,
                         raw_ostream &OS) {
  const Comparison &C = V.Found.Values;
  OS << "  " << V.Label << ": ";
  if (!V.Found.Fault.empty())
    printIndented("FAULT: " + V.Found.Fault, OS);
  else if (C.same())
    OS << "same in " << C.Compared << " elements";
  if (C.First)
    printDifference(L, C, OS << (V.Found.Fault.empty() ? "" : "    and "));
  if (V.Found.passed()) {
    if (V.Ulp)
      OS << ", worst difference " << C.WorstUlp << " ULP of " << V.Ulp
         << " allowed";
    if (C.Skipped)
      OS << "; " << C.Skipped << " more were changed by one side only";
    OS << (C.Changed ? "\n" : ", but the original changed none\n");
  }

  const Dispatch &D = V.Found.Launched;
  if (V.Found.Variant)
    OS << "    ran " << D.Kernel << ": grid " << formatDim3(D.Grid)
       << ", block " << formatDim3(D.Block) << ", grain " << V.Found.grain()
       << '\n';
  else if (V.HadPlan)
    OS << "    ran " << D.Kernel << ": no variant applies\n";
  if (V.WithoutPow)
    printPowVerdict(L, *V.WithoutPow, OS);
}

void run::printText(const Setup &S, const LaunchResult &R, raw_ostream &OS) {
  OS << R.L->Kernel << ": "
     << describeGeometry(R.L->Grid, R.L->Block, R.L->OpenCL) << ", on "
     << S.Device;
  if (!S.Driver.empty())
    OS << " (" << (S.IsCPU ? "a CPU, " : "") << "through " << S.Driver << ')';
  OS << '\n';
  if (!R.Fault.empty())
    printIndented("  original: FAULT: " + R.Fault, OS);
  if (!R.UndefinedBehavior.empty())
    printIndented("  original: undefined behaviour: " + R.UndefinedBehavior,
                  OS);
  for (const auto &[Name, Values] : R.Printed)
    OS << "  " << Name << " = " << join(Values, " ") << '\n';
  if (R.Timed) {
    OS << "  original:\n";
    printSpeed(S, R, *R.Timed, OS);
  }
  for (const VersionResult &V : R.Versions) {
    printVersion(*R.L, V, OS);
    if (V.Timed)
      printSpeed(S, R, *V.Timed, OS);
  }
  if (R.Timed)
    printCaveat(S, R.Timed->Time, OS);
  if (const VersionResult *Best = R.bestPlanned())
    OS << "  best: -gpuidx-grain=" << Best->Found.grain() << '\n';
  OS.flush();
}

static void writeSpeed(const LaunchResult &R, const Speed &Own,
                       json::OStream &Out) {
  Own.Time.write(Out);
  Out.attribute("bytes_per_second", bandwidth(*R.L, Own));
  Out.attribute("speed_up", R.Timed->Time.Seconds / Own.Time.Seconds);
  if (Own.Registers)
    Out.attribute("registers", *Own.Registers);
}

static void writeVerdict(const Launch &L, const Verdict &Found, uint64_t Ulp,
                         json::OStream &Out) {
  const Comparison &C = Found.Values;
  const char *Status = C.same() ? "same" : "different";
  Out.attribute("status", Found.Fault.empty() ? Status : "fault");
  if (!Found.Fault.empty())
    Out.attribute("fault", fixUTF8(Found.Fault));
  Out.attribute("kernel", fixUTF8(Found.Launched.Kernel));
  Out.attribute("grid", json::Array(Found.Launched.Grid));
  Out.attribute("block", json::Array(Found.Launched.Block));
  Out.attribute("grain", Found.grain());
  Out.attribute("compared", C.Compared);
  Out.attribute("different", C.Different);
  Out.attribute("skipped", C.Skipped);
  Out.attribute("ulp", Ulp);
  Out.attribute("worst_ulp", C.WorstUlp);
  if (C.First)
    Out.attributeObject("first", [&] {
      const Buffer &B = L.Buffers[C.First->Buffer];
      Out.attribute("buffer", fixUTF8(B.Name));
      Out.attribute("element", C.First->Element);
      Out.attribute("expected", B.Type.format(C.First->Expected));
      Out.attribute("actual", B.Type.format(C.First->Actual));
    });
}

static void writeVersion(const LaunchResult &R, const VersionResult &V,
                         json::OStream &Out) {
  Out.attribute("mode", V.Label);
  writeVerdict(*R.L, V.Found, V.Ulp, Out);
  if (V.WithoutPow) {
    Out.attribute("pow_is_cause", V.WithoutPow->passed());
    Out.attributeObject("without_pow", [&] {
      writeVerdict(*R.L, *V.WithoutPow, R.L->Ulp.value_or(0), Out);
    });
  }
  if (V.Timed)
    writeSpeed(R, *V.Timed, Out);
}

static void writeLaunch(const LaunchResult &R, json::OStream &Out) {
  Out.attribute("kernel", fixUTF8(R.L->Kernel));
  Out.attribute("passed", R.passed());
  Out.attributeObject("original", [&] {
    if (!R.Fault.empty())
      Out.attribute("fault", fixUTF8(R.Fault));
    if (!R.UndefinedBehavior.empty())
      Out.attribute("undefined_behaviour", fixUTF8(R.UndefinedBehavior));
    if (R.Timed)
      writeSpeed(R, *R.Timed, Out);
    if (!R.Printed.empty())
      Out.attributeObject("buffers", [&] {
        for (const auto &[Name, Values] : R.Printed)
          Out.attribute(fixUTF8(Name), Values);
      });
  });
  Out.attributeArray("results", [&] {
    for (const VersionResult &V : R.Versions)
      Out.object([&] { writeVersion(R, V, Out); });
  });
  if (const VersionResult *Best = R.bestPlanned())
    Out.attribute("best_grain", Best->Found.grain());
}

void run::printJSON(const Setup &S, ArrayRef<LaunchResult> Results,
                    raw_ostream &OS) {
  json::OStream Out(OS, 2);
  Out.object([&] {
    Out.attribute("version", SchemaVersion);
    Out.attribute("device", fixUTF8(S.Device));
    Out.attribute("is_cpu", S.IsCPU);
    if (!S.Driver.empty())
      Out.attribute("driver", fixUTF8(S.Driver));
    if (S.CopyBandwidth > 0)
      Out.attribute("copy_bytes_per_second", S.CopyBandwidth);
    Out.attributeArray("launches", [&] {
      for (const LaunchResult &R : Results)
        Out.object([&] { writeLaunch(R, Out); });
    });
  });
  OS << '\n';
}
