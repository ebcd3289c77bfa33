//===- Run.cpp - One launch of every version ------------------------------===//

#include "Run.h"

using namespace llvm;
using namespace gpuidx;
using namespace gpuidx::harness;
using namespace gpuidx::run;

static Error printBuffer(const Launch &L, const Memory &M, StringRef Name,
                         LaunchResult &R) {
  auto B = find_if(L.Buffers, [&](const Buffer &B) { return B.Name == Name; });
  if (B == L.Buffers.end())
    return createStringError("--print: no buffer is named '" + Name + "'");
  unsigned Index = B - L.Buffers.begin(), Size = B->Type.Size;
  // A buffer of which only a part was run may be far too large to show.
  for (Range Part :
       M.written(Index).value_or(std::vector<Range>{{0, B->bytes()}})) {
    uint64_t First = Part.Begin / Size;
    std::vector<uint8_t> Bytes(alignTo(Part.End, Size) - First * Size);
    if (Error E = M.read(Index, First * Size, Bytes))
      return E;
    std::vector<std::string> Values;
    for (size_t At = 0; At < Bytes.size(); At += Size) {
      uint64_t Bits = 0;
      std::memcpy(&Bits, &Bytes[At], Size);
      Values.push_back(B->Type.format(Bits));
    }
    R.Printed.emplace_back(
        (First ? Name + "[" + Twine(First) + "...]" : Twine(Name)).str(),
        std::move(Values));
  }
  return Error::success();
}

static Error measure(Checker &C, const Version &V, StringRef Kernel,
                     std::optional<Speed> &Result) {
  Expected<Timing> Time = C.time(*V.Code, V.plan());
  if (!Time)
    return Time.takeError();
  Result = {*Time, V.Code->registers(Kernel)};
  return Error::success();
}

Expected<Verdict> Runner::checkWithoutPow(Checker &C, const Version &V,
                                          uint64_t Ulp) {
  Version &Plain = WithoutPow[&V];
  if (!Plain.Code) {
    driver::OptimizeOptions How = V.MadeWith;
    How.Passes.Pow = false;
    if (Error E = Load.load(V.Label, In, How).moveInto(Plain))
      return E;
  }
  return C.check(*Plain.Code, Plain.plan(), Ulp);
}

Error Runner::runInto(LaunchResult &R) {
  const Launch &L = *R.L;
  Checker C(Load.On, *Versions.front().Code, L);
  Expected<RunReport> Report = C.runOriginal();
  if (!Report)
    return Report.takeError();
  R.UndefinedBehavior = Report->UndefinedBehavior;
  for (const std::string &Name : Options.Print)
    if (Error E = printBuffer(L, C.expected(), Name, R))
      return E;

  for (const Version &V : Versions.drop_front()) {
    bool RewrotePow = V.rewrotePow(L.Kernel);
    uint64_t Allowed = L.Ulp.value_or(RewrotePow ? PowUlp : 0);
    Expected<Verdict> Found = C.check(*V.Code, V.plan(), Allowed);
    if (!Found)
      return Found.takeError();
    R.Versions.push_back({V.Label, V.plan() != nullptr, Allowed, *Found});
    // A fault leaves a GPU's context unusable.
    auto EndsRun = [&](const Verdict &Last) {
      return !Load.CPU && !Last.Fault.empty();
    };
    if (EndsRun(*Found))
      break;
    if (Found->passed() || !RewrotePow)
      continue;
    std::optional<Verdict> &Again = R.Versions.back().WithoutPow;
    if (Error E = checkWithoutPow(C, V, L.Ulp.value_or(0)).moveInto(Again))
      return E;
    if (EndsRun(*Again))
      break;
  }
  if (!Options.Timing || !R.passed())
    return Error::success();
  if (Error E = measure(C, Versions.front(), L.Kernel, R.Timed))
    return E;
  for (auto [V, Result] : zip(Versions.drop_front(), R.Versions))
    if (Error E = measure(C, V, Result.Found.Launched.Kernel, Result.Timed))
      return E;
  return Error::success();
}

Expected<LaunchResult> Runner::run(const Launch &L) {
  LaunchResult R{&L};
  if (Error E = handleErrors(
          runInto(R), [&](const KernelFault &F) { R.Fault = F.getMessage(); }))
    return E;
  return R;
}
