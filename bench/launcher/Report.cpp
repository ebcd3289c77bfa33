//===- Report.cpp - A bundle's results as text and as JSON ----------------===//

#include "Report.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"
#include <cmath>

using namespace llvm;
using namespace gpuidx;
using namespace gpuidx::bundle;

constexpr int FormatVersion = 1;

bool Results::anyProblem() const {
  for (const CaseResult &C : Cases)
    if (any_of(C.Columns, [](const ColumnResult &R) { return !R.Timed; }))
      return true;
  return any_of(Programs, [](const ProgramResult &P) { return P.Status; });
}

static const ColumnResult *findColumn(const CaseResult &C, StringRef Name) {
  auto Found = find_if(C.Columns, [&](auto &R) { return R.Name == Name; });
  return Found == C.Columns.end() ? nullptr : &*Found;
}

static std::optional<double> speedUp(const CaseResult &C,
                                     const ColumnResult &R) {
  if (!R.Timed || !C.Columns.front().Timed)
    return std::nullopt;
  return C.Columns.front().Timed->Time.Seconds / R.Timed->Time.Seconds;
}

/// Empty if the clock was never seen to be slow.
static std::string throttlingNote(const CaseResult &C) {
  for (const ColumnResult &R : C.Columns)
    if (R.Timed && R.Timed->Time.Throttled)
      return R.Timed->Time.Throttled->describe();
  return "";
}

constexpr const char *LineFormat =
    "{0,-26} {1,-8} {2,10} {3,7} {4,6} {5,6} {6,5} {7,9} {8,10}  {9}\n";

void bundle::printHeading(const Results &All, raw_ostream &OS) {
  OS << formatv("{0} ({1}); a copy moves {2:F0} GB/s\n", All.Device, All.Arch,
                All.CopyBandwidth / 1e9);
  if (!All.Driver.empty())
    OS << "the driver is " << All.Driver << '\n';
  if (All.Card.Told.is_cpu)
    OS << "the device is a CPU, so these times say nothing of a GPU\n";
  if (!All.WhyClockIsUnknown.empty())
    OS << "throttling is not known: " << All.WhyClockIsUnknown << '\n';
  OS << '\n'
     << formatv(LineFormat, "case", "column", "time (us)", "spread", "GB/s",
                "% copy", "regs", "speed-up", "warm (us)", "variant");
}

void bundle::printCase(const CaseResult &C, double CopyBandwidth,
                       raw_ostream &OS) {
  if (!C.Skipped.empty())
    OS << formatv("{0,-26} skipped: {1}\n", C.Name, C.Skipped);
  for (const ColumnResult &R : C.Columns) {
    if (!R.Timed) {
      OS << formatv("{0,-26} {1,-8} {2}\n", C.Name, R.Name, R.Problem);
      continue;
    }
    auto IfRated = [&](double Figure) {
      return C.Bytes ? formatv("{0:F0}", Figure).str() : "-";
    };
    double Rate = C.Bytes / R.Timed->Time.Seconds;
    std::optional<double> Gain = speedUp(C, R);
    std::optional<double> Warm = R.Timed->Time.WarmSeconds;
    StringRef Variant = R.Kernel;
    if (!Variant.consume_front(C.Columns.front().Kernel))
      Variant = "";
    OS << formatv(LineFormat, C.Name, R.Name,
                  formatv("{0:F1}", R.Timed->Time.Seconds * 1e6),
                  formatv("{0:P1}", R.Timed->Time.Spread), IfRated(Rate / 1e9),
                  IfRated(100 * Rate / CopyBandwidth),
                  R.Timed->Registers ? std::to_string(*R.Timed->Registers)
                                     : "-",
                  Gain ? formatv("{0:F2}x", *Gain).str() : "-",
                  Warm ? formatv("{0:F2}", *Warm * 1e6).str() : "-", Variant);
  }
  if (std::string Note = throttlingNote(C); !Note.empty())
    OS << formatv("{0,-26} {1}\n", C.Name, Note);
}

void bundle::printProgram(const ProgramResult &P, raw_ostream &OS) {
  OS << formatv("\nprogram {0}: exit status {1}\n{2}\n", P.Name, P.Status,
                StringRef(P.Output).rtrim());
}

/// The geometric mean of a column's speed-ups.
static std::string groupGain(ArrayRef<const CaseResult *> Group,
                             StringRef Column) {
  double Logarithms = 0;
  unsigned Count = 0;
  for (const CaseResult *C : Group) {
    const ColumnResult *R = findColumn(*C, Column);
    if (!R)
      continue;
    std::optional<double> Gain = speedUp(*C, *R);
    if (!Gain)
      return "-";
    Logarithms += std::log(*Gain);
    ++Count;
  }
  return Count ? formatv("{0:F2}x", std::exp(Logarithms / Count)).str() : "-";
}

static std::string summaryCell(const CaseResult &C, StringRef Column,
                               double CopyBandwidth) {
  const ColumnResult *R = findColumn(C, Column);
  if (!R || !R->Timed)
    return R ? "FAILED" : "-";
  std::string Cell = formatv("{0:F0}", R->Timed->Time.Seconds * 1e6);
  if (C.Bytes)
    Cell +=
        formatv("/{0:P0}", C.Bytes / R->Timed->Time.Seconds / CopyBandwidth);
  return Cell;
}

void bundle::printSummary(const Results &All, raw_ostream &OS) {
  SetVector<StringRef> Columns;
  MapVector<StringRef, std::vector<const CaseResult *>> Groups;
  for (const CaseResult &C : All.Cases) {
    Groups[C.Group].push_back(&C);
    for (const ColumnResult &R : C.Columns)
      Columns.insert(R.Name);
  }
  auto PrintRow = [&](StringRef Title, auto Cell) {
    OS << formatv("{0,-30}", Title);
    for (StringRef Column : Columns)
      OS << formatv(" {0,10}", Cell(Column));
    OS << '\n';
  };

  OS << '\n';
  PrintRow("microseconds/share of a copy", [](StringRef Name) { return Name; });
  for (const auto &Group : Groups) {
    for (const CaseResult *C : Group.second)
      PrintRow(C->Name, [&](StringRef Column) {
        return summaryCell(*C, Column, All.CopyBandwidth);
      });
    PrintRow(("  = " + Group.first + ", speed-up").str(),
             [&](StringRef Column) { return groupGain(Group.second, Column); });
  }
  for (const CaseResult &C : All.Cases) {
    for (const ColumnResult &R : C.Columns)
      if (!R.Timed)
        OS << formatv("{0}, {1}: {2}\n", C.Name, R.Name, R.Problem);
    if (std::string Note = throttlingNote(C); !Note.empty())
      OS << formatv("{0}: {1}\n", C.Name, Note);
  }
}

static void writeColumn(const ColumnResult &R, json::OStream &Out) {
  if (!R.Timed)
    return Out.attribute("problem", json::fixUTF8(R.Problem));
  Out.attribute("kernel", R.Kernel);
  Out.attribute("grain", R.Grain);
  Out.attribute("registers", R.Timed->Registers);
  Out.attribute("worst_ulp", R.WorstUlp);
  R.Timed->Time.write(Out);
}

static void writeCase(const CaseResult &C, json::OStream &Out) {
  Out.attribute("case", C.Name);
  Out.attribute("group", C.Group);
  Out.attribute("bytes", C.Bytes);
  Out.attribute("changed", C.Changed);
  if (!C.Skipped.empty())
    Out.attribute("skipped", C.Skipped);
  Out.attributeObject("columns", [&] {
    for (const ColumnResult &R : C.Columns)
      Out.attributeObject(R.Name, [&] { writeColumn(R, Out); });
  });
}

void bundle::writeJSON(const Results &All, raw_ostream &OS) {
  json::OStream Out(OS, 1);
  Out.object([&] {
    Out.attribute("version", FormatVersion);
    Out.attribute("device", All.Device);
    Out.attribute("arch", All.Arch);
    if (!All.Driver.empty())
      Out.attribute("driver", json::fixUTF8(All.Driver));
    Out.attribute("card", All.Card.toJSON());
    Out.attribute("copy_bandwidth", All.CopyBandwidth);
    Out.attributeArray("rows", [&] {
      for (const CaseResult &C : All.Cases)
        Out.object([&] { writeCase(C, Out); });
    });
    Out.attributeArray("programs", [&] {
      for (const ProgramResult &P : All.Programs)
        Out.object([&] {
          Out.attribute("name", P.Name);
          Out.attribute("status", P.Status);
          Out.attribute("output", json::fixUTF8(P.Output));
        });
    });
  });
  OS << '\n';
}

bool bundle::isResultsJSON(StringRef Text) {
  return Text.starts_with("{") && Text.contains("\"copy_bandwidth\":");
}
