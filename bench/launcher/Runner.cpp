//===- Runner.cpp - Check a case's columns, then time them ----------------===//

#include "Runner.h"
#include "Checker.h"
#include "gpuidx/Support/ScratchFile.h"
#include "gpuidx/runtime.h"
#include "llvm/Support/DynamicLibrary.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Program.h"

using namespace llvm;
using namespace gpuidx;
using namespace gpuidx::bundle;
using namespace gpuidx::harness;

static std::vector<void *> argumentArray(Dispatch &D) {
  std::vector<void *> Array;
  Array.reserve(D.Arguments.size());
  for (Dispatch::Value &Argument : D.Arguments)
    Array.push_back(Argument.Bytes.data());
  return Array;
}

/// Replaces D by the launch that the plan chooses, and returns its grain.
static Expected<uint32_t> applyPlan(const std::string &Path, Dispatch &D) {
  gpuidx_plan *Plan;
  char Reason[256];
  if (gpuidx_plan_load_file(Path.c_str(), &Plan, Reason, sizeof(Reason)))
    return createStringError(Twine(Reason));
  std::unique_ptr<gpuidx_plan, void (*)(gpuidx_plan *)> Owner(Plan,
                                                              gpuidx_plan_free);
  const gpuidx_kernel *Kernel = gpuidx_plan_find(Plan, D.Kernel.c_str());
  if (!Kernel || gpuidx_kernel_arg_count(Kernel) != D.Arguments.size())
    return createStringError(Path + " has no kernel '" + D.Kernel + "' of " +
                             Twine(D.Arguments.size()) + " arguments");
  std::vector<void *> Arguments = argumentArray(D);
  gpuidx_launch Chosen;
  gpuidx_choose(Kernel, D.Grid.data(), D.Block.data(), Arguments.data(),
                &Chosen);
  D.Kernel = Chosen.name;
  copy(Chosen.grid, D.Grid.begin());
  copy(Chosen.block, D.Block.begin());
  const auto *Extra = reinterpret_cast<const uint8_t *>(Chosen.extra);
  if (Chosen.extra_size)
    D.Arguments.push_back({{Extra, Extra + Chosen.extra_size}});
  return Chosen.grain;
}

static Error callLibrary(GPUDevice &Device, const std::string &Path,
                         Dispatch &D, const Memory &Buffers, Timing *Time) {
  std::string Reason;
  auto Library =
      sys::DynamicLibrary::getPermanentLibrary(Path.c_str(), &Reason);
  if (!Library.isValid())
    return createStringError(Reason);
  auto *Function = reinterpret_cast<int (*)(void **)>(
      Library.getAddressOfSymbol(D.Kernel.c_str()));
  if (!Function)
    return createStringError(Path + " has no function '" + D.Kernel + "'");
  std::vector<void *> Arguments = argumentArray(D);
  auto Enqueue = [&]() -> Error {
    if (int Status = Function(Arguments.data()))
      return createStringError(D.Kernel + " returned " + Twine(Status));
    return Error::success();
  };
  return Time ? Device.time(Enqueue).moveInto(*Time)
              : Device.run(Enqueue, Buffers);
}

Expected<Runner> Runner::create(GPUDevice &Device, const Manifest &M) {
  if (Device.arch() != M.Arch)
    return make_error<NoDevice>("the bundle is for " + M.Arch + ", but " +
                                Device.name() + " is " + Device.arch() +
                                "; make it again with --arch=" + Device.arch());
  Runner Result(Device);
  Expected<Program &> Code = Result.load(M.CompareCode);
  if (!Code)
    return Code.takeError();
  Result.CompareCode = &*Code;
  return Result;
}

Expected<Program &> Runner::load(const std::string &Path) {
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

Error Runner::launch(const Column &C, Memory &Buffers, ColumnResult &Result,
                     Timing *Time) {
  Dispatch D = bind(C.Launch, Buffers);
  if (!C.Plan.empty())
    if (Error E = applyPlan(C.Plan, D).moveInto(Result.Grain))
      return E;
  Result.Kernel = D.Kernel;
  if (!C.Library.empty())
    return callLibrary(Device, C.Library, D, Buffers, Time);
  Expected<Program &> Code = load(C.Code);
  if (!Code)
    return Code.takeError();
  Result.Registers = Code->registers(D.Kernel);
  return Time ? Code->time(D, Buffers).moveInto(*Time)
              : Code->run(D, Buffers).takeError();
}

Expected<std::unique_ptr<Memory>> Runner::runOnce(const Column &C,
                                                  ColumnResult &Result) {
  Expected<std::unique_ptr<Memory>> Buffers = Device.allocate(C.Launch);
  if (!Buffers)
    return Buffers;
  if (Error E = launch(C, **Buffers, Result, nullptr))
    return E;
  return Buffers;
}

Error Runner::checkAndTime(const Column &C, const Memory &Reference,
                           ColumnResult &Result) {
  Expected<std::unique_ptr<Memory>> Buffers = runOnce(C, Result);
  if (!Buffers)
    return Buffers.takeError();
  Expected<Comparison> Found =
      compareOnDevice(Device, *CompareCode, C.Launch, Reference, **Buffers);
  if (!Found)
    return Found.takeError();
  Result.WorstUlp = Found->WorstUlp;
  if (!Found->same())
    return createStringError("WRONG RESULT in " + Twine(Found->Different) +
                             " elements; " + Found->First->describe(C.Launch));
  Timing Time;
  if (Error E = launch(C, **Buffers, Result, &Time))
    return E;
  Result.Time = Time;
  return Error::success();
}

Error Runner::runColumns(const Case &C, CaseResult &Result) {
  const Column &First = C.Columns.front();
  auto Reference = runOnce(First, Result.Columns.front());
  if (!Reference)
    return Reference.takeError();

  auto Untouched = Device.allocate(First.Launch);
  if (!Untouched)
    return Untouched.takeError();
  Expected<Comparison> Changes = compareOnDevice(
      Device, *CompareCode, First.Launch, **Untouched, **Reference);
  if (!Changes)
    return Changes.takeError();
  Result.Changed = Changes->Different;
  Untouched->reset();

  // The first column is checked too, against its own earlier run.
  for (auto [Each, Outcome] : zip(C.Columns, Result.Columns))
    if (Error E = checkAndTime(Each, **Reference, Outcome))
      Outcome.Problem = toString(std::move(E));
  return Error::success();
}

CaseResult Runner::run(Case C) {
  CaseResult Result{C.Name, C.Group, C.Bytes};
  for (Column &Each : C.Columns) {
    makePeriodic(Each.Launch);
    Result.Columns.push_back({Each.Name});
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
