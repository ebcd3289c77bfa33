//===- Runner.cpp - Check and time a case's columns -----------------------===//

#include "Runner.h"
#include "DeviceCompare.h"
#include "gpuidx/Harness/Plans.h"
#include "gpuidx/Support/ScratchFile.h"
#include "llvm/Support/DynamicLibrary.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Program.h"

using namespace llvm;
using namespace gpuidx;
using namespace gpuidx::bundle;
using namespace gpuidx::harness;

namespace {

/// A function of a shared library, which stands for a kernel.
class LibraryCall final : public Program {
public:
  using Function = int (*)(void **Arguments);
  LibraryCall(GPUDevice &Device, Function Call) : Device(Device), Call(Call) {}

  Expected<RunReport> run(const Dispatch &D, Memory &Buffers) override {
    if (Error E = Device.run([&] { return enqueue(D); }, Buffers))
      return E;
    return RunReport();
  }
  Expected<Work> launcher(const Dispatch &D) override {
    return [this, &D] { return enqueue(D); };
  }

private:
  Error enqueue(const Dispatch &D) {
    if (int Status = Call(D.argumentArray().data()))
      return createStringError(D.Kernel + " returned " + Twine(Status));
    return Error::success();
  }

  GPUDevice &Device;
  Function Call;
};

} // namespace

Expected<Runner> Runner::create(GPUDevice &Device, const Manifest &M) {
  if (Device.arch() != M.Arch)
    return make_error<NoDevice>("the bundle is for " + M.Arch + ", but " +
                                Device.name() + " is " + Device.arch() +
                                "; make it again with --arch=" + Device.arch());
  Runner Result(Device);
  if (M.CompareCode.empty())
    return Result;
  Expected<Program &> Code = Result.loadCode(M.CompareCode);
  if (!Code)
    return Code.takeError();
  Result.CompareCode = &*Code;
  return Result;
}

Expected<Program &> Runner::loadCode(const std::string &Path) {
  std::unique_ptr<Program> &Code = Loaded[Path];
  if (Code)
    return *Code;
  auto File = MemoryBuffer::getFile(Path);
  if (!File)
    return createFileError(Path, File.getError());
  if (Error E = Device.load((*File)->getBuffer()).moveInto(Code))
    return createFileError(Path, std::move(E));
  return *Code;
}

Expected<Program &> Runner::loadCall(const std::string &Library,
                                     const std::string &Name) {
  std::string Reason;
  auto File =
      sys::DynamicLibrary::getPermanentLibrary(Library.c_str(), &Reason);
  if (!File.isValid())
    return createStringError(Reason);
  void *Address = File.getAddressOfSymbol(Name.c_str());
  if (!Address)
    return createStringError(Library + " has no function '" + Name + "'");
  return *Calls.emplace_back(std::make_unique<LibraryCall>(
      Device, reinterpret_cast<LibraryCall::Function>(Address)));
}

Expected<Candidate> Runner::prepare(const Column &C) {
  Expected<Program &> Code = C.Library.empty()
                                 ? loadCode(C.Code)
                                 : loadCall(C.Library, C.Launch.Kernel);
  if (!Code)
    return Code.takeError();
  Candidate Result{*Code, C.Launch, nullptr, C.Launch.Ulp.value_or(0)};
  if (C.Plan.empty())
    return Result;
  plan::Plan &Plan = Plans[C.Plan];
  if (Plan.Kernels.empty())
    if (Error E = readPlan(C.Plan).moveInto(Plan))
      return E;
  if (!findPlanned(Plan, C.Launch.Kernel))
    return createStringError(C.Plan + " has no kernel '" + C.Launch.Kernel +
                             "'");
  Result.Plan = &Plan;
  return Result;
}

static void record(Expected<Verdict> Found, const Launch &L,
                   ColumnResult &Result) {
  if (!Found) {
    Result.Problem = toString(Found.takeError());
    return;
  }
  const Comparison &C = Found->Values;
  Result = {Result.Name, Found->Launched.Kernel, Found->grain(),
            C.WorstUlp,  std::nullopt,           Found->Fault};
  if (!C.same())
    Result.Problem = "WRONG RESULT in " + std::to_string(C.Different) +
                     " elements; " + C.First->describe(L);
}

/// Times the columns that have no problem.
static void timePassed(Checker &Reference, ArrayRef<Candidate> Candidates,
                       ArrayRef<ColumnResult *> Outcomes) {
  std::vector<Candidate> Passed;
  std::vector<ColumnResult *> Waiting;
  for (auto [Each, Outcome] : zip(Candidates, Outcomes))
    if (Outcome->Problem.empty()) {
      Passed.push_back(Each);
      Waiting.push_back(Outcome);
    }
  if (Passed.empty())
    return;
  Expected<std::vector<Speed>> Speeds = Reference.time(Passed);
  if (!Speeds) {
    std::string Reason = toString(Speeds.takeError());
    for (ColumnResult *Outcome : Waiting)
      Outcome->Problem = "passed, but could not be timed: " + Reason;
    return;
  }
  for (auto [Outcome, Found] : zip(Waiting, *Speeds))
    Outcome->Timed = Found;
}

Error Runner::runColumns(const Case &C, CaseResult &Result) {
  // The first column is a candidate too, held against its own earlier run.
  std::vector<Candidate> Candidates;
  std::vector<ColumnResult *> Outcomes;
  for (auto [Each, Outcome] : zip(C.Columns, Result.Columns)) {
    if (Expected<Candidate> Ready = prepare(Each)) {
      Candidates.push_back(*Ready);
      Outcomes.push_back(&Outcome);
    } else if (Candidates.empty()) {
      return Ready.takeError();
    } else {
      Outcome.Problem = toString(Ready.takeError());
    }
  }
  auto Compare = [&](const Launch &L, const Memory &Expected,
                     const Memory &Actual, const CompareOptions &Options) {
    return CompareCode ? compareOnDevice(Device, *CompareCode, L, Expected,
                                         Actual, Options.Ulp)
                       : compare(L, Expected, Actual, Options);
  };
  const Candidate &First = Candidates.front();
  Checker Reference(Device, First, Compare);
  if (Error E = Reference.runOriginal().takeError())
    return E;

  auto Untouched = Device.allocate(First.L);
  if (!Untouched)
    return Untouched.takeError();
  Expected<Comparison> Changes =
      Compare(First.L, **Untouched, Reference.expected(), {First.Ulp});
  if (!Changes)
    return Changes.takeError();
  Result.Changed = Changes->Different;
  Untouched->reset();

  auto Record = [&](size_t I, Expected<Verdict> Found) {
    record(std::move(Found), Candidates[I].L, *Outcomes[I]);
    return Error::success();
  };
  if (Error E = Reference.checkAll(Candidates, Record))
    return E;
  timePassed(Reference, Candidates, Outcomes);
  return Error::success();
}

CaseResult Runner::run(Case C) {
  CaseResult Result{C.Name, C.Group, C.Bytes};
  Result.Skipped = C.Skipped;
  if (!C.Skipped.empty())
    return Result;
  for (Column &Each : C.Columns) {
    makePeriodic(Each.Launch);
    Result.Columns.push_back({Each.Name, Each.Launch.Kernel});
  }
  handleAllErrors(
      runColumns(C, Result),
      [&](const OutOfDeviceMemory &E) {
        Result.Skipped = E.getMessage();
        Result.Columns.clear();
      },
      [&](const ErrorInfoBase &E) {
        Result.Columns.resize(1);
        Result.Columns.front().Problem = E.message();
      });
  return Result;
}

ProgramResult bundle::runProgram(const Executable &Program) {
  constexpr unsigned LimitSeconds = 60;
  ScratchFile Log;
  if (Error E = Log.create("log"))
    return {Program.Name, toString(std::move(E)), -1};
  SmallVector<StringRef> Command{Program.Path};
  append_range(Command, Program.Arguments);
  ProgramResult Result{Program.Name};
  Result.Status =
      sys::ExecuteAndWait(Program.Path, Command, std::nullopt,
                          {StringRef(), Log.Path.str(), Log.Path.str()},
                          LimitSeconds, 0, &Result.Output);
  if (auto Text = MemoryBuffer::getFile(Log.Path))
    Result.Output.insert(0, (*Text)->getBuffer());
  return Result;
}
